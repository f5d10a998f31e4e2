//! The recipes in `recipes/`, which the build script reads and packs.

use super::shelf::{Shelf, Words};
use super::{FILES, Recipes, Vocabulary};

#[cfg(compiled)]
impl Recipes {
    /// The recipes that come with the library.
    pub fn shipped() -> &'static Self {
        static RECIPES: std::sync::LazyLock<Recipes> =
            std::sync::LazyLock::new(|| Recipes::unpack(include_bytes!(concat!(env!("OUT_DIR"), "/recipes.bin"))));
        &RECIPES
    }

    /// Whether a shipped recipe may run `program`.
    pub(in crate::planner) fn may_ship_for(program: &str) -> bool {
        const PROGRAMS: &[&str] = &include!(concat!(env!("OUT_DIR"), "/recipe_programs.rs"));
        PROGRAMS.binary_search(&program).is_ok()
    }
}

#[cfg_attr(compiled, allow(dead_code, reason = "the build script and the fitting tool use these"))]
impl Recipes {
    /// The shipped recipes as they stand in the source tree, so that trying a change needs no build.
    pub(crate) fn from_source() -> Result<Self, String> {
        let add = |recipes: Self, (path, text): (String, String)| {
            recipes.with(&text).map_err(|error| format!("{path}: {error}"))
        };
        sources()?.into_iter().try_fold(Self::default(), add)
    }

    /// The first word of each command in the source tree's recipes, sorted.
    pub(crate) fn programs_in_source() -> Result<Vec<String>, String> {
        // The composer writes this one itself.
        let mut programs = std::collections::BTreeSet::from(["find".to_owned()]);
        for (_, text) in sources()? {
            let starts = ["run ", "] ", "| "].into_iter().flat_map(|mark| text.split(mark).skip(1));
            let words = starts.filter_map(|start| start.split_once(' ')).map(|(word, _)| word);
            programs.extend(words.filter(|word| !word.contains('\n')).map(str::to_owned));
        }
        Ok(Vec::from_iter(programs))
    }

    pub(crate) fn pack(&self) -> Vec<u8> {
        let Self { all, phrases, values, spellings, vocabulary: Vocabulary { words, stems } } = self;
        let mut out = Vec::new();
        all.pack(&mut out);
        phrases.pack(&mut out);
        values.pack(&mut out);
        spellings.pack(&mut out);
        words.pack(&mut out);
        stems.pack(&mut out);
        out
    }

    pub(crate) fn unpack(mut packed: &'static [u8]) -> Self {
        let rest = &mut packed;
        Self {
            all: Shelf::unpack(rest),
            phrases: Shelf::unpack(rest),
            values: Shelf::unpack(rest),
            spellings: Shelf::unpack(rest),
            vocabulary: Vocabulary { words: Words::unpack(rest), stems: Words::unpack(rest) },
        }
    }
}

/// Each file's path and text.
fn sources() -> Result<Vec<(String, String)>, String> {
    let read = |name| {
        let path = format!("recipes/{name}.recipes");
        std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}")).map(|text| (path, text))
    };
    FILES.iter().map(read).collect()
}
