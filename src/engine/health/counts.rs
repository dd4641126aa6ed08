//! Compares counts such as `readyReplicas` with the number that is desired.

use serde_json::{Map, Value};

use super::reading::Health::{Ready, Working};
use super::signal::{Signal, Weight};
use crate::model::json::Location;
use crate::model::status::words::{self, WORDS};

/// More than any status has side by side. Each is compared with all the others.
const MAX_COUNTS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Ready,
    Updated,
    Desired,
    /// All that exist, as in `replicas`.
    Present,
}

struct Count<'a> {
    key: &'a str,
    role: Role,
    /// The other words of its name, such as `gateway` in `readyGatewayReplicas`. Only like is compared with like.
    subject: Vec<String>,
    number: i64,
    /// The 3 of `"2/3"`.
    out_of: Option<i64>,
}

impl<'a> Count<'a> {
    fn read(key: &'a str, value: &Value) -> Option<Self> {
        let (number, out_of) = match value.as_str().and_then(|text| text.split_once('/')) {
            Some((number, out_of)) => (number.parse().ok()?, Some(out_of.parse().ok()?)),
            None => (value.as_i64()?, None),
        };
        let mut subject = words::split(key);
        let roles = [
            (Role::Ready, &WORDS.ready_count),
            (Role::Updated, &WORDS.updated_count),
            (Role::Desired, &WORDS.desired_count),
        ];
        let role = roles.iter().find(|(_, list)| list.has_any(&subject)).map_or(Role::Present, |(role, _)| *role);
        subject.retain(|word| word != "current" && !roles.iter().any(|(_, list)| list.has(Some(word))));
        // `availableBytes` is no count of things that start, and `minAvailable` is a setting.
        let is_counted = WORDS.counted.has_any(&subject) || (subject.is_empty() && role != Role::Present);
        subject.retain(|word| !WORDS.counted.has(Some(word)));
        let is_setting = subject.iter().any(|word| word == "min" || word == "max" || word == "not");
        let role = if out_of.is_some() { Role::Ready } else { role };
        (is_counted && !is_setting).then_some(Self { key, role, subject, number, out_of })
    }
}

/// The signals of the counts among `fields`, which are at `place`. `in_spec` gives the number that the spec asks for.
pub(super) fn signals(fields: &Map<String, Value>, place: &Location, in_spec: impl Fn() -> Option<i64>) -> Vec<Signal> {
    let counts: Vec<_> = fields.iter().filter_map(|(key, value)| Count::read(key, value)).take(MAX_COUNTS).collect();
    let signal = |count: &Count<'_>| {
        let sibling = |role| counts.iter().find(|it| it.role == role && it.subject == count.subject);
        let present = sibling(Role::Present).map(|it| it.number).filter(|number| *number > 0);
        let desired = || {
            let stated = count.out_of.or(sibling(Role::Desired).map(|it| it.number));
            stated.or_else(|| count.subject.is_empty().then(&in_spec).flatten()).or(present)
        };
        let (place, number) = (place.clone().key(count.key), count.number);
        // Go leaves a zero out, so a count of ready ones is missing until there is one.
        let none_is_ready = sibling(Role::Ready).is_none();
        let (meaning, remark) = match count.role {
            Role::Desired if number > 0 && none_is_ready && present.is_none() => {
                ((Working, Weight::Hint), ", and none is ready".to_owned())
            }
            Role::Desired | Role::Present => return None,
            Role::Ready | Role::Updated => match desired() {
                Some(desired) if number < desired => ((Working, Weight::Summary), format!(" of {desired}")),
                Some(desired) if present > Some(desired) => {
                    ((Working, Weight::Summary), format!(", but more than the desired {desired} exist"))
                }
                Some(1..) if none_is_ready => ((Working, Weight::Hint), ", and none is ready".to_owned()),
                _ if count.role == Role::Updated => return None,
                Some(desired) => ((Ready, Weight::Detail), format!(" of {desired}")),
                None => ((if number > 0 { Ready } else { Working }, Weight::Hint), String::new()),
            },
        };
        let quote = format!("{place} is {number}{remark}");
        Some(Signal::new(meaning, place, quote))
    };
    counts.iter().filter_map(signal).collect()
}
