//! Reading a file of recipes, a line at a time.

use super::names::{FACTS, FILTERS, HOLES};
use super::pattern::{self, Element, Pattern};
use super::{
    Condition, NamedValue, Part, PartKind, Phrase, Recipe, Recipes, Role, Run, Spelling, Template, Traits, Type,
};
use crate::manifest::Effect;

const SIZE_LIMIT: usize = 1 << 20;

/// A line of a recipe file that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct RecipeError {
    line: usize,
    message: String,
}

pub(super) fn read(recipes: &mut Recipes, text: &str) -> Result<(), RecipeError> {
    if text.len() > SIZE_LIMIT {
        return Err(RecipeError {
            line: 1,
            message: format!("the file is over the limit of {} MiB", SIZE_LIMIT >> 20),
        });
    }
    let mut reader = Reader { recipes, open: None, opened_at: 0 };
    for (index, line) in crate::text::without_bom(text).lines().map(str::trim).enumerate() {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let keyword = keyword.to_lowercase();
        if keyword == "recipe" {
            reader.close()?;
            reader.opened_at = index + 1;
        }
        if !line.is_empty() && !line.starts_with('#') {
            reader.line(&keyword, rest.trim()).map_err(|message| RecipeError { line: index + 1, message })?;
        }
    }
    reader.close()
}

struct Reader<'a> {
    recipes: &'a mut Recipes,
    open: Option<Recipe>,
    opened_at: usize,
}

impl Reader<'_> {
    fn line(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        let split = |mark: &str| {
            let halves = rest.split_once(mark).ok_or_else(|| format!("`{keyword}` needs `{}`", mark.trim()));
            halves.map(|(before, after)| (before.trim(), after.trim()))
        };
        match keyword {
            "recipe" => self.open = Some(split(":").map(|(name, about)| blank(name, about))?),
            "phrase" => split(":").and_then(|(name, wording)| self.phrase(name, wording))?,
            "spell" => {
                let (spellings, words) = split(":")?;
                let words: Vec<_> = words.split(' ').map(str::to_owned).collect();
                for typed in spellings.split('|').map(str::to_owned) {
                    self.recipes.spellings.supersede(Spelling { typed, words: words.clone() });
                }
            }
            "value" => {
                let (value, wording) = split(" <- ")?;
                let (kind, texts) = value.split_once(' ').ok_or("`value` needs a kind and a text")?;
                let texts = Template::parse(texts)?.texts().ok_or("a value with `*` or `{…}` needs quotes")?;
                let wording = pattern::sequence(wording, self.recipes)?;
                self.recipes.values.push(NamedValue { kind: kind.to_owned(), texts, wording });
            }
            _ => {
                let recipe = self.open.as_mut().ok_or_else(|| format!("`{keyword}` stands before any `recipe`"))?;
                let mut part = |kind, pattern: &str, recipes: &mut Recipes| {
                    Pattern::parse(pattern, recipes).map(|pattern| recipe.parts.push(Part { kind, pattern }))
                };
                match keyword {
                    "with" => part(PartKind::With, rest, self.recipes)?,
                    "also" => part(PartKind::Also, rest, self.recipes)?,
                    "option" => {
                        let (option, pattern) = split(" <- ")?;
                        let (name, adds) = option.split_once(' ').unwrap_or((option, ""));
                        let kind = PartKind::Option { name: name.to_owned(), adds: Template::parse(adds)? };
                        part(kind, pattern, self.recipes)?;
                    }
                    "like" => {
                        let other = self.recipes.named(rest).ok_or_else(|| format!("there is no recipe `{rest}`"))?;
                        recipe.parts.extend(other.parts.iter().cloned());
                    }
                    "is" => rest.split(',').try_for_each(|item| describe(recipe, item.trim()))?,
                    "says" => recipe.says.push(Pattern::parse(rest, self.recipes)?),
                    "run" => recipe.runs.push(run(rest, recipe.role == Role::Narrows(vec![Type::Rows]))?),
                    "example" => recipe.examples.push(rest.to_owned()),
                    _ => {
                        let known = "recipe, is, says, with, option, also, like, run, example, phrase, value or spell";
                        return Err(format!("a line cannot start with `{keyword}`; use {known}"));
                    }
                }
            }
        }
        Ok(())
    }

    fn phrase(&mut self, name: &str, wording: &str) -> Result<(), String> {
        let wording = pattern::sequence(wording, self.recipes)?;
        let index = self.recipes.phrase(name).unwrap_or_else(|| {
            self.recipes.phrases.push(Phrase { name: name.to_owned(), wordings: Vec::new() });
            self.recipes.phrases.len() - 1
        });
        // This rules out circles.
        let mut looks_ahead = false;
        for element in &wording {
            element.visit(&mut |it| looks_ahead |= matches!(it, Element::Phrase(other) if *other >= index));
        }
        if looks_ahead {
            return Err(format!("@{name} can use only phrases that were begun before it"));
        }
        let mut phrase = self.recipes.phrases[index].clone();
        phrase.wordings.push(wording);
        self.recipes.phrases.set(index, phrase);
        Ok(())
    }

    fn close(&mut self) -> Result<(), RecipeError> {
        let Some(recipe) = self.open.take() else { return Ok(()) };
        check(&recipe, self.recipes).map_err(|message| RecipeError { line: self.opened_at, message })?;
        self.recipes.all.supersede(recipe);
        Ok(())
    }
}

