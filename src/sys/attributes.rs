//! Extended attributes, which also hold access control lists.

use std::collections::BTreeMap;
use std::fs::File;

/// Those that the system gives to every file, and those that an overlay keeps for itself.
const FOREIGN: [&str; 4] = ["security.", "com.apple.provenance", "user.overlay.", "trusted.overlay."];
/// Linux allows no longer value, nor a longer list of names.
const LONGEST: usize = 64 << 10;

pub(crate) type Attributes = BTreeMap<Vec<u8>, Vec<u8>>;

/// None on a file system that has none.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn of(file: &File) -> Attributes {
    use rustix::fs::{fgetxattr, flistxattr, flistxattr_query};
    let mut names = vec![0u8; flistxattr_query(file).unwrap_or(0)];
    let length = if names.is_empty() { 0 } else { flistxattr(file, &mut names[..]).unwrap_or(0) };
    let is_own = |name: &&[u8]| !name.is_empty() && !FOREIGN.iter().any(|start| name.starts_with(start.as_bytes()));
    let with_value = |name: &[u8]| {
        let mut value = vec![0; LONGEST];
        let length = fgetxattr(file, name, &mut value[..]).ok()?;
        Some((name.to_vec(), value[..length].to_vec()))
    };
    names[..length].split(|&byte| byte == 0).filter(is_own).filter_map(with_value).collect()
}

/// Gives `target` those of `source` and no others, as far as its file system has them.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn copy(source: &File, target: &File) {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr};
    let wanted = of(source);
    for name in of(target).keys().filter(|name| !wanted.contains_key(*name)) {
        let _ = fremovexattr(target, &name[..]);
    }
    for (name, value) in &wanted {
        let _ = fsetxattr(target, &name[..], value, XattrFlags::empty());
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn of(_: &File) -> Attributes {
    Attributes::new()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn copy(_: &File, _: &File) {}
