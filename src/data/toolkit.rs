//! What the Zyra toolkit must be told, so that it draws a grid where the grid lies.

use super::{Bounds, Window};

pub(crate) const DATE_LINE: &str =
    "the toolkit cannot centre a map on the date line, so this one has no coastlines or borders";
pub(crate) const UNPLACED: &str =
    "the file has no latitudes and longitudes, so the picture is no map: it shows the bare array, stretched to fit";
/// More arrows than this across a picture run together.
const ARROWS_ACROSS: f64 = 40.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    /// For `--extent`, which declares where the array lies and crops nothing. Its default is the globe.
    pub(crate) extent: Option<Bounds>,
    /// The extent was moved off the date line, where the toolkit would tear the map. Coastlines would not fit it.
    pub(crate) is_shifted: bool,
}

impl Placement {
    /// A heatmap fills its extent with cells, while contours and arrows have their outer points on it.
    pub(crate) fn of(window: &Window, has_cells: bool) -> Self {
        let edges = window.edges();
        let is_thin = window.latitudes.len() < 2 || window.longitudes.len() < 2;
        let bounds = if has_cells || is_thin { edges } else { window.centres() };
        if edges == Bounds::GLOBE {
            Self::default()
        } else if bounds.crosses_date_line() {
            let middle = (bounds.west + bounds.east) / 2.0;
            Self {
                extent: Some(Bounds { west: bounds.west - middle, east: bounds.east - middle, ..bounds }),
                is_shifted: true,
            }
        } else {
            Self { extent: Some(bounds), is_shifted: false }
        }
    }
}

/// For `--density`, whose default draws every fifth point however many there are.
pub(crate) fn arrow_density(window: &Window) -> f64 {
    let side = window.longitudes.len().max(window.latitudes.len()) as f64;
    (1000.0 / (side / ARROWS_ACROSS).round().max(1.0)).round() / 1000.0
}
