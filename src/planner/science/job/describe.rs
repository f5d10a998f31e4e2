//! A question about what a file holds.

use super::Job;
use crate::data::Contents;
use crate::plan::Plan;
use crate::planner::science::call::Call;
use crate::planner::science::figure::Figure;
use crate::planner::science::naming;
use crate::syntax::{Part, Word};

impl Job<'_, '_> {
    /// "what variables are in model.nc?"
    pub(super) fn describe(&mut self, last: Option<&Figure>) -> Option<Plan> {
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
                drop(naming::by_name(&mut words, &dataset))
            }
            // The everyday planner knows more about tables and folders.
            _ if is_open => return None,
            _ => {}
        }
        words.take("asking");
        for meaning in ["netcdf", "each", "everything", "sequence"] {
            words.take(meaning);
        }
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
}
