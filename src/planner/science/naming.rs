//! Finding the variables or columns that a request means, by their names or by what they are said to be.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::words::{self, Words};
use crate::data::{Cells, Dataset, Table, Variable, listed};
use crate::text::terms;

/// A variable, or the two components of a vector.
#[derive(Clone, Debug, Default)]
pub(super) struct Named {
    pub(super) names: Vec<String>,
    /// The speed of the vector is meant.
    pub(super) is_speed: bool,
    /// What the user should know about the choice.
    pub(super) note: Option<String>,
    pub(super) is_doubtful: bool,
    /// The words also say where the quantity is, as "surface wind" does.
    pub(super) says_where: bool,
}

/// The places of some words, each with the stems that it stands for.
type Description = Vec<(usize, Vec<String>)>;

struct Candidate<'a> {
    variable: &'a Variable,
    north: Option<&'a Variable>,
    terms: HashSet<String>,
}

/// The stems that one word of a request or of a name stands for.
fn stems(word: &str) -> Vec<String> {
    let meant = words::meanings("means ").find(|meaning| words::is(word, meaning));
    let plain = meant.map_or(word, |meaning| &meaning["means ".len()..]);
    plain.split(' ').map(|word| terms::stem(&word.to_lowercase())).collect()
}

fn plain_words(texts: &[&str]) -> Vec<String> {
    let all = texts.iter().flat_map(|text| terms::words(text)).map(str::to_lowercase);
    all.filter(|word| !terms::is_stop_word(word) && !words::is(word, "mean")).collect()
}

/// A description without the part that says where the quantity is.
fn quantity(description: &str) -> &str {
    let end = [" on ", " at ", " in ", " above ", " below "].iter().filter_map(|word| description.find(word)).min();
    &description[..end.unwrap_or(description.len())]
}

fn terms_of(texts: &[&str]) -> HashSet<String> {
    plain_words(texts).iter().flat_map(|word| stems(word)).collect()
}

/// The places of the open words that `known` accounts for, unless none of them names a quantity.
fn matching(words: &Words, open: &[(usize, Vec<String>)], known: &HashSet<String>) -> Vec<usize> {
    let fitting = open.iter().filter(|(_, stems)| stems.iter().all(|stem| known.contains(stem)));
    let places: Vec<_> = fitting.map(|(at, _)| *at).collect();
    if places.iter().any(|&at| is_head(words, at)) { places } else { Vec::new() }
}

/// Whether the word at `at` can name a quantity by itself.
fn is_head(words: &Words, at: usize) -> bool {
    let is_direction = ["zonal", "meridional"].contains(&words.at(at)) && words.at(at + 1) != "component";
    !words::is(words.at(at), "neutral") && words.number(at).is_none() && !is_direction
}

/// The open words of each thing that the request lists, as "temperature and dew point" lists two. Words that name nothing
/// by themselves go with all. An "and" that one of `titles` has too parts nothing.
fn descriptions(words: &Words, titles: &[String]) -> Vec<Description> {
    let starts_item = |at: usize| {
        let after = words.all.get(at + 1).map_or("", |word| &word.lower);
        let phrase = || format!("{} {} {after}", words.before(at), words.all[at].lower);
        at > 0 && words.all[at - 1].ends_clause
            || words::is(&words.all[at].lower, "parting")
                && !titles.iter().any(|title| title.to_lowercase().contains(&phrase()))
    };
    let starts: Vec<_> = (0..words.len()).filter(|&at| starts_item(at)).collect();
    let item_of = |at: usize| starts.partition_point(|&start| start <= at);
    let open = open_words(words);
    let mut items: Vec<_> = open.iter().filter(|(at, _)| is_head(words, *at)).map(|(at, _)| item_of(*at)).collect();
    items.dedup();
    let description = |&item: &usize| {
        open.iter().filter(|(at, _)| item_of(*at) == item || !items.contains(&item_of(*at))).cloned().collect()
    };
    items.iter().map(description).collect()
}

/// Whether the word at `at` means the surface itself, and not the air near it.
fn is_surface(words: &Words, at: usize) -> bool {
    ["surface", "ground"].contains(&words.at(at)) && !["near", "above", "below", "sea"].contains(&words.governing(at))
}

fn lies_at_surface(variable: &Variable) -> bool {
    let title = Words::of(&variable.title(), |_| false);
    (0..title.len()).any(|at| is_surface(&title, at))
}

