//! The repair of `legacy-status` for controllers that read their own values back: standard copies, and a `Ready`.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::legacy_status::{self, is_legacy, is_projecting};
use crate::engine::health::Health;
use crate::engine::rule::derived::{self, DEPRECATED, Draft, READY};
use crate::engine::rule::wording::{quote, word_as_reason};
use crate::engine::rule::{BuiltIn, Condition, Context, Edit, Fault, Phase};
use crate::model::json::Location;
use crate::model::schema::Fit;
use crate::model::status::{ConditionStatus, Entry, LAST_TRANSITION_TIME, Polarity, REASON, SEVERITY, TYPE};
use crate::model::text::clip;
use crate::policy::{Action, Meaning, RuleInfo};

pub(super) const RULE: BuiltIn = BuiltIn { info: legacy_status::RULE.info, phase: Phase::Derive, check };

/// With another action than Repair nothing is derived, and a `Ready` from before would stay True through a failure.
pub(super) const WITHDRAW: BuiltIn =
    BuiltIn { info: RuleInfo::new("projection-leftovers", Action::Repair), phase: Phase::Derive, check: withdraw };

const ALL_MET: &str = "AllConditionsMet";
const SOME_PENDING: &str = "ConditionsPending";
const SOME_FAILED: &str = "ConditionsFailed";

const JUST_CHANGED: &str = "the CRD has only just changed; a later write gets it";

fn withdraw(context: &Context<'_>) -> Vec<Fault> {
    let is_derived =
        |it: Entry<'_>| it.type_name == READY && [ALL_MET, SOME_PENDING, SOME_FAILED].contains(&it.text(REASON));
    let target = context.facts.policy.project_to.as_ref().filter(|_| !is_projecting(context));
    let target = target.filter(|target| Entry::all(target.get(context.status())).any(is_derived));
    target.and_then(|target| place(context, target, Vec::new())).map(Fault::housekeeping).into_iter().collect()
}

/// The worst condition of each type. Sorted, so that a source list's order does not move the copies.
type Sources<'c, 'a> = BTreeMap<&'a str, (Meaning, &'c Condition<'a>)>;

fn check(context: &Context<'_>) -> Vec<Fault> {
    let Some(target) = context.facts.policy.project_to.as_ref().filter(|_| is_projecting(context)) else {
        return Vec::new();
    };
    let entries = derive(context, target);
    // A CRD upgrade can undo the widening. What we derived before would then go stale, or get the controller's own
    // writes refused when it hands our entries back.
    let is_crowded_out = context.facts.policy.is_source_list(target)
        && !derived::has_a_slot(context, target, |it| it.type_name == READY);
    let projection = Value::from(entries.as_slice());
    let has_room = !is_crowded_out && context.facts.schema.at(target).may_hold(&projection);
    let withdrawal = || place(context, target, Vec::new()).map(Fault::housekeeping).into_iter();
    if entries.is_empty() || !has_room {
        return withdrawal()
            .chain((!entries.is_empty()).then(|| fault(context, target).if_blocked(derived::WIDEN)))
            .collect();
    }
    let Some(edit) = place(context, target, entries) else { return Vec::new() };
    if context.facts.former_schemas.iter().any(|it| it.at(target).request.validity(&projection) == Fit::Refused) {
        return withdrawal().chain([fault(context, target).if_blocked(JUST_CHANGED)]).collect();
    }
    vec![derived::needed_by_waits(fault(context, target).repair(edit), context)]
}

fn fault(context: &Context<'_>, target: &Location) -> Fault {
    let message = match context.conditions().find(|condition| is_legacy(condition)) {
        Some(it) => {
            format!("{} has status {}; {target} needs a standard Ready", it.label(), quote(it.entry.raw_status))
        }
        None => format!("{target} needs a Ready that sums up the other conditions"),
    };
    context.conditions().fold(Fault::new(message).at(target.clone()), Fault::concerning)
}

/// The entries that belong at `target`, with `Ready` last.
fn derive(context: &Context<'_>, target: &Location) -> Vec<Value> {
    let policy = context.facts.policy;
    let sources = sources(context);
    let schema = context.facts.schema.at(target).entry();
    let stored: HashMap<_, _> = Entry::all(target.get(context.stored_status())).map(|it| (it.type_name, it)).collect();
    let fitted = |draft: Draft<'_>| draft.fitted(context, schema, stored.get(draft.type_name).copied());

    let takes_copies = !policy.is_source_list(target);
    let originals = sources.iter().filter(|(type_name, _)| takes_copies && **type_name != READY);
    let copies = originals.map(|(_, (meaning, source))| fitted(copy(*meaning, source)));
    copies.chain(ready(context, &sources, fitted)).collect()
}

