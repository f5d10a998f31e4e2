//! Which matches are worth scoring. Scoring costs far more than finding, and a record that shares only common words
//! with a query cannot come first while hundreds share rarer ones.

use crate::memory::Result;
use crate::memory::store::{Candidates, Position};

/// The longest shortlist, if the query has words that allow a shorter one.
const MOST_RECORDS: f64 = 4_000.0;
/// The newest matches that are scored to fill up after a shortlist.
const NEWEST: f64 = 1_000.0;
/// A record is left out only if its words together are this many times commoner than the shortlist needs.
const MARGIN: f64 = 4.0;
/// More than this would cost the index what they save.
const MOST_SETS: usize = 64;

/// Sets of terms, by their index. A record is on the shortlist if it holds all of one set.
pub(super) struct Shortlist(Vec<Vec<usize>>);

/// Up to `limit` good matches. `best` ranks those on a shortlist, or all, that come after a position.
pub(super) fn candidates(
    frequencies: &[usize],
    total: usize,
    limit: usize,
    mut best: impl FnMut(Option<&Shortlist>, Position) -> Result<Candidates>,
) -> Result<Candidates> {
    let Some(shortlist) = Shortlist::new(frequencies, total, limit) else { return best(None, 0) };
    let mut found = best(Some(&shortlist), 0)?;
    if (1..limit).contains(&found.len()) {
        let commonest = frequencies.iter().copied().max().unwrap_or(1) as f64;
        let mut newest = best(None, (total as f64 * (1.0 - NEWEST / commonest)) as Position)?;
        newest.retain(|new| found.iter().all(|known| known.0 != new.0));
        found.extend(newest);
        found.truncate(limit);
    }
    if found.len() < limit { best(None, 0) } else { Ok(found) }
}

impl Shortlist {
    /// One that should hold `wanted` of `total` records, given how many hold each term. It takes terms to be
    /// independent, so it may hold fewer. `None` if it would leave out little.
    fn new(frequencies: &[usize], total: usize, wanted: usize) -> Option<Self> {
        let total = total as f64;
        let mut shares: Vec<_> = frequencies.iter().map(|&holders| holders as f64 / total).zip(0..).collect();
        shares.retain(|(share, _)| *share > 0.0);
        shares.sort_by(|a, b| a.0.total_cmp(&b.0));
        let all = 1.0 - shares.iter().map(|(share, _)| 1.0 - share).product::<f64>();
        let needed = 2.0 * wanted as f64 / total;
        let bounds = std::iter::successors(Some(needed), |bound| Some(bound * 1.5)).take_while(|it| *it < all);
        let least = bounds.clone().find(|bound| sets(&shares, *bound).is_some_and(|(_, share)| share >= needed));
        let ample = least.and_then(|least| sets(&shares, least * MARGIN));
        let is_short = |(sets, share): &(Vec<Vec<usize>>, f64)| !sets.is_empty() && share * total <= MOST_RECORDS;
        let longest_short = || bounds.filter_map(|bound| sets(&shares, bound)).filter(is_short).last();
        let is_long = all * total > MOST_RECORDS && !ample.as_ref().is_some_and(is_short);
        let (sets, share) = is_long.then(longest_short).flatten().or(ample)?;
        (share < all / 2.0).then_some(Self(sets))
    }

    /// As an FTS5 query over `terms`.
    pub(super) fn query(&self, terms: &[String]) -> String {
        let all_of = |set: &Vec<usize>| set.iter().map(|&term| terms[term].as_str()).collect::<Vec<_>>().join(" AND ");
        self.0.iter().map(|set| format!("({})", all_of(set))).collect::<Vec<_>>().join(" OR ")
    }
}

/// The smallest sets that at most a share `bound` of the records hold, and the sum of their shares.
fn sets(rarest_first: &[(f64, usize)], bound: f64) -> Option<(Vec<Vec<usize>>, f64)> {
    let (mut found, mut sum, mut open) = (Vec::new(), 0.0, vec![(Vec::new(), 1.0, 0)]);
    while let Some((set, share, next)) = open.pop() {
        for (place, &(own, term)) in rarest_first.iter().enumerate().skip(next) {
            let set = [&set[..], &[term]].concat();
            if share * own <= bound {
                found.push(set);
                sum += share * own;
            } else if rarest_first[place..].iter().fold(share, |share, (own, _)| share * own) <= bound {
                open.push((set, share * own, place + 1));
            }
        }
        // Each open set leads to at least one more.
        if found.len() + open.len() > MOST_SETS {
            return None;
        }
    }
    Some((found, sum))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(frequencies: &[usize], total: usize) -> Option<String> {
        let terms: Vec<_> = ('a'..).take(frequencies.len()).map(String::from).collect();
        Shortlist::new(frequencies, total, 200).map(|list| list.query(&terms))
    }

    #[test]
    fn common_words_count_only_beside_others() {
        assert_eq!(query(&[30, 90_000], 100_000).unwrap(), "(a)");
        assert_eq!(query(&[95_000, 13_000, 500, 0], 100_000).unwrap(), "(c)");
        assert_eq!(query(&[50_000, 23_000, 11_000], 100_000).unwrap(), "(c AND b)");
        assert_eq!(query(&[9_000, 9_000, 9_000], 100_000).unwrap(), "(b AND c) OR (a AND b) OR (a AND c)");
    }

    #[test]
    fn all_are_scored_where_nothing_sets_some_apart() {
        for (frequencies, total) in [(&[50_000][..], 100_000), (&[300, 500], 600), (&[0], 0), (&[50_000; 64], 100_000)]
        {
            assert_eq!(query(frequencies, total), None, "{frequencies:?}");
        }
    }
}
