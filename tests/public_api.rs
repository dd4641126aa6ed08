//! The public API. A program written against a release must keep compiling, so lines are only ever added here.

use std::fmt::{Debug, Display};
use std::time::SystemTime;

use serde_json::{Value, json};
use status_guard::{
    Action, Condition, ConditionStatus, Context, Edit, Error, Fault, Finding, Guard, Mode, Outcome, Phase, Rule,
    RuleInfo, RuleSet,
};

const INFO: RuleInfo = RuleInfo::new("pinned", Action::Repair).page("# pinned\n\nUses all that a rule is given.");

struct Pinned;

impl Rule for Pinned {
    fn info(&self) -> RuleInfo {
        INFO
    }

    fn phase(&self) -> Phase {
        [Phase::Normalize, Phase::Judge, Phase::Pin, Phase::Derive, Phase::Collapse][1]
    }

    fn check(&self, context: &Context<'_>) -> Vec<Fault> {
        let _: [&str; 2] = [context.group(), context.kind()];
        let _: [&Value; 2] = [context.status(), context.stored_status()];
        let _: [Option<i64>; 2] = [context.generation(), context.observed_generation()];
        let fault = |condition: &Condition<'_>| {
            let _: [&str; 3] = [condition.type_name(), condition.reason(), condition.message()];
            let _: Option<i64> = condition.observed_generation();
            let _: (Option<ConditionStatus>, bool) = (condition.status(), condition.is_summary());
            let _: [Option<&Value>; 2] = [condition.field("extra"), condition.stored_field("extra")];
            let edit = condition.set("reason", "Pinned").and(condition.remove("extra"));
            Fault::about(condition, "is pinned").repair(edit.and(Edit::set(&["a"], 1)).and(Edit::remove(&["b"])))
        };
        context.conditions().map(fault).chain([Fault::new("so is the status")]).collect()
    }
}

#[test]
fn a_program_that_uses_every_public_item_works() {
    let _: fn(Guard, &str) -> Result<Guard, Error> = Guard::policy;
    let _: fn(Guard, &str) -> Result<Guard, Error> = Guard::crd;
    let _: [Guard; 2] = [Guard::new().strict(), Guard::default()];
    #[cfg(feature = "cli")]
    let _: fn(RuleSet) -> std::process::ExitCode = status_guard::cli::run;

    let stored = json!({"apiVersion": "example.test/v1", "kind": "Widget"});
    let mut written = stored.clone();
    written["status"] = json!({"b": 1, "conditions": [{"type": "Ready", "status": "True", "extra": 1}]});
    let guard = Guard::with_rules(RuleSet::built_in().with(Pinned)).mode(Mode::Enforce);
    let outcome: Outcome = guard.review(&stored, &written, SystemTime::UNIX_EPOCH).unwrap();

    let first: &Finding = &outcome.findings()[0];
    assert_eq!((first.rule(), first.action(), first.message()), ("pinned", Action::Repair, "Ready is pinned"));
    let repaired = json!({"a": 1, "conditions": [{"type": "Ready", "status": "True", "reason": "Pinned"}]});
    assert_eq!((outcome.repaired_status(), outcome.denial()), (Some(&repaired), None));
    assert_eq!(outcome.warnings(), ["pinned: Ready is pinned (repaired)", "pinned: so is the status"]);
}

#[test]
fn the_enums_keep_their_variants_and_the_types_their_traits() {
    fn is_shareable<T: Debug + Send + Sync + 'static>() {}
    fn is_data<T: Clone + Debug + Send + Sync>() {}
    fn is_word<T: Copy + Debug + Display + Eq>() {}
    fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
    fn is_copy<T: Copy + Debug>() {}
    let _ = [is_shareable::<Guard>, is_shareable::<RuleSet>, is_error::<Error>, is_copy::<RuleInfo>, is_copy::<Phase>];
    let _ = [is_data::<Outcome>, is_data::<Finding>, is_word::<Action>, is_word::<Mode>];

    // A new variant would break a user's `match`, and so breaks these.
    let _ = |action| match action {
        Action::Ignore | Action::Warn | Action::Repair | Action::Deny => (),
    };
    let _ = |mode| match mode {
        Mode::Audit | Mode::Warn | Mode::Enforce => (),
    };
    let _ = |status| match status {
        ConditionStatus::True | ConditionStatus::False | ConditionStatus::Unknown => (),
    };
    assert_eq!(format!("{} {} {}", ConditionStatus::True.as_str(), Action::Deny, Mode::Audit), "True Deny Audit");
}