fn open_words(words: &Words) -> Description {
    let left = words.left();
    let is_open = |at: &usize| left.contains(at) || words::is(words.at(*at), "neutral");
    let meant = |at: usize| if is_surface(words, at) { "surface" } else { words.at(at) };
    (0..words.len())
        .filter(|at| is_open(at) && !words.at(*at).contains(['/', '+', '&']))
        .map(|at| (at, plain_words(&[meant(at)]).iter().flat_map(|it| stems(it)).collect::<Vec<_>>()))
        .filter(|(_, stems)| !stems.is_empty())
        .collect()
}

/// Claims the words that are variables' own names. A name that is also a word of the request's frame is left.
pub(super) fn by_name(words: &mut Words, dataset: &Dataset) -> Vec<String> {
    let mut names = Vec::new();
    for at in 0..words.len() {
        let word = &words.all[at];
        let is_frame = ["draw", "mean", "filler", "show", "contour", "level"]
            .iter()
            .any(|meaning| words::is(&word.lower, meaning));
        let is_little = word.lower.len() > 1 && terms::is_stop_word(&word.lower) || ["a", "i"].contains(&&*word.lower);
        let is_announced =
            word.is_quoted || ["variable", "var", "field", "of"].contains(&words.before(at)) && !is_little;
        let is_unit = at > 0 && words.number(at - 1).is_some() && word.lower.len() == 1;
        let found = dataset
            .variable(&word.text)
            .ok()
            .filter(|it| it.name.eq_ignore_ascii_case(&word.text) || word.lower != "wind");
        if let Some(variable) =
            found.filter(|_| !word.is_claimed && !is_unit && (is_announced || !is_frame && !is_little))
        {
            words.claim(at..at + 1, &format!("the variable {}", variable.name));
            names.push(variable.name.clone());
        }
    }
    names.dedup();
    names
}

/// Claims the words that describe the next variable. `level` is the one that the request wants.
pub(super) fn by_meaning(
    words: &mut Words,
    dataset: &Dataset,
    level: Option<&str>,
    wants_arrows: Option<bool>,
) -> Option<Named> {
    let titles: Vec<_> = dataset.variables.iter().map(Variable::title).collect();
    descriptions(words, &titles).into_iter().find_map(|open| best_fit(words, open, dataset, level, wants_arrows))
}

