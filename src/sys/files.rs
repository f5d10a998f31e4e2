//! Bounded reads and atomic writes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::text::without_bom;

/// Who may read a file that we create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Mode 0600, in folders of mode 0700: our own state.
    Private,
    /// What the umask allows, or the mode of the file that is replaced: files that belong to the user's work.
    Shared,
}

/// Reads UTF-8 text of at most `limit` bytes, without its byte order mark.
pub(crate) fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    read_limited(File::open(path)?, limit)
}

/// Reads at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    bytes_within(&file, limit, Vec::with_capacity(file.metadata()?.len().min(limit) as usize))
}

fn bytes_within(input: impl Read, limit: u64, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let limit = bytesize::ByteSize(limit).display().iec().to_string().replace(".0 ", " ");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {limit}")));
    }
    Ok(bytes)
}

/// Like [`read_text`], from any input.
pub(crate) fn read_limited(input: impl Read, limit: u64) -> io::Result<String> {
    let mut text = String::from_utf8(bytes_within(input, limit, Vec::new())?)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "not UTF-8 text; save it as UTF-8"))?;
    text.drain(..text.len() - without_bom(&text).len());
    Ok(text)
}

/// Turns "no such file" into `None`.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Replaces `path` by rename, creating its folder. A symbolic link stays one: its target is replaced.
pub(crate) fn write_atomic(path: &Path, content: impl AsRef<[u8]>, access: Access) -> io::Result<()> {
    let path = &if_present(fs::canonicalize(path))?.unwrap_or_else(|| path.to_owned());
    let existing = if_present(fs::metadata(path))?;
    if existing.as_ref().is_some_and(|found| !found.is_file() && !found.is_dir()) {
        // A rename would replace the device or pipe itself.
        return fs::write(path, content);
    }
    let folder = folder_of(path);
    create_folder(folder, access)?;
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if access == Access::Shared {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut staged = builder.tempfile_in(folder).map_err(|error| error.kind())?;
    if let (Access::Shared, Some(existing)) = (access, existing) {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.as_file_mut().write_all(content.as_ref())?;
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Creates `folder` and its parents.
pub(crate) fn create_folder(folder: &Path, access: Access) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    if access == Access::Private {
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    }
    builder.recursive(true).create(folder)
}

/// Options that create a file with mode 0600.
pub(crate) fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

/// Waits for the lock on `path`, which is held until the file is dropped or the process ends.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    create_folder(folder_of(path), Access::Private)?;
    let file = private_options().write(true).open(path)?;
    file.lock().map(|()| file)
}

/// `error`, with the path that it is about.
pub(crate) fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", super::names::shown(path)))
}

/// The SHA-256 of `content` as 64 hex digits.
pub(crate) fn digest(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Like [`digest`], of a file of any size.
pub(crate) fn digest_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
    loop {
        let chunk = file.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(chunk);
        file.consume(length);
    }
}

/// For files of one size.
pub(crate) fn have_same_content(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) = (BufReader::with_capacity(1 << 16, File::open(one)?), File::open(other)?);
    let mut theirs = Vec::new();
    loop {
        let ours = one.fill_buf()?;
        let length = ours.len();
        theirs.clear();
        (&mut other).take(length as u64).read_to_end(&mut theirs)?;
        if length == 0 || ours != theirs {
            return Ok(length == 0);
        }
        one.consume(length);
    }
}

/// The permission bits, which are 0 where the platform has none.
pub(crate) fn mode(found: &fs::Metadata) -> u32 {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o7777;
    #[cfg(not(unix))]
    return (found, 0).1;
}

pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    #[cfg(not(unix))]
    let _ = (path, mode);
    Ok(())
}

/// Does `work` on `path`. If that is refused because its folder is read-only, the folder is opened for that long.
pub(crate) fn with_open_folder(path: &Path, work: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match work() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let folder = folder_of(path);
            let usual = mode(&folder.metadata()?);
            set_mode(folder, usual | 0o700).map_err(|_| error)?;
            work().and(set_mode(folder, usual))
        }
        other => other,
    }
}

pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(not(unix))]
    return Err(io::Error::other(format!("cannot link {} to {} here", link.display(), target.display())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_loses_its_bom_and_respects_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a/b.txt");
        write_atomic(&path, "\u{feff}abc", Access::Private).unwrap();
        assert_eq!(read_text(&path, 6).unwrap(), "abc");
        assert_eq!(read_text(&path, 5).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_link_and_mode() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, PermissionsExt::from_mode(0o750)).unwrap();
        symlink(&target, &link).unwrap();
        write_atomic(&link, "new", Access::Shared).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }
}
