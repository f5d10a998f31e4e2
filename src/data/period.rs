//! The stretch of time over which a GRIB2 field is accumulated, averaged or searched for its extreme.

use serde::{Deserialize, Serialize};

use super::time::duration;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Period {
    pub(crate) seconds: i64,
    /// It begins with the forecast, as a running total does.
    pub(crate) is_from_start: bool,
}

/// Whether one colour would mean the same in all of them: they have one length, or are one running total.
pub(crate) fn are_alike(periods: &[Period]) -> bool {
    periods.iter().all(|it| it.is_from_start) || periods.windows(2).all(|pair| pair[0].seconds == pair[1].seconds)
}

/// Such as "over 6 hours". Values that hold for an instant have no periods.
pub(crate) fn describe(periods: &[Period]) -> Option<String> {
    let lengths = || periods.iter().map(|it| it.seconds);
    let (least, most) = lengths().min().zip(lengths().max())?;
    Some(match (least == most, periods.iter().all(|it| it.is_from_start)) {
        (true, true) => format!("over {} from the forecast's start", duration(most)),
        (true, false) => format!("over {}", duration(most)),
        (false, true) => "from the forecast's start".to_owned(),
        (false, false) => format!("over {} to {}", duration(least), duration(most)),
    })
}
