//! What is piped to `ask` or `fix`.

use std::io::{Read, Write};

use tempfile::NamedTempFile;

use crate::cli::{Context, Error, Result, Ui};
use crate::session::{Event, OFFLINE, Session};
use crate::sys::files;
use crate::text::display::{head, tail};
use crate::text::terms;

const SIZE_LIMIT: u64 = 256 << 20;
/// How much of the start and of the end a model is shown. An error is most often at the end.
const START_SENT: usize = 4 << 10;
const END_SENT: usize = 12 << 10;

/// All of stdin, if it is a pipe or a file with something in it.
pub(super) fn read(ui: &Ui) -> Result<Option<Vec<u8>>> {
    if !has_input(ui) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::failed(format_args!("cannot read stdin: {error}")))? as u64 > SIZE_LIMIT {
        let error = Error::usage(format_args!("the piped input is larger than the limit of {} MiB", SIZE_LIMIT >> 20));
        return Err(error.hint("save it to a file, and name that in the request"));
    }
    Ok((!bytes.is_empty()).then_some(bytes))
}

#[cfg(unix)]
fn has_input(ui: &Ui) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};
    /// A program that starts us may hand on a pipe that nobody will ever write to.
    const PATIENCE: Timespec = Timespec { tv_sec: 5, tv_nsec: 0 };

    let stdin = std::io::stdin();
    let kind = fstat(&stdin).map(|status| FileType::from_raw_mode(status.st_mode));
    if !matches!(kind, Ok(FileType::Fifo | FileType::RegularFile)) {
        return false;
    }
    let is_silent = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&PATIENCE)) == Ok(0);
    if is_silent {
        ui.warn(format_args!("nothing was piped in for {} seconds, so the input is left out", PATIENCE.tv_sec));
    }
    !is_silent
}

#[cfg(not(unix))]
fn has_input(_: &Ui) -> bool {
    !std::io::IsTerminal::is_terminal(&std::io::stdin())
}

/// Piped input, in a private file that goes when this does.
pub(super) struct Piped {
    file: NamedTempFile,
    excerpt: String,
    digest: String,
}

impl Piped {
    /// `None` if nothing is piped.
    pub(super) fn take(context: &Context) -> Result<Option<Self>> {
        let Some(bytes) = read(&context.ui)? else { return Ok(None) };
        let text = String::from_utf8_lossy(&bytes);
        let failed = |error| Error::failed(format_args!("cannot keep the piped input: {error}"));
        let mut file = tempfile::Builder::new().prefix("piped-").suffix(ending(&text)).tempfile().map_err(failed)?;
        file.write_all(&bytes).map_err(failed)?;
        Ok(Some(Self { file, excerpt: excerpt(&text), digest: files::digest(&bytes) }))
    }

    /// Gives the session this input. Returns the event that starts the turn for `request`.
    pub(super) fn give_to(&self, session: &mut Session, request: String) -> Result<Event> {
        let asks_why = terms::words(&request).next().is_some_and(|first| first.eq_ignore_ascii_case("why"));
        if asks_why && session.provider_name() == OFFLINE {
            let hint = "choose one with `zyra wizard --init`; `zyra fix -- LINE` mends a line without one";
            return Err(Error::failed("only a model can say why").hint(hint));
        }
        Ok(session.with_input(request, &self.file.path().to_string_lossy(), &self.excerpt))
    }

    /// Prints the input if a plan has edited it where it lies, or the result would go with the file.
    pub(super) fn print_edit(&self, ui: &Ui) -> Result {
        match files::read(self.file.path(), SIZE_LIMIT) {
            Ok(bytes) if files::digest(&bytes) != self.digest => ui.write(bytes),
            _ => Ok(()),
        }
    }
}

/// The planner tells a table from prose by the name of its file.
fn ending(text: &str) -> &'static str {
    let is_table = |separator: char| {
        let mut counts = text.lines().take(5).map(|line| line.matches(separator).count());
        counts.next().is_some_and(|first| first > 0 && counts.all(|count| count == first)) && text.lines().count() > 1
    };
    if text.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        ".json"
    } else if is_table('\t') {
        ".tsv"
    } else if is_table(',') {
        ".csv"
    } else {
        ".txt"
    }
}

fn excerpt(text: &str) -> String {
    // Masked whole, since a cut could part a secret from its label.
    let text = crate::text::redact::mask(text);
    if text.len() <= START_SENT + END_SENT {
        return text;
    }
    format!("{}\n[… the middle is left out …]\n{}", head(&text, START_SENT), tail(&text, END_SENT))
}
