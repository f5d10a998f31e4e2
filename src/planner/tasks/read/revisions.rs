//! The branches, tags, remotes and commits that a request names.

use super::{Item, Mention, Request, Unit};

pub(super) fn find(request: &Request<'_>, kind: &str) -> Vec<Mention> {
    let Some(repository) = request.look.repository() else {
        return if kind == "revision" { written(request).collect() } else { Vec::new() };
    };
    let among = |names: &[String]| -> Vec<Mention> {
        let mention = |unit: &Unit| {
            let exact = names.iter().find(|name| **name == unit.text).map(|name| (name, "exact"));
            let is_short_for = |name: &&String| {
                name.eq_ignore_ascii_case(&unit.text)
                    || name.rsplit_once('/').is_some_and(|(_, last)| last == unit.text)
                    || name.strip_prefix('v') == Some(&unit.text)
            };
            let (name, quality) = exact.or_else(|| Some((names.iter().find(is_short_for)?, "short")))?;
            Some(Mention::of(unit.words.clone(), Item::literal(name), quality))
        };
        request.units.iter().filter(|unit| !unit.is_part).filter_map(mention).collect()
    };
    match kind {
        "branch" => among(&repository.branches),
        "tag" => among(&repository.tags),
        "remote" => among(&repository.remotes),
        _ => {
            let mut found = among(&[&repository.branches[..], &repository.tags, &repository.remote_branches].concat());
            found.extend(written(request));
            found
        }
    }
}

/// A hash, or `HEAD~2` and its like.
fn written<'a>(request: &'a Request<'_>) -> impl Iterator<Item = Mention> + 'a {
    let is_hash = |text: &str| {
        (6..=40).contains(&text.len())
            && text.bytes().all(|it| it.is_ascii_hexdigit())
            && text.contains(char::is_numeric)
            && text.contains(char::is_alphabetic)
    };
    let is_revision = move |text: &str| is_hash(text) || text.starts_with("HEAD") || text.starts_with("stash@{");
    let units = request.units.iter().filter(move |unit| is_revision(&unit.text));
    units.map(|unit| Mention::of(unit.words.clone(), Item::literal(&unit.text), "written"))
}