fn best_fit(
    words: &mut Words,
    open: Description,
    dataset: &Dataset,
    level: Option<&str>,
    wants_arrows: Option<bool>,
) -> Option<Named> {
    let says = |meaning| open.iter().any(|(at, _)| words::is(words.at(*at), meaning));
    let says_speed = open.iter().any(|(_, stems)| stems.contains(&terms::stem("speed")));
    let wants_arrows = wants_arrows.unwrap_or(!says_speed);
    let vectors = if says("component") { Vec::new() } else { dataset.vectors() };
    let is_second = |variable: &&Variable| vectors.iter().any(|(_, north)| north.name == variable.name);
    let candidates = dataset.variables.iter().filter(|it| !is_second(it)).map(|variable| {
        let Variable { name, long_name, standard_name, .. } = variable;
        let north = vectors.iter().find(|(east, _)| east.name == *name).map(|(_, north)| *north);
        let speed = if north.is_some() { "speed" } else { "" };
        let surface = if words::is(name, "near ground") { "near surface" } else { "" };
        let terms = terms_of(&[name, long_name, standard_name, speed, surface]);
        Candidate { variable, north, terms }
    });
    // "pressure" is not the wind "on pressure levels".
    let names_quantity = |Candidate { variable, .. }: &Candidate<'_>| {
        let Variable { name, long_name, standard_name, .. } = variable;
        !matching(words, &open, &terms_of(&[name, quantity(long_name), quantity(&standard_name.replace('_', " "))]))
            .is_empty()
    };
    let mut fitting: Vec<_> = candidates
        .filter(names_quantity)
        .map(|it| (matching(words, &open, &it.terms), it))
        .filter(|(places, _)| !places.is_empty())
        .collect();
    let unsaid = |Candidate { variable, .. }: &Candidate<'_>| {
        let mut all =
            plain_words(&[if variable.long_name.is_empty() { &variable.standard_name } else { &variable.long_name }]);
        all.retain(|word| !stems(word).iter().all(|stem| open.iter().any(|(_, said)| said.contains(stem))));
        all
    };
    let is_other_quantity = |it: &Candidate<'_>| unsaid(it).iter().any(|word| words::is(word, "qualifier"));
    let surface = open.iter().map(|(at, _)| *at).find(|&at| is_surface(words, at));
    let rank = |(places, it): &(Vec<usize>, Candidate<'_>)| {
        let has_level = level.is_some_and(|level| {
            it.variable.levels.as_ref().is_some_and(|its| its.find(level).is_some()) || implies(it.variable, level)
        });
        let own = plain_words(&[quantity(&it.variable.title())]);
        let extras: Vec<_> =
            unsaid(it).into_iter().filter(|word| !words::is(word, "neutral") && word.parse::<f64>().is_err()).collect();
        let extras = (extras.iter().filter(|word| own.contains(word)).count(), extras.len());
        let is_usual = words::is(&it.variable.name, "usual");
        (
            Reverse(places.len()),
            is_other_quantity(it),
            surface.is_some() && !lies_at_surface(it.variable),
            !has_level,
            it.north.is_some() != wants_arrows,
            !is_usual,
            !it.variable.is_field(),
            extras,
        )
    };
    fitting.sort_by_cached_key(rank);
    let (places, best) = fitting.first()?;
    // Those that differ only in their period are told apart later, by the words for that.
    let is_twin = |it: &Variable| !it.periods.is_empty() && it.long_name == best.variable.long_name;
    // "Surface temperature" is also said of the air 2 m up, and "at the surface" is not.
    let is_loose = surface.is_some_and(|at| words.at(at) == "surface" && !["at", "on"].contains(&words.governing(at)));
    let is_rival = |other: &&(Vec<usize>, Candidate<'_>)| {
        let (its_places, Candidate { variable, .. }) = other;
        rank(other) == rank(&fitting[0]) || is_loose && its_places == places && words::is(&variable.name, "default")
    };
    let rivals = fitting[1..].iter().filter(is_rival).map(|(_, it)| it.variable);
    let rivals: Vec<_> = rivals.filter(|it| !is_twin(it)).map(|it| &it.name).collect();
    let (said, name) = (places.iter().map(|&at| words.at(at)).collect::<Vec<_>>().join(" "), &best.variable.name);
    let is_doubtful = !rivals.is_empty()
        || is_other_quantity(best)
        || surface.is_some_and(|at| words.at(at) == "ground" && places.contains(&at))
            && !lies_at_surface(best.variable);
    let others = if rivals.is_empty() { String::new() } else { format!("; it could also be {}", listed(rivals)) };
    let named = Named {
        names: [best.variable].into_iter().chain(best.north).map(|it| it.name.clone()).collect(),
        is_speed: best.north.is_some() && !wants_arrows,
        note: (is_doubtful || best.north.is_none() && fitting[1..].iter().any(|(_, it)| !is_twin(it.variable)))
            .then(|| format!("\"{said}\" is taken for {name}, {}{others}", best.variable.title())),
        is_doubtful,
        says_where: places.iter().any(|&at| words::is(words.at(at), "where")),
    };
    places.iter().for_each(|&at| words.claim(at..at + 1, &format!("the variable {}", named.names.join(" and "))));
    Some(named)
}

/// Whether a variable lies at `level` by its nature, as `t2m` and `z500` do.
pub(super) fn implies(variable: &Variable, level: &str) -> bool {
    if let Some(levels) = &variable.levels {
        return levels.values.len() == 1 && levels.find(level).is_some();
    }
    let (digits, text) =
        (level.trim_end_matches(char::is_alphabetic), format!("{} {}", variable.name, variable.title()));
    let is_near_surface =
        ["2m", "10m"].contains(&level) && (text.to_lowercase().contains("near") || words::is(&variable.name, "usual"));
    let mut numbers = text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).peekable();
    if numbers.peek().is_none() { is_near_surface } else { numbers.any(|it| it == digits) }
}

/// What a picture shows when the request names nothing: the only thing there is, or else the temperature near the ground.
pub(super) fn unnamed(dataset: &Dataset, wants_arrows: bool) -> Option<Named> {
    let has_fields = dataset.variables.iter().any(Variable::is_field);
    let all: Vec<Vec<&Variable>> = match wants_arrows {
        true => dataset.vectors().into_iter().map(|(east, north)| vec![east, north]).collect(),
        false => dataset.variables.iter().filter(|it| it.is_field() == has_fields).map(|it| vec![it]).collect(),
    };
    let chosen = all
        .iter()
        .find(|it| all.len() == 1 || words::is(&it[0].name, if wants_arrows { "usual" } else { "default" }))?;
    let names: Vec<_> = chosen.iter().map(|it| it.name.clone()).collect();
    let note = (all.len() > 1).then(|| format!("no variable is named, so this is {}, {}", names[0], chosen[0].title()));
    Some(Named { names, note, ..Named::default() })
}

