//! A folder of frames: how they are named, how far apart they are, and their size.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use chrono::NaiveDateTime;
use serde::Serialize;

use super::{Error, Result, has_extension, names_in};

/// How many pictures, spread over the folder, are measured.
const MEASURED: usize = 16;
/// The fields of a time in a name, each with its digits and what stands in when it is left out.
const FIELDS: [(&str, &str); 6] =
    [("%Y", "0001"), ("%m", "01"), ("%d", "01"), ("%H", "00"), ("%M", "00"), ("%S", "00")];

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Frames {
    pub(crate) count: usize,
    /// Their names, with a strftime field or `#` for the digits that change.
    pub(crate) pattern: String,
    /// The widths and heights that were found.
    pub(crate) sizes: Vec<(usize, usize)>,
    #[serde(flatten)]
    pub(crate) timing: Option<Timing>,
    /// What sorts first in the folder, if that is not of the frames' type.
    #[serde(skip)]
    pub(crate) stray: Option<String>,
    /// Sorting by name puts frame 10 before frame 2.
    #[serde(skip)]
    pub(crate) is_misordered: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Timing {
    pub(crate) datetime_format: String,
    pub(crate) first: NaiveDateTime,
    pub(crate) last: NaiveDateTime,
    /// The commonest gap.
    pub(crate) period_seconds: Option<i64>,
    pub(crate) missing: i64,
}

impl Frames {
    pub(crate) fn extension(&self) -> &str {
        self.pattern.rsplit('.').next().unwrap_or_default()
    }

    /// The size that a video must be given, if H.264 would refuse the frames' own: it needs one size, with even sides.
    pub(crate) fn video_size(&self) -> Option<String> {
        let (width, height) = self.sizes.iter().fold((0, 0), |all, size| (all.0.max(size.0), all.1.max(size.1)));
        let is_refused = self.sizes.len() > 1 || width % 2 == 1 || height % 2 == 1;
        is_refused.then(|| format!("{}x{}", width.next_multiple_of(2), height.next_multiple_of(2)))
    }
}

pub(super) fn read(folder: &Path) -> Result<Frames> {
    let all = names_in(folder);
    let is_picture = |name: &&String| has_extension(name, &["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp"]);
    let pictures: Vec<_> = all.iter().filter(is_picture).collect();
    let mut families = BTreeMap::<_, Vec<&str>>::new();
    pictures.iter().for_each(|name| families.entry(outline(name)).or_default().push(name));
    let (mut pattern, names) =
        families.into_iter().max_by_key(|(_, names)| names.len()).ok_or_else(|| Error::new("it holds no pictures"))?;
    let measured = pictures.iter().step_by(pictures.len().div_ceil(MEASURED)).map(|name| folder.join(name));
    let mut sizes: Vec<_> =
        measured.filter(|path| path.is_file()).flat_map(imagesize::size).map(|it| (it.width, it.height)).collect();
    sizes.sort_unstable();
    sizes.dedup();
    if sizes.is_empty() {
        return Err(Error::new("none of its pictures can be read"));
    }
    let starts = names[0]
        .char_indices()
        .map(|(at, _)| at)
        .filter(|&at| !names[0][..at].ends_with(|it: char| it.is_ascii_digit()));
    let timed = starts.filter_map(|start| Some((start, timing(&names, start)?))).next();
    if let Some((start, (length, timing))) = &timed {
        pattern = format!("{}{}{}", &names[0][..*start], timing.datetime_format, &names[0][start + length..]);
    }
    let extension = pattern.rsplit('.').next().unwrap_or_default();
    Ok(Frames {
        count: pictures.len(),
        sizes,
        timing: timed.map(|(_, (_, timing))| timing),
        stray: all.iter().find(|name| folder.join(name).is_file()).filter(|name| !name.ends_with(extension)).cloned(),
        is_misordered: pattern.matches('#').count() == 1 && names.windows(2).any(|pair| pair[0].len() > pair[1].len()),
        pattern,
    })
}

/// The name with `#` for each run of digits.
fn outline(name: &str) -> String {
    let mut letters: Vec<_> = name.chars().map(|it| if it.is_ascii_digit() { '#' } else { it }).collect();
    letters.dedup_by(|one, other| *one == '#' && *other == '#');
    letters.into_iter().collect()
}

/// The length of the time that every name has at `start`, and what those times come to.
fn timing(names: &[&str], start: usize) -> Option<(usize, Timing)> {
    let (format, length, _) = time_at(names.first()?.get(start..)?)?;
    let time = |name: &&str| time_at(name.get(start..)?).filter(|(its, ..)| *its == format).map(|(.., time)| time);
    let mut times: Vec<_> = names.iter().map(time).collect::<Option<_>>()?;
    times.sort_unstable();
    times.dedup();
    let mut gaps = HashMap::<i64, usize>::new();
    times.windows(2).for_each(|pair| *gaps.entry((pair[1] - pair[0]).num_seconds()).or_default() += 1);
    let period = gaps.into_iter().max_by_key(|(gap, count)| (*count, -gap)).map(|(gap, _)| gap);
    let (first, last) = (*times.first()?, *times.last()?);
    let missing = period.map_or(0, |period| ((last - first).num_seconds() / period + 1 - times.len() as i64).max(0));
    // A date that all the names share is not what tells them apart.
    let timing = Timing { datetime_format: format, first, last, period_seconds: period, missing };
    (period.is_some() || names.len() == 1).then_some((length, timing))
}

/// The format, length and value of the time that `text` starts with. It has at least a date.
fn time_at(text: &str) -> Option<(String, usize, NaiveDateTime)> {
    let (mut format, mut digits, mut length, mut found) = (String::new(), String::new(), 0, 0);
    for (field, standard) in FIELDS {
        let rest = &text[length..];
        let separator = usize::from(found > 0 && rest.starts_with(['-', '_', 'T', '.', ':']));
        let Some(value) =
            rest.get(separator..separator + standard.len()).filter(|it| it.bytes().all(|it| it.is_ascii_digit()))
        else {
            break;
        };
        format.extend([&rest[..separator], field]);
        digits.push_str(value);
        (length, found) = (length + separator + standard.len(), found + 1);
    }
    digits.extend(FIELDS[found..].iter().map(|(_, standard)| *standard));
    let is_whole =
        found >= 3 && !text[length..].starts_with(|it: char| it.is_ascii_digit()) && digits.starts_with(['1', '2']);
    let time = NaiveDateTime::parse_from_str(&digits, "%Y%m%d%H%M%S").ok().filter(|_| is_whole)?;
    Some((format, length, time))
}
