//! GRIB2: each field's headers, gathered into variables under the names that cfgrib would give them.
//!
//! The `grib` crate unpacks values, which we never do, and has none of those names; so the few octets are read here.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::dataset::{Axis, Dimension, Record};
use super::period::Period;
use super::projection::{self, Geometry};
use super::time::{Calendar, Times};
use super::{Dataset, Error, Format, Levels, Result, Variable, number};
use crate::text::lists;

const FIELD_LIMIT: usize = 500_000;
/// What we read of a section lies in its first octets.
const HEAD: u64 = 256;
/// The most padding between two messages.
const GAP: u64 = 4096;
const NCEP: [u32; 4] = [7, 8, 9, 59];
const ABOVE_GROUND: u8 = 103;
const ABSENT: u32 = 255;
/// Parameters that have a name of their own at one level: the usual name, the kind of level, its value, and that name.
const SPECIAL: [(&str, u8, f64, &str); 13] = [
    ("t", ABOVE_GROUND, 2.0, "t2m"),
    ("dpt", ABOVE_GROUND, 2.0, "d2m"),
    ("r", ABOVE_GROUND, 2.0, "r2"),
    ("q", ABOVE_GROUND, 2.0, "sh2"),
    ("u", ABOVE_GROUND, 10.0, "u10"),
    ("v", ABOVE_GROUND, 10.0, "v10"),
    ("ws", ABOVE_GROUND, 10.0, "si10"),
    ("wdir", ABOVE_GROUND, 10.0, "wdir10"),
    ("u", ABOVE_GROUND, 100.0, "u100"),
    ("v", ABOVE_GROUND, 100.0, "v100"),
    ("pres", 1, 0.0, "sp"),
    ("pres", 101, 0.0, "msl"),
    ("gh", 1, 0.0, "orog"),
];

/// All that a scan finds.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Inventory {
    geometries: Vec<Geometry>,
    pub(super) fields: Vec<Field>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Field {
    series: Series,
    level: f64,
    /// When it is valid, as in [`Times`].
    time: i64,
    /// When its forecast starts.
    start: i64,
    period: Option<Period>,
    /// The sections that make it a message of its own.
    sections: Vec<Range<u64>>,
}

/// What the fields of one variable share.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Series {
    discipline: u8,
    category: u8,
    parameter: u8,
    /// Its number is one of a centre's own, whose table we lack.
    is_foreign: bool,
    surface: u8,
    statistic: Option<u8>,
    member: Option<u8>,
    geometry: usize,
}

/// A section, whose octets the standard counts from 1.
#[derive(Clone, Copy)]
pub(super) struct Octets<'a>(&'a [u8]);

impl Octets<'_> {
    pub(super) fn unsigned(self, octet: usize, size: usize) -> Option<u32> {
        Some(self.0.get(octet - 1..octet - 1 + size)?.iter().fold(0, |value, byte| value << 8 | u32::from(*byte)))
    }

    /// The first bit is the sign.
    pub(super) fn signed(self, octet: usize, size: usize) -> Option<i64> {
        let (value, sign) = (i64::from(self.unsigned(octet, size)?), 1 << (8 * size - 1));
        Some(if value & sign == 0 { value } else { sign - value })
    }

    fn byte(self, octet: usize) -> Option<u8> {
        self.0.get(octet - 1).copied()
    }

    fn time(self, octet: usize) -> Option<i64> {
        let part = |offset: usize| self.byte(octet + offset).map(i64::from);
        let clock = part(4)? * 3600 + part(5)? * 60 + part(6)?;
        Calendar::Gregorian.seconds(self.unsigned(octet, 2)?.into(), part(2)?, part(3)?, clock)
    }
}

/// Where a message starts. Text that only mentions GRIB has no edition's number after it.
pub(super) fn find_message(bytes: &[u8]) -> Option<usize> {
    bytes.windows(8).position(|start| start.starts_with(b"GRIB") && matches!(start[7], 1 | 2))
}

