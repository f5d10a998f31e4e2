//! Where a field's values lie on the globe, and the part of it that a box selects.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::outline::Outline;
use super::{Error, Result, number};

/// The most points on a side of a grid that we make.
const SIDE_LIMIT: f64 = 4000.0;
/// Coordinates are often stored in single precision.
const SLACK: f64 = 1e-4;

/// A box in degrees. `east` is not below `west`, so it is above 180 in a box that crosses the date line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) west: f64,
    pub(crate) east: f64,
    pub(crate) south: f64,
    pub(crate) north: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Grid {
    /// Each row has one latitude, and each column one longitude.
    Straight { latitudes: Vec<f64>, longitudes: Vec<f64> },
    /// Any other, such as HRRR's Lambert conformal grid.
    Curved {
        projection: String,
        /// Its bounds and the degrees of latitude between its points, where the header gives them away.
        footprint: Option<Bounds>,
        step: Option<f64>,
        /// Its edge, which leaves the corners of those bounds empty.
        outline: Option<Outline>,
        /// The NetCDF variables with each point's latitude and longitude.
        coordinates: Option<(String, String)>,
    },
}

/// The evenly spaced grid that a subset is written on, from south to north and from west to east.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Window {
    pub(crate) latitudes: Vec<f64>,
    pub(crate) longitudes: Vec<f64>,
    /// The rows and columns of a straight grid that hold its values. Each point of a curved one takes the nearest value.
    picks: Option<(Vec<usize>, Vec<usize>)>,
    coordinates: Option<(String, String)>,
    /// The size of a cell, for a side that has only one.
    #[serde(skip)]
    cell: Cell,
}

/// In degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cell {
    width: f64,
    height: f64,
}

impl Bounds {
    pub(crate) const GLOBE: Self = Self { west: -180.0, east: 180.0, south: -90.0, north: 90.0 };

    /// Longitudes may run from 0 to 360, and an east below the west crosses the date line.
    pub(crate) fn new(west: f64, east: f64, south: f64, north: f64) -> Result<Self> {
        let order = "a box is WEST EAST SOUTH NORTH, in degrees";
        if let Some(wrong) = [south, north].into_iter().find(|it| !(-90.0..=90.0).contains(it)) {
            return Err(Error::new(format_args!("{wrong} is not a latitude")).hint(order));
        } else if let Some(wrong) = [west, east].into_iter().find(|it| !(-360.0..=360.0).contains(it)) {
            return Err(Error::new(format_args!("{wrong} is not a longitude")).hint(order));
        } else if south > north {
            return Err(Error::new(format_args!("the south, {south}, is above the north, {north}")).hint(order));
        } else if east - west >= 360.0 {
            return Ok(Self { south, north, ..Self::GLOBE });
        }
        let (start, width) = (wrapped(west, -180.0), (east - west).rem_euclid(360.0));
        Ok(Self { west: start, east: start + width, south, north })
    }

    /// The bounds of a grid whose edge passes through `points`, each a latitude and a longitude, in order.
    pub(super) fn around(points: &[(f64, f64)]) -> Option<Self> {
        let &(latitude, start) = points.first()?;
        let (mut bounds, mut last) = (Self { west: start, east: start, south: latitude, north: latitude }, start);
        for &(latitude, longitude) in points.iter().chain(points.first()) {
            if !(latitude.abs() <= 90.0 + SLACK && longitude.is_finite()) {
                return None;
            }
            last = wrapped(longitude, last - 180.0);
            (bounds.west, bounds.east) = (bounds.west.min(last), bounds.east.max(last));
            (bounds.south, bounds.north) = (bounds.south.min(latitude), bounds.north.max(latitude));
        }
        // An edge that winds round the globe has a pole inside.
        if (last - start).abs() > 180.0 {
            let is_northern = bounds.north + bounds.south > 0.0;
            return Some(if is_northern {
                Self { south: bounds.south, ..Self::GLOBE }
            } else {
                Self { north: bounds.north, ..Self::GLOBE }
            });
        }
        let (down, up) = (|it: f64| (it * 10.0).floor() / 10.0, |it: f64| (it * 10.0).ceil() / 10.0);
        Self::new(down(bounds.west), up(bounds.east), down(bounds.south).max(-90.0), up(bounds.north).min(90.0)).ok()
    }

    pub(crate) fn crosses_date_line(&self) -> bool {
        self.east > 180.0 + SLACK
    }

    /// In the order of the toolkit's `--extent`.
    pub(crate) fn words(&self) -> [String; 4] {
        [self.west, self.east, self.south, self.north].map(number)
    }

    fn area(&self) -> f64 {
        (self.east - self.west) * (self.north - self.south)
    }

    pub(super) fn circles_globe(&self) -> bool {
        self.east - self.west >= 360.0 - SLACK
    }

