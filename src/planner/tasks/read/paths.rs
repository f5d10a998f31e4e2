//! The files, folders and patterns that a request names.

use super::{Form, Item, Mention, Pause, Request, Unit, holds, singular, texts};
use crate::planner::tasks::look::{Entry, EntryKind, Presence};
use crate::text::terms;

/// The most words that an unquoted name with spaces may have.
const NAME_LIMIT: usize = 5;
/// The most files of one name that are offered.
const NAMESAKE_LIMIT: usize = 3;
/// The most names that are taken from a file.
const LISTING_LIMIT: usize = 200;
/// The most names that braces may stand for.
const BRACED_LIMIT: usize = 1000;

pub(super) fn find(request: &Request<'_>, kind: &str) -> Vec<Mention> {
    let paths_that = |fits: &dyn Fn(&Mention) -> bool| -> Vec<Mention> {
        request.mentions("path").iter().filter(|it| fits(it)).map(|it| it.copy()).collect()
    };
    let presence = |path: &Mention| request.look.presence(path.text());
    match kind {
        "path" => paths(request),
        "file" => paths_that(&|it| {
            presence(it) == Presence::File || presence(it) == Presence::Absent && !it.text().ends_with('/')
        }),
        "folder" => paths_that(&|it| match presence(it) {
            Presence::Absent => extension(it.text()).is_none() && !matches!(it.items[0].form, Form::Glob),
            found => found == Presence::Folder,
        }),
        // Where something goes: what is there, or a new name. A file deep in the tree is not overwritten on a guess.
        "target" => {
            let is_certain = |it: &Mention| {
                it.quality != "absent"
                    && it.quality != "glob"
                    && (presence(it) == Presence::Folder || ["exact", "word", "phrase", "within"].contains(&it.quality))
            };
            let mut targets = paths_that(&is_certain);
            let absent = names(request).filter(|it| presence(it) == Presence::Absent);
            targets.extend(absent.map(|name| as_said_to_be(request, name)));
            targets.extend(earlier(request));
            targets
        }
        "name" => names(request).collect(),
        "new" => names(request).filter(|it| presence(it) == Presence::Absent).collect(),
        "glob" => {
            let patterns = request
                .units
                .iter()
                .filter(|unit| is_glob(&unit.text) && !unit.is_part && !request.look.workspace.has(&unit.text));
            patterns
                .map(|unit| Mention::of(unit.words.clone(), Item::literal(&unit.text).in_form(Form::Glob), "glob"))
                .collect()
        }
        "fragment" => request.units.iter().filter_map(|unit| fragment(request, unit)).collect(),
        "listing" => request.mentions("file").iter().filter_map(|file| listing(request, file)).collect(),
        _ => extensions(request),
    }
}

/// The name after "a new folder called" is a folder's, and not a file's new name.
fn as_said_to_be(request: &Request<'_>, mut name: Mention) -> Mention {
    let is_announced = (0..name.words.start).any(|at| request.phrase_end("newfolder", at) == Some(name.words.start));
    for item in name.items.iter_mut().filter(|item| is_announced && !item.text.ends_with('/')) {
        item.text.push('/');
    }
    name
}

fn is_glob(text: &str) -> bool {
    let is_product = text.split('*').all(|factor| factor.parse::<u32>().is_ok());
    let is_regex = [r"\(", r"\.", r"\|"].iter().any(|it| text.contains(it));
    text.contains(['*', '?']) && text.len() > 1 && !is_product && !is_regex
        || text == "*"
        || text.split_once('[').is_some_and(|(start, rest)| {
            rest.contains(']') && (text.contains('.') || start.ends_with(char::is_alphanumeric) && rest.contains('-'))
        })
}

fn extension(path: &str) -> Option<&str> {
    let (_, ending) = path.rsplit('/').next()?.rsplit_once('.')?;
    let is_ending = (1..=8).contains(&ending.len()) && ending.chars().all(char::is_alphanumeric);
    (is_ending && ending.contains(char::is_alphabetic)).then_some(ending)
}

fn looks_like_path(text: &str) -> bool {
    (text.contains('/') || extension(text).is_some_and(|ending| text.len() > ending.len() + 1)) && !text.contains("://")
}

