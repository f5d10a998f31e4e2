//! What `write_file` and `edit_file` share: where a file may be written, its diff, and the write itself.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use crate::agent::act::{Act, Edit, Work};
use crate::agent::workspace::{self, Workspace};
use crate::plan::Effect;
use crate::sys::files::{self, Access};
use crate::text::redact::MASK;
use crate::tools::Failure;

const DIFF_TIME: Duration = Duration::from_secs(1);

/// The act of giving the file at `path` what `rewrite` makes of its present text.
pub(super) fn act(
    path: &str,
    workspace: &Workspace,
    rewrite: impl FnOnce(Option<&str>) -> Result<String, String>,
) -> Result<Act<'static>, Failure> {
    let failure = |cause: &str| Failure(format!("{path}: {cause}"));
    let place = workspace.locate(path)?;
    if place.is_asset {
        return Err(failure(workspace::ASSET_REASON));
    } else if !place.is_inside {
        return Err(failure("it is outside the workspace, where file tools do not write"));
    } else if let Some(reason) = workspace.rules().denial("read_file", &place.names) {
        // Whether an edit matches would tell what the file holds.
        return Err(failure(&reason));
    }
    let before = workspace::read(&place.path).map_err(|error| failure(&error.to_string()))?;
    if before.as_ref().is_some_and(|text| workspace.has_changed(&place.path, text)) {
        return Err(failure("it has changed since it was read; read it again"));
    }
    // Whether an edit matches tells something of what the file holds.
    let is_secret = before.is_some() && workspace.secrecy(&place).is_some();
    if is_secret && !workspace.has_seen(&place.path) {
        return Err(failure(
            "it may hold secrets, so it is changed only once it has been read, with the user's approval",
        ));
    }
    let after = rewrite(before.as_deref()).map_err(|cause| failure(&cause))?;
    let old = before.as_deref().unwrap_or_default();
    let (shown_old, shown_after) = (workspace.masked(&place.path, old), workspace.masked(&place.path, &after));
    if writes_mask(old, &after, shown_old != old) {
        return Err(failure(&format!(
            "{MASK} stands for a hidden value and is never written; edit only the text around it"
        )));
    }
    let name = place.names[0].clone();
    let hunks = diff([old, &after], [&shown_old, &shown_after]);
    let header = header(&name, before.is_some(), true);
    let lines = if hunks.is_empty() { vec![name] } else { header.into_iter().chain(hunks).collect() };
    let is_read_only = place.path.metadata().is_ok_and(|found| found.permissions().readonly());
    let doubts = [place.is_guarded.then_some(workspace::GUARD_REASON), is_read_only.then_some("the file is read-only")];
    let needs_person = doubts.into_iter().flatten().map(str::to_owned).collect();
    let act = Act::free("", Work::Edit(Edit { path: place.path, before, after })).needing_consent(Effect::Writes);
    Ok(Act { subjects: place.names, lines, needs_person, ..act })
}

/// Whether `after` gains a mask, or has one on a new line where the model has seen masks for real secrets.
fn writes_mask(old: &str, after: &str, hides_secrets: bool) -> bool {
    let with_mask = |text| str::lines(text).filter(|line| line.contains(MASK)).collect::<HashSet<_>>();
    after.matches(MASK).count() > old.matches(MASK).count()
        || hides_secrets && !with_mask(after).is_subset(&with_mask(old))
}

/// The first two lines of a file's diff.
pub(in crate::agent) fn header(name: &str, was_there: bool, is_there: bool) -> [String; 2] {
    let side = |is_present| if is_present { name } else { "/dev/null" };
    [format!("--- {}", side(was_there)), format!("+++ {}", side(is_there))]
}

/// The hunks between the `real` texts, with each line as it is in the `shown` ones.
pub(in crate::agent) fn diff(real: [&str; 2], shown: [&str; 2]) -> Vec<String> {
    let [old, new] = real.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let [shown_old, shown_new] = shown.map(|text| text.lines().collect::<Vec<_>>());
    let (diff, mut rows) = (TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new), Vec::new());
    for hunk in diff.unified_diff().iter_hunks() {
        rows.push(hunk.header().to_string());
        for change in hunk.iter_changes() {
            let line = change.new_index().map_or_else(|| shown_old.get(change.old_index()?), |at| shown_new.get(at));
            rows.push(format!("{}{}", change.tag(), line.unwrap_or(&"")));
            rows.extend((!change.value().ends_with('\n')).then(|| "\\ No newline at end of file".to_owned()));
        }
    }
    rows
}

pub(in crate::agent) fn apply(edit: &Edit, workspace: &Workspace) -> Result<(), Failure> {
    // A question can stay open for long.
    if workspace.locate(&edit.path.to_string_lossy())?.path != edit.path || workspace::read(&edit.path)? != edit.before
    {
        return Err(Failure("the file changed while the edit waited for approval; read it again".to_owned()));
    }
    write(&edit.path, &edit.after)?;
    workspace.note_seen(&edit.path, &edit.after);
    Ok(())
}

/// Whether the file has something that a new one in its place would lack: other names, another owner or group, or
/// extended attributes, which hold access lists too.
#[cfg(unix)]
fn is_more_than_its_text(path: &Path, found: &std::fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;

    use rustix::process::{getegid, geteuid};
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if rustix::fs::listxattr(path, &mut [0_u8; 0][..]).is_ok_and(|size| size > 0) {
        return true;
    }
    found.nlink() > 1 || found.uid() != geteuid().as_raw() || found.gid() != getegid().as_raw()
}

/// By a rename, unless that would lose something. Undo has a copy by now, should a write in place be cut short.
fn write(path: &Path, text: &str) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(found) = path.metadata().ok().filter(|found| is_more_than_its_text(path, found)) {
        let mode = files::mode(&found);
        if mode & 0o200 != 0 {
            return std::fs::write(path, text);
        }
        files::set_mode(path, mode | 0o200)?;
        return std::fs::write(path, text).and(files::set_mode(path, mode));
    }
    files::write_atomic(path, text, Access::Shared)
}

/// `text` with CRLF for every line end.
pub(super) fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}

/// Whether most lines of `text` end in CRLF.
pub(super) fn is_crlf(text: &str) -> bool {
    text.matches("\r\n").count() * 2 > text.matches('\n').count()
}
