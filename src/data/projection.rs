//! The grids of GRIB2's section 3. Projected ones are followed on a sphere, which is close enough to find their bounds.

use std::f64::consts::FRAC_PI_4;

use super::grib::Octets;
use super::outline::Outline;
use super::{Bounds, Grid};

const EARTH_RADIUS: f64 = 6_371_229.0;
const SIDE_LIMIT: u32 = 100_000;
/// How many points of each edge are followed.
const EDGE_POINTS: u32 = 64;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Geometry {
    pub(super) grid: Grid,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Winds are given along its own axes.
    pub(super) turns_winds: bool,
}

pub(super) fn geometry(section: Octets<'_>) -> Option<Geometry> {
    let template = section.unsigned(13, 2)?;
    let (columns, rows) = (section.unsigned(31, 4)?, section.unsigned(35, 4)?);
    let is_full = [columns, rows].iter().all(|side| (1..=SIDE_LIMIT).contains(side));
    let degrees = |octet| Some(section.signed(octet, 4)? as f64 / 1e6);
    let curved = |projection: &str, footprint, step| Grid::Curved {
        projection: projection.into(),
        footprint,
        step,
        outline: None,
        coordinates: None,
    };
    let (grid, flags) = match template {
        0 | 40 if is_full => {
            let (first, last) = (degrees(51)?, degrees(60)?);
            let direction = if section.unsigned(72, 1)? & 0x80 == 0 { 1.0 } else { -1.0 };
            let width = Some(((last - first) * direction).rem_euclid(360.0)).filter(|it| *it > 0.0).unwrap_or(360.0);
            let (latitudes, longitudes) =
                (line(degrees(47)?, degrees(56)?, rows), line(first, first + width * direction, columns));
            (Grid::Straight { latitudes, longitudes }, None)
        }
        0 | 40 => (curved("reduced", Some(Bounds::GLOBE), Some(180.0 / f64::from(rows.max(1)))), None),
        10 if is_full => {
            let (one, other) = (degrees(39)?, degrees(52)?);
            let footprint = Bounds::new(degrees(43)?, degrees(56)?, one.min(other), one.max(other)).ok();
            (curved("Mercator", footprint, Some((other - one).abs() / f64::from(rows))), None)
        }
        20 | 30 if is_full => {
            let metres = |octet| Some(f64::from(section.unsigned(octet, 4)?) / 1e3);
            let (scan, true_at) = (section.unsigned(65, 1)?, degrees(48)?);
            let steps = (
                metres(56)? * if scan & 0x80 == 0 { 1.0 } else { -1.0 },
                metres(60)? * if scan & 0x40 == 0 { -1.0 } else { 1.0 },
            );
            let (name, cone) = match template {
                20 => ("polar stereographic", Cone::polar(true_at, section.unsigned(64, 1)? & 0x80 == 0, degrees(52)?)),
                _ => ("Lambert conformal", Cone::lambert(degrees(66)?, degrees(70)?, degrees(52)?)),
            };
            let (x, y) = cone.project(degrees(39)?, degrees(43)?);
            let (width, height) = (steps.0 * f64::from(columns - 1), steps.1 * f64::from(rows - 1));
            let edge: Vec<_> = outline().map(|(across, up)| cone.locate(x + across * width, y + up * height)).collect();
            let grid = Grid::Curved {
                projection: name.into(),
                footprint: Bounds::around(&edge),
                step: Some((steps.1.abs() / EARTH_RADIUS).to_degrees()),
                outline: Outline::through(&edge),
                coordinates: None,
            };
            (grid, section.unsigned(47, 1))
        }
        1 | 32768 | 32769 => (curved("rotated", None, None), section.unsigned(55, 1)),
        other => (curved(&format!("template 3.{other}"), None, None), None),
    };
    let (rows, columns) = if is_full { (rows, columns) } else { (1, section.unsigned(7, 4)?) };
    let turns_winds = flags.is_some_and(|flags| flags & 0x08 != 0);
    Some(Geometry { grid, rows: rows as usize, columns: columns as usize, turns_winds })
}

fn line(first: f64, last: f64, count: u32) -> Vec<f64> {
    (0..count).map(|at| first + (last - first) * f64::from(at) / f64::from((count - 1).max(1))).collect()
}

/// Once round the unit square.
fn outline() -> impl Iterator<Item = (f64, f64)> {
    let side = || (0..EDGE_POINTS).map(|at| f64::from(at) / f64::from(EDGE_POINTS));
    let (south, east) = (side().map(|it| (it, 0.0)), side().map(|it| (1.0, it)));
    south.chain(east).chain(side().map(|it| (1.0 - it, 1.0))).chain(side().map(|it| (0.0, 1.0 - it)))
}

/// A conformal conic projection, in metres from its apex. The polar stereographic one is the flattest such cone.
struct Cone {
    constant: f64,
    scale: f64,
    meridian: f64,
}

impl Cone {
    fn lambert(one: f64, other: f64, meridian: f64) -> Self {
        let constant = if (one - other).abs() < 1e-6 {
            one.to_radians().sin()
        } else {
            (one.to_radians().cos() / other.to_radians().cos()).ln() / (stretch(other) / stretch(one)).ln()
        };
        Self {
            constant,
            scale: EARTH_RADIUS * one.to_radians().cos() * stretch(one).powf(constant) / constant,
            meridian,
        }
    }

    fn polar(true_at: f64, is_northern: bool, meridian: f64) -> Self {
        let constant = if is_northern { 1.0 } else { -1.0 };
        Self { constant, scale: constant * EARTH_RADIUS * (1.0 + true_at.abs().to_radians().sin()), meridian }
    }

    fn project(&self, latitude: f64, longitude: f64) -> (f64, f64) {
        let radius = self.scale / stretch(latitude).powf(self.constant);
        let angle = self.constant * ((longitude - self.meridian + 180.0).rem_euclid(360.0) - 180.0).to_radians();
        (radius * angle.sin(), -radius * angle.cos())
    }

    /// The latitude and longitude.
    fn locate(&self, x: f64, y: f64) -> (f64, f64) {
        let sign = self.constant.signum();
        let latitude = 2.0 * ((self.scale / (sign * x.hypot(y))).powf(1.0 / self.constant).atan() - FRAC_PI_4);
        (latitude.to_degrees(), self.meridian + ((sign * x).atan2(-sign * y) / self.constant).to_degrees())
    }
}

fn stretch(latitude: f64) -> f64 {
    (FRAC_PI_4 + latitude.to_radians() / 2.0).tan()
}
