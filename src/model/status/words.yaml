# The words that controllers use in condition types, reasons, phases and field names. All are in lower case, and are
# matched against whole words: `ImagePullFailed` has the words image, pull and failed.

# Something went wrong.
failure: [
  aborted, backoff, blocked, broken, conflict, conflicted, conflicts, corrupt, corrupted, crash, crashed, crashloop,
  critical, degraded, denied, disconnected, err, error, errored, errors, exceeded, expired, fail, failed, failing,
  failure, failures, fatal, fault, faulted, forbidden, incompatible, insufficient, invalid, lost, malformed,
  misconfigured, misconfiguration, missing, noncompliant, orphan, orphaned, refused, rejected, stalled, stuck, terminal,
  timedout, timeout, unauthorized, unavailable, unhealthy, unreachable, unrecoverable, unschedulable, unsuccessful,
  unsupported,
]
# The same at the start of a condition's type, as in `FailedToPull`, and anywhere in a reason or a state.
leadingFailure: [bad, cannot, couldnt, error, failed, invalid, missing, unable, unsupported]
# A failure only at the end of a condition's type, as in `DiskPressure=True`.
failureType: [fallback, pressure]
# A failure only as a whole state, since `ScaledDown` is none.
failureState: [canceled, cancelled, dead, down, faulty, offline, outage, red, unready]
# A failure after "not", in a reason too.
required: [accepted, allowed, authorized, exist, found, permitted, supported, valid]
# No failure after "not", in a state either.
optional: [applicable, configured, enabled, needed, requested, required, started, yet]
negation: ["no", non, not, without]

# The controller is at work. A state or a reason that starts with another word in -ing counts too.
working: [
  applying, creating, deleting, deploying, initializing, inprogress, installing, migrating, partially, pending,
  progress, progressing, provisioning, queued, reconciling, restarting, rolling, scaling, starting, stopping, submitted,
  syncing, terminating, updating, upgrading, waiting,
]
workingState: [new, scheduled, yellow]
suspended: [disabled, halted, hibernated, paused, stopped, suspended]
# True is neither success nor failure for a type that ends in one of these.
notice: [deprecated, warning]

# The work is over, and went well.
finished: [complete, completed, done, finished, succeeded, successful]
ready: [
  active, applied, available, bound, compliant, connected, created, deployed, established, exists, green, healthy,
  initialized, installed, ok, online, provisioned, ready, reconciled, running, serving, success, synced, up, valid,
]
# For a kind whose name ends in one of these, `Running` is not ready yet.
runKind: [backup, build, experiment, job, migration, restore, run, snapshot, task, workflow]

# A condition whose type ends in one of these, and that is False, has been turned down.
verdictType: [accepted, admitted, compliant, refs, succeeded, success, valid, validated]
# For these, False is a failure unless something says that work is under way.
healthType: [available, healthy, programmed, reconciled, synced, synchronized]
# For these, False is only "not yet".
progressType: [applied, complete, completed, deployed, established, installed, provisioned, ready]

# A field whose name ends in one of these holds a state.
stateField: [compliant, health, outcome, phase, result, robustness, state, status]
# One that ends in an errorField holds an error, and so does one that is an errorField and then an errorDetail.
errorField: [err, error, errors, failure]
errorDetail: [description, details, message, msg, reason]
# What an error field holds when there is no error.
noError: ["", "-", "<nil>", "false", n/a, nil, no error, no errors, none, "null", ok]
# A field with one of these in its name is about the past or about what is wanted, and is not read.
skippedField: [
  annotations, attempts, desired, events, history, labels, measurements, previous, retries, spec, template,
]
