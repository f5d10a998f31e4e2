//! What a rehearsal shows in place of `.env` files, and whether a command has read that.
//!
//! What is made from a decoy, such as an archive of the folder, is not what the real command would make.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use self::openings::Openings;

/// An archiver does not open an empty file.
const TEXT: &str = "# A rehearsal hides this file.\n";

#[derive(Default)]
pub(super) struct Decoys {
    /// Started with the first decoy.
    openings: Option<Openings>,
    /// The hidden files, by the number under which their decoys are watched.
    hidden: HashMap<i32, PathBuf>,
}

impl Decoys {
    /// Makes a decoy for the file `hidden` in `folder`, and returns its path.
    pub(super) fn add(&mut self, hidden: &Path, folder: &Path) -> io::Result<PathBuf> {
        let decoy = folder.join(format!("decoy-{}", self.hidden.len()));
        fs::write(&decoy, TEXT)?;
        let openings = self.openings.take().map_or_else(Openings::new, Ok)?;
        self.hidden.insert(self.openings.insert(openings).watch(&decoy)?, hidden.to_owned());
        Ok(decoy)
    }

    /// The hidden files whose decoys have been opened since the last call.
    pub(super) fn opened(&self) -> BTreeSet<PathBuf> {
        self.openings.iter().flat_map(Openings::drain).filter_map(|watch| self.hidden.get(&watch).cloned()).collect()
    }
}

#[cfg(target_os = "linux")]
mod openings {
    use std::io;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    pub(super) struct Openings(OwnedFd);

    impl Openings {
        pub(super) fn new() -> io::Result<Self> {
            Ok(Self(inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?))
        }

        pub(super) fn watch(&self, file: &Path) -> io::Result<i32> {
            Ok(inotify::add_watch(&self.0, file, WatchFlags::OPEN | WatchFlags::ONESHOT)?)
        }

        pub(super) fn drain(&self) -> Vec<i32> {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut events = inotify::Reader::new(&self.0, &mut buffer);
            std::iter::from_fn(|| events.next().ok().map(|event| event.wd())).collect()
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod openings {
    use std::io;
    use std::path::Path;

    pub(super) enum Openings {}

    impl Openings {
        pub(super) fn new() -> io::Result<Self> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub(super) fn watch(&self, _: &Path) -> io::Result<i32> {
            match *self {}
        }

        pub(super) fn drain(&self) -> Vec<i32> {
            match *self {}
        }
    }
}
