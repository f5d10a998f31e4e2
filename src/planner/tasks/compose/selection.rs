//! Which files are meant: some that are named, or those below some folders that pass some tests.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::criteria::{Test, passes_all};
use super::spelling::is_below;
use crate::planner::tasks::look::{Entry, EntryKind, Hits, Look, Presence};
use crate::planner::tasks::read::{Form, Item};
use crate::syntax::{Part, Word};

#[derive(Clone, Debug, Default)]
pub(in crate::planner::tasks) struct Selection {
    /// The files themselves, or the folders to search.
    pub(super) paths: Vec<Item>,
    pub(super) is_search: bool,
    /// All must pass.
    pub(super) tests: Vec<Test>,
    pub(super) spared: Vec<Item>,
    pub(super) min_depth: Option<usize>,
    pub(super) max_depth: Option<usize>,
    /// The request says to go into folders.
    pub(super) is_deep: bool,
    /// It says "files and folders", or "everything".
    pub(super) is_of_any_type: bool,
    /// The paths were given as a place ("in src"), not as things.
    pub(super) is_place: bool,
    /// The request names no folder.
    pub(super) is_rootless: bool,
    /// It was everything in a folder, each entry as a whole.
    pub(super) is_contents: bool,
}

impl Selection {
    pub(super) fn of(path: &str) -> Self {
        Self { paths: vec![Item::path(path)], ..Self::default() }
    }

