//! Recording changes that are known before they are made.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::journal::{self, Content, Record};
use super::reach::{Line, Reach};
use super::state::{self, Digests, State};
use super::{Recording, copies};
use crate::plan::{Plan, Step};
use crate::sys::files;

/// One path, and what is about to become of it.
pub(crate) struct Foreseen {
    pub(crate) path: PathBuf,
    pub(crate) exists: bool,
    /// It has other names, and will be written in place.
    pub(crate) is_shared: bool,
    /// Something just like what will be there, and the mode that it will have. `None` if nothing will be.
    pub(crate) model: Option<(PathBuf, u32)>,
}

impl Recording {
    /// Says that the changes to be foreseen are those of `plan`.
    pub(crate) fn describe_plan(&mut self, plan: &Plan) {
        for steps in plan.pipelines() {
            self.describe(Step::pipeline_text(steps));
            self.destroys |= Reach::of(&Line::of_steps(steps, plan.folder())).destroys;
        }
    }

    /// Records the whole run at once, so that it can be undone however far it gets. Every file is kept, whatever its
    /// size, or else nothing is recorded.
    ///
    /// The caller must replace a file with one name by rename and never write into it, since its copy may be a hard link.
    pub(crate) fn foresee(mut self, changes: impl IntoIterator<Item = Foreseen>) -> io::Result<()> {
        self.open()?;
        let mut digests = Digests::new();
        let added = changes.into_iter().try_for_each(|change| self.add(change, &mut digests));
        if let Err(error) = added.and_then(|()| self.journal.close(&self.run)) {
            let _ = journal::remove_run(&self.run);
            return Err(error);
        }
        if self.destroys {
            let files = self.journal.body.done.iter().filter(|(_, record)| record.before.is_file());
            self.twins = self.store.twins(files.clone().map(|(path, record)| (path, &record.before)));
            self.erase(files.map(|(path, _)| path.clone()).collect())?;
        }
        self.store.prune(&self.run)
    }

    fn add(&mut self, change: Foreseen, digests: &mut Digests) -> io::Result<()> {
        let mut before = if change.exists { State::at(&change.path)? } else { State::Absent };
        // A kill can leave either state, and an edit can keep the size and the time.
        digests.add(&mut before, &change.path);
        let mut after = State::Absent;
        if let Some((model, final_mode)) = &change.model {
            after = State::at(model)?;
            digests.add(&mut after, model);
            if let State::File { mode, owner, .. } | State::Folder { mode, owner, .. } = &mut after {
                (*mode, *owner) = (*final_mode, None);
            }
            if let (State::File { sha256, .. }, true) = (&mut after, super::git::is_index(&change.path)) {
                *sha256 = super::git::index_digest(model);
            }
        }
        let copy = (before.is_file() && !self.destroys).then(copies::new_name);
        if let Some(name) = &copy {
            link_or_copy(&change.path, &self.run.join(name)).map_err(|error| files::about(&change.path, error))?;
        }
        let record = Record { is_shared: change.is_shared, ..Record::new(before, after, copy.map(Content::Copy)) };
        self.journal.body.done.insert(change.path, record);
        Ok(())
    }
}

/// Keeps a file that is about to be removed or replaced. A copy is whole, and on the disk, before it has its name.
pub(super) fn link_or_copy(file: &Path, copy: &Path) -> io::Result<()> {
    // A file with another name could still change under that one.
    if state::look(file)?.1.links == 1 && fs::hard_link(file, copy).is_ok() {
        return Ok(());
    }
    let staged = copy.with_extension("part");
    let written = copies::copy_file(file, &staged)?;
    // Waiting for each of many small files would take minutes.
    if written.metadata()?.len() > 1 << 20 {
        written.sync_all()?;
    }
    fs::rename(staged, copy)
}
