//! One request about data, from its words to its plan.

use indexmap::IndexSet;

use super::call::{Call, known};
use super::figure::{Figure, Kind, Motion};
use super::files::{self, Files};
use super::style::{self, Changes};
use super::wish::Wish;
use super::words::Words;
use super::{Desk, steps};
use crate::data::{self, Contents, Error};
use crate::manifest::formats;
use crate::plan::{Decline, Doubt, Plan, Status, Topic};
use crate::planner::verdict::{self, Candidate, Proposal};
use crate::planner::{Context, Planner, sources};
use crate::syntax::{Part, Statement, Word};
use crate::text::terms;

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
    notes: Vec<String>,
    doubts: Vec<Doubt>,
    /// The steps give cause for doubt, as they will again after an edit that leaves the cause.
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
        Self { desk, request, words, files, texts, sequel, notes, doubts, has_doubtful_steps: false }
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

    fn contents(&self, sources: &[Word]) -> Option<Contents> {
        self.desk.workspace.contents(self.desk.files(sources).first()?).ok()
    }

    /// "what variables are in model.nc?"
    fn describe(&mut self, last: Option<&Figure>) -> Option<Plan> {
        let mut words = self.words.clone();
        let is_open = self.desk.planner.catalog.is_open();
        let frames = (0..words.len()).find(|&at| {
            !is_open && matches!(self.desk.workspace.contents(&words.all[at].text), Ok(Contents::Frames(_)))
        });
        frames.into_iter().for_each(|at| words.pass(at..at + 1));
        let framed = frames.map(|at| vec![Word::path(&words.all[at].text)]);
        let sources = Some(self.files.sources.clone())
            .filter(|it| !it.is_empty())
            .or(framed)
            .or(last.map(|it| it.sources.clone()))?;
        let (names_parts, asks) = (words.take("inventory"), words.has("asking") || words.has("show"));
        let is_wanted = words.take("info") || names_parts && (asks || !self.files.sources.is_empty());
        let [file] = &sources[..] else { return None };
        match self.contents(&sources)? {
            Contents::Dataset(dataset)
                if !is_open || names_parts || self.desk.workspace.resolve(&file.text()).is_file() =>
            {
                drop(super::naming::by_name(&mut words, &dataset))
            }
            // The everyday planner knows more about tables and folders.
            _ if is_open => return None,
            _ => {}
        }
        words.take("asking");
        words.take("netcdf");
        let first = self
            .desk
            .files(&sources)
            .into_iter()
            .next()
            .filter(|_| file.0.iter().any(|part| matches!(part, Part::Wildcard(_))));
        let call = Call {
            positionals: vec![first.map_or_else(|| file.clone(), |name| Word::path(&name))],
            ..Call::new("data info")
        };
        if !is_wanted || !words.left().is_empty() {
            return None;
        }
        self.words = words;
        Some(self.offer(vec![call.statement()]))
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
                    || self.files.picture.is_some()
                    || self.files.video.is_some());
        let is_for_us = match &contents {
            Contents::Dataset(_) => {
                wish.draws || wish.cuts || wish.narrows() || has_variable && self.files.subset.is_some()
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

    fn edit(mut self, last: Figure) -> Option<Plan> {
        let mut figure = last.clone();
        if !self.files.sources.is_empty() {
            figure.set_sources(&self.files.sources, self.desk);
        }
        let contents = self.contents(&figure.sources);
        let mut wish =
            match Wish::read(&mut self.words, std::mem::take(&mut self.texts), contents.as_ref(), last.kind, self.desk)
            {
                Ok(wish) => wish,
                Err(error) => return Some(declined(error)),
            };
        match &contents {
            Some(Contents::Dataset(dataset)) => wish.zoom_in(&mut self.words, &figure, dataset),
            Some(_) => {}
            None => wish.guess_variable(&mut self.words),
        }
        let Files { sources, subset, picture, folder, video, .. } = &self.files;
        let names_file = !sources.is_empty() || [subset, picture, folder, video].iter().any(|it| it.is_some());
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

    fn make(
        mut self,
        mut figure: Figure,
        last: Option<Figure>,
        mut wish: Wish,
        contents: Option<&Contents>,
    ) -> Option<Plan> {
        self.words.take("netcdf");
        if last.is_none() || !wish.is_empty() {
            self.words.take("zoom");
        }
        let mut trial = figure.clone();
        wish.clone().apply(&mut trial, &self.files, contents, true);
        let (was_empty, found) =
            (!wish.changes_something(), trial.kind.map(|kind| self.other_options(kind, contents)).unwrap_or_default());
        let left = self.words.left();
        if last.is_some() && !left.is_empty() && found.is_empty() && self.files.sources.is_empty() {
            let is_asked_for =
                left.len() <= 3
                    && (!self.desk.planner.catalog.is_open() || self.words.has("same"))
                    && ["do", "use", "plot", "draw", "try", "of"].contains(&self.words.before(
                        self.words.all[..left[0]].iter().rposition(|it| it.lower != "the").map_or(0, |at| at + 1),
                    ));
            let said = left.iter().map(|&at| self.words.at(at)).collect::<Vec<_>>().join(" ");
            match contents {
                Some(Contents::Dataset(dataset)) if is_asked_for && wish.selection.variables.is_empty() => {
                    return Some(declined(dataset.lacks(&said)));
                }
                _ if ["zoom", "crop"].contains(&self.words.all[0].lower.as_str()) && was_empty => {
                    return Some(declined(match said.trim_start_matches("zoom").trim() {
                        "" => Error::new("the picture's edges are not known").hint("name a place or a box"),
                        place => data::places::named(place).err()?,
                    }));
                }
                // Words that neither we nor the last command know make it a request for something else.
                _ if was_empty || contents.is_none() || left.len() > 2 => return None,
                _ => {}
            }
        }
        wish.style.extend(found);
        wish.apply(&mut figure, &self.files, contents, left.is_empty());
        for &at in &left {
            let topic = match self.words.before(at) {
                "over" => Topic::Place,
                _ if figure.selection.variables.is_empty() && !figure.style.contains_key("--y") => Topic::Variable,
                _ => Topic::Other,
            };
            self.doubts.push(Doubt::unused(topic, &self.words.all[at].text));
        }
        for (phrase, sentence) in std::mem::take(&mut wish.impossible) {
            self.doubts.push(Doubt { note: Some(sentence), ..Doubt::unused(Topic::Other, phrase) });
        }
        if let Some(last) = &last {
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
        let steps = match steps::steps(&mut figure, self.desk) {
            Ok(steps) => steps,
            Err(error) => return Some(declined(error)),
        };
        for option in &steps.dropped {
            let is_asked_for = wish.style.get(option).is_some_and(Option::is_some)
                || option == "--fps" && wish.style.contains_key(style::PACE)
                || option == "--output" && self.files.picture.is_some();
            if is_asked_for && !option.starts_with("--no-") {
                self.doubt(Topic::Other, format!("this kind of result has no {option}"));
            } else if option == "--time" {
                self.doubt(Topic::Time, "the request fits several times");
            }
        }
        if let Some(name) = self.files.subset.clone().filter(|name| figure.subset.as_ref() != Some(name)) {
            self.doubts.push(Doubt::unused(Topic::Other, name));
        }
        self.has_doubtful_steps = steps.is_doubtful;
        match wish.is_doubtful {
            true => self.doubts.extend(wish.notes.into_iter().map(|note| Doubt::guess(Topic::Variable, note))),
            false => self.notes.extend(wish.notes),
        }
        self.notes.extend(steps.notes);
        let after = self.sequel_of(&figure, last.as_ref());
        Some(self.offer([steps.statements, after].concat()))
    }

    /// The options that the planner for options finds in the words that are left, which it then claims.
    fn other_options(&mut self, kind: Kind, contents: Option<&Contents>) -> Changes {
        let left = self.words.left();
        let (Some(first), Some(last)) = (left.first(), left.last()) else { return Changes::new() };
        let opening = match kind {
            _ if matches!(contents, Some(Contents::Table(_))) => "plot y1 against x1 from data1.csv".to_owned(),
            Kind::Vector => "vector plot of u10 and v10 from data1.nc".to_owned(),
            Kind::Heatmap => "heatmap of t2m from data1.nc".to_owned(),
            other => format!("{other} plot of t2m from data1.nc"),
        };
        let plan = self.plain(&format!(
            "{opening} with {}",
            self.words.rest(first.saturating_sub(1)..(last + 2).min(self.words.len()))
        ));
        let call = plan.draft().statements.first().and_then(|it| Call::of(it, self.desk.manifest));
        let Some(mut call) = call.filter(|call| call.path == format!("visualize {kind}") && plan.steps().len() == 1)
        else {
            return Changes::new();
        };
        for option in [
            "--input",
            "--inputs",
            "--output",
            "--output-dir",
            "--output-names",
            "--extent",
            "--var",
            "--uvar",
            "--vvar",
            "--x",
            "--y",
        ] {
            call.take(option);
        }
        call.options.retain(|_, values| known(values).len() == values.len());
        let reasons = plan.reasons().iter().filter(|it| call.options.keys().any(|option| it.led_to().contains(option)));
        let texts =
            reasons.map(|it| it.words().to_owned()).chain(call.options.values().flat_map(|values| known(values)));
        let helps = self
            .desk
            .manifest
            .command(&call.path)
            .into_iter()
            .flat_map(|command| call.options.keys().filter_map(|it| command.argument(it)));
        let texts: Vec<_> =
            texts.chain(helps.flat_map(|it| it.cues.iter().chain([&it.help, &it.name]).cloned())).collect();
        let heard: Vec<_> =
            texts.iter().flat_map(|text| terms::words(text)).map(|word| terms::stem(&word.to_lowercase())).collect();
        for at in left {
            if terms::words(self.words.at(at)).all(|word| heard.contains(&terms::stem(word))) {
                self.words.claim(at..at + 1, "an option of the picture");
            }
        }
        if !call.options.is_empty() && !plan.is_sure() {
            self.doubt(Topic::Other, format!("these options are a guess: {}", data::listed(call.options.keys())));
        }
        call.options.into_iter().map(|(option, values)| (option, Some(known(&values)))).collect()
    }

    /// The plan for a request of our own making, which has no earlier turns.
    fn plain(&self, request: &str) -> Plan {
        sources::plan(&Planner { context: &Context::new(), survey: None, ..*self.desk.planner }, request)
    }

    /// The steps that send the result on: those that the request asks for, or those of the last figure.
    fn sequel_of(&mut self, figure: &Figure, last: Option<&Figure>) -> Vec<Statement> {
        let Some(result) = figure.result() else { return Vec::new() };
        if let Some(mut words) = self.sequel.take() {
            words.pass(1..words.phrase_at(1, "it").unwrap_or(1));
            let plan = self.plain(&format!("{} \"{result}\" {}", words.all[0].text, words.rest(1..words.len())));
            let unused = if plan.status() == Status::NoMatch {
                vec![words.rest(0..words.len())]
            } else {
                plan.unused().to_vec()
            };
            if unused.is_empty() && !plan.is_sure() {
                self.doubt(Topic::Other, "where the result goes is a guess");
            }
            self.doubts.extend(unused.into_iter().map(|words| Doubt::unused(Topic::Other, words)));
            return plan.draft().statements.clone();
        }
        let mut after = figure.after.clone();
        if let Some(earlier) = last.and_then(Figure::result).filter(|earlier| *earlier != result && !after.is_empty()) {
            let (old, new) = (formats::file_name(earlier), formats::file_name(result));
            for word in after.iter_mut().flat_map(|it| &mut it.commands).flat_map(|it| it.all_words_mut()) {
                match word.text() {
                    text if text == *earlier => *word = Word::path(result),
                    text if formats::file_name(&text) == old => word.replace_text(old, &Part::Text(new.to_owned())),
                    _ => {}
                }
            }
            if after.iter().all(|statement| statement.to_string().matches(new).count() < 2) {
                self.doubt(Topic::Other, "this goes to the place of the last result");
            }
        }
        after.iter_mut().for_each(|statement| statement.source = statement.to_string());
        after
    }

    fn offer(&mut self, statements: Vec<Statement>) -> Plan {
        for (typed, near) in std::mem::take(&mut self.files.slips) {
            self.doubt(Topic::Source, format!("{typed} does not exist; did you mean {near}?"));
        }
        let is_confident = self.doubts.is_empty() && !self.has_doubtful_steps;
        let candidate = Candidate {
            statements,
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
