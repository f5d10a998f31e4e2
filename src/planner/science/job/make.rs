//! From a wish to its plan, with a doubt for whatever the plan does not bear out.

use super::{Job, declined};
use crate::data::Contents;
use crate::plan::{Doubt, Plan, Topic};
use crate::planner::science::figure::{Figure, Kind, Motion};
use crate::planner::science::files::Files;
use crate::planner::science::steps::{self, Steps};
use crate::planner::science::wish::Wish;
use crate::planner::science::{style, words};

impl Job<'_, '_> {
    /// `last` is the figure that is being edited.
    pub(super) fn make(
        mut self,
        mut figure: Figure,
        last: Option<Figure>,
        mut wish: Wish,
        contents: Option<&Contents>,
    ) -> Option<Plan> {
        let mut trial = figure.clone();
        wish.clone().apply(&mut trial, &self.files, contents, self.desk, true);
        self.claim_what_holds(&trial, &wish, contents);
        let found = trial.kind.map(|kind| self.other_options(kind, contents)).unwrap_or_default();
        let left = self.words.left();
        if last.is_some() && !left.is_empty() && found.is_empty() && self.files.sources.is_empty() {
            if let Some(error) = self.refusal(&left, &wish, contents) {
                return Some(declined(error));
            } else if !wish.changes_something() || contents.is_none() || left.len() > 2 {
                // Words that neither we nor the last command know make it a request for something else.
                return None;
            }
        }
        wish.style.extend(found);
        wish.apply(&mut figure, &self.files, contents, self.desk, left.is_empty());
        self.doubt_words(&left, &figure);
        if let Err(error) = wish.audit(&figure, &self.words, self.desk) {
            return Some(declined(error));
        }
        if let Some(last) = &last {
            wish.audit_edit(&figure, last, self.addition.as_deref(), self.desk);
            self.doubt_idle_edit(&wish, &figure, last);
        }
        self.doubt_question(&figure);
        self.doubts.append(&mut wish.doubts);
        self.doubts.extend(wish.impossible.drain(..).map(|(words, note)| Doubt::unmet(Topic::Other, words, note)));
        self.notes.append(&mut wish.notes);
        self.name_results(&mut figure, last.as_ref());
        let steps = match steps::steps(&mut figure, self.desk) {
            Ok(steps) => steps,
            Err(error) => return Some(declined(error)),
        };
        self.doubt_steps(&steps, &wish, &figure);
        self.notes.extend(steps.notes);
        let after = self.sequel_of(&figure, last.as_ref());
        Some(self.offer([steps.statements, after].concat()))
    }

    /// Claims the words that ask for nothing more only because `figure` is as they say.
    fn claim_what_holds(&mut self, figure: &Figure, wish: &Wish, contents: Option<&Contents>) {
        let (is_moving, is_series) = (figure.motion != Motion::Still, figure.kind == Some(Kind::Timeseries));
        let is_one_each = self.desk.files(&figure.sources).len() > 1 && !figure.joins_files();
        for (meaning, holds) in [
            ("netcdf", true),
            ("zoom", wish.selection.region.is_some() || wish.wants_whole),
            ("state", figure.selection.region.is_some()),
            ("everything", figure.kind.is_none()),
            ("each", is_moving || is_one_each),
            ("course", is_moving || is_series),
            ("versus", matches!(contents, Some(Contents::Table(_)))),
        ] {
            if holds {
                self.words.take(meaning);
            }
        }
        for at in 0..self.words.len() {
            let opens_clause = at == 0 || ["and", "then"].contains(&self.words.before(at));
            if let Some(end) = self.words.phrase_at(at, "sequence").filter(|_| opens_clause) {
                self.words.pass(at..end);
            }
        }
    }

    fn doubt_words(&mut self, left: &[usize], figure: &Figure) {
        for &at in left {
            let topic = match self.words.before(at) {
                "over" => Topic::Place,
                _ if figure.selection.variables.is_empty() && !figure.style.contains_key("--y") => Topic::Variable,
                _ => Topic::Other,
            };
            self.doubts.push(Doubt::unused(topic, &self.words.all[at].text));
        }
    }

    /// "what is the mean temperature?" asks for a number, which no step prints.
    fn doubt_question(&mut self, figure: &Figure) {
        let asks = ["what", "what's", "whats", "how"].contains(&self.words.at(0));
        if asks && figure.kind.is_none() && self.words.phrase_at(0, "same").is_none() {
            self.doubt(Topic::Other, "this writes the values to a file, and prints no number");
        }
    }

    /// "make it a chart" names no kind that we know, and must not pass for done.
    fn doubt_idle_edit(&mut self, wish: &Wish, figure: &Figure, last: &Figure) {
        let is_idle = !wish.changes_something() && !self.files.names_any() && figure.kind == last.kind;
        if is_idle && !self.words.all.iter().any(|word| words::is(&word.lower, "again")) {
            self.has_doubtful_steps = true;
            self.notes.push("this is the last plan again, since the request names no change".to_owned());
        }
    }

    fn name_results(&self, figure: &mut Figure, last: Option<&Figure>) {
        if let Some(last) = last {
            figure.rename_after(last, self.doubts.iter().any(|doubt| doubt.unused.is_some()), self.desk);
        }
        let Files { subset, picture, folder, video, .. } = &self.files;
        for (name, given) in [
            (&mut figure.subset, subset),
            (&mut figure.picture, picture),
            (&mut figure.folder, folder),
            (&mut figure.video, video),
        ] {
            *name = given.clone().or(name.take());
        }
    }

    fn doubt_steps(&mut self, steps: &Steps, wish: &Wish, figure: &Figure) {
        for option in steps.dropped.iter().filter(|option| !option.starts_with("--no-")) {
            let is_asked_for = wish.style.get(option).is_some_and(Option::is_some)
                || option == "--fps" && wish.style.contains_key(style::PACE)
                || option == "--output" && self.files.picture.is_some();
            let note = format!("this kind of result has no {option}");
            match option.as_str() {
                _ if is_asked_for => self.doubt(Topic::Other, note),
                "--time" => self.doubt(Topic::Time, "the request fits several times"),
                "--output" => {}
                _ => self.notes.push(note),
            }
        }
        if let Some(name) = self.files.subset.clone().filter(|name| figure.subset.as_ref() != Some(name)) {
            self.doubts.push(Doubt::unused(Topic::Other, name));
        }
        self.has_doubtful_steps |= steps.is_doubtful;
    }
}
