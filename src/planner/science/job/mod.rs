//! One request about data, from its words to its plan.

mod describe;
mod edit;
mod make;
mod options;
mod sequel;

use indexmap::IndexSet;

use super::Desk;
use super::figure::{Figure, Kind};
use super::files::{self, Files};
use super::style::{self, Changes};
use super::wish::{self, Wish};
use super::words::Words;
use crate::data::{self, Contents, Error};
use crate::plan::{Decline, Doubt, Draft, Plan, Topic, validate};
use crate::planner::verdict::{self, Candidate, Proposal};
use crate::planner::{Context, Planner, sources};
use crate::syntax::{Statement, Word};

/// Every word is accounted for by a rule, so there is no score to calibrate.
const SURE: f32 = 0.95;
const UNSURE: f32 = 0.5;

pub(super) struct Job<'j, 'a> {
    desk: &'j Desk<'a>,
    request: &'j str,
    words: Words,
    files: Files,
    texts: Changes,
    /// The clause that sends the result on, as in "and upload it to …".
    sequel: Option<Words>,
    /// The word by which an edit asks for something beside what is there, as in "add the wind".
    addition: Option<String>,
    notes: Vec<String>,
    doubts: Vec<Doubt>,
    /// There is a doubt that no later edit inherits, since the steps will give cause for it again if it still holds.
    has_doubtful_steps: bool,
}

impl<'j, 'a> Job<'j, 'a> {
    pub(super) fn new(request: &'j str, desk: &'j Desk<'a>) -> Self {
        let (mut words, mut texts) = (Words::of(request, |name| desk.workspace.has(name)), Changes::new());
        let is_sequel = |&at: &usize| {
            words.phrase_at(at, "send").is_some()
                && (["and", "then"].contains(&words.before(at)) || words.all[at - 1].ends_clause)
        };
        let sequel =
            (1..words.len()).find(is_sequel).map(|at| Words { all: words.all.split_off(at), reasons: Vec::new() });
        let addition = wish::addition(&words);
        style::texts(&mut words, &mut texts);
        // What follows "instead of" is in the last plan already, and gives way to the rest of the request.
        if let Some(cue) = words.find("replaced") {
            let old = words.past(cue.end, &["the", "a"]);
            // Nothing takes the place of coastlines or a colour bar, so those are denied in their turn.
            if style::SWITCHES.iter().all(|(meaning, _)| words.phrase_at(old, meaning).is_none()) {
                words.pass(cue.start + 1..(old + 1).min(words.len()));
            }
        }
        let mut files = files::read(&mut words, desk);
        let (notes, doubts) = (std::mem::take(&mut files.notes), std::mem::take(&mut files.doubts));
        Self { desk, request, words, files, texts, sequel, addition, notes, doubts, has_doubtful_steps: false }
    }

    /// `None` if the request is not about data that can be read, nor an edit of the last figure. `kind` is what the
    /// planner for options has taken the request to draw.
    pub(super) fn plan(mut self, kind: Option<Kind>) -> Option<Plan> {
        let desk = self.desk;
        if self.files.sources.is_empty() && files::names_other(&self.words, desk) && !self.words.has("info") {
            return None;
        }
        let last = Figure::of(desk.planner.context.last_plan(), desk);
        let makes = ["draw", "subset", "animation", "heatmap", "contour", "vector", "streamlines", "timeseries"]
            .iter()
            .any(|it| self.words.has(it));
        let is_about_contents = self.words.has("info") || self.words.has("inventory");
        if self.files.sources.is_empty() && (makes || is_about_contents) {
            self.find_sources(last.as_ref());
        }
        if is_about_contents
            && !makes
            && let Some(plan) = self.describe(last.as_ref())
        {
            return Some(plan);
        }
        let says_same = ["same", "again", "instead", "likewise", "repeat"]
            .iter()
            .any(|word| (0..self.words.len()).any(|at| self.words.at(at) == *word));
        let goes_on = self.words.has("same") || ["do", "and", "for", "use"].contains(&self.words.at(0));
        let is_edit = self.files.sources.is_empty() || says_same || !makes && goes_on;
        match last.filter(|_| is_edit) {
            Some(last) => self.edit(last),
            None => self.begin(kind),
        }
    }

    /// The data of a request that gives no path: a file that it calls by name, the last result, or the only one there is.
    fn find_sources(&mut self, last: Option<&Figure>) {
        let (desk, called) = (self.desk, files::called(&mut self.words, self.desk));
        let is_readable = |name: &&str| {
            desk.workspace.source(name).is_ok() || data::is_table(name) && desk.workspace.contents(name).is_ok()
        };
        let latest = desk.planner.context.last_file().filter(is_readable);
        let chosen = match (&called[..], last) {
            ([_, _, ..], _) if self.words.has("animation") || self.words.has("timeseries") => called,
            ([first, others @ ..], _) => {
                let known = called.iter().find(|name| Some(name.as_str()) == latest);
                if !others.is_empty() && known.is_none() {
                    self.doubt(Topic::Source, format!("that name also fits {}", data::listed(others)));
                }
                vec![known.unwrap_or(first).clone()]
            }
            ([], Some(last)) if last.kind.is_some() || last.subset.as_deref() != latest || self.words.has("subset") => {
                return;
            }
            ([], _) => match (latest, &data::datasets_in(desk.workspace.folder())[..]) {
                (Some(latest), _) => vec![latest.to_owned()],
                (None, [only]) if desk.planner.context.last_file().is_none() && self.names_variable_of(only) => {
                    vec![only.clone()]
                }
                _ => return,
            },
        };
        self.files.sources = chosen.iter().map(|name| Word::path(name)).collect();
    }

