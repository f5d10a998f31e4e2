//! The options of a picture that only the planner for options knows.

use super::Job;
use crate::data::{self, Contents};
use crate::plan::Topic;
use crate::planner::science::call::{Call, known};
use crate::planner::science::figure::Kind;
use crate::planner::science::style::Changes;
use crate::text::terms;

impl Job<'_, '_> {
    /// The options that the planner for options finds in the words that are left, which it then claims.
    pub(super) fn other_options(&mut self, kind: Kind, contents: Option<&Contents>) -> Changes {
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
}