/// The columns for the horizontal and the vertical axis, as far as the request names them.
pub(super) fn columns(words: &mut Words, table: &Table) -> (Option<String>, Option<String>) {
    let mut found = Vec::<(usize, &str)>::new();
    let mut by_length: Vec<_> = table.names().filter(|name| !name.trim().is_empty()).collect();
    by_length.sort_by_key(|name| Reverse(name.len()));
    for name in by_length {
        let letters = |text: &str| terms::words(text).collect::<String>().to_lowercase();
        let mut spans =
            (1..=terms::words(name).count()).flat_map(|length| (0..words.len()).map(move |at| at..at + length));
        let is_it = |span: &std::ops::Range<usize>| {
            let is_axis = words.at(span.end) == "axis"
                || words.at(span.end) == "series"
                || terms::is_stop_word(words.at(span.start)) && words.at(span.start).len() > 1;
            words.is_free(span.clone()) && !is_axis && letters(&words.text(span.clone())) == letters(name)
        };
        if let Some(span) = spans.find(is_it) {
            found.push((span.start, name));
            words.claim(span, &format!("the column {name}"));
        }
    }
    let titles: Vec<_> = table.names().map(|name| name.replace('_', " ")).collect();
    for open in descriptions(words, &titles) {
        while found.len() < 2 {
            let open: Description = open.iter().filter(|(at, _)| !words.all[*at].is_claimed).cloned().collect();
            let unused = table.names().filter(|name| found.iter().all(|(_, it)| it != name));
            let mut fitting: Vec<_> = unused.map(|name| (matching(words, &open, &terms_of(&[name])), name)).collect();
            fitting.retain(|(places, _)| !places.is_empty());
            fitting.sort_by_key(|(places, _)| Reverse(places.len()));
            // "temperature" names neither of `temp_min` and `temp_max`.
            let Some((places, name)) =
                fitting.first().filter(|(best, _)| fitting[1..].iter().all(|(other, _)| other != best))
            else {
                break;
            };
            found.push((places[0], name));
            places.iter().for_each(|&at| words.claim(at..at + 1, &format!("the column {name}")));
        }
    }
    found.sort_unstable();
    let follows_versus = |at: usize| {
        words::is(words.before(at), "versus")
            || at > 1 && words.before(at) == "the" && words::is(words.before(at - 1), "versus")
    };
    let is_marked =
        |at: usize| ["on", "as", "for"].contains(&words.at(at + 1)) && words.at(words.past(at + 2, &["the"])) == "x";
    let horizontal = found
        .iter()
        .find(|(at, _)| follows_versus(*at) || is_marked(*at))
        .or_else(|| found.iter().find(|(_, name)| is_time(table, name)));
    let horizontal = horizontal.map(|(_, name)| *name);
    let mut others = found.iter().filter(|(_, name)| Some(*name) != horizontal);
    let vertical = others.next().map(|(_, name)| name.to_string());
    // A chart has one line, so a further column is left for the plan to own up to.
    others.for_each(|(at, _)| words.all[*at].is_claimed = false);
    (horizontal.map(str::to_owned), vertical)
}

fn is_time(table: &Table, name: &str) -> bool {
    words::is(name.trim(), "time column") || table.columns.iter().any(|it| it.name == name && it.holds == Cells::Times)
}

/// The only column of times.
pub(super) fn time_column(table: &Table) -> Option<&str> {
    let dated = only(table.columns.iter().filter(|it| it.holds == Cells::Times).map(|it| it.name.as_str()));
    dated.or_else(|| only(table.names().filter(|name| is_time(table, name))))
}

/// The only column of numbers, apart from `horizontal`.
pub(super) fn value_column<'a>(table: &'a Table, horizontal: Option<&str>) -> Option<&'a str> {
    only(
        table
            .columns
            .iter()
            .filter(|it| it.holds == Cells::Numbers && Some(it.name.as_str()) != horizontal)
            .map(|it| it.name.as_str()),
    )
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
