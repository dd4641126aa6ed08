//! The rules, a file each. A rule only finds faults; the review decides what becomes of them.

mod set;

pub use set::RuleSet;

use crate::engine::rule::{BuiltIn, sweep};

/// The [`RuleInfo`](crate::RuleInfo) of a built-in rule, with its page from `docs/rules`.
macro_rules! info {
    ($name:literal, $default:ident) => {
        crate::policy::RuleInfo::new($name, crate::policy::Action::$default).page(include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/docs/rules/",
            $name,
            ".md"
        )))
    };
}

macro_rules! built_in {
    ($($module:ident,)+) => {
        $(mod $module;)+
        const BUILT_IN: &[BuiltIn] = &[$($module::RULE),+];
    };
}

/// These tidy what the guard itself wrote. They report nothing, and no policy can name them.
const HOUSEKEEPING: [BuiltIn; 3] =
    [sweep::CLEAR_LEFTOVERS, legacy_status_projection::WITHDRAW, status_not_published::WITHDRAW];

// Within a phase, rules run in this order.
built_in! {
    duplicate_condition,
    legacy_status,
    reason_invalid,
    message_too_long,
    stale_condition,
    lagging_condition,
    unconfirmed_condition,
    generation_ahead,
    generation_regressed,
    transition_time_regressed,
    transition_time_churn,
    transition_time_stuck,
    transition_time_invalid,
    premature_completion,
    completion_time_churn,
    completion_time_missing,
    run_reopened,
    legacy_status_projection,
    status_not_published,
    deprecated_model,
    condition_order_churn,
    volatile_field_churn,
    hidden_failure,
    not_reassessed,
    generation_behind,
    generation_not_integer,
    status_not_subresource,
    contested_condition,
    flapping_condition,
    generation_missing,
    true_not_allowed,
    conditions_not_keyed,
    status_default_missing,
}
