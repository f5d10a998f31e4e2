//! What extracting a tar archive would overwrite.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::grammar::Reading;
use crate::syntax::quote;
use crate::sys::archive;
use crate::text::display::count;

const SPARING: [&str; 3] = ["--keep-old-files", "--skip-old-files", "--to-stdout"];

pub(super) fn warning(reading: &Reading<'_>, workspace: &Workspace) -> Option<String> {
    let is_used = |name: &str| reading.uses(name).next().is_some();
    if reading.manifest.program() != "tar" || !is_used("--extract") || SPARING.iter().any(|name| is_used(name)) {
        return None;
    }
    let values = |name: &'static str| reading.uses(name).flat_map(|it| &it.values).map(|(_, value)| value.as_str());
    let folder: PathBuf = values("--directory").collect();
    let place = |path: &Path| workspace.resolve(&path.to_string_lossy());
    let file = values("--file").next().map(|name| workspace.resolve(name));
    let members =
        file.as_deref().and_then(archive::members).filter(|_| !is_used("--transform") && !is_used("--wildcards"));
    let Some(members) = members else {
        let mut others = place(&folder.join(".")).read_dir().ok()?.flatten();
        let has_others =
            others.any(|entry| file.as_ref().is_none_or(|file| file.file_name() != Some(&entry.file_name())));
        return has_others.then(|| "overwrites any files that have the names of those in the archive".to_owned());
    };
    let stripped = values("--strip-components").last().and_then(|number| number.parse().ok()).unwrap_or(0);
    let wanted: Vec<_> =
        reading.bindings.iter().filter(|it| !it.argument.is_option()).flat_map(|it| &it.values).collect();
    let is_wanted =
        |member: &&String| wanted.is_empty() || wanted.iter().any(|(_, name)| Path::new(member).starts_with(name));
    let target = |member: &String| {
        folder.iter().chain(Path::new(member.trim_start_matches('/')).iter().skip(stripped)).collect::<PathBuf>()
    };
    let mut taken = members.iter().filter(is_wanted).map(target).filter(|path| place(path).is_file());
    let first = quote(&taken.next()?.to_string_lossy());
    Some(match taken.count() {
        0 => format!("overwrites {first}"),
        more => format!("overwrites {first} and {}", count(more, "more file")),
    })
}
