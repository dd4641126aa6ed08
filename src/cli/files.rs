//! Reads the files and folders that are named on the command line.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::document::{self, Document};
use crate::policy::{RuleInfo, StatusPolicy};
use crate::schema::Definition;
use crate::status::Location;
use crate::text::one_line;

const MAX_FILE_MIB: u64 = 64;
const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];

/// What to judge by.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct JudgeArgs {
    /// A file or folder of policies (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) policy: Vec<PathBuf>,

    /// A file or folder of CRDs, whose schemas say which repairs can be stored (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) crd: Vec<PathBuf>,

    /// Deny unconfirmed and lagging conditions, and count only a new status as a transition
    #[arg(long)]
    pub(crate) strict: bool,
}

/// Shown as `file:line: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {}", one_line(file, 400), line.map(|line| format!(":{line}")).unwrap_or_default(), one_line(cause, 600))]
pub(crate) struct FileError {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, line: Option<usize>, cause: impl std::fmt::Display) -> Self {
        Self { file: name(path), line, cause: cause.to_string() }
    }
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn name(path: &Path) -> String {
    if is_standard_input(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Each named file, and the YAML and JSON files at any depth under each named folder.
pub(crate) fn list(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(paths.iter().map(|path| list_one(path)).collect::<Result<Vec<_>, _>>()?.concat())
}

pub(crate) fn list_one(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let unreadable = |error| FileError::new(path, None, error);
    if is_standard_input(path) || !fs::metadata(path).map_err(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    walk(path, &mut HashSet::new(), &mut files)?;
    Ok(files)
}

/// A mounted `ConfigMap` shows each file three times: under `..data`, under a dated folder, and as a link. Leaving
/// out hidden entries and following links gives it once.
fn walk(folder: &Path, visited: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) -> Result<(), FileError> {
    let unreadable = |error| FileError::new(folder, None, error);
    if !visited.insert(folder.canonicalize().map_err(unreadable)?) {
        return Ok(());
    }
    let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() {
            walk(&path, visited, files)?;
        } else if path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known))) {
            files.push(path);
        }
    }
    Ok(())
}

/// The documents of one file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<Document>, FileError> {
    let bytes = read_bounded(path).map_err(|error| FileError::new(path, None, error))?;
    document::parse(&bytes).map_err(|error| FileError::new(path, Some(error.line), error.cause))
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_MIB << 20;
    let too_large =
        || io::Error::other(format!("larger than the limit of {MAX_FILE_MIB} MiB; split it into several files"));
    let source: Box<dyn Read> = if is_standard_input(path) {
        Box::new(io::stdin())
    } else if fs::metadata(path)?.len() > limit {
        return Err(too_large());
    } else {
        Box::new(File::open(path)?)
    };
    // A pipe has no size to ask for.
    let mut bytes = Vec::new();
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// A document, or one item of a list that is a document.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub(crate) value: &'a Value,
    pub(crate) document: &'a Document,
    root: Location,
}

impl Item<'_> {
    pub(crate) fn line(&self) -> usize {
        self.document.line_of(&self.root)
    }

    pub(crate) fn line_of(&self, place: &Location) -> usize {
        self.document.line_of(&Location([&self.root.0[..], &place.0[..]].concat()))
    }

    /// The value under `key`, which keeps its lines.
    pub(crate) fn field(&self, key: &str) -> Self {
        Self { value: &self.value[key], document: self.document, root: self.root.clone().key(key) }
    }

    fn flatten_into(self, items: &mut Vec<Self>) {
        let is_list = self.value["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
        if let Some(entries) = self.value.as_array() {
            for (index, value) in entries.iter().enumerate() {
                Self { value, document: self.document, root: self.root.clone().index(index) }.flatten_into(items);
            }
        } else if is_list && self.value.get("items").is_some_and(|items| items.is_array() || items.is_null()) {
            self.field("items").flatten_into(items);
        } else if !self.value.is_null() {
            items.push(self);
        }
    }
}

/// What the documents hold, with arrays and `kubectl get` lists opened.
pub(crate) fn items(documents: &[Document]) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for document in documents {
        Item { value: &document.value, document, root: Location::default() }.flatten_into(&mut items);
    }
    items
}

/// Every policy in one file, or its first fault.
pub(crate) fn read_policies(path: &Path, catalog: &[RuleInfo]) -> Result<Vec<StatusPolicy>> {
    let policy = |item: &Item<'_>| {
        let policy = StatusPolicy::from_value(item.value, catalog);
        policy.map_err(|error| FileError::new(path, Some(item.line_of(&error.place)), error))
    };
    Ok(items(&read(path)?).iter().map(policy).collect::<Result<_, _>>()?)
}

/// The CRDs in files and folders. Other objects are passed over, so a project's release manifest will do.
pub(crate) fn read_definitions(paths: &[PathBuf]) -> Result<Vec<Definition>> {
    let mut definitions = Vec::new();
    for path in paths {
        let before = definitions.len();
        for file in list_one(path)? {
            for item in items(&read(&file)?).iter().filter(|item| item.value["kind"] == "CustomResourceDefinition") {
                let definition = Definition::from_crd(item.value);
                definitions.push(definition.map_err(|error| FileError::new(&file, Some(item.line()), error))?);
            }
        }
        if definitions.len() == before {
            return Err(FileError::new(path, None, "there is no CustomResourceDefinition in it").into());
        }
    }
    Ok(definitions)
}
