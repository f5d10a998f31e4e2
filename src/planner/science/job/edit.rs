//! A request that changes the last figure.

use super::{Job, declined};
use crate::data::{self, Contents, Error};
use crate::plan::{Doubt, Plan, Topic};
use crate::planner::science::figure::{Figure, Motion};
use crate::planner::science::files::Files;
use crate::planner::science::wish::Wish;

impl Job<'_, '_> {
    pub(super) fn edit(mut self, last: Figure) -> Option<Plan> {
        let mut figure = last.clone();
        if !self.files.sources.is_empty() {
            figure.set_sources(&self.files.sources, self.desk);
        }
        let contents = self.contents(&figure.sources);
        let mut wish = match Wish::read(
            &mut self.words,
            std::mem::take(&mut self.texts),
            contents.as_ref(),
            Some(&last),
            self.desk,
        ) {
            Ok(wish) => wish,
            Err(error) => return Some(declined(error)),
        };
        match &contents {
            Some(Contents::Dataset(dataset)) => wish.zoom_in(&mut self.words, &figure, dataset),
            Some(_) => {}
            None => wish.guess_variable(&mut self.words),
        }
        let (Files { sources, picture, video, .. }, names_file) = (&self.files, self.files.names_any());
        let is_question = ["what", "which", "how", "why", "where", "is", "does"].contains(&self.words.at(0))
            && self.words.phrase_at(0, "same").is_none();
        // Pictures of files that cannot be read are animated as they are, by the toolkit.
        let is_beyond_us = contents.is_none()
            && (wish.motion.is_some()
                || video.is_some()
                || last.motion != Motion::Still
                || last.kind.is_none() && wish.draws);
        let converts = self.words.has("netcdf") && !wish.changes_something() && picture.is_none();
        // "now list model.nc" names new data, and is no wish to draw them.
        let is_other_job = self.words.has("other job")
            || !sources.is_empty() && !self.words.left().is_empty() && !wish.changes_something();
        if is_other_job
            || converts
            || is_question
            || is_beyond_us
            || wish.is_empty() && !names_file && self.words.left().is_empty()
        {
            return None;
        }
        if let [(phrase, sentence), ..] = &wish.impossible[..]
            && self.words.left().is_empty()
            && !names_file
            && !wish.changes_something()
        {
            // Among all the installed programs, "show the log" means something else.
            return (phrase.contains(' ') || !self.desk.planner.catalog.is_open())
                .then(|| declined(Error::new(sentence)));
        }
        if !self.files.sources.is_empty() {
            let note = wish.follow_units(&mut figure, &last, self.desk);
            self.notes.extend(note);
        }
        self.inherit_doubts(&wish);
        self.make(figure, Some(last), wish, contents.as_ref())
    }

    /// The answer to an edit whose words at `left` nothing knows, if they were meant as a variable or a place.
    pub(super) fn refusal(&self, left: &[usize], wish: &Wish, contents: Option<&Contents>) -> Option<Error> {
        let is_asked_for = left.len() <= 3
            && (!self.desk.planner.catalog.is_open() || self.words.has("same"))
            && ["do", "use", "plot", "draw", "try", "of"].contains(&self.words.governing(left[0]));
        let said = left.iter().map(|&at| self.words.at(at)).collect::<Vec<_>>().join(" ");
        let is_zoom = ["zoom", "crop"].contains(&self.words.all[0].lower.as_str()) && !wish.changes_something();
        match (contents, said.trim_start_matches("zoom").trim()) {
            (Some(Contents::Dataset(dataset)), _) if is_asked_for && wish.selection.variables.is_empty() => {
                Some(dataset.lacks(&said))
            }
            (_, "") if is_zoom => Some(Error::new("the picture's edges are not known").hint("name a place or a box")),
            (_, place) if is_zoom => data::places::named(place).err(),
            _ => None,
        }
    }

    /// Takes over the doubts of the last plan that this edit does not settle.
    fn inherit_doubts(&mut self, wish: &Wish) {
        let is_said_again = |words: &String| self.words.all.iter().any(|word| word.text.eq_ignore_ascii_case(words));
        let is_settled = |doubt: &&Doubt| match doubt.topic {
            Topic::Source => !self.files.sources.is_empty(),
            topic => wish.settles(topic) || doubt.unused.as_ref().is_some_and(is_said_again),
        };
        let open: Vec<_> = self.desk.planner.context.doubts().iter().filter(|it| !is_settled(it)).cloned().collect();
        self.doubts.extend(open);
    }
}