    pub(super) fn is_unnamed(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn requires_type(&self, letter: &str) -> bool {
        self.tests.iter().any(|test| test.is_only(&["-type", letter]))
    }

    /// Whether anything but its type and place limits it.
    pub(super) fn is_restricted(&self) -> bool {
        self.tests.iter().any(|test| !test.is_about_type())
    }

    /// The regular files in it, where it has folders.
    pub(super) fn files_within(&self) -> Self {
        let mut search = Self { is_search: true, ..self.clone() };
        if search.is_contents {
            (search.min_depth, search.max_depth, search.is_contents) = (None, None, false);
        }
        if !search.tests.iter().any(Test::is_about_type) {
            search.tests.insert(0, Test::of(&["-type", "f"]));
        }
        search
    }

    /// The patterns that are left out, where it is whole folders but for those.
    pub(super) fn exclusions(&self) -> Option<Vec<Item>> {
        let spared = |item: &Item| match item.form {
            Form::Glob => Item::literal(&item.text),
            _ => Item::literal(super::filters::escape_glob(item.text.trim_start_matches("./").trim_end_matches('/'))),
        };
        let mut patterns: Vec<_> = self.spared.iter().map(spared).collect();
        for test in self.tests.iter().filter(|test| !test.is_only(&["-type", "f"])) {
            patterns.extend(test.name_patterns().filter(|_| test.is_negated)?.into_iter().map(Item::literal));
        }
        (!patterns.is_empty() && (self.max_depth.is_none() || self.is_contents)).then_some(patterns)
    }

    /// The named files, with patterns expanded.
    pub(super) fn named(&self, look: &Look<'_>) -> Vec<String> {
        let expand = |item: &Item| {
            if matches!(item.form, Form::Glob) { look.matches(&item.text) } else { vec![item.text.clone()] }
        };
        self.paths.iter().flat_map(expand).collect()
    }

    pub(super) fn hits(&self, look: &Look<'_>) -> Rc<Hits> {
        let max_depth = if self.is_search { self.max_depth.unwrap_or(usize::MAX) } else { 0 };
        self.hits_at(self.min_depth.unwrap_or(0)..=max_depth, look)
    }

    fn hits_at(&self, depths: RangeInclusive<usize>, look: &Look<'_>) -> Rc<Hits> {
        let spared: Vec<_> = self.spared.iter().flat_map(|item| self.sparing(item, look)).collect();
        search(&self.named(look), &depths, self.tests.iter().chain(&spared), look)
    }

    /// Whether a folder that is searched may itself pass the tests.
    pub(super) fn hits_a_root(&self, look: &Look<'_>) -> bool {
        !self.hits_at(0..=0, look).paths.is_empty()
    }

    /// The `find` command, up to its action.
    pub(super) fn find(&self, look: &Look<'_>) -> Vec<Word> {
        let mut words: Vec<String> = Vec::new();
        for (option, depth) in [("-mindepth", self.min_depth), ("-maxdepth", self.max_depth)] {
            words.extend(depth.into_iter().flat_map(|depth| [option.to_owned(), depth.to_string()]));
        }
        let spared =
            self.spared.iter().cloned().chain(self.repository_to_spare(look)).flat_map(|it| self.sparing(&it, look));
        words.extend(self.tests.iter().cloned().chain(spared).flat_map(|test| test.words()));
        let roots = self.paths.iter().map(path_word);
        [Word::literal("find")].into_iter().chain(roots).chain(words.into_iter().map(Word::literal)).collect()
    }

    /// The same search as `grep` says it, if it can.
    pub(super) fn grep(&self, look: &Look<'_>) -> Option<Vec<Word>> {
        if self.max_depth.is_some() && !self.is_contents || self.min_depth > Some(1) {
            return None;
        }
        let mut options = vec!["-r".to_owned()];
        let named: Vec<_> = self.tests.iter().filter(|test| !test.is_only(&["-type", "f"])).collect();
        match named[..] {
            [] => {}
            [test] => {
                let option = if test.is_negated { "exclude" } else { "include" };
                options.extend(test.name_patterns()?.into_iter().map(|pattern| format!("--{option}={pattern}")));
            }
            _ => return None,
        }
        let tree = self.paths.iter().map(|root| look.tree(&root.text)).collect::<Vec<_>>();
        for spared in self.spared.iter().cloned().chain(self.repository(look)) {
            let name = spared.text.trim_end_matches('/').rsplit('/').next()?;
            // grep leaves out by name, wherever it is.
            let namesakes = tree.iter().flat_map(|tree| &tree.entries).filter(|entry| entry.name() == name).count();
            if namesakes > 1 && !matches!(spared.form, Form::Path { is_bare: true }) {
                return None;
            }
            let option = if look.presence(&spared.text) == Presence::Folder { "exclude-dir" } else { "exclude" };
            options.push(format!("--{option}={name}"));
        }
        Some(options.into_iter().map(Word::literal).collect())
    }

    /// A repository's own files are never what is meant, unless they are named.
    fn repository(&self, look: &Look<'_>) -> Option<Item> {
        let mut inside = self.paths.iter().map(|root| format!("{}/.git", root.text.trim_end_matches('/')));
        let is_said = self.spared.iter().any(|spared| spared.text.trim_end_matches('/').ends_with(".git"))
            || self.tests.iter().any(|test| test.words().iter().any(|word| word == ".git"));
        inside
            .find(|path| !is_said && look.presence(path) == Presence::Folder)
            .map(|path| Item::path(path.trim_start_matches("./")))
    }

    fn repository_to_spare(&self, look: &Look<'_>) -> Option<Item> {
        let repository = self.repository(look).filter(|_| self.max_depth != Some(0))?;
        // The line stays short where its tests rule those files out anyway.
        let depths = 0..=if self.max_depth == Some(1) { 0 } else { usize::MAX };
        let is_hit =
            || !search(std::slice::from_ref(&repository.text), &depths, self.tests.iter(), look).paths.is_empty();
        (!look.tree(&repository.text).is_whole || is_hit()).then_some(repository)
    }

    /// The tests that leave `item` out, with whatever is below it.
    fn sparing(&self, item: &Item, look: &Look<'_>) -> Vec<Test> {
        let path = item.text.trim_start_matches("./").trim_end_matches('/');
        let is_by_name = matches!(item.form, Form::Path { is_bare: true })
            || !path.contains('/') && (matches!(item.form, Form::Glob) || look.presence(path) == Presence::Absent);
        let escape = |text: &str| {
            if matches!(item.form, Form::Glob) { text.to_owned() } else { super::filters::escape_glob(text) }
        };
        // `find` compares with the path as it prints it, which starts as the searched folder was written.
        let holder = self.paths.iter().find(|root| is_below(path, &root.text)).or(self.paths.first());
        let is_dotted = holder.is_some_and(|root| root.text == "." || root.text.starts_with("./"));
        let prefix = if is_dotted && !path.starts_with('/') { "./" } else { "" };
        let name = escape(path.rsplit('/').next().unwrap_or(path));
        let (itself, inside) = match is_by_name {
            true => (["-name".to_owned(), name.clone()], format!("*/{name}/*")),
            false => (["-path".to_owned(), format!("{prefix}{}", escape(path))], format!("{prefix}{}/*", escape(path))),
        };
        let is_folder = look.presence(path) == Presence::Folder || item.text.ends_with('/');
        let mut tests = Vec::new();
        if !is_folder || !self.requires_type("f") {
            tests.push(Test::of(&[&itself[0], &itself[1]]).negated());
        }
        if is_folder && self.max_depth != Some(1) {
            tests.push(Test::of(&["-path", &inside]).negated());
        }
        tests
    }
}

fn search<'t>(
    roots: &[String],
    depths: &RangeInclusive<usize>,
    tests: impl Iterator<Item = &'t Test> + Clone,
    look: &Look<'_>,
) -> Rc<Hits> {
    let mut key = format!("{} {} {}\0{}", depths.start(), depths.end(), roots.len(), roots.join("\0"));
    tests.clone().for_each(|test| test.identify(&mut key));
    look.searches.get(&key, || {
        let mut hits = Hits { paths: Vec::new(), has_folder: false, is_exact: true };
        for root in roots {
            let kind = if look.presence(root) == Presence::Folder { EntryKind::Folder } else { EntryKind::File };
            let (own, tree) = (Entry::new(root.clone(), 0, kind), (*depths.end() > 0).then(|| look.tree(root)));
            hits.is_exact &= tree.as_ref().is_none_or(|tree| tree.is_whole);
            let below = tree.iter().flat_map(|tree| &tree.entries);
            for entry in [&own].into_iter().chain(below).filter(|entry| depths.contains(&entry.depth)) {
                let verdict = passes_all(tests.clone(), entry, look);
                hits.is_exact &= verdict.is_some();
                if verdict != Some(false) && (entry.name() != ".git" || entry.depth == 0) {
                    hits.has_folder |= entry.kind == EntryKind::Folder;
                    hits.paths.push(entry.short_path().to_owned());
                }
            }
        }
        Rc::new(hits)
    })
}

/// A path as a word that no program takes for an option.
pub(super) fn path_word(item: &Item) -> Word {
    let text = if item.text.starts_with('-') { format!("./{}", item.text) } else { item.text.clone() };
    if !matches!(item.form, Form::Glob) {
        return Word::path(&text);
    }
    let mut word = Word::default();
    let mut rest = text.as_str();
    if let Some(below) = rest.strip_prefix('~').filter(|below| below.starts_with('/')) {
        word.0.push(Part::Home);
        rest = below;
    }
    while let Some(at) = rest.find(['*', '?', '[']) {
        let class = rest[at..].find(']').filter(|&end| {
            rest[at..].starts_with('[')
                && rest[at + 1..at + end].chars().all(|c| c.is_alphanumeric() || "-!^_.".contains(c))
        });
        let end = at + class.map_or(1, |close| close + 1);
        word.push_text(&rest[..at]);
        if &rest[at..end] == "[" {
            word.push_text("[");
        } else {
            word.0.push(Part::Wildcard(rest[at..end].to_owned()));
        }
        rest = &rest[end..];
    }
    word.push_text(rest);
    word.0.retain(|part| *part != Part::Text(String::new()));
    word
}
