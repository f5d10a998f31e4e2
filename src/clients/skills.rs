//! The skills that teach an agent to use memory.

use std::path::{Path, PathBuf};

use super::edits::{self, Edit};
use super::{Client, Error, Places, Result};
use crate::syntax;

macro_rules! skills {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/prompts/hosts/", $name, ".md")))),*]
    };
}

const SKILLS: [(&str, &str); 5] =
    skills!["zyra-memory", "zyra-retrieve", "zyra-capture", "zyra-grill", "zyra-discover"];
const TRANSPORT: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/prompts/hosts/transport.md"));
/// In every file that we wrote.
const MARK: &str = "Written by `zyra memory skills install`";

/// Where `clients` look for skills. With none named, those count that have been used here, or else Codex.
pub(crate) fn folders(mut clients: Vec<Client>, checkout: Option<&Path>, places: &Places) -> Vec<PathBuf> {
    if clients.is_empty() {
        clients.extend(Client::all().filter(|client| client.home(places).is_dir()));
    }
    if clients.is_empty() {
        clients.push(Client::Codex);
    }
    clients.iter().map(|client| client.skills(checkout, places)).collect()
}

pub(crate) fn install(folders: &[PathBuf], checkout: Option<&Path>, places: &Places) -> Result<Vec<Edit>> {
    let mut all = Vec::new();
    for folder in folders {
        all.extend(wanted(folder, checkout.is_some(), places)?);
    }
    for edit in &all {
        checkout.iter().try_for_each(|checkout| edits::check_inside(&edit.path, checkout))?;
        if edit.old.as_ref().is_some_and(|old| !old.contains(MARK)) {
            return Err(Error::settings(&edit.path, "it is a skill of your own; rename it first"));
        }
    }
    Ok(all)
}

/// The folder where `client` has skills of ours, and whether they are all as this version writes them.
pub(crate) fn installed(client: Client, checkout: Option<&Path>, places: &Places) -> Result<Option<(PathBuf, bool)>> {
    let folder = client.skills(checkout, places);
    let edits = wanted(&folder, checkout.is_some(), places)?;
    let is_ours = edits.iter().any(|edit| edit.old.as_ref().is_some_and(|old| old.contains(MARK)));
    Ok(is_ours.then(|| (folder, edits.iter().all(|edit| edit.old == edit.new))))
}

fn wanted(folder: &Path, is_shared: bool, places: &Places) -> Result<Vec<Edit>> {
    // A path would be wrong for everyone else, and no Python environment can shadow `zwiz`.
    let program = if is_shared { "zwiz".to_owned() } else { syntax::quote(&places.own_program()?) };
    let edit = |(name, text): &(&str, &str)| {
        let path = folder.join(name).join("SKILL.md");
        let (old, new) = (edits::read(&path)?, format!("{text}{}", TRANSPORT.replace("@PROGRAM@", &program)));
        // git may have checked it out with other line ends.
        let is_same = old.as_ref().is_some_and(|old| old.lines().eq(new.lines()));
        Ok(Edit { new: if is_same { old.clone() } else { Some(new) }, old, path })
    };
    SKILLS.iter().map(edit).collect()
}
