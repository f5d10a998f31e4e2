//! The user's own recipes, and a trusted project's.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Context, Error, Result};
use crate::planner::Recipes;

const FOLDER: &str = "recipes";

/// The shipped recipes with those added; nothing where there are none to add.
pub(super) fn load(context: &Context) -> Result<Option<Recipes>> {
    let mut texts = Vec::new();
    for path in files_in(&context.state.join(FOLDER)) {
        texts.push((fs::read_to_string(&path).map_err(|error| Error::settings(&path, error))?, path));
    }
    let project = context.project();
    for path in project.setting(FOLDER).iter().flat_map(|folder| files_in(folder)) {
        match project.read(&path)? {
            Some(file) if file.trusted => texts.push((file.text, path)),
            _ => {
                context.ui.warn(format_args!("{} is ignored until you review it and run `zyra trust`", path.display()))
            }
        }
    }
    if texts.is_empty() {
        return Ok(None);
    }
    let add = |recipes: Recipes, (text, path): (String, PathBuf)| {
        recipes.with(&text).map_err(|error| Error::settings(&path, error))
    };
    texts.into_iter().try_fold(Recipes::shipped().clone(), add).map(Some)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("recipes"))).collect();
    paths.sort();
    paths
}