/// A quoted `~` is a name like any other.
fn as_path(unit: &Unit) -> Item {
    let is_literal_tilde = unit.is_quoted && unit.text == "~";
    Item::path(if is_literal_tilde { "./~" } else { &unit.text })
}

fn paths(request: &Request<'_>) -> Vec<Mention> {
    let (look, mut found) = (request.look, Vec::new());
    let units: Vec<_> = request.units.iter().filter(|unit| !unit.is_part && !unit.text.is_empty()).collect();
    let folder = |unit: &&Unit| {
        let is_it = |entry: &&Entry| entry.kind == EntryKind::Folder && entry.name() == unit.text;
        let here = (look.presence(&unit.text) == Presence::Folder).then(|| unit.text.clone());
        here.or_else(|| look.tree(".").entries.iter().find(is_it).map(|entry| entry.short_path().to_owned()))
    };
    let folders: Vec<_> =
        units.iter().filter(|unit| request.may_be_value(unit.words.start)).filter_map(folder).collect();
    for (index, unit) in units.iter().enumerate() {
        let is_word = !unit.is_quoted && !texts::is_odd(&unit.text) && request.words[unit.words.start].is_known;
        let mut add = |item: Item, quality| found.push(Mention::of(unit.words.clone(), item, quality));
        let bare = |path: &str| Item::path(path).in_form(Form::Path { is_bare: !unit.text.contains('/') });
        let inside = folders.iter().map(|folder| format!("{}/{}", folder.trim_end_matches('/'), unit.text));
        let inside: Vec<_> = inside.filter(|path| look.workspace.has(path) && !path.starts_with("./")).collect();
        if unit.text != "." && !unit.text.starts_with('/') {
            inside.iter().for_each(|path| add(bare(path), "within"));
        }
        let at = unit.words.start;
        let is_verb = is_word && request.is_clause_start(at) && holds(request.saying("verb"), at);
        if is_word && !request.may_be_value(at) || request.is_stray_mark(unit) {
            // A file may be called `file`, but that word does not name it.
        } else if look.presence(&as_path(unit).text) != Presence::Absent {
            let quality = if is_verb { "verb" } else { "word" };
            add(bare(&as_path(unit).text), if is_word { quality } else { "exact" });
        } else if is_glob(&unit.text) {
            add(Item::literal(&unit.text).in_form(Form::Glob), "glob");
        } else if is_word && holds(request.saying("operator"), at) {
            // "keep" is no loose way of naming `keep.txt`.
        } else if inside.is_empty() && request.may_be_value(unit.words.start) {
            let near = near_names(request, unit, is_word);
            let is_path = looks_like_path(&unit.text) && unit.words.len() == 1 && braced(unit).is_none();
            if (is_path || unit.is_quoted) && near.iter().all(|(_, quality)| *quality != "found") {
                add(as_path(unit), if is_path { "absent" } else { "absent quoted" });
            }
            near.into_iter().for_each(|(path, quality)| add(bare(&path), quality));
        }
        found.extend(spaced(request, &units[index..]));
    }
    // "the current directory" is this one, even where a file is called `current`.
    let idioms = request.named_values("path");
    found.retain(|it| idioms.iter().all(|idiom| idiom.words.len() < 2 || !idiom.words.contains(&it.words.start)));
    found
}

