//! How a wait ends: which objects are not ready, what the cluster says about them, and what to do.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use futures::future::join_all;
use k8s_openapi::api::core::v1::Event;
use kube::api::ListParams;
use kube::{Api, Client};
use serde::Serialize;
use serde_json::json;

use super::assessment::VerdictJson;
use super::follower::{Awaited, Follower};
use super::progress::Line;
use crate::client::watch::ObjectKey;
use crate::engine::health::{Freshness, UnknownWord, WaitVerdict};
use crate::model::status::ObjectRef;
use crate::model::text::{counted, one_line, printable, printable_json};
use crate::policy::OWN_GROUP;
use crate::report::output::{Stdout, age};

/// How many of the objects that are not ready are listed in text, and have their Events read.
const DETAILED_OBJECTS: usize = 20;
const EVENTS_PER_OBJECT: usize = 3;
/// The Events are a courtesy, and must not hold up the exit.
const EVENTS_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ending {
    Ready,
    Failed,
    Timeout,
}

struct ObjectResult<'a> {
    kind: &'a ObjectRef,
    key: &'a ObjectKey,
    object: &'a Awaited,
    events: Vec<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    result: Ending,
    objects: Vec<ObjectJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<&'a str>,
}

#[derive(Serialize)]
struct ObjectJson<'a> {
    #[serde(flatten)]
    subject: ObjectRef,
    #[serde(flatten)]
    verdict: VerdictJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [String],
}

impl Ending {
    pub(super) fn exit_code(self) -> ExitCode {
        ExitCode::from(match self {
            Self::Ready => 0,
            Self::Failed => 1,
            Self::Timeout => 3,
        })
    }

