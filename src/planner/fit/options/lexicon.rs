//! Learning which signs in a request call for which commands, options and names.
//!
//! Each target of an answer was called for by one of its request's signs. Expectation maximization finds, for each sign
//! and target, the chance that the one calls for the other: IBM's Model 1, with the chances left unnormalized.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::case::Key;
use crate::manifest::Command;
use crate::planner::options::wording::{self, Sign};
use crate::text::terms;

const PASSES: usize = 5;
/// A sign counts as seen this many more times, in vain, so that one sighting proves little.
const CAUTION: f32 = 1.5;
/// How much likelier a word is at first to call for what it spells.
const SPELLING_START: f32 = 8.0;
const LEAST_CHANCE: f32 = 0.05;
/// A word means a name only if this many programs agree.
const LEAST_PROGRAMS: usize = 2;
const NAMES_PER_SIGN: usize = 6;

/// What one request shows: its signs, and what they called for.
pub(super) struct Sighting<'a> {
    program: &'a str,
    signs: Vec<String>,
    targets: Vec<String>,
    /// The command, where the targets are its options.
    command: Option<&'a Command>,
}

fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    BTreeSet::from_iter(texts).into_iter().collect()
}

impl<'a> Sighting<'a> {
    /// One for the commands of an answer, and one for the options of each.
    pub(super) fn of_answer(program: &'a str, signs: &[Sign], key: &Key<'a>) -> Vec<Self> {
        let signs = |always: String| distinct(signs.iter().map(|sign| sign.text.clone()).chain([always]));
        let Some(lines) = key.answers.first() else { return Vec::new() };
        let mut sightings = Vec::new();
        for line in lines {
            let optional =
                line.uses.iter().filter(|(argument, _)| !line.command.is_usual(argument) || !argument.takes_value());
            let known = line.uses.iter().filter_map(|(argument, values)| {
                let value =
                    values.first().filter(|it| argument.choices.contains(it) || argument.values.contains_key(*it))?;
                Some(wording::value_target(argument, value))
            });
            let targets = distinct(optional.map(|(argument, _)| argument.name.clone()).chain(known));
            let signs = signs(wording::any_request_for(line.command));
            sightings.push(Self { program, signs, targets, command: Some(line.command) });
        }
        let targets = distinct(lines.iter().map(|line| wording::command_target(line.command)));
        sightings.push(Self { program, signs: signs(wording::ANY_REQUEST.to_owned()), targets, command: None });
        sightings
    }

    /// The words in the names of a command and its options, in any program.
    pub(super) fn of_names(program: &'a str, signs: &[Sign], names: &[String]) -> Self {
        let words = names.iter().flat_map(|name| terms::words(name)).map(str::to_lowercase);
        let targets = distinct(words.filter(|word| word.len() > 1 && word != "no" && !terms::is_stop_word(word)));
        let signs = signs.iter().filter(|sign| !sign.is_form).map(|sign| sign.text.clone());
        Self { program, signs: distinct(signs.chain([wording::ANY_REQUEST.to_owned()])), targets, command: None }
    }
}

/// A sign and a target that were seen together.
#[derive(Default)]
struct Tie<'a> {
    chance: f32,
    credit: f32,
    /// How often the sign was seen where the target could have been chosen.
    occasions: f32,
    sightings: usize,
    programs: BTreeSet<&'a str>,
}

