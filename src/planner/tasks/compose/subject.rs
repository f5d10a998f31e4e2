//! From a task's tests to the thing that it works on.

use super::Composer;
use super::conditions::Conditions;
use super::criteria::Test;
use super::selection::Selection;
use super::spelling::{as_found, is_below, parent, plain};
use crate::manifest::Effect;
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item, mask};
use crate::planner::tasks::uses::Use;

/// The slots by which a test names files, and the folders to search.
pub(super) const THESE: &str = "these";
pub(super) const UNDER: &str = "under";

impl<'a> Composer<'_, 'a> {
    pub(super) fn tests(&self) -> Vec<&Use<'a>> {
        let mut tests: Vec<_> = self.task.others().filter(|it| it.recipe.is_test()).collect();
        tests.sort_by_key(|it| it.extent().start);
        tests
    }

    pub(super) fn has_group(&self, group: &str) -> bool {
        self.tests().iter().any(|it| !it.is_negated() && it.recipe.traits.group.as_deref() == Some(group))
    }

    pub(super) fn named_by(&self, slot: &str, is_negated: bool) -> Option<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        for test in self.tests().into_iter().filter(|it| it.is_negated() == is_negated) {
            for item in test.binding(slot).map_or(Some(Vec::new()), |binding| self.items(binding))? {
                if items.iter().all(|known| plain(&known.text) != plain(&item.text)) {
                    items.push(item);
                }
            }
        }
        Some(items)
    }

    /// The files that the task names, with no regard to tests.
    pub(super) fn named_files(&self) -> Option<Selection> {
        let (mut these, mut under) = (self.named_by(THESE, false)?, self.named_by(UNDER, false)?);
        // In "the beach photos" and "todo.txt from backup", the outer folder only says which one is meant.
        for paths in [&mut these, &mut under] {
            let all = paths.clone();
            paths.retain(|outer| plain(&outer.text) != "." || all.len() == 1);
            paths.retain(|outer| all.iter().all(|it| !is_below(&it.text, &outer.text)));
        }
        if these.is_empty() {
            return Some(Selection { is_place: !under.is_empty(), paths: under, ..Selection::default() });
        }
        // "a.txt in sub": the folder only says where the file is.
        let is_in = |item: &Item, folder: &Item| plain(&folder.text) == "." || is_below(&item.text, &folder.text);
        for item in these.iter_mut().filter(|item| !under.is_empty() && !under.iter().any(|folder| is_in(item, folder)))
        {
            let is_loose = matches!(item.form, Form::Glob) || self.presence(&item.text) == Presence::Absent;
            let [folder] = &under[..] else { return None };
            item.text = is_loose.then(|| format!("{}/{}", folder.text.trim_end_matches('/'), item.text))?;
        }
        Some(Selection { paths: these, ..Selection::default() })
    }

    pub(super) fn selection(&mut self) -> Option<Selection> {
        let mut selection = self.named_files()?;
        self.weigh_mentions();
        let Conditions { choices, joints, min_depth, max_depth } = self.conditions()?;
        self.composed.explained |= joints;
        (selection.min_depth, selection.max_depth) = (min_depth, max_depth);
        selection.spared = [self.named_by(THESE, true)?, self.named_by(UNDER, true)?].concat();
        selection.is_deep = self.has_group("deep");
        selection.is_of_any_type = self.has_group("anything");
        selection.tests = choices.into_iter().map(|choice| choice.test).collect();
        // "files and folders" is anything at all.
        let is_anything = |test: &Test| {
            !test.is_negated
                && test.is_about_type()
                && ["f", "d"].iter().all(|kind| test.alternatives.iter().any(|it| it[1] == *kind))
        };
        if selection.tests.iter().any(is_anything) {
            selection.tests.retain(|test| !is_anything(test));
            selection.is_of_any_type = true;
            selection.min_depth = selection.min_depth.or(selection.tests.is_empty().then_some(1));
        }
        selection.tests.sort_by_key(|test| !test.is_about_type());
        selection.tests.dedup();
        // "the others" are never everything.
        if (self.carry.subject.is_some() || selection.spared.is_empty() && !selection.is_restricted())
            && selection.is_unnamed()
            && self.request.saying("different") & mask(self.extent()) != 0
        {
            return None;
        }
        if selection.is_unnamed()
            && let Some(earlier) = self.earlier_subject(&selection)
        {
            return Some(earlier);
        }
        self.settle(selection)
    }

    /// "them", narrowed by any tests of this clause.
    fn earlier_subject(&mut self, own: &Selection) -> Option<Selection> {
        let mut earlier = self.referent()?;
        let is_restricted = own.is_restricted() || !own.spared.is_empty();
        let is_bare = own.tests.is_empty() && own.spared.is_empty() && own.min_depth.is_none();
        if !is_bare && self.request.saying("them") & mask(self.extent()) == 0 || is_restricted && !earlier.is_search {
            return None;
        }
        // "…, then find the files there" looks for other things in the same place.
        let is_other_type = |test: &Test| test.is_about_type() && !earlier.tests.contains(test);
        if earlier.is_search && earlier.tests.iter().any(Test::is_about_type) && own.tests.iter().any(is_other_type) {
            earlier.tests.clone_from(&own.tests);
        } else if is_restricted {
            earlier.tests.extend(own.tests.iter().filter(|test| !test.is_about_type()).cloned());
            earlier.spared.extend(own.spared.iter().cloned());
        }
        self.note("uses an earlier subject");
        Some(earlier)
    }

    /// Decides whether the paths are the things meant or the places to search.
    fn settle(&mut self, mut selection: Selection) -> Option<Selection> {
        let look = self.request.look;
        let here = [Item::path(".")];
        let roots = if selection.is_unnamed() { &here[..] } else { &selection.paths };
        for spared in selection.spared.iter_mut().filter(|it| it.text.contains('/') || look.has(&it.text)) {
            // A pattern's folder holds what it matches.
            let folder = |root: &'_ Item| match root.form {
                Form::Glob => parent(&root.text).to_owned(),
                _ => root.text.clone(),
            };
            if let Some(found) = roots.iter().find_map(|root| as_found(&spared.text, &folder(root), look)) {
                spared.text = found + if spared.text.ends_with('/') { "/" } else { "" };
            }
        }
        let is_folder = |item: &Item| look.presence(&item.text) == Presence::Folder || selection.is_place;
        let (has_folder, has_file) = (selection.paths.iter().any(is_folder), !selection.paths.iter().all(is_folder));
        let has_glob = selection.paths.iter().any(|item| matches!(item.form, Form::Glob));
        let is_spared = |path: &Item| {
            let holds_it =
                |spared: &Item| plain(&spared.text) == plain(&path.text) || is_below(&path.text, &spared.text);
            selection.spared.iter().filter(|spared| plain(&spared.text) != ".").any(holds_it)
        };
        if selection.paths.iter().any(is_spared) {
            return None;
        }
        // "delete neither a nor b" names nothing to delete.
        let head = self.task.head().recipe;
        let says_what = !selection.is_unnamed() || !selection.tests.is_empty() || selection.min_depth.is_some();
        if head.effect > Effect::Reads && !selection.spared.is_empty() && !says_what && self.request.saying("all") == 0
        {
            return None;
        }
        let is_plain = !selection.is_restricted() && selection.max_depth.is_none();
        let spares_within = selection.spared.iter().any(|spared| {
            has_glob
                || selection.is_unnamed()
                || selection.is_place
                || matches!(spared.form, Form::Glob) && has_folder
                || selection.paths.iter().any(|path| plain(&path.text) == "." || is_below(&spared.text, &path.text))
        });
        if !spares_within && has_file {
            let is_no_file = |spared: &Item| look.presence(&spared.text) == Presence::Absent;
            // What is spared may be inside an archive, or among the lines.
            let is_inside = (head.name == "unpack" || self.open.edits) && !selection.spared.is_empty();
            self.doubt_if(is_inside || selection.spared.iter().any(is_no_file), "an exception that is no file");
            selection.spared.clear();
        }
        // A noun says nothing more about files that are named.
        if has_file && is_plain && (selection.requires_type("f") || selection.tests.is_empty()) && !spares_within {
            self.note_if(!selection.tests.is_empty() || selection.min_depth.is_some(), "noun beside named files");
            (selection.tests, selection.min_depth) = (Vec::new(), None);
        }
        selection.is_search =
            !selection.tests.is_empty() || selection.min_depth.or(selection.max_depth).is_some() || spares_within;
        if !selection.is_search {
            selection.spared.clear();
            return Some(selection);
        }
        let are_meant = !selection.is_place
            && !selection.is_unnamed()
            && (has_file || self.has_group("if") || selection.requires_type("d"));
        if are_meant {
            // Nothing lies at a depth below a file.
            selection.min_depth.is_none_or(|depth| depth <= 1).then_some(())?;
            selection.min_depth = None;
            self.doubt_if(!has_glob && !self.has_group("if"), "tests on named files");
            selection.max_depth = Some(0);
            return Some(selection);
        }
        self.note_if(!selection.is_place && !selection.is_unnamed(), "named folder is searched");
        if selection.is_unnamed() {
            (selection.paths, selection.is_rootless) = (vec![Item::path(".")], true);
        }
        let changes = head.effect > Effect::Reads;
        let takes_away = head.traits.removes || head.traits.makes.is_some() || head.effect > Effect::Writes;
        if selection.tests.iter().all(|test| test.is_negated)
            && !selection.tests.iter().any(Test::is_about_type)
            && selection.max_depth.is_none()
        {
            // "everything in tmp" is its entries, each as a whole, unless something deeper is to be left out.
            let is_deeper =
                |spared: &Item| !selection.paths.iter().any(|root| plain(parent(&spared.text)) == plain(&root.text));
            selection.is_contents =
                selection.tests.is_empty() && !selection.spared.iter().any(is_deeper) && !selection.is_deep;
            selection.min_depth = selection.min_depth.or(Some(1));
            selection.max_depth = selection.is_contents.then_some(1);
        } else if !selection.is_of_any_type
            && !selection.tests.iter().any(Test::is_about_type)
            && self.means_regular_files(&selection)
        {
            selection.tests.insert(0, Test::of(&["-type", "f"]));
        } else if takes_away && !selection.requires_type("f") && selection.hits_a_root(look) {
            selection.min_depth = selection.min_depth.or(Some(1));
        }
        // A listing of a whole tree starts with its top, as `find` prints it.
        let is_whole_listing = head.name == super::LIST && selection.max_depth.is_none();
        if selection.is_of_any_type
            && selection.min_depth == Some(1)
            && !changes
            && !selection.is_contents
            && !self.has_group("inside")
            && (is_whole_listing || !selection.hits_a_root(look))
        {
            selection.min_depth = None;
        }
        Some(selection)
    }

    /// Folders have sizes and ages too, but nobody who asks about those means them.
    fn means_regular_files(&self, selection: &Selection) -> bool {
        let is_about_names = |test: &Test| {
            test.alternatives.iter().flatten().any(|word| word.ends_with("name") || word == "-empty" || word == "-type")
                && !test.is_negated
        };
        !selection.tests.iter().any(is_about_names)
    }
}
