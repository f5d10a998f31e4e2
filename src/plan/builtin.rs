//! `cd`, the one command that is ours to carry out: it sets the folder of the steps after it.

use std::path::{Component, PathBuf};
use std::sync::LazyLock;

use super::{Effect, Step, Workspace};
use crate::manifest::{Argument, Arity, Command, Kind, Manifest};

pub(super) const CD: &str = "cd";

pub(super) static CD_MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    let help = "Where to go; the home folder if left out".to_owned();
    let folder =
        Argument { help, kind: Some(Kind::Folder), path_arg: true, ..Argument::new("folder", Arity::OPTIONAL) };
    let description = "Run the later steps in another folder".to_owned();
    let command = Command { description, positionals: vec![folder], effects: vec![Effect::Reads], ..Command::new("") };
    Manifest { commands: vec![command].into(), ..Manifest::blank(CD) }
});

impl Step {
    /// Where the step leads, if it is a `cd`.
    pub(crate) fn destination(&self, workspace: &Workspace) -> Option<PathBuf> {
        if self.is_cd() { destination(self, &workspace.clone().at(&self.folder)).ok() } else { None }
    }
}

/// Where a `cd` step leads. As in a shell, `..` takes back the last name, even if that is a link.
pub(super) fn destination(step: &Step, workspace: &Workspace) -> Result<PathBuf, &'static str> {
    let target = match step.actual[1..].iter().find(|word| *word != "--") {
        Some(back) if back == "-" => return Err("`cd -` is not supported; name the folder"),
        Some(folder) => folder.clone(),
        None => workspace.variable("HOME").ok_or("there is no home folder for `cd`")?,
    };
    let mut folder = PathBuf::new();
    for component in workspace.folder().join(target).components() {
        if component == Component::ParentDir && folder.file_name().is_some() {
            folder.pop();
        } else {
            folder.push(component);
        }
    }
    Ok(folder)
}
