//! Reads the files and folders that are named on the command line.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::document::{self, Document, Item, items};
use crate::output::note;
use crate::policy::{RuleInfo, Settings, StatusPolicy};
use crate::review::Engine;
use crate::rules::RuleSet;
use crate::schema::Crd;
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

    /// Also deny unconfirmed-condition and lagging-condition, repeat every denial without limit, and count only a
    /// new status as a transition
    #[arg(long)]
    pub(crate) strict: bool,
}

impl JudgeArgs {
    /// Adds the named files to what a cluster has. A file's policy replaces one of its name, which is how an edit is
    /// tried out.
    pub(crate) fn configure(&self, engine: &Engine, settings: Settings, mut policies: Vec<StatusPolicy>) -> Result<()> {
        let mut from_files = Vec::new();
        for file in list(&self.policy)? {
            let found = read_policies(&file, engine.rules.catalog())?;
            if found.is_empty() {
                note(&format!("warning: {}", FileError::new(&file, None, "there is no policy in it")));
            }
            from_files.extend(found);
        }
        policies.retain(|installed| from_files.iter().all(|policy| policy.name() != installed.name()));
        policies.extend(from_files);
        engine.set_policies(Settings { strict: settings.strict || self.strict, ..settings }, policies);
        engine.crds.extend(read_crds(&self.crd)?);
        Ok(())
    }

    /// An engine that knows only these files.
    pub(crate) fn engine(&self, rules: Arc<RuleSet>, settings: Settings) -> Result<Engine> {
        let engine = Engine::new(rules);
        self.configure(&engine, settings, Vec::new()).map(|()| engine)
    }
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

/// Every policy in one file, or its first fault.
pub(crate) fn read_policies(path: &Path, catalog: &[RuleInfo]) -> Result<Vec<StatusPolicy>> {
    let policy = |item: &Item<'_>| {
        let policy = StatusPolicy::from_value(item.value, catalog);
        policy.map_err(|error| FileError::new(path, Some(item.line_of(&error.place)), error))
    };
    Ok(items(&read(path)?).iter().map(policy).collect::<Result<_, _>>()?)
}

/// The CRDs in files and folders. Other objects are passed over, so a project's release manifest will do.
pub(crate) fn read_crds(paths: &[PathBuf]) -> Result<Vec<Crd>> {
    let mut crds = Vec::new();
    for path in paths {
        let before = crds.len();
        for file in list_one(path)? {
            for item in items(&read(&file)?).iter().filter(|item| item.value["kind"] == "CustomResourceDefinition") {
                let crd = Crd::from_crd(item.value);
                crds.push(crd.map_err(|error| FileError::new(&file, Some(item.line()), error))?);
            }
        }
        if crds.len() == before {
            return Err(FileError::new(path, None, "there is no CustomResourceDefinition in it").into());
        }
    }
    Ok(crds)
}
