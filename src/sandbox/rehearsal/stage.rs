//! The private folder that holds a rehearsal's changes. Its owner keeps it locked, so one without a lock is a leftover.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::node::{self, Stamp};
use crate::sandbox::view::real;
use crate::sys::files::{self, Access};

const FOLDER: &str = "rehearsals";
/// A link from the stage to the layers, where those cannot lie in it.
const ELSEWHERE: &str = "elsewhere";

pub(super) struct Stage {
    run: PathBuf,
    layers: PathBuf,
    pub(super) started: Stamp,
    lock: File,
}

impl Stage {
    pub(super) fn create(workspace: &Path, state: &Path) -> io::Result<Self> {
        let root = state.join(FOLDER);
        files::create_folder(&root, Access::Private)?;
        // Keeps another process from taking the new folder for a leftover before it is locked.
        let all = File::open(&root)?;
        let _ = all.lock_shared();
        let run = real(&root).join(uuid::Uuid::new_v4().simple().to_string());
        files::create_folder(&run, Access::Private)?;
        let lock = files::private_options().write(true).open(run.join("lock"))?;
        lock.lock()?;
        let mut stage = Self { layers: run.clone(), run, started: node::stamp(&lock.metadata()?), lock };

        let places = [stage.run.clone(), "/var/tmp".into(), "/tmp".into(), "/dev/shm".into()].map(|it| real(&it));
        let place = places.iter().find(|place| !place.starts_with(workspace) && can_hold_layers(place));
        let place = place.ok_or_else(|| io::Error::other("set ZYRA_HOME to a local disk, outside this folder"))?;
        if *place != stage.run {
            stage.layers = place.join(stage.name());
            files::symlink(&stage.layers, &stage.run.join(ELSEWHERE))?;
        }
        [stage.upper(), stage.work()].iter().try_for_each(|folder| files::create_folder(folder, Access::Private))?;
        [stage.upper(), stage.work()].iter().for_each(|folder| freeze_access_times(folder));
        // The view's own mode is that of the upper folder.
        files::set_mode(&stage.upper(), files::mode(&workspace.metadata()?))?;
        Ok(stage)
    }

    /// The stages whose process has gone.
    pub(super) fn leftovers(state: &Path) -> io::Result<Vec<Self>> {
        let root = state.join(FOLDER);
        let Some(runs) = files::if_present(fs::read_dir(&root))? else { return Ok(Vec::new()) };
        let all = File::open(&root)?;
        let _ = all.lock();
        let take = |run: PathBuf| {
            let lock = files::private_options().write(true).open(run.join("lock")).ok()?;
            lock.try_lock().ok()?;
            let mut stage = Self { layers: run.clone(), run, started: (0, 0), lock };
            // Whatever the link names is removed with the stage, so it must be one that we could have made.
            let elsewhere = fs::read_link(stage.run.join(ELSEWHERE)).ok().filter(|it| it.ends_with(stage.name()));
            stage.layers = elsewhere.unwrap_or(stage.run.clone());
            Some(stage)
        };
        Ok(runs.flatten().filter_map(|run| take(run.path())).collect())
    }

    /// A file name that nothing else has.
    pub(super) fn name(&self) -> String {
        format!(".zyra-rehearsal-{}", self.run.file_name().unwrap_or_default().display())
    }

    pub(super) fn folder(&self) -> &Path {
        &self.run
    }

    pub(super) fn upper(&self) -> PathBuf {
        self.layers.join("upper")
    }

    pub(super) fn work(&self) -> PathBuf {
        self.layers.join("work")
    }

    /// It exists only while the changes are being applied.
    pub(super) fn journal(&self) -> PathBuf {
        self.run.join("journal.json")
    }

    /// It exists while the file at `path` is being written in place.
    pub(super) fn mark_of(&self, path: &Path) -> PathBuf {
        self.run.join(files::digest(crate::sys::names::encode(path)))
    }

    /// Leaves the folder for a later process, as a kill would.
    pub(super) fn abandon(mut self) {
        // A child that another thread has just forked would hold the lock a little longer.
        let _ = self.lock.unlock();
        (self.run, self.layers) = Default::default();
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if self.run.as_os_str().is_empty() {
            return;
        }
        // The journal goes first: it must never outlast what it tells to apply. The next run removes what stays.
        if files::if_present(fs::remove_file(self.journal())).is_ok() && remove_tree(&self.layers).is_ok() {
            let _ = remove_tree(&self.run);
        }
    }
}

/// Also where a folder may not be entered, as the kernel's own in the work folder.
fn remove_tree(root: &Path) -> io::Result<()> {
    if files::if_present(fs::remove_dir_all(root)).is_ok() {
        return Ok(());
    }
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        files::set_mode(&folder, 0o700)?;
        let entries = fs::read_dir(&folder)?.flatten();
        folders.extend(entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).map(|it| it.path()));
    }
    fs::remove_dir_all(root)
}

/// What is made in `folder` inherits this. Where it fails, a shared file that is written and then read counts as replaced.
#[cfg(target_os = "linux")]
fn freeze_access_times(folder: &Path) {
    use rustix::fs::{IFlags, ioctl_getflags, ioctl_setflags};
    let Ok(folder) = File::open(folder) else { return };
    let _ = ioctl_getflags(&folder).and_then(|flags| ioctl_setflags(&folder, flags | IFlags::NOATIME));
}

#[cfg(not(target_os = "linux"))]
fn freeze_access_times(_: &Path) {}

/// Network file systems, and overlays themselves, cannot be an overlay's upper layer.
#[cfg(target_os = "linux")]
fn can_hold_layers(place: &Path) -> bool {
    // ext4, XFS, Btrfs, tmpfs, F2FS, ZFS and bcachefs.
    const KINDS: [u32; 7] = [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0xf2f5_2010, 0x2fc1_2fc1, 0xca45_1a4e];
    let is_writable = rustix::fs::access(place, rustix::fs::Access::WRITE_OK).is_ok();
    // Without these the kernel cannot mark a folder as made anew; tmpfs has them from Linux 6.6.
    let has_attributes = rustix::fs::getxattr(place, "user.zyra", &mut [0u8; 1]) != Err(rustix::io::Errno::NOTSUP);
    is_writable && has_attributes && rustix::fs::statfs(place).is_ok_and(|it| KINDS.contains(&(it.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn can_hold_layers(_: &Path) -> bool {
    false
}
