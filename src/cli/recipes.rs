//! The user's own recipes, and a trusted project's.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiled::Slot;
use super::{Context, Error, Result};
use crate::planner::Recipes;

const FOLDER: &str = "recipes";

/// The shipped recipes with those added; nothing where there are none to add.
pub(super) fn load(context: &Context) -> Result<Option<Recipes>> {
    let (own, mut trusted) = (files_in(&context.state.join(FOLDER)), Vec::new());
    let project = context.project();
    for path in project.setting(FOLDER).iter().flat_map(|folder| files_in(folder)) {
        match project.read(&path)? {
            Some(file) if file.trusted => trusted.push((file.text, path)),
            _ => {
                context.ui.warn(format_args!("{} is ignored until you review it and run `zyra trust`", path.display()))
            }
        }
    }
    let sources: Vec<_> = own.iter().chain(trusted.iter().map(|(_, path)| path)).map(PathBuf::as_path).collect();
    if sources.is_empty() {
        return Ok(None);
    }
    let slot = Slot::of(&sources, context);
    if let Some(recipes) = slot.as_ref().and_then(Slot::recipes) {
        return Ok(Some(recipes));
    }
    let mut recipes = Recipes::shipped().clone();
    for path in own {
        let text = fs::read_to_string(&path).map_err(|error| Error::settings(&path, error))?;
        recipes = recipes.with(&text).map_err(|error| Error::settings(&path, error))?;
    }
    for (text, path) in trusted {
        recipes = recipes.with(&text).map_err(|error| Error::settings(&path, error))?;
    }
    slot.iter().for_each(|slot| slot.keep(&recipes.pack()));
    Ok(Some(recipes))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("recipes"))).collect();
    paths.sort();
    paths
}