    fn within(&self, other: &Self) -> Option<Self> {
        let (south, north) = (self.south.max(other.south), self.north.min(other.north));
        let shared = |turn: f64| (self.west.max(other.west + turn), self.east.min(other.east + turn));
        let (west, east) = match (self.circles_globe(), other.circles_globe()) {
            (_, true) => (self.west, self.east),
            (true, _) => (other.west, other.east),
            _ => [-360.0, 0.0, 360.0].map(shared).into_iter().max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?,
        };
        (west <= east && south <= north).then(|| Self::new(west, east, south, north).ok())?
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |value: f64, [below, above]: [char; 2]| {
            format!("{}°{}", number((value.abs() * 100.0).round() / 100.0), if value < 0.0 { below } else { above })
        };
        let east = if self.crosses_date_line() { self.east - 360.0 } else { self.east };
        let [west, east] = [self.west, east].map(|it| side(it, ['W', 'E']));
        let [south, north] = [self.south, self.north].map(|it| side(it, ['S', 'N']));
        write!(formatter, "{west} to {east}, {south} to {north}")
    }
}

impl Grid {
    /// What the toolkit would get wrong, since it takes every array for an even grid that starts in the south-west.
    pub(crate) fn obstacle(&self) -> Option<&'static str> {
        let Self::Straight { latitudes, longitudes } = self else {
            return Some("is on a projected grid, and would be drawn out of place");
        };
        let falls = |axis: &[f64]| axis.windows(2).any(|pair| pair[1] < pair[0]);
        if falls(latitudes) {
            Some("runs from north to south, and would be drawn upside down")
        } else if falls(longitudes) || longitudes.iter().any(|it| it.abs() > 180.0 + SLACK) {
            Some("has longitudes beyond 180, and would be drawn out of place")
        } else if !is_even(latitudes) || !is_even(longitudes) {
            Some("is not evenly spaced, and would be drawn out of place")
        } else {
            None
        }
    }

    /// From its first point to its last.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Straight { .. } => self.window(None).ok().map(|window| window.centres()),
            Self::Curved { footprint, .. } => *footprint,
        }
    }

    /// The share of `wanted`, from 0 to 1, in which it has data, as far as the header tells.
    pub(crate) fn coverage(&self, wanted: Bounds) -> f64 {
        let (bounds, outline) = match self {
            Self::Straight { .. } => (self.window(None).ok().map(|window| window.edges()), None),
            Self::Curved { footprint, outline, .. } => (*footprint, outline.as_ref()),
        };
        let Some(shared) = wanted.within(&bounds.unwrap_or(Bounds::GLOBE)) else { return 0.0 };
        let share = if wanted.area() > 0.0 { shared.area() / wanted.area() } else { 1.0 };
        share * outline.map_or(1.0, |outline| outline.coverage(shared))
    }

    /// The part in `wanted`, or all of it.
    pub(crate) fn window(&self, wanted: Option<Bounds>) -> Result<Window> {
        let outside = || {
            let error = Error::new(format_args!("the data do not reach {}", wanted.unwrap_or(Bounds::GLOBE)));
            match wanted.and_then(|_| self.bounds()) {
                Some(bounds) => error.hint(format_args!("they lie within {bounds}")),
                None => error,
            }
        };
        match self {
            Self::Straight { latitudes, longitudes } => {
                let whole = wanted.filter(|it| !it.circles_globe()).is_none();
                let Bounds { west, east, south, north } = wanted.unwrap_or(Bounds::GLOBE);
                // The turn starts opposite the box, so that no box is cut in two.
                let start = if whole { western_edge(longitudes) } else { (west + east) / 2.0 - 180.0 };
                let turned: Vec<_> = longitudes.iter().map(|it| wrapped(*it, start - SLACK)).collect();
                let (west, east) = if whole { (start, start + 360.0) } else { (west, east) };
                let cell = Cell { width: finest(&turned).unwrap_or(1.0), height: finest(latitudes).unwrap_or(1.0) };
                let (rows, latitudes) = pick(latitudes, south, north).ok_or_else(outside)?;
                let (columns, mut longitudes) = pick(&turned, west, east).ok_or_else(outside)?;
                let turn = wrapped(longitudes[0], -180.0 - SLACK) - longitudes[0];
                longitudes.iter_mut().for_each(|it| *it += turn);
                Ok(Window { latitudes, longitudes, picks: Some((rows, columns)), coordinates: None, cell })
            }
            Self::Curved { projection, footprint, step, coordinates, .. } => {
                let bounds = match (wanted, footprint) {
                    (Some(wanted), _) if self.coverage(wanted) == 0.0 => return Err(outside()),
                    (Some(wanted), Some(footprint)) => wanted.within(footprint).ok_or_else(outside)?,
                    _ => wanted.or(*footprint).ok_or_else(|| {
                        Error::new(format_args!("the edges of this {projection} grid are not known"))
                            .hint("name a place or a box")
                    })?,
                };
                let step = step.filter(|it| *it > 0.0).unwrap_or((bounds.north - bounds.south).max(0.1) / 500.0);
                let (latitudes, longitudes) =
                    (cells(bounds.south, bounds.north, step), cells(bounds.west, bounds.east, step));
                let cell = Cell { width: step, height: step };
                Ok(Window { latitudes, longitudes, picks: None, coordinates: coordinates.clone(), cell })
            }
        }
    }
}

