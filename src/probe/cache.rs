//! Manifests that have been learned, each with the marks of the files that it was learned from.
//!
//! A file is one line of [`Stamp`], a checksum, and the packed manifest. One that cannot be used is simply made again.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use serde::Serialize;

use super::answers::Answers;
use super::manuals::Manuals;
use super::{Program, learn};
use crate::manifest::Manifest;
use crate::sys::cache::{self, mark};
use crate::sys::files::{self, Access};

const FORMAT_VERSION: u32 = 2;
const ANSWERS: &str = "answers";
const SIZE_LIMIT: u64 = 128 << 20;
/// A launcher stays the same when the program behind it is upgraded, so the version is asked again this often.
const RECHECK_AFTER: Duration = Duration::from_secs(3600);

#[derive(Debug, Serialize)]
pub(crate) struct Stamp {
    format_version: u32,
    /// The release, and a digest of the importers' source from build.rs.
    written_by: String,
    files: Vec<String>,
}

impl Stamp {
    /// Take it before learning, so that a change in between is noticed the next time.
    pub(crate) fn of(program: &Program) -> Self {
        let manual = program.manuals().and_then(|manuals| manuals.file(&program.name));
        let files = std::iter::once(&program.file).chain(&manual).map(|path| mark(path)).collect();
        let written_by = concat!(env!("CARGO_PKG_VERSION"), "+", env!("IMPORTER_DIGEST")).to_owned();
        Self { format_version: FORMAT_VERSION, written_by, files }
    }

    /// For what was read from man pages alone: a package may add the page of a subcommand.
    pub(super) fn with_folders_of(mut self, manuals: &Manuals) -> Self {
        self.files.extend(manuals.folders().map(|folder| mark(&folder)));
        self
    }

    fn line(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }
}

/// The programs that have a manifest in `folder`.
pub(super) fn programs(folder: &Path) -> impl Iterator<Item = String> {
    let files = folder.read_dir().into_iter().flatten().flatten();
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".bin")?.rsplit_once('-')?.0.to_owned()))
}

/// Two installations of one program each keep their own.
fn path(folder: &Path, program: &Program) -> PathBuf {
    let place = files::digest(program.file.as_os_str().as_encoded_bytes());
    folder.join(format!("{}-{}.bin", program.name, &place[..12]))
}

pub(super) fn has(folder: &Path, program: &Program) -> bool {
    path(folder, program).exists()
}

/// The stored manifest, unless the program has changed since.
pub(crate) fn load(folder: &Path, program: &Program, stamp: &Stamp) -> Option<Manifest> {
    let path = path(folder, program);
    let (bytes, start) = cache::load(&path, &stamp.line().ok()?)?;
    let manifest = Manifest::unpack(bytes.into(), start).ok()?;
    let age = path.metadata().and_then(|metadata| metadata.modified()).ok()?.elapsed().unwrap_or(Duration::MAX);
    if age > RECHECK_AFTER && manifest.version.is_some() {
        learn::version(program, &AtomicBool::new(false)).ok().filter(|version| *version == manifest.version)?;
        // If this fails, the version is only asked again sooner.
        let _ = std::fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
    }
    Some(manifest)
}

pub(crate) fn store(folder: &Path, program: &Program, stamp: &Stamp, manifest: &Manifest) -> std::io::Result<()> {
    let (path, packed) = (path(folder, program), manifest.pack()?);
    // Format 1 had this name. If it stays, it only takes up room.
    let _ = std::fs::remove_file(path.with_extension("jsonl"));
    cache::store(&path, &stamp.line()?, &packed)
}

/// The answers that the stored manifest was made from, if some of its commands are still to be asked.
pub(super) fn load_answers(folder: &Path, program: &Program, stamp: &Stamp) -> Option<Answers> {
    let text = files::read_text(&path(folder, program).with_extension(ANSWERS), SIZE_LIMIT).ok()?;
    serde_json::from_str(text.strip_prefix(&stamp.line().ok()?)?).ok()
}

pub(super) fn store_answers(folder: &Path, program: &Program, stamp: &Stamp, answers: &Answers) -> std::io::Result<()> {
    let path = path(folder, program).with_extension(ANSWERS);
    files::write_atomic(&path, stamp.line()? + &serde_json::to_string(answers)?, Access::Private)
}
