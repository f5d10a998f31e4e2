//! The edge of a projected grid, and how much of a box lies inside it.

use serde::{Deserialize, Serialize};

use super::Bounds;
use super::grid::wrapped;

/// More corners than this add nothing to an estimate.
const CORNERS: usize = 256;
/// How many points along each side of a box are tried.
const SAMPLES: u32 = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// Each a latitude and a longitude, in order.
    corners: Vec<(f64, f64)>,
    holds_north_pole: bool,
}

impl Outline {
    pub(super) fn through(points: &[(f64, f64)]) -> Option<Self> {
        let bounds = Bounds::around(points)?;
        let corners = points.iter().copied().step_by(points.len().div_ceil(CORNERS)).collect();
        Some(Self { corners, holds_north_pole: bounds.circles_globe() && bounds.north == 90.0 })
    }

    /// The share of `bounds` that is inside, from 0 to 1.
    pub(super) fn coverage(&self, Bounds { west, east, south, north }: Bounds) -> f64 {
        let along = |low: f64, high: f64| {
            (0..SAMPLES).map(move |at| low + (high - low) * (f64::from(at) + 0.5) / f64::from(SAMPLES))
        };
        let inside_on = |longitude| {
            let crossings = self.crossings(longitude);
            // On the way to the north pole, each crossing leads in or out.
            let is_inside = |latitude: &f64| {
                (crossings.iter().filter(|crossing| *crossing > latitude).count() % 2 == 1) != self.holds_north_pole
            };
            along(south, north).filter(is_inside).count()
        };
        along(west, east).map(inside_on).sum::<usize>() as f64 / f64::from(SAMPLES * SAMPLES)
    }

    /// The latitudes at which it crosses a meridian.
    fn crossings(&self, meridian: f64) -> Vec<f64> {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crossing = |(&(latitude, longitude), &(next_latitude, next_longitude)): (&(f64, f64), &(f64, f64))| {
            let (start, end) = (wrapped(longitude - meridian, -180.0), wrapped(next_longitude - meridian, -180.0));
            let crosses = (start < 0.0) != (end < 0.0) && (end - start).abs() < 180.0;
            crosses.then(|| latitude + (next_latitude - latitude) * start / (start - end))
        };
        sides.filter_map(crossing).collect()
    }
}