/// How often a sign was seen with each command.
type Occasions<'a> = BTreeMap<Option<&'a str>, (Option<&'a Command>, usize)>;

fn ties<'a>(sightings: &[&'a Sighting<'a>]) -> Vec<((&'a str, &'a str), Tie<'a>)> {
    let (mut numbers, mut ties) = (HashMap::new(), Vec::<((&str, &str), Tie<'_>)>::new());
    let mut seen: HashMap<&str, Occasions<'_>> = HashMap::new();
    let mut rivals: Vec<Vec<usize>> = Vec::new();
    for sighting in sightings {
        for sign in &sighting.signs {
            let path = sighting.command.map(|command| command.path.as_str());
            seen.entry(sign).or_default().entry(path).or_insert((sighting.command, 0)).1 += 1;
        }
        for target in &sighting.targets {
            let number = |sign: &'a String| {
                let number = *numbers.entry((sign, target)).or_insert_with(|| {
                    ties.push(((sign, target), Tie::default()));
                    ties.len() - 1
                });
                let (_, tie) = &mut ties[number];
                tie.sightings += 1;
                tie.programs.insert(sighting.program);
                number
            };
            rivals.push(sighting.signs.iter().map(number).collect());
        }
    }
    for ((sign, target), tie) in &mut ties {
        let option = target.starts_with('-').then(|| target.split('=').next().unwrap_or(target));
        let could_choose = |command: Option<&Command>| match command {
            Some(command) => {
                command.argument(option.unwrap_or_else(|| target.split('=').next().unwrap_or(target))).is_some()
            }
            None => option.is_none() && !target.contains('='),
        };
        let occasions = seen[sign].values().filter(|(command, _)| could_choose(*command)).map(|(_, count)| count);
        tie.occasions = occasions.sum::<usize>().max(tie.sightings) as f32;
        let is_spelt = terms::words(target).any(|word| terms::stem(word) == sign.trim_start_matches("no "));
        // A pair of words that was seen once with a target says no more than the words do.
        let is_lone_pair = sign.contains('+') && tie.sightings == 1;
        tie.chance = f32::from(!is_lone_pair) * tie.sightings as f32 / (tie.occasions + CAUTION)
            * if is_spelt { SPELLING_START } else { 1.0 };
    }
    for _ in 0..PASSES {
        for rivals in &rivals {
            let total: f32 = rivals.iter().map(|&number| ties[number].1.chance).sum();
            for &number in rivals {
                let (_, tie) = &mut ties[number];
                tie.credit += tie.chance / total;
            }
        }
        for (_, tie) in &mut ties {
            tie.chance = std::mem::take(&mut tie.credit) / (tie.occasions + CAUTION);
        }
    }
    ties
}

/// The rows for each program's own commands and options.
pub(super) fn wording<'a>(sightings: impl Iterator<Item = &'a Sighting<'a>>) -> Vec<(String, f32)> {
    let mut by_program: BTreeMap<_, Vec<_>> = BTreeMap::new();
    sightings.for_each(|sighting| by_program.entry(sighting.program).or_default().push(sighting));
    let mut rows = Vec::new();
    for (program, sightings) in by_program {
        for ((sign, target), tie) in ties(&sightings).into_iter().filter(|(_, tie)| tie.chance >= LEAST_CHANCE) {
            rows.push((wording::heading(Some(program), sign) + target, tie.chance));
        }
    }
    rows
}

/// The rows for the words that stand for other words in the names of any program.
pub(super) fn vocabulary<'a>(sightings: impl Iterator<Item = &'a Sighting<'a>>) -> Vec<(String, f32)> {
    let mut sightings: Vec<_> = sightings.collect();
    let common = commonness(&sightings);
    sightings.retain(|sighting| !sighting.targets.is_empty());
    let mut ties = ties(&sightings);
    ties.retain(|((sign, name), tie)| {
        let is_spelt = sign.split([' ', '+']).any(|stem| stem == terms::stem(name));
        !is_spelt
            && *sign != wording::ANY_REQUEST
            && tie.programs.len() >= LEAST_PROGRAMS
            && 4.0 * tie.chance >= LEAST_CHANCE
    });
    ties.sort_by(|((one, _), a), ((other, _), b)| one.cmp(other).then(b.chance.total_cmp(&a.chance)));
    let best =
        ties.chunk_by(|((one, _), _), ((other, _), _)| one == other).flat_map(|ties| ties.iter().take(NAMES_PER_SIGN));
    best.map(|((sign, name), tie)| (wording::heading(None, sign) + name, tie.chance)).chain(common).collect()
}

fn commonness(sightings: &[&Sighting<'_>]) -> Vec<(String, f32)> {
    let mut users: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for sighting in sightings {
        for word in sighting.signs.iter().filter(|sign| !sign.contains(['+', ' ', '*'])) {
            users.entry(word).or_default().insert(sighting.program);
        }
    }
    users.retain(|_, programs| programs.len() > LEAST_PROGRAMS);
    let most = (users.values().map(BTreeSet::len).max().unwrap_or_default() as f32).ln();
    users.iter().map(|(word, programs)| (wording::commonness(word), (programs.len() as f32).ln() / most)).collect()
}