fn read_at(file: &mut File, at: u64, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(limit as usize);
    file.seek(SeekFrom::Start(at))?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn scan(path: &Path) -> Result<Inventory> {
    let mut file = File::open(path)?;
    let (size, mut inventory, mut at) = (file.metadata()?.len(), Inventory::default(), 0);
    let mut grids = HashMap::new();
    while let Some(skipped) = find_message(&read_at(&mut file, at, GAP)?) {
        let start = at + skipped as u64;
        let cut_short =
            || Error::new(format_args!("it is cut short in the message at byte {start}")).hint("download it again");
        let head = <[u8; 16]>::try_from(read_at(&mut file, start, 16)?).map_err(|_| cut_short())?;
        let [.., discipline, edition, a, b, c, d, e, f, g, h] = head;
        if edition == 1 {
            return Err(Error::new("it is GRIB edition 1, and only edition 2 is read"));
        }
        let length = u64::from_be_bytes([a, b, c, d, e, f, g, h]);
        at = start.checked_add(length).filter(|end| *end <= size && length >= 20).ok_or_else(cut_short)?;
        read_message(&mut file, start + 16..at - 4, discipline, &mut inventory, &mut grids)?;
    }
    Ok(inventory)
}

/// A message may hold several fields, each of which repeats only the sections that change.
fn read_message(
    file: &mut File,
    body: Range<u64>,
    discipline: u8,
    inventory: &mut Inventory,
    grids: &mut HashMap<Vec<u8>, usize>,
) -> Result<()> {
    const BITMAP: usize = 6;
    const EARLIER_BITMAP: u8 = 254;
    let (mut sections, mut at) = (<[(Range<u64>, Vec<u8>); 8]>::default(), body.start);
    let mut bitmap = 0..0;
    while at < body.end {
        let (start, head) = (at, read_at(file, at, HEAD)?);
        let damaged = || Error::new(format_args!("it is damaged at byte {start}"));
        let length = Octets(&head).unsigned(1, 4).map(u64::from).filter(|it| (5..=body.end - start).contains(it));
        let kind = Octets(&head).byte(5).map(usize::from).filter(|kind| (1..=7).contains(kind)).ok_or_else(damaged)?;
        at += length.ok_or_else(damaged)?;
        let mut place = start..at;
        match Octets(&head).byte(6) {
            Some(0) if kind == BITMAP => bitmap = place.clone(),
            Some(EARLIER_BITMAP) if kind == BITMAP => place = bitmap.clone(),
            _ => {}
        }
        sections[kind] = (place, head[..head.len().min((at - start) as usize)].to_vec());
        if kind < 7 {
            continue;
        } else if inventory.fields.len() == FIELD_LIMIT {
            return Err(Error::new(format_args!("it has more fields than the limit of {FIELD_LIMIT}")));
        }
        let [_, (_, identification), _, (_, grid), (_, product), ..] = &sections;
        if !grids.contains_key(grid) {
            inventory.geometries.push(projection::geometry(Octets(grid)).ok_or_else(damaged)?);
            grids.insert(grid.clone(), grids.len());
        }
        let mut field = field(discipline, Octets(identification), Octets(product), grids[grid]).ok_or_else(damaged)?;
        field.sections = sections.iter().map(|(place, _)| place.clone()).filter(|place| !place.is_empty()).collect();
        inventory.fields.push(field);
    }
    Ok(())
}

fn field(discipline: u8, identification: Octets<'_>, product: Octets<'_>, geometry: usize) -> Option<Field> {
    let (template, category, parameter) = (product.unsigned(8, 2)?, product.byte(10)?, product.byte(11)?);
    let is_foreign = parameter >= 192 && !NCEP.contains(&identification.unsigned(6, 2)?);
    let mut field = Field {
        series: Series {
            discipline,
            category,
            parameter,
            is_foreign,
            surface: 1,
            statistic: None,
            member: None,
            geometry,
        },
        level: 0.0,
        time: identification.time(13)?,
        start: identification.time(13)?,
        period: None,
        sections: Vec::new(),
    };
    // The later templates, for radar, satellites and chemistry, have their octets elsewhere.
    if template > 15 {
        return Some(field);
    }
    field.series.surface = product.byte(23)?;
    if product.unsigned(24, 1)? != ABSENT {
        field.level = product.signed(25, 4)? as f64 / 10_f64.powi(product.signed(24, 1)? as i32);
    }
    if matches!(template, 1 | 11) {
        field.series.member = product.byte(36);
    }
    let unit = [(0, 60), (1, 3600), (2, 86_400), (10, 10_800), (11, 21_600), (12, 43_200), (13, 1)];
    let unit = unit.into_iter().find(|(code, _)| Some(*code) == product.byte(18)).map_or(0, |(_, seconds)| seconds);
    field.time += product.signed(19, 4)? * unit;
    let period_end = [(8, 35), (9, 48), (10, 36), (11, 38), (12, 37)].into_iter().find(|(it, _)| *it == template);
    if let Some((_, octet)) = period_end {
        let end = product.time(octet)?;
        field.period = Some(Period { seconds: end - field.time, is_from_start: field.time == field.start });
        (field.time, field.series.statistic) = (end, product.byte(octet + 12));
    }
    Some(field)
}

/// Gives each field the length of period that its variable is named after, if any.
///
/// A forecast often has both a running total and the last hours' share, which end together. The total then keeps the
/// plain name, whichever comes first in the file, and each other length is a variable of its own.
fn by_period(fields: Vec<Field>) -> Vec<(Field, Option<i64>)> {
    let slot = |field: &Field| (field.series.clone(), field.time, field.level.to_bits());
    let mut seen = HashSet::new();
    let repeated = fields.iter().filter(|field| field.period.is_some() && !seen.insert(slot(field)));
    let crowded: HashSet<_> = repeated.map(|field| field.series.clone()).collect();
    let (mut totals, mut shares, mut sorted) = (HashSet::new(), HashSet::new(), Vec::new());
    for field in fields {
        let period = field.period.filter(|_| crowded.contains(&field.series));
        let share = period.filter(|it| !(it.is_from_start && totals.insert(slot(&field)))).map(|it| it.seconds);
        shares.extend(share.map(|length| (slot(&field), length)));
        sorted.push((field, share));
    }
    // The total of the first six hours is also the first six hours' share, though a file may hold it only once.
    let lengths: HashSet<_> = shares.iter().map(|((series, ..), length)| (series, *length)).collect();
    let first_share = |(field, share): &(Field, Option<i64>)| {
        let length = field.period.filter(|_| share.is_none())?.seconds;
        let is_lacking = lengths.contains(&(&field.series, length)) && !shares.contains(&(slot(field), length));
        is_lacking.then(|| (field.clone(), Some(length)))
    };
    let first_shares: Vec<_> = sorted.iter().filter_map(first_share).collect();
    sorted.extend(first_shares);
    sorted
}

/// The lines of a table by their first cell, with their rank and their other cells.
fn table(text: &'static str) -> HashMap<&'static str, (usize, &'static str)> {
    let rows = lists::lines(text).filter_map(|line| line.split_once('\t')).enumerate();
    rows.map(|(rank, (key, cells))| (key, (rank, cells))).collect()
}

fn cells<const COUNT: usize>(row: &str) -> [&str; COUNT] {
    let mut cells = row.split('\t');
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}

pub(super) fn dataset(Inventory { geometries, fields }: Inventory) -> Result<Dataset> {
    let (parameters, surfaces) = (table(include_str!("grib_parameters.tsv")), table(include_str!("grib_levels.tsv")));
    let code = |series: &Series| format!("{}.{}.{}", series.discipline, series.category, series.parameter);
    let parameter = |series: &Series| {
        let row = parameters.get(code(series).as_str()).filter(|_| !series.is_foreign);
        cells::<4>(row.map_or("", |(_, cells)| cells))
    };
    let surface =
        |series: &Series| surfaces.get(series.surface.to_string().as_str()).copied().unwrap_or((usize::MAX, ""));

    // Fields that agree in all that we read, such as the chances of passing two thresholds, become separate variables.
    let (mut groups, mut repeats) = (IndexMap::<_, Vec<Field>>::new(), HashMap::new());
    for (field, share) in by_period(fields) {
        let [usual, ..] = parameter(&field.series);
        let is_special = |(name, kind, level, _): &&(&str, u8, f64, &str)| {
            *name == usual && *kind == field.series.surface && *level == field.level
        };
        let special = SPECIAL.iter().find(is_special).map(|(.., name)| *name);
        let repeat = repeats.entry((field.series.clone(), field.time, field.level.to_bits(), share)).or_insert(0);
        *repeat += 1;
        groups.entry((field.series.clone(), special, share, *repeat)).or_default().push(field);
    }
    groups.sort_by_cached_key(|(series, special, share, repeat), _| {
        (special.is_none(), surface(series).0, series.statistic, *share, *repeat)
    });

    let grids: Vec<_> = geometries.iter().map(|geometry| Arc::new(geometry.grid.clone())).collect();
    let (mut variables, mut taken) = (Vec::new(), HashSet::new());
    for ((series, special, share, _), fields) in groups {
        let ([usual, abbreviation, units, long_name], [kind, level_units, place]) =
            (parameter(&series), cells(surface(&series).1));
        let geometry = geometries.get(series.geometry).ok_or_else(|| Error::new("its cached inventory is damaged"))?;
        let mut variable = layers(fields, level_units, geometry);
        let unnamed = format!("p{}", code(&series).replace('.', "_"));
        let name = special.unwrap_or(if usual.is_empty() { &unnamed } else { usual });
        let name = match share {
            Some(seconds) if seconds % 3600 == 0 => format!("{name}_{}h", seconds / 3600),
            Some(seconds) => format!("{name}_{}min", seconds / 60),
            None => name.to_owned(),
        };
        let statistic =
            ["mean", "accumulated", "maximum", "minimum"].get(series.statistic.map_or(usize::MAX, usize::from));
        let kind = if kind.is_empty() { format!("level{}", series.surface) } else { kind.to_owned() };
        let mut suffixes: Vec<_> = statistic.map(|it| it.to_string()).into_iter().collect();
        suffixes.splice(..0, series.member.map(|it| format!("member{it}")).or(special.is_none().then_some(kind)));
        let longer = (0..=suffixes.len())
            .map(|count| [name.clone()].iter().chain(&suffixes[..count]).cloned().collect::<Vec<_>>().join("_"));
        let mut names = longer.chain((2..).map(|count| format!("{name}_{count}")));
        variable.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();

        let place = match variable.levels.as_deref() {
            Some(Levels { units, values }) if values.len() == 1 && units == "hPa" && series.surface == 100 => {
                format!("at {} hPa", number(values[0]))
            }
            Some(Levels { units, values }) if values.len() == 1 && units == "m" => {
                format!("{} m {place}", number(values[0]))
            }
            _ if long_name.contains("MSL") => String::new(),
            _ => place.to_owned(),
        };
        let quantity = if long_name.is_empty() { format!("Parameter {}", code(&series)) } else { long_name.to_owned() };
        let statistic = statistic
            .filter(|it| !quantity.to_lowercase().contains(**it))
            .map_or_else(String::new, |it| format!(", {it}"));
        variable.long_name = format!("{}{statistic}", format!("{quantity} {place}").trim_end());
        variable.aliases = [abbreviation].into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect();
        variable.units = units.to_owned();
        variable.is_grid_relative = geometry.turns_winds && matches!(usual, "u" | "v");
        variable.grid = Some(Arc::clone(&grids[series.geometry]));
        variables.push(variable);
    }
    Ok(Dataset { format: Format::Grib2, is_cut_short: false, variables, coordinates: Vec::new() })
}

/// A variable with the axes that its fields span.
fn layers(fields: Vec<Field>, level_units: &str, geometry: &Geometry) -> Variable {
    let (mut seconds, mut values): (Vec<_>, Vec<_>) = fields.iter().map(|field| (field.time, field.level)).unzip();
    seconds.sort_unstable();
    seconds.dedup();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let by_time: BTreeMap<_, _> = fields.iter().map(|field| (field.time, field)).collect();
    let leads = by_time.values().map(|field| field.time - field.start).collect();
    let periods = by_time.values().filter_map(|field| field.period).collect();
    let record = |field: Field| Record {
        time: seconds.partition_point(|it| *it < field.time),
        level: values.partition_point(|it| *it < field.level),
        discipline: field.series.discipline,
        sections: field.sections,
    };
    let records = fields.into_iter().map(record).collect();
    let axes = [
        ("time", seconds.len(), Axis::Time),
        ("level", values.len(), Axis::Level),
        ("y", geometry.rows, Axis::Row),
        ("x", geometry.columns, Axis::Column),
    ];
    let axes = axes.into_iter().filter(|(_, size, axis)| *size > 1 || matches!(axis, Axis::Row | Axis::Column));
    let has_levels = values != [0.0] || !level_units.is_empty();
    Variable {
        dimensions: axes.map(|(name, size, axis)| Dimension { name: name.to_owned(), size, axis }).collect(),
        times: Some(Arc::new(Times { calendar: Calendar::Gregorian, seconds, leads })),
        periods,
        levels: has_levels.then(|| Arc::new(Levels::new(level_units, values))),
        records,
        ..Variable::default()
    }
}