impl Window {
    /// From the first point to the last, which is how contours and arrows are placed.
    pub(crate) fn centres(&self) -> Bounds {
        let ends = |axis: &[f64]| (axis[0], axis[axis.len() - 1]);
        let ((west, east), (south, north)) = (ends(&self.longitudes), ends(&self.latitudes));
        Bounds { west, east, south, north }
    }

    /// Half a cell more on each side, which is how a heatmap is placed.
    pub(crate) fn edges(&self) -> Bounds {
        let half = |axis: &[f64], cell: f64| if axis.len() < 2 { cell / 2.0 } else { spacing(axis) / 2.0 };
        let (Bounds { west, east, south, north }, wide, high) =
            (self.centres(), half(&self.longitudes, self.cell.width), half(&self.latitudes, self.cell.height));
        let east = if east <= 180.0 + SLACK { (east + wide).min(180.0) } else { east + wide };
        let edges = Bounds {
            west: (west - wide).max(-180.0),
            east,
            south: (south - high).max(-90.0),
            north: (north + high).min(90.0),
        };
        let circles_globe = 2.0 * wide * self.longitudes.len() as f64 >= 360.0 - wide;
        if circles_globe { Bounds { west: -180.0, east: 180.0, ..edges } } else { edges }
    }
}

/// The same longitude, in the turn that begins at `start`.
pub(super) fn wrapped(longitude: f64, start: f64) -> f64 {
    longitude - 360.0 * ((longitude - start) / 360.0).floor()
}

fn spacing(axis: &[f64]) -> f64 {
    (axis[axis.len() - 1] - axis[0]).abs() / (axis.len() - 1).max(1) as f64
}

/// The least gap between two different points, in any order.
fn finest(axis: &[f64]) -> Option<f64> {
    let mut sorted = axis.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap >= SLACK / 10.0).reduce(f64::min)
}

/// No point is a third of a cell from where even spacing would put it. Gaussian latitudes pass.
fn is_even(rising: &[f64]) -> bool {
    rising
        .iter()
        .enumerate()
        .all(|(at, value)| (value - rising[0] - at as f64 * spacing(rising)).abs() <= spacing(rising) / 3.0)
}

/// The longitude after the widest gap, or the date line for a grid that circles the globe.
fn western_edge(longitudes: &[f64]) -> f64 {
    let mut sorted: Vec<_> = longitudes.iter().map(|it| wrapped(*it, -180.0)).collect();
    sorted.sort_by(f64::total_cmp);
    let gaps =
        sorted.iter().zip(sorted.iter().cycle().skip(1)).map(|(one, next)| ((next - one).rem_euclid(360.0), *next));
    let widest = gaps.max_by(|a, b| a.0.total_cmp(&b.0));
    widest.filter(|(gap, _)| *gap > 1.6 * 360.0 / sorted.len() as f64).map_or(-180.0, |(_, edge)| edge)
}

/// The indices and values of the points from `low` to `high`, rising and evenly spaced. A range between two points gets
/// the nearer one.
fn pick(axis: &[f64], low: f64, high: f64) -> Option<(Vec<usize>, Vec<f64>)> {
    let mut order: Vec<_> = (0..axis.len()).collect();
    order.sort_by(|a, b| axis[*a].total_cmp(&axis[*b]));
    // Some grids have both 0 and 360.
    order.dedup_by(|a, b| (axis[*a] - axis[*b]).abs() < SLACK / 10.0);
    let nearest = |among: &[usize], value: f64| {
        let after = among.partition_point(|&at| axis[at] < value);
        let near = among[after.saturating_sub(1)..].iter().take(2);
        near.copied().min_by(|a, b| (axis[*a] - value).abs().total_cmp(&(axis[*b] - value).abs()))
    };
    let mut inside: Vec<_> =
        order.iter().copied().filter(|&at| (low - SLACK..=high + SLACK).contains(&axis[at])).collect();
    if inside.is_empty() {
        let (middle, reach) = ((low + high) / 2.0, finest(axis).unwrap_or(0.0) * 0.6);
        inside.push(nearest(&order, middle).filter(|&at| (low - reach..=high + reach).contains(&axis[at]))?);
    }
    let values: Vec<_> = inside.iter().map(|&at| axis[at]).collect();
    if is_even(&values) {
        return Some((inside, values));
    }
    let even = cells(values[0], values[values.len() - 1], finest(&values)?);
    Some((even.iter().map(|value| nearest(&inside, *value)).collect::<Option<_>>()?, even))
}

/// The centres of cells about `step` wide that fill the range.
fn cells(low: f64, high: f64, step: f64) -> Vec<f64> {
    let count = ((high - low) / step).round().clamp(1.0, SIDE_LIMIT);
    (0..count as usize).map(|at| low + (at as f64 + 0.5) * (high - low) / count).collect()
}