    pub(super) async fn print(
        self,
        followers: &[Follower<'_>],
        client: &Client,
        took: Duration,
        as_json: bool,
    ) -> Result<()> {
        let mut entries = Vec::new();
        for follower in followers {
            let kind = &follower.scope.kind.id;
            entries.extend(follower.objects().map(|(key, object)| ObjectResult {
                kind,
                key,
                object,
                events: Vec::new(),
            }));
        }
        entries.sort_by_key(|it| (it.is_ready(), it.object.judgement().verdict != WaitVerdict::Failed));
        let detailed = entries.iter_mut().take(DETAILED_OBJECTS).filter(|it| !it.is_ready());
        join_all(detailed.map(async |entry| entry.events = entry.warnings(client).await.unwrap_or_default())).await;
        let errors: Vec<_> = followers.iter().filter_map(Follower::interruption).collect();

        let text = if as_json {
            let report = Report { result: self, objects: entries.iter().map(ObjectResult::json).collect(), errors };
            printable_json(&serde_json::to_string_pretty(&report)?)
        } else {
            self.text(&entries, &errors, took).join("\n")
        };
        let mut out = Stdout::styled();
        out.write(format_args!("{text}\n"));
        out.finish()
    }

    fn text(self, entries: &[ObjectResult<'_>], errors: &[&str], took: Duration) -> Vec<String> {
        let unready: Vec<_> = entries.iter().filter(|it| !it.is_ready()).collect();
        let (all, seconds) = (counted(entries.len(), "object"), took.as_secs());
        let unconfirmed = entries.iter().filter(|it| it.object.judgement().freshness == Freshness::Unconfirmed).count();
        let headline = match self {
            Self::Ready if entries.is_empty() => "There is no custom resource to wait for.".to_owned(),
            Self::Ready if unconfirmed == 0 => format!("Ready after {seconds}s: {all}."),
            Self::Ready => format!("Ready after {seconds}s: {all}, {unconfirmed} unconfirmed by a generation."),
            Self::Failed => format!("\nFailed after {seconds}s, with {} of {all} not ready.", unready.len()),
            Self::Timeout => format!("\nTimed out after {seconds}s, with {} of {all} not ready.", unready.len()),
        };
        let mut lines = vec![headline];
        lines.extend(errors.iter().map(|error| format!("error: {}", printable(error))));
        for ObjectResult { kind, key, object, events } in unready.iter().take(DETAILED_OBJECTS) {
            lines.push(Line { kind: &kind.kind, key, judgement: object.judgement() }.render());
            lines.extend(events.iter().map(|event| format!("         Warning {event}")));
        }
        if unready.len() > DETAILED_OBJECTS {
            lines.push(format!("and {} more, which -o json lists", unready.len() - DETAILED_OBJECTS));
        }
        let advice: BTreeSet<_> = unready.iter().take(DETAILED_OBJECTS).filter_map(|it| it.advice()).collect();
        lines.extend(advice.into_iter().map(|advice| format!("\n{advice}")));
        lines
    }
}

impl ObjectResult<'_> {
    fn is_ready(&self) -> bool {
        self.object.judgement().verdict == WaitVerdict::Ready
    }

    /// The object's latest Warning Events, if the user may read them.
    async fn warnings(&self, client: &Client) -> Option<Vec<String>> {
        let uid = Some(&self.object.uid).filter(|uid| !uid.is_empty())?;
        // That is where the Events of an object with no namespace go.
        let api = Api::<Event>::namespaced(client.clone(), self.key.namespace().unwrap_or("default"));
        let params = ListParams::default().fields(&format!("involvedObject.uid={uid},type=Warning"));
        let mut events = tokio::time::timeout(EVENTS_TIMEOUT, api.list(&params)).await.ok()?.ok()?.items;
        let last_seen = |event: &Event| {
            let repeated = event.series.as_ref().and_then(|series| series.last_observed_time.as_ref()).map(|it| it.0);
            repeated.or(event.last_timestamp.as_ref().or(event.metadata.creation_timestamp.as_ref()).map(|it| it.0))
        };
        events.sort_by_key(|event| std::cmp::Reverse(last_seen(event)));
        let mut seen = BTreeSet::new();
        events.retain(|event| seen.insert(event.message.clone()));
        let describe = |event: &Event| {
            let when = last_seen(event).map(|time| format!(" ({} ago)", age(time))).unwrap_or_default();
            let [reason, message] = [&event.reason, &event.message].map(|it| it.as_deref().unwrap_or_default());
            one_line(&format!("{reason}{when}: {message}"), 400)
        };
        Some(events.iter().take(EVENTS_PER_OBJECT).map(describe).collect())
    }

    /// What to do about an object that no further waiting may help.
    fn advice(&self) -> Option<String> {
        let ObjectRef { group, kind, .. } = self.kind;
        let qualified = printable(&self.kind.qualified_kind());
        if self.object.assessment.is_blank {
            return Some(format!("Is the controller running? If it never writes a status, add --exclude {qualified}"));
        }
        let (word, field, meaning, others) = match self.object.assessment.unknown_word.as_ref()? {
            UnknownWord::State(word) => (word, "readyWhen", "means ready", "workingWhen, failedWhen or suspendedWhen"),
            UnknownWord::ConditionType(word) => {
                (word, "badWhenFalse", "must be True", "badWhenTrue or ignoreConditions")
            }
        };
        // JSON is YAML too, and quotes whatever the word holds.
        let [word, group, name, kind] =
            [word, group, &qualified.to_lowercase(), kind].map(|text| printable_json(&json!(text).to_string()));
        Some(format!(
            "If {word} {meaning}, save these lines and pass them with --policy:\n\
             apiVersion: {OWN_GROUP}/v1alpha1\n\
             kind: StatusPolicy\n\
             metadata: {{name: {name}}}\n\
             spec:\n  \
               match: {{groups: [{group}], kinds: [{kind}]}}\n  \
               health: {{{field}: [{word}]}}  # or {others}"
        ))
    }

    fn json(&self) -> ObjectJson<'_> {
        let (namespace, name) = (self.key.namespace().unwrap_or_default().to_owned(), self.key.name().to_owned());
        ObjectJson {
            subject: ObjectRef { namespace, name, ..self.kind.clone() },
            verdict: self.object.assessment.json(self.object.is_settled),
            advice: self.advice(),
            events: &self.events,
        }
    }
}
