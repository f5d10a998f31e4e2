//! Keeping the content of files.
//!
//! Most of what is kept for a line is let go once it has run, so small files are packed into one, which is four times
//! as fast as a file for each. The kernel makes the other copies, and shares their blocks where the file system can.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use crate::sys::{attributes, files};

const PACK: &str = "pack";
const PACKED_BYTES: u64 = 64 << 10;
/// How much is copied between two reports.
const CHUNK_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kept {
    Packed {
        offset: u64,
        bytes: u64,
    },
    Copied(PathBuf),
    /// Guards against deletion and replacement, but not against writing in place.
    Linked(PathBuf),
}

/// The contents in one run's folder.
pub(super) struct Copies {
    run: PathBuf,
    pack: Option<File>,
}

/// Reports on a long copy, and stops it.
pub(super) struct Meter<'a> {
    pub(super) done: u64,
    pub(super) total: u64,
    pub(super) cancel: &'a AtomicBool,
    pub(super) progress: &'a mut dyn FnMut(u64, u64),
}

impl Meter<'_> {
    fn advance(&mut self, bytes: u64) -> io::Result<()> {
        self.done += bytes;
        (self.progress)(self.done.min(self.total), self.total);
        if self.cancel.load(Ordering::Relaxed) { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

impl Copies {
    pub(super) fn new(run: &Path) -> Self {
        Self { run: run.to_owned(), pack: None }
    }

    pub(super) fn link(&self, file: &Path) -> io::Result<Kept> {
        let name = new_name();
        fs::hard_link(file, self.run.join(&name)).map(|()| Kept::Linked(name))
    }

    pub(super) fn copy(&mut self, file: &Path, bytes: u64, meter: &mut Meter<'_>) -> io::Result<Kept> {
        let mut source = File::open(file)?;
        if bytes > PACKED_BYTES || !attributes::of(&source).is_empty() {
            let name = new_name();
            return copy_open(&source, &self.run.join(&name), &mut |bytes| meter.advance(bytes))
                .map(|_| Kept::Copied(name));
        }
        let mut content = Vec::with_capacity(bytes as usize + 1);
        Read::by_ref(&mut source).take(2 * PACKED_BYTES).read_to_end(&mut content)?;
        let pack = self.pack()?;
        let offset = pack.seek(SeekFrom::End(0))?;
        pack.write_all(&content)?;
        meter.advance(bytes).map(|()| Kept::Packed { offset, bytes: content.len() as u64 })
    }

    /// Whether `file` holds what was kept.
    pub(super) fn is_content_of(&mut self, kept: &Kept, file: &Path) -> bool {
        match kept {
            Kept::Packed { offset, bytes } => {
                self.unpack(*offset, *bytes).is_ok_and(|content| fs::read(file).is_ok_and(|now| now == content))
            }
            Kept::Copied(name) | Kept::Linked(name) => {
                files::have_same_content(&self.run.join(name), file).unwrap_or(false)
            }
        }
    }

    /// The name of a file that holds just this content.
    pub(super) fn single_out(&mut self, kept: &Kept) -> io::Result<PathBuf> {
        match kept {
            Kept::Packed { offset, bytes } => {
                let (name, content) = (new_name(), self.unpack(*offset, *bytes)?);
                files::private_options().write(true).open(self.run.join(&name))?.write_all(&content).map(|()| name)
            }
            Kept::Copied(name) | Kept::Linked(name) => Ok(name.clone()),
        }
    }

    /// What cannot be removed now goes when the run is closed.
    pub(super) fn release(&self, kept: &Kept) {
        if let Kept::Copied(name) | Kept::Linked(name) = kept {
            let _ = fs::remove_file(self.run.join(name));
        }
    }

    pub(super) fn release_pack(&mut self) {
        self.pack = None;
        let _ = fs::remove_file(self.run.join(PACK));
    }

    pub(super) fn path(&self, name: &Path) -> PathBuf {
        self.run.join(name)
    }

    fn pack(&mut self) -> io::Result<&mut File> {
        let pack = match self.pack.take() {
            Some(pack) => pack,
            None => files::private_options().read(true).write(true).open(self.run.join(PACK))?,
        };
        Ok(self.pack.insert(pack))
    }

    fn unpack(&mut self, offset: u64, bytes: u64) -> io::Result<Vec<u8>> {
        let (pack, mut content) = (self.pack()?, vec![0; bytes as usize]);
        pack.seek(SeekFrom::Start(offset))?;
        pack.read_exact(&mut content).map(|()| content)
    }
}

pub(super) fn new_name() -> PathBuf {
    uuid::Uuid::new_v4().simple().to_string().into()
}

/// Makes a private copy, with the file's extended attributes; or else leaves nothing.
pub(super) fn copy_file(file: &Path, copy: &Path) -> io::Result<File> {
    copy_open(&File::open(file)?, copy, &mut |_| Ok(()))
}

fn copy_open(source: &File, copy: &Path, on_chunk: &mut dyn FnMut(u64) -> io::Result<()>) -> io::Result<File> {
    let mut target = files::private_options().write(true).truncate(true).open(copy)?;
    let mut fill = || loop {
        let bytes = io::copy(&mut source.take(CHUNK_BYTES), &mut target)?;
        on_chunk(bytes)?;
        if bytes < CHUNK_BYTES {
            return io::Result::Ok(());
        }
    };
    fill().inspect_err(|_| drop(fs::remove_file(copy)))?;
    attributes::copy(source, &target);
    Ok(target)
}