/// A way in which a name may be meant, and its quality where one file is like that and where several are.
type Likeness<'a> = (&'a dyn Fn(&Entry) -> bool, [&'static str; 2]);

/// Files anywhere in the tree that `unit` may mean.
fn near_names(request: &Request<'_>, unit: &Unit, is_word: bool) -> Vec<(String, &'static str)> {
    let (tree, typed) = (request.look.tree("."), unit.text.trim_end_matches('/'));
    let (suffix, lower) = (format!("/{typed}"), typed.to_lowercase());
    let stem = |entry: &Entry| entry.name().split('.').next().unwrap_or_default().to_lowercase();
    let tests: [Likeness<'_>; 5] = [
        (
            &|entry| entry.path.ends_with(&suffix),
            if is_word { ["found word", "several"] } else { ["found", "several"] },
        ),
        (&|entry| entry.name().trim_matches(['.', '_']).eq_ignore_ascii_case(typed), ["case", "several"]),
        (
            &|entry| entry.kind == EntryKind::Folder && singular(entry.name()) == singular(&lower),
            ["folder stem", "stems"],
        ),
        (
            &|entry| entry.kind == EntryKind::File && singular(&stem(entry)) == singular(&lower),
            if is_word { ["word stem", "stems"] } else { ["stem", "stems"] },
        ),
        (
            &|entry| {
                looks_like_path(typed)
                    && (terms::is_slip(typed, entry.short_path()) || terms::is_slip(typed, entry.name()))
            },
            ["slip", "several"],
        ),
    ];
    for (fits, [only, one_of_many]) in tests {
        let paths: Vec<_> =
            tree.entries.iter().filter(|entry| entry.name() != ".git" && fits(entry)).take(NAMESAKE_LIMIT).collect();
        if !paths.is_empty() {
            let quality = if paths.len() == 1 { only } else { one_of_many };
            return paths.into_iter().map(|entry| (entry.short_path().to_owned(), quality)).collect();
        }
    }
    Vec::new()
}

/// Names with spaces that were typed without quotes, and `field notes` for `field_notes.txt`.
fn spaced(request: &Request<'_>, units: &[&Unit]) -> Vec<Mention> {
    let mut found = Vec::new();
    for pair in units.windows(2).take(NAME_LIMIT - 1) {
        let [before, unit] = pair else { break };
        if before.is_quoted || unit.is_quoted {
            break;
        }
        let words = units[0].words.start..unit.words.end;
        let text = request.source(words.clone()).to_owned();
        let suffix = format!("/{text}");
        if request.look.workspace.has(&text) {
            found.push(Mention::of(words, Item::path(&text), "phrase"));
            continue;
        }
        let tree = request.look.tree(".");
        let is_said = |entry: &&Entry| {
            let stem = entry.name().split('.').next().unwrap_or_default();
            stem.len() == text.len() && stem.replace(['_', '-'], " ").eq_ignore_ascii_case(&text)
        };
        if let Some(entry) = tree.entries.iter().find(|entry| entry.path.ends_with(&suffix)) {
            found.push(Mention::of(words, Item::path(entry.short_path()), "phrase"));
        } else if let Some(entry) = tree.entries.iter().find(is_said) {
            found.push(Mention::of(words, Item::path(entry.short_path()), "stem"));
        }
    }
    found
}

fn names<'a>(request: &'a Request<'_>) -> impl Iterator<Item = Mention> + 'a {
    let may_name = |unit: &&Unit| {
        !unit.is_part
            && !unit.text.is_empty()
            && !is_glob(&unit.text)
            && !unit.text.contains("://")
            && (unit.is_quoted || !unit.text.ends_with("n't"))
            && (unit.words.len() > 1 || request.may_be_value(unit.words.start))
    };
    let singles = request.units.iter().filter(may_name).map(|unit| {
        let quality = match () {
            () if request.look.presence(&unit.text) != Presence::Absent => "taken",
            () if request.mentions("path").iter().any(|it| it.words == unit.words && it.quality == "found") => {
                "namesake"
            }
            () if looks_like_path(&unit.text) => "pathlike",
            () if unit.is_quoted
                || texts::is_odd(&unit.text)
                || unit.words.len() > 1
                || is_introduced(request, unit) =>
            {
                texts::plainness(request, unit)
            }
            () => "unannounced",
        };
        let items = braced(unit).unwrap_or_else(|| vec![as_path(unit)]);
        Mention { words: unit.words.clone(), extra: 0, items, quality }
    });
    let wholes: Vec<_> = request.units.iter().filter(|unit| !unit.is_part).collect();
    let series: Vec<_> = wholes.array_windows().filter_map(|&[first, link, last]| series(first, link, last)).collect();
    singles.chain(series)
}

/// The names that "week1 to week5" stands for.
fn series(first: &Unit, link: &Unit, last: &Unit) -> Option<Mention> {
    /// What stands before the last run of digits, that run, and what stands after.
    fn cut(name: &str) -> Option<(&str, &str, &str)> {
        let stem = extension(name).map_or(name, |ending| &name[..name.len() - ending.len()]);
        let end = stem.rfind(|it: char| it.is_ascii_digit())? + 1;
        let start = name[..end].trim_end_matches(|it: char| it.is_ascii_digit()).len();
        Some((&name[..start], &name[start..end], &name[end..]))
    }
    let ((start, low, end), (other_start, high, other_end)) = (cut(&first.text)?, cut(&last.text)?);
    let numbers = low.parse::<usize>().ok()?..=high.parse().ok()?;
    let is_series = ["to", "through", "thru", "till", "..", "-"].contains(&&*link.text)
        && (start, end) == (other_start, other_end)
        && (2..=BRACED_LIMIT).contains(&numbers.clone().take(BRACED_LIMIT + 1).count());
    let name = |number: usize| Item::path(format!("{start}{number:0width$}{end}", width = low.len()));
    let words = first.words.start..last.words.end;
    is_series.then(|| Mention { words, extra: 0, items: numbers.map(name).collect(), quality: "series" })
}

/// The names that `week{1..3}` stands for.
fn braced(unit: &Unit) -> Option<Vec<Item>> {
    let words = texts::shell_words(&unit.text).filter(|_| unit.text.contains('{') && !unit.text.contains(' '))?;
    (2..=BRACED_LIMIT).contains(&words.len()).then(|| words.into_iter().map(|it| Item::path(it.text)).collect())
}

/// An ordinary word is a name only beside a word such as "called" or "folder", or in a list.
fn is_introduced(request: &Request<'_>, unit: &Unit) -> bool {
    let (naming, at) = (request.saying("naming"), unit.words.start);
    let follows = |back: usize| at >= back && holds(naming, at - back);
    let is_listed = at > 0 && matches!(request.words[at - 1].pause, Pause::Comma | Pause::Colon) && naming != 0;
    follows(1) && request.words[at - 1].lower != "it"
        || follows(1) && at > 1 && request.words[at - 2].lower != "make"
        || is_listed
        || holds(request.saying("container"), at + 1)
}

fn earlier<'a>(request: &'a Request<'_>) -> impl Iterator<Item = Mention> + 'a {
    (0..request.words.len()).filter_map(|at| {
        let pronoun = Item::literal(&request.words[at].lower).in_form(Form::Earlier);
        Some(Mention::of(at..request.phrase_end("there", at)?, pronoun, "earlier"))
    })
}

/// A word that several names here share, as a pattern for them: "the invoices" for `invoice_01.pdf` and its like.
fn fragment(request: &Request<'_>, unit: &Unit) -> Option<Mention> {
    let (tree, typed) = (request.look.tree("."), unit.text.to_ascii_lowercase());
    let wanted = singular(&typed);
    if wanted.len() < 3 || unit.is_part || !request.may_be_value(unit.words.start) || wanted.starts_with('.') {
        return None;
    }
    // "the logs" are `*.log` where there are such, and not `logo.png`.
    if request.mentions("extension").iter().any(|it| it.words == unit.words && it.quality == "plural") {
        return None;
    }
    let place = |entry: &'_ Entry| {
        let stem = entry.name().rsplit_once('.').map_or(entry.name(), |(stem, _)| stem);
        let at = stem.to_ascii_lowercase().find(&*wanted).filter(|&at| !stem[..at].ends_with(char::is_alphabetic))?;
        Some((at, stem[at..at + wanted.len()].to_owned())).filter(|_| entry.kind == EntryKind::File)
    };
    let places: Vec<_> = tree.entries.iter().filter_map(place).collect();
    // A year or a date may single out one name: "the 2022 one".
    let is_dated = wanted.len() > 3 && wanted.bytes().all(|it| it.is_ascii_digit() || it == b'-');
    let (_, spelling) = places.first().filter(|_| places.len() > 1 || is_dated)?;
    let (start, quality) = if places.iter().all(|(at, _)| *at == 0) { ("", "start") } else { ("*", "inside") };
    let ignores_case = places.iter().any(|(_, other)| other != spelling);
    let pattern = Item::literal(format!("{start}{}*", glob::Pattern::escape(spelling))).in_form(Form::Glob);
    Some(Mention::of(unit.words.clone(), Item { ignores_case, ..pattern }, quality))
}

