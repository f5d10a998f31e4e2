//! Counting how well a set of requests was planned.

use std::fmt;

/// How one request went.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) is_exact: bool,
    pub(super) is_among_three: bool,
    pub(super) is_ready: bool,
    pub(super) is_sure: bool,
    pub(super) is_off_topic: bool,
    pub(super) confidence: Option<f32>,
}

#[derive(Default)]
pub(super) struct Tally(pub(super) Vec<Outcome>);

impl Tally {
    pub(super) fn count(&self, test: impl Fn(&Outcome) -> bool) -> usize {
        self.0.iter().filter(|outcome| test(outcome)).count()
    }

    /// For some thresholds: how many of the plans above it are right, and how many of the right ones are above it.
    pub(super) fn thresholds(&self) -> String {
        let line = |threshold: f32| {
            let is_above = |outcome: &Outcome| outcome.confidence >= Some(threshold);
            let right = 100 * self.count(|it| is_above(it) && it.is_exact);
            let (precision, recall) =
                (right / self.count(is_above).max(1), right / self.count(|it| it.is_exact).max(1));
            format!("{threshold}: {precision}% of {recall}%")
        };
        [0.01, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9].map(line).join(", ")
    }

    /// For each fifth of the range of confidence: the mean confidence, and how many of the plans were right.
    pub(super) fn calibration(&self) -> String {
        let band = |fifth: u8| {
            let is_inside = |confidence: f32| ((confidence * 5.0) as u8).min(4) == fifth;
            let inside: Vec<_> = self.0.iter().filter(|it| it.confidence.is_some_and(is_inside)).collect();
            let mean = inside.iter().filter_map(|it| it.confidence).sum::<f32>() / inside.len().max(1) as f32;
            format!("{mean:.2}: {} of {}", inside.iter().filter(|it| it.is_exact).count(), inside.len())
        };
        (0..5).map(band).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole.max(1) as f32;
        let (all, sure_and_exact) = (self.0.len(), self.count(|it| it.is_sure && it.is_exact));
        write!(
            formatter,
            "{all} cases, exact {:.1}%, in three {:.1}%; {} sure, {:.1}% of them right, {:.0}% of the right and ready; {} off-topic, {} declined, {} sure",
            percent(self.count(|it| it.is_exact), all),
            percent(self.count(|it| it.is_among_three), all),
            self.count(|it| it.is_sure),
            percent(sure_and_exact, self.count(|it| it.is_sure)),
            percent(sure_and_exact, self.count(|it| it.is_exact && it.is_ready)),
            self.count(|it| it.is_off_topic),
            self.count(|it| it.is_off_topic && it.is_exact),
            self.count(|it| it.is_off_topic && it.is_sure),
        )
    }
}
