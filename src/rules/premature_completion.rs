//! A run claims to be over before it, or its children, are.

use super::support::fault::Treatment;
use super::support::run::Run;
use super::{BuiltIn, Context, Edit, Fault, Phase};
use crate::policy::Denial;
use crate::status::ConditionStatus;

pub(super) const RULE: BuiltIn = BuiltIn {
    info: info!("premature-completion", Deny).with_default_denial(Denial::Limited),
    phase: Phase::Pin,
    check,
};

fn check(context: &Context<'_>) -> Vec<Fault> {
    Run::of(context).as_ref().and_then(fault).into_iter().collect()
}

fn fault(run: &Run<'_, '_>) -> Option<Fault> {
    let time = &run.policy.time;
    let withhold = run.time.map(|_| Edit::remove_at(time.clone()));
    let running = || match run.unfinished_children() {
        0 => None,
        1 => Some("1 child is unfinished".to_owned()),
        count => Some(format!("{count} children are unfinished")),
    };
    let fault = match (run.verdict, run.result()) {
        (Some(verdict), Some(ConditionStatus::True)) => {
            Fault::about(verdict, format!("is True while {}; keep it Unknown until all have finished", running()?))
        }
        (Some(verdict), Some(_)) => {
            run.time.filter(|_| run.policy.wait_on.iter().any(|reason| reason == verdict.reason()))?;
            Fault::about(verdict, format!("is False, but {}; set {time} when all have finished", running()?))
                .treated(Treatment::NeverDenied)
        }
        (verdict, _) => {
            run.time?;
            let verdict_type = &run.policy.condition;
            let fault =
                Fault::new(format!("{time} is set, but {verdict_type} is not True or False; set both in one write"));
            verdict.into_iter().fold(fault.at(time.clone()), Fault::concerning)
        }
    };
    Some(fault.repairs(withhold))
}