/// The files that `file` names, one to a line. Nothing, if a line names none that is here.
fn listing(request: &Request<'_>, file: &Mention) -> Option<Mention> {
    let (text, tree) = (request.look.head(file.text())?, request.look.tree("."));
    let listed = |name: &str| {
        let mut namesakes = tree.entries.iter().filter(|entry| entry.name() == name);
        let only = || namesakes.next().filter(|_| namesakes.next().is_none()).map(|entry| entry.short_path());
        Some(name).filter(|name| request.look.has(name)).or_else(only).map(Item::path)
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let items: Vec<_> = lines.take(LISTING_LIMIT + 1).map(listed).collect::<Option<_>>()?;
    (1..=LISTING_LIMIT).contains(&items.len()).then(|| Mention { items, quality: "listed", ..file.copy() })
}

/// `.log`, or `log` where files here end so.
fn extensions(request: &Request<'_>) -> Vec<Mention> {
    let mut found = Vec::new();
    for unit in request.units.iter().filter(|unit| unit.words.len() == 1 && !unit.text.is_empty()) {
        let dotted =
            unit.text.strip_prefix('.').filter(|it| it.chars().all(|c| c.is_alphanumeric() || ".+_".contains(c)));
        let typed = dotted.unwrap_or(&unit.text);
        if !typed.starts_with(char::is_alphanumeric)
            || dotted.is_none() && !typed.contains(char::is_alphabetic)
            || dotted.is_none() && !request.may_be_value(unit.words.start)
        {
            continue;
        }
        let tree = request.look.tree(".");
        let spellings = |ending: &str| {
            let ends_so = |name: &'_ str| {
                let start = name.len().checked_sub(ending.len()).filter(|&start| start > 1)?;
                let own =
                    name.get(start..).filter(|own| own.eq_ignore_ascii_case(ending) && name[..start].ends_with('.'))?;
                Some(own.to_owned())
            };
            tree.entries.iter().filter_map(|entry| ends_so(entry.name())).collect::<std::collections::BTreeSet<_>>()
        };
        let one = typed
            .strip_suffix('s')
            .filter(|one| !one.is_empty() && spellings(typed).is_empty() && !spellings(one).is_empty());
        let (ending, present) = (one.unwrap_or(typed), spellings(one.unwrap_or(typed)));
        let quality = match (dotted, present.is_empty()) {
            (Some(_), false) => "dotted",
            (Some(_), true) => "dotted absent",
            (None, false) if one.is_some() => "plural",
            (None, false) => "present",
            (None, true)
                if typed.len() < 5
                    && typed.contains(char::is_alphabetic)
                    && !request.words[unit.words.start].is_known =>
            {
                "absent"
            }
            (None, true) => continue,
        };
        let ending = if dotted.is_some() { ending.to_owned() } else { ending.to_lowercase() };
        let ignores_case = present.iter().any(|own| *own != ending) && (dotted.is_none() || !present.contains(&ending));
        found.push(Mention::of(unit.words.clone(), Item { ignores_case, ..Item::literal(ending) }, quality));
    }
    found
}

