//! Showing the programs that are installed in hidden places, such as the home folder, and nothing else of those.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Host;
use super::view::{View, real};
use crate::sys::files;
use crate::text::lists;
use crate::text::redact;

const SETTINGS_LIMIT: u64 = 64 << 10;
/// Variables that name folders of libraries or data.
const LIBRARIES: [&str; 6] =
    ["LD_LIBRARY_PATH", "PYTHONPATH", "CONDA_PREFIX", "RUSTUP_HOME", "PYENV_ROOT", "CARTOPY_DATA_DIR"];

pub(super) fn show(view: &mut View, host: &Host) {
    for path in lists::words(include_str!("tools.txt")).map(|path| host.home.join(path)) {
        let is_safe = || files::read_text(&path, SETTINGS_LIMIT).is_ok_and(|text| !may_hold_secret(&text));
        if path.is_dir() || is_safe() {
            view.show(&path);
        }
    }
    // What is in the workspace may have been put there by a sandboxed command, to point at something private.
    let (workspace, home) = (view.workspace.clone(), view.home.clone());
    let is_trusted = |folder: &Path| {
        let inside = folder.strip_prefix(&workspace).map(|rest| rest.as_os_str().as_encoded_bytes());
        inside.map_or(true, |rest| workspace == home && rest.starts_with(b"."))
    };
    let folders = |name| std::env::split_paths(host.variable(name).unwrap_or("")).filter(|it| it.is_absolute());
    LIBRARIES.into_iter().flat_map(folders).filter(|folder| is_trusted(folder)).for_each(|folder| view.show(&folder));

    let (mut programs, mut bins) = (Vec::from_iter(host.toolkit.clone()), BTreeSet::new());
    for bin in folders("PATH") {
        let place = real(&bin);
        if is_trusted(&bin) && !view.is_visible(&place) {
            // pipx, uv and people fill such a folder with links to programs that live elsewhere.
            let entries = fs::read_dir(&bin).into_iter().flatten().flatten();
            programs.extend(entries.filter(|it| it.file_type().is_ok_and(|it| it.is_symlink())).map(|it| it.path()));
        }
        if is_trusted(&bin) {
            view.show(&bin);
        }
        bins.insert(place);
    }
    for program in programs.iter().filter(|program| is_program(program)) {
        view.show(program);
        bins.extend(real(program).parent().map(Path::to_owned));
    }
    let venv = view.workspace.join(".venv/bin");
    for bin in bins.iter().chain([&venv]) {
        show_installation(view, bin);
        if let Some(python) = base_python(bin) {
            show_installation(view, &python);
        }
    }
    view.show(&host.own_program);
}

fn may_hold_secret(text: &str) -> bool {
    super::settings::is_secret_like(text) || !redact::find(text).is_empty()
}

fn is_program(path: &Path) -> bool {
    which::which(path).is_ok()
}

/// Shows the prefix that holds the folder `bin`, if it is one installation and nothing more.
fn show_installation(view: &mut View, bin: &Path) {
    if !bin.file_name().is_some_and(|name| name == "bin" || name == "condabin") {
        return;
    }
    let Some(prefix) = bin.parent() else { return };
    if prefix.join("pyvenv.cfg").is_file() || prefix.join("conda-meta").is_dir() {
        view.show(prefix);
    } else if prefix.join("lib").is_dir() {
        // ~/.local and a checked-out project look like this too, so only the parts that programs load are shown.
        ["bin", "lib", "lib64", "libexec", "include"].iter().for_each(|part| view.show(&prefix.join(part)));
    }
}

/// The folder of the Python that a virtual environment was made from.
fn base_python(bin: &Path) -> Option<PathBuf> {
    let path = Some(bin.with_file_name("pyvenv.cfg")).filter(|path| path.is_file())?;
    let text = files::read_text(&path, SETTINGS_LIMIT).ok()?;
    let (_, home) = text.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "home")?;
    Some(PathBuf::from(home.trim())).filter(|home| home.is_absolute() && is_program(&home.join("python3")))
}
