//! `erase`.

use std::path::Path;

use super::show::{Output, when};
use crate::cli::memory_store::Place;
use crate::cli::{Context, Error, Kind, Result, memory};
use crate::memory::views::Target;
use crate::memory::{Actor, Copy, CopyKind, Erasure};
use crate::sys::files;
use crate::text::display::{count, shorten};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The id of the record, or of a proposal that was not accepted
    #[arg(value_name = "ID")]
    id: String,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
}

pub(super) fn run(args: &Args, admin: &Actor, context: &Context, out: &Output<'_>) -> Result {
    let memory = memory::open(context)?;
    let preview = memory.preview_erasure(admin, &args.id)?;
    if let Some(title) = &preview.title
        && !args.yes
    {
        if !out.ui.can_ask() {
            return Err(
                Error::usage("there is no terminal to ask on, so nothing was erased").hint("pass -y to erase it")
            );
        }
        let question = format!("Erase {} ({}){} for good?", preview.id, shorten(title, 60), extent(&preview));
        if !out.ui.confirm(&question)? {
            return Err(Error::failed("nothing was erased"));
        }
    }
    let bar = out.ui.progress("Erasing, and writing the store anew", None);
    let erasure = memory.erase(admin, &preview.id, &copies_nearby(context))?;
    drop(bar);
    // All of them go, since a view that was removed has left its copy too.
    if let Err(error) = files::if_present(std::fs::remove_dir_all(super::views::cache(context))) {
        out.ui.warn(format_args!("the cached copies of the views could not be deleted: {error}"));
    }
    out.either(&erasure, report(&erasure))?;
    let Some(cause) = &erasure.unfinished else { return Ok(()) };
    let error = Error::failed(format_args!("the store's free pages and log still hold the text: {cause}"));
    out.ui.report(&error.hint(format_args!("run `zyra memory erase {}` again to finish", erasure.id)));
    Err(Error::silent(Kind::Failed))
}

/// What goes with it, as part of a sentence.
fn extent(erasure: &Erasure) -> String {
    let proposals = erasure.proposals.iter().filter(|id| **id != erasure.id).count();
    let parts = [(erasure.revisions, "revision"), (proposals, "proposal"), (erasure.interviews.len(), "interview")];
    let parts: Vec<_> =
        parts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    if parts.is_empty() { String::new() } else { format!(" with {}", parts.join(" and ")) }
}

fn report(erasure: &Erasure) -> String {
    let mut places = Vec::new();
    for view in &erasure.views {
        let documents = match (view.documents.join(", "), &view.target) {
            (none, _) if none.is_empty() => "any document of it that is left".to_owned(),
            (paths, Target::Git { .. }) => paths,
            (ids, Target::Confluence { .. }) => format!("page {ids}"),
        };
        places.push(format!("the view of {} ({}): {documents} and its history", view.scope, view.target));
    }
    places.extend(erasure.copies.iter().map(|holder| {
        let Copy { kind, location, made_at } = &holder.copy;
        let doubt = if holder.checked { "" } else { ", perhaps: it cannot be read from here" };
        format!("the {kind} {location} of {}{doubt}", when(*made_at))
    }));
    places.extend(erasure.quoted_by.iter().map(|holder| format!("{holder}, which repeats some of it")));
    places.extend(erasure.remnants.iter().map(|remnant| format!("{}; {}", remnant.place, remnant.remedy)));
    let done = match erasure.title {
        Some(_) => format!("Erased {}{}.", erasure.id, extent(erasure)),
        None => format!("{} was erased before.", erasure.id),
    };
    if places.is_empty() {
        return done + " No view, backup or export that memory knows of holds it.";
    }
    format!("{done} Its text is still in:\n  {}", places.join("\n  "))
}

/// What the store may have no note of: this machine's own store, and backups under their default name.
fn copies_nearby(context: &Context) -> Vec<Copy> {
    let copy = |kind, path: &Path| {
        let made_at = path.metadata().and_then(|file| file.modified()).ok()?.into();
        Some(Copy { kind, location: path.canonicalize().ok()?.to_string_lossy().into_owned(), made_at })
    };
    let local = Place::local(context).file;
    let folders = [&*context.cwd, &*context.home].into_iter().chain(local.as_deref().and_then(Path::parent));
    let files = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let backups = files
        .filter(|file| file.file_name().to_str().is_some_and(|it| it.starts_with("memory-") && it.ends_with(".db")));
    let backups = backups.filter_map(|file| copy(CopyKind::Backup, &file.path()));
    backups.chain(local.as_deref().and_then(|file| copy(CopyKind::Store, file))).collect()
}
