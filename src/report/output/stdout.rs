//! Standard output, which never panics on a closed pipe.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

/// Standard output. A reader that leaves early, as `head` does, is no error.
pub(crate) struct Stdout {
    writer: BufWriter<Box<dyn Write + Send>>,
    outcome: io::Result<()>,
}

impl Default for Stdout {
    fn default() -> Self {
        Self { writer: BufWriter::new(Box::new(io::stdout())), outcome: Ok(()) }
    }
}

impl Stdout {
    /// Keeps colour only where it is wanted.
    pub(crate) fn styled() -> Self {
        Self { writer: BufWriter::new(Box::new(anstream::stdout())), outcome: Ok(()) }
    }

    /// Prints all of a command's output at once.
    pub(crate) fn print(text: impl std::fmt::Display) -> Result<ExitCode> {
        let mut out = Self::default();
        out.write(text);
        out.finish().map(|()| ExitCode::SUCCESS)
    }

    pub(crate) fn json(value: &serde_json::Value) -> Result<ExitCode> {
        Self::print(crate::model::text::printable_json(&format!("{value:#}\n")))
    }

    /// The first error is kept for [`Self::finish`], and all that follows it is dropped.
    pub(crate) fn write(&mut self, text: impl std::fmt::Display) {
        if self.outcome.is_ok() {
            self.outcome = write!(self.writer, "{text}");
        }
    }

    pub(crate) fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.writer.flush();
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush();
        match self.outcome {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to standard output"),
        }
    }
}