    fn names_variable_of(&self, file: &str) -> bool {
        let contents = self.desk.workspace.contents(file).ok();
        let wish = Wish::read(&mut self.words.clone(), Changes::new(), contents.as_ref(), None, self.desk);
        wish.is_ok_and(|wish| !wish.selection.variables.is_empty())
    }

    fn doubt(&mut self, topic: Topic, note: impl Into<String>) {
        self.doubts.push(Doubt::guess(topic, note));
    }

    fn contents(&self, sources: &[Word]) -> Option<Contents> {
        self.desk.workspace.contents(self.desk.files(sources).first()?).ok()
    }

    fn begin(mut self, kind: Option<Kind>) -> Option<Plan> {
        let contents = self.contents(&self.files.sources)?;
        let mut wish =
            match Wish::read(&mut self.words, std::mem::take(&mut self.texts), Some(&contents), None, self.desk) {
                Ok(wish) => wish,
                Err(error) => return Some(declined(error)),
            };
        let has_variable = !wish.selection.variables.is_empty();
        wish.kind = wish.kind.or(kind);
        wish.draws |= kind.is_some()
            || has_variable
                && !wish.cuts
                && (self.words.has("show")
                    || !wish.style.is_empty()
                    || self.names_only_a_view(&wish)
                    || self.files.picture.is_some()
                    || self.files.video.is_some());
        let is_for_us = match &contents {
            Contents::Dataset(_) => {
                wish.draws
                    || wish.cuts
                    || wish.narrows()
                    || has_variable && (self.files.subset.is_some() || !wish.impossible.is_empty())
            }
            Contents::Table(_) => {
                let is_chart = wish.kind.is_none_or(|kind| kind == Kind::Timeseries) && wish.motion.is_none();
                wish.draws && is_chart && self.desk.files(&self.files.sources).len() == 1
            }
            Contents::Frames(_) => false,
        };
        if !is_for_us || self.words.has("other job") {
            return None;
        }
        let figure = Figure { sources: self.files.sources.clone(), ..Figure::default() };
        self.make(figure, None, wish, Some(&contents))
    }

    /// "500 hPa heights over Europe" has no verb, and reads as the caption of a map.
    fn names_only_a_view(&self, wish: &Wish) -> bool {
        let opens_with_data = self.words.all.iter().find(|word| word.lower != "the").is_some_and(|it| it.is_claimed);
        let writes_data = self.files.subset.is_some()
            || self.files.folder.is_some()
            || self.words.has("saving")
            || self.words.has("netcdf");
        let is_one_field = wish.selection.variables.len() == 1 && wish.impossible.is_empty();
        opens_with_data && is_one_field && wish.narrows() && !wish.takes_mean() && !writes_data
    }

    /// The plan for a request of our own making, which has no earlier turns.
    fn plain(&self, request: &str) -> Plan {
        sources::plan(&Planner { context: &Context::new(), survey: None, ..*self.desk.planner }, request)
    }

    fn offer(&mut self, statements: Vec<Statement>) -> Plan {
        for (typed, near) in std::mem::take(&mut self.files.slips) {
            self.doubt(Topic::Source, format!("{typed} does not exist; did you mean {near}?"));
        }
        let is_confident = self.doubts.is_empty() && !self.has_doubtful_steps;
        let candidate = Candidate {
            statements: statements.clone(),
            confidence: if is_confident { SURE } else { UNSURE },
            is_confident,
            unused: self.doubts.iter().filter_map(|doubt| doubt.unused.clone()).collect(),
            loose: Vec::new(),
            reasons: self.words.reasons.clone(),
        };
        let plan = verdict::decide(
            self.desk.planner,
            self.request,
            Proposal { candidates: vec![candidate], ..Proposal::default() },
        );
        if plan.steps().is_empty()
            && let Err(invalid) =
                validate(Draft::of(statements, self.request), self.desk.planner.catalog, self.desk.workspace)
        {
            return declined(Error::new(invalid.diagnostics()[0].message()));
        }
        let notes: IndexSet<_> = self.notes.iter().chain(self.doubts.iter().flat_map(|doubt| &doubt.note)).collect();
        notes.into_iter().fold(plan, |plan, note| plan.with_note(note)).with_doubts(self.doubts.clone())
    }
}

fn declined(Error { message, hint }: Error) -> Plan {
    Plan::declined(Decline {
        reason: hint.map_or(message.clone(), |hint| format!("{message}; {hint}")),
        nearest: Vec::new(),
    })
}