/// The edit that leaves `entries` as the projection, unless they are there already.
fn place(context: &Context<'_>, target: &Location, mut entries: Vec<Value>) -> Option<Edit> {
    let policy = context.facts.policy;
    if policy.is_source_list(target) {
        return derived::place(context.status(), target, |entry| entry.type_name == READY, entries.pop());
    }
    let current = match target.get(context.status()) {
        Some(Value::Array(current)) => current.as_slice(),
        None | Some(Value::Null) => &[],
        Some(_) => return None,
    };
    if entries.iter().all(|entry| entry[TYPE] != DEPRECATED) {
        let is_our_mark = |value: &&Value| Entry::read(value).is_some_and(|it| derived::is_our_deprecation(policy, it));
        entries.extend(current.iter().find(is_our_mark).cloned());
    }
    match entries.as_slice() {
        entries if entries == current => None,
        [] => Some(Edit::remove_at(target.clone())),
        _ => Some(Edit::set_at(target.clone(), entries.into())),
    }
}

fn sources<'c, 'a>(context: &'c Context<'a>) -> Sources<'c, 'a> {
    let mut worst = Sources::new();
    for condition in context.conditions() {
        let meaning = match context.facts.policy.vocabulary.meaning_of(condition.entry) {
            Some(Meaning::False) if condition.entry.text(SEVERITY) == "Warning" => Meaning::Warning,
            known => known.unwrap_or(Meaning::Unknown),
        };
        let known = worst.entry(condition.type_name()).or_insert((meaning, condition));
        if meaning > known.0 {
            *known = (meaning, condition);
        }
    }
    worst
}

fn severity(meaning: Meaning) -> Option<&'static str> {
    match meaning {
        Meaning::False => Some("Error"),
        Meaning::Warning => Some("Warning"),
        Meaning::True | Meaning::Unknown => None,
    }
}

fn copy<'a>(meaning: Meaning, source: &Condition<'a>) -> Draft<'a> {
    let own_reason = Some(source.reason()).filter(|reason| !reason.is_empty());
    Draft {
        type_name: source.type_name(),
        status: meaning.status(),
        reason: own_reason.or(word_as_reason(source.entry.raw_status)).unwrap_or_default(),
        message: source.message(),
        severity: severity(meaning),
        observed_generation: source.observed_generation(),
        since: source.entry.time().map(|_| source.entry.text(LAST_TRANSITION_TIME)),
    }
}

fn ready(context: &Context<'_>, sources: &Sources<'_, '_>, fitted: impl Fn(Draft<'_>) -> Value) -> Option<Value> {
    let policy = context.facts.policy;
    let counted = sources.iter().map(|(type_name, (meaning, source))| {
        let meaning = match (source.polarity(), source.status()) {
            (Polarity::BadWhenTrue, Some(ConditionStatus::True)) => Meaning::False,
            (Polarity::BadWhenTrue, Some(ConditionStatus::False)) => Meaning::True,
            // `Failed=Failed` has no standard status, but it says well enough how things are.
            (_, None) => source.list.policy.vocabulary.meaning(source.entry.raw_status).unwrap_or(*meaning),
            _ => *meaning,
        };
        let is_excused = policy.health.ignores(type_name)
            || (meaning == Meaning::Unknown && policy.optional.iter().any(|name| name == type_name));
        (*type_name, if is_excused { Meaning::True } else { meaning })
    });
    let worst = counted.clone().map(|(_, meaning)| meaning).max()?;
    let blamed = || {
        let types = counted.clone().filter(|(_, meaning)| meaning.status() == worst.status()).map(|(name, _)| name);
        clip(&types.collect::<Vec<_>>().join(", "), 512)
    };
    // A failure may be in another field, such as `phase`.
    let elsewhere = (worst < Meaning::Warning).then(|| context.health()).filter(|it| it.health == Health::Failed);
    let worst = if elsewhere.is_some() { Meaning::False } else { worst };
    let (reason, message) = match worst {
        _ if let Some(failure) = &elsewhere => (SOME_FAILED, format!("Failing: {}", failure.quote)),
        Meaning::True => (ALL_MET, String::new()),
        Meaning::Unknown => (SOME_PENDING, format!("Waiting for {}", blamed())),
        Meaning::Warning | Meaning::False => (SOME_FAILED, format!("Failing: {}", blamed())),
    };
    Some(fitted(Draft {
        type_name: READY,
        status: worst.status(),
        reason,
        message: &message,
        severity: severity(worst),
        // Ready is as old as its oldest source.
        observed_generation: sources.values().filter_map(|(_, condition)| condition.observed_generation()).min(),
        since: None,
    }))
}