fn blank(name: &str, about: &str) -> Recipe {
    Recipe {
        name: name.to_owned(),
        about: about.to_owned(),
        role: Role::Turns { takes: Type::Nothing, gives: Type::Text },
        effect: Effect::Unknown,
        traits: Traits::default(),
        says: Vec::new(),
        parts: Vec::new(),
        runs: Vec::new(),
        examples: Vec::new(),
    }
}

/// One item of an `is` line.
fn describe(recipe: &mut Recipe, item: &str) -> Result<(), String> {
    let kind = |name: &&str| name.parse::<Type>().map_err(|_| format!("there is no type `{name}`"));
    match &item.split_whitespace().collect::<Vec<_>>()[..] {
        [takes, "->", gives] => recipe.role = Role::Turns { takes: kind(takes)?, gives: kind(gives)? },
        ["narrows", types @ ..] => {
            recipe.role = Role::Narrows(types.iter().map(kind).collect::<Result<_, _>>()?);
            recipe.effect = Effect::Reads;
        }
        ["remark"] => recipe.role = Role::Remark,
        ["reads"] => recipe.effect = Effect::Reads,
        ["writes"] => recipe.effect = Effect::Writes,
        ["network"] => recipe.effect = Effect::Network,
        ["destructive"] => recipe.effect = Effect::Destructive,
        ["implicit"] => recipe.traits.is_implicit = true,
        ["unsure"] => recipe.traits.is_unsure = true,
        ["edits"] => recipe.traits.edits = true,
        ["removes"] => recipe.traits.removes = true,
        ["repeats"] => recipe.traits.repeats = true,
        ["varies"] => recipe.traits.varies = true,
        ["stage", stage] => recipe.traits.stage = stage.parse().map_err(|_| "a stage is a small whole number")?,
        ["group", group] => recipe.traits.group = Some((*group).to_owned()),
        ["makes", slot] => recipe.traits.makes = Some((*slot).to_owned()),
        _ => return Err(format!("a recipe cannot be `{item}`; give its types (`files -> lines`) and its effect")),
    }
    Ok(())
}

fn run(text: &str, is_verbatim: bool) -> Result<Run, String> {
    let (conditions, template) = text.strip_prefix('[').and_then(|rest| rest.split_once("] ")).unwrap_or(("", text));
    let condition = |text: &str| {
        let bare = text.trim_start_matches('!');
        let (name, fact) = bare.split_once(':').map_or((bare, None), |(name, fact)| (name, Some(fact.to_owned())));
        Condition { name: name.to_owned(), fact, is_wanted: bare == text }
    };
    let template = if is_verbatim { Template::verbatim(template) } else { Template::parse(template) }?;
    Ok(Run { conditions: conditions.split_whitespace().map(condition).collect(), template })
}

/// A slip in a name would otherwise make a recipe that never applies, or asks for a value that nothing can give.
fn check(recipe: &Recipe, recipes: &Recipes) -> Result<(), String> {
    if recipe.says.is_empty() && !recipe.traits.is_implicit {
        return Err(format!("`{}` has no `says` line", recipe.name));
    } else if recipe.runs.is_empty() && matches!(recipe.role, Role::Turns { .. }) {
        return Err(format!("`{}` has no `run` line", recipe.name));
    }
    let patterns = recipe.says.iter().chain(recipe.parts.iter().map(|part| &part.pattern));
    let mut names: Vec<&str> = patterns.flat_map(Pattern::slots).map(|slot| slot.name.as_str()).collect();
    names.extend(recipe.parts.iter().filter_map(Part::option));
    let in_phrase = |name: &str| {
        let mut is_found = false;
        for element in recipes.phrases.iter().flat_map(|phrase| &phrase.wordings).flatten() {
            element.visit(&mut |it| is_found |= matches!(it, Element::Slot(slot) if slot.name == name));
        }
        is_found
    };
    let is_known = |name: &str, given: &[&str]| names.contains(&name) || given.contains(&name) || in_phrase(name);
    let added = recipe
        .parts
        .iter()
        .filter_map(|it| if let PartKind::Option { adds, .. } = &it.kind { Some(adds) } else { None });
    for hole in recipe.runs.iter().map(|run| &run.template).chain(added).flat_map(Template::holes) {
        if !is_known(&hole.name, HOLES) {
            return Err(format!("`{}` has no slot or option `{}`", recipe.name, hole.name));
        } else if let Some(filter) = hole.filters.iter().find(|filter| !FILTERS.contains(&filter.as_str())) {
            return Err(format!("there is no filter `{filter}`"));
        }
    }
    let mut conditions = recipe.runs.iter().flat_map(|run| &run.conditions);
    match conditions.find(|condition| !is_known(&condition.name, FACTS)) {
        Some(condition) => Err(format!("`{}` has no slot, option or fact `{}`", recipe.name, condition.name)),
        None => Ok(()),
    }
}
