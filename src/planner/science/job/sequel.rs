//! What is done with a result, as in "and upload it to …".

use super::Job;
use crate::manifest::formats;
use crate::plan::{Doubt, Status, Topic};
use crate::planner::science::figure::Figure;
use crate::syntax::{Part, Statement, Word};

impl Job<'_, '_> {
    /// The steps that send the result on: those that the request asks for, or those of the last figure.
    pub(super) fn sequel_of(&mut self, figure: &Figure, last: Option<&Figure>) -> Vec<Statement> {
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
}