impl Request<'_> {
    /// A `.` or `/` between spaces is a folder only after a word that points at one.
    pub(super) fn is_stray_mark(&self, unit: &Unit) -> bool {
        let is_pointed_at = |at: usize| at > 0 && holds(self.saying("pointing"), at - 1);
        [".", "/"].contains(&&*unit.text) && !unit.is_quoted && !is_pointed_at(unit.words.start)
    }

    /// Whether a word such as "a" or "all", which is never read as a name, is one here.
    pub(in crate::planner::tasks) fn has_little_word_for_a_name(&self) -> bool {
        let is_idiom = |at: usize| holds(self.saying("placename"), at) && !self.is_clause_end(at + 1);
        let is_little = |at: usize| !self.may_be_value(at) && !is_idiom(at);
        self.units.iter().any(|unit| is_little(unit.words.start) && self.look.has(&unit.text))
    }

    /// Whether the word may be a value. Classes depend on values, so this cannot ask for one.
    pub(super) fn may_be_value(&self, at: usize) -> bool {
        let is_folder = || {
            at > 0
                && holds(self.saying("placename"), at)
                && holds(self.saying("towards"), at - 1)
                && self.words.get(at + 1).is_none_or(|next| next.lower != "of")
                && self.look.has(&self.words[at].lower)
        };
        self.words[at].is_quoted || self.phrase_end("grammar", at).is_none() || is_folder()
    }
}
