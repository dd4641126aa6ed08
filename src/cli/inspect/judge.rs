//! Calls the core as the webhook does.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::cli::files::{self, FileError, JudgeArgs};
use crate::policy::{Mode, Policy, PolicyCache, Settings, StatusPolicy, Target};
use crate::report::output::{Detail, Row, Subject, note};
use crate::review::{Finding, History, Outcome, Review};
use crate::rules::{ChildReference, RuleSet};
use crate::schema::{Definition, Schema};
use crate::status::Object;

pub(super) struct Judge {
    rules: Arc<RuleSet>,
    policies: PolicyCache,
    /// By group and kind.
    definitions: HashMap<(String, String), Definition>,
}

/// Who made a write, as far as is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Writer<'a> {
    pub(super) user: &'a str,
    pub(super) field_manager: Option<&'a str>,
    /// When; `None` for now.
    pub(super) time: Option<Timestamp>,
}

impl Judge {
    /// Adds the policies and CRDs in the named files to those of a cluster. A file's CRD wins.
    pub(super) fn new(
        args: &JudgeArgs,
        rules: Arc<RuleSet>,
        policies: Vec<StatusPolicy>,
        definitions: Vec<Definition>,
    ) -> Result<Self> {
        let settings = Settings { mode: Mode::Audit, strict: args.strict, dry_run: false };
        Self::with_settings(args, settings, rules, policies, definitions)
    }

    pub(super) fn with_settings(
        args: &JudgeArgs,
        settings: Settings,
        rules: Arc<RuleSet>,
        mut policies: Vec<StatusPolicy>,
        mut definitions: Vec<Definition>,
    ) -> Result<Self> {
        let mut from_files = Vec::new();
        for file in files::list(&args.policy)? {
            let found = files::read_policies(&file, rules.catalog())?;
            if found.is_empty() {
                note(&format!("warning: {}", FileError::new(&file, None, "there is no policy in it")));
            }
            from_files.extend(found);
        }
        // A file is how an edit to an installed policy is tried out.
        policies.retain(|installed| from_files.iter().all(|policy| policy.name() != installed.name()));
        policies.extend(from_files);
        definitions.extend(files::read_definitions(&args.crd)?);

        let definitions = definitions.into_iter().map(|it| ((it.group.clone(), it.kind.clone()), it)).collect();
        Ok(Self { rules, policies: PolicyCache::new(settings, policies), definitions })
    }

    pub(super) fn policy(&self, object: &Object<'_>) -> Arc<Policy> {
        self.policies.get(&Target::of(object))
    }

    pub(super) fn schema(&self, object: &Object<'_>) -> Option<Schema<'_>> {
        self.definitions.get(&(object.group().to_owned(), object.kind.to_string()))?.schema(object.version())
    }

    /// The faults that an object has as it stands.
    pub(super) fn at_rest(&self, object: &Object<'_>, children: &Children) -> Outcome {
        self.review(object, object, Writer::default(), |review| {
            Review { children: &children.of(object, &review.children_of_finished_run()), ..review }.inspect()
        })
    }

    pub(super) fn children_of(&self, object: &Object<'_>) -> Vec<ChildReference> {
        self.review(object, object, Writer::default(), |review| review.children_of_finished_run())
    }

    /// What `/mutate` makes of a write. `/validate` never denies what that returns, so it has nothing to add.
    pub(super) fn write(
        &self,
        stored: &Object<'_>,
        written: &Object<'_>,
        writer: Writer<'_>,
        children: &Children,
    ) -> Outcome {
        self.review(stored, written, writer, |review| {
            Review { children: &children.of(stored, &review.children_needed()), ..review }.mutate()
        })
    }

    fn review<T>(
        &self,
        stored: &Object<'_>,
        written: &Object<'_>,
        writer: Writer<'_>,
        decide: impl Fn(Review<'_>) -> T,
    ) -> T {
        decide(Review {
            rules: &self.rules,
            policy: &self.policy(stored),
            schema: self.schema(stored),
            other_schemas: &[],
            stored,
            written,
            user: writer.user,
            field_manager: writer.field_manager,
            now: writer.time.unwrap_or_else(Timestamp::now),
            is_backfilled: false,
            children: &[],
            history: History::default(),
        })
    }
}

/// Objects that may be the children of a run, each cut down to its owners and conditions.
#[derive(Default)]
pub(super) struct Children(HashMap<Subject, Box<str>>);

impl Children {
    pub(super) fn add(&mut self, object: &Value) {
        let metadata = &object["metadata"];
        if metadata["ownerReferences"].is_array()
            && let Ok(read) = Object::from_value(object)
        {
            let child = json!({"metadata": {"ownerReferences": metadata["ownerReferences"]}, "status": {"conditions": object["status"]["conditions"]}});
            self.0.insert(Subject::of(&read), child.to_string().into());
        }
    }

    fn of(&self, run: &Object<'_>, references: &[ChildReference]) -> Vec<Value> {
        let key = |it: &ChildReference| Subject {
            namespace: run.namespace.to_string(),
            name: it.name.clone(),
            ..Subject::kind(&it.group, &it.kind)
        };
        references.iter().filter_map(|it| crate::status::bounded::parse(self.0.get(&key(it))?)).collect()
    }
}

pub(super) fn row(finding: &Finding, subject: &Subject) -> Row {
    Row {
        rule: finding.rule.to_owned(),
        action: finding.action,
        subject: subject.clone(),
        writer: String::new(),
        message: finding.message.clone(),
        count: finding.count as u64,
        detail: Detail { path: Some(finding.place.to_string()), ..Detail::default() },
    }
}
