//! Finding records by a question. Proposals are never found.

mod rank;
pub(super) mod terms;
mod vectors;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::rank::Scored;
pub(super) use self::rank::{rarity, relevance};
pub(crate) use self::vectors::Embedder;
use super::store::Filter;
use super::{Error, Kind, Lifetime, Memory, Record, Result, read};
use crate::text::display::head;

const DEFAULT_RESULTS: usize = 10;
/// The fewest matches that are scored in full.
const CANDIDATES: usize = 200;
const QUERY_BYTES: usize = 64 << 10;
const DEFAULT_TOKENS: usize = 2_000;
const PROMPT_TOKENS: usize = 400;
const TOKEN_LIMIT: usize = 200_000;
/// Fewer than English takes, so that the budget holds for paths and other scripts too.
const BYTES_A_TOKEN: usize = 3;
/// A record that scores under this share of the best one shares only a common word with the task.
const LEAST_SHARE: f64 = 0.25;
/// The least of a record that is worth showing.
const SHORTEST_EXCERPT: usize = 200;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    /// A question or keywords, in plain language.
    pub(crate) query: String,
    /// Search only this scope, as LEVEL:KEY. Default: all, the nearer ones first.
    pub(crate) scope: Option<String>,
    /// Search only this kind of record.
    pub(crate) kind: Option<Kind>,
    /// The most results to return. Default: 10.
    pub(crate) limit: Option<usize>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recall {
    /// The task at hand, in plain language. Without one, the newest records are returned.
    #[serde(default)]
    pub(crate) query: String,
    /// The scopes to draw on, as LEVEL:KEY. Default: all but other repositories and other users.
    #[serde(default)]
    pub(crate) scopes: Vec<String>,
    /// The budget for the text. Default: 2000.
    pub(crate) max_tokens: Option<usize>,
    /// Also return checkpoints and other short-term records, which no person has reviewed.
    #[serde(default)]
    pub(crate) include_short_term: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Found {
    pub(crate) results: Vec<Hit>,
    /// Whether a higher limit would give more.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) more: bool,
    /// Why the search went by keywords alone, wholly or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) warning: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Hit {
    #[serde(flatten)]
    pub(crate) record: Record,
    pub(crate) score: f64,
}

/// Records as text for a prompt.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Recalled {
    /// A list with an item for each record; empty if there is none.
    pub(crate) text: String,
    pub(crate) ids: Vec<String>,
    /// An estimate.
    pub(crate) tokens: usize,
    /// Whether more would have been returned with a larger budget.
    pub(crate) truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) warning: Option<String>,
}

impl Memory {
    /// Approved records and live short-term ones, best first.
    pub(crate) fn search(&self, query: &Query) -> Result<Found> {
        let limit = read::limit(query.limit.unwrap_or(DEFAULT_RESULTS))?;
        let scopes = match query.scope.as_slice() {
            [] => Vec::new(),
            names => self.known_scopes(&mut *self.store.read()?, names)?,
        };
        let filter = Filter { scopes, kind: query.kind, ..Filter::active(self.now()) };
        let (ranked, warning) = self.ranked(&query.query, &filter, limit + 1, 0.0)?;
        let more = ranked.len() > limit;
        let results = ranked.into_iter().take(limit).map(|Scored { record, score, .. }| Hit { record, score });
        Ok(Found { results: results.collect(), more, warning })
    }

    /// The records that bear on a task most, within a budget.
    pub(crate) fn context(&self, recall: &Recall) -> Result<Recalled> {
        let budget = match recall.max_tokens.unwrap_or(DEFAULT_TOKENS) {
            tokens @ 1..=TOKEN_LIMIT => tokens * BYTES_A_TOKEN,
            _ => return Err(Error::invalid(format_args!("the budget must be from 1 to {TOKEN_LIMIT} tokens"))),
        };
        let scopes = match recall.scopes.as_slice() {
            [] => self.scopes_that_apply(&mut *self.store.read()?)?,
            names => self.known_scopes(&mut *self.store.read()?, names)?,
        };
        let lifetime = (!recall.include_short_term).then_some(Lifetime::LongTerm);
        let filter = Filter { scopes, lifetime, ..Filter::active(self.now()) };
        let (records, warning) = if recall.query.trim().is_empty() {
            (self.store.read()?.records(&filter, 0, CANDIDATES)?, None)
        } else {
            let (ranked, warning) = self.ranked(&recall.query, &filter, CANDIDATES, LEAST_SHARE)?;
            (ranked.into_iter().map(|scored| scored.record).collect(), warning)
        };
        let mut recalled = Recalled { warning, ..Recalled::default() };
        for record in records {
            let (mut item, room) = (item(&record), budget - recalled.text.len());
            if item.len() > room {
                recalled.truncated = true;
                // Part of the best record is worth more than all of a worse one.
                if !recalled.ids.is_empty() || room < SHORTEST_EXCERPT {
                    continue;
                }
                let ending = format!("… (cut short; {} has the rest)\n", record.id);
                item = head(&item, room - ending.len()).to_owned() + &ending;
            }
            recalled.text += &item;
            recalled.ids.push(record.id);
        }
        Ok(Recalled { tokens: recalled.text.len().div_ceil(BYTES_A_TOKEN), ..recalled })
    }

    /// The approved records that a planning model should see with `request`, as text.
    pub(crate) fn for_prompt(&self, request: &str) -> Result<String> {
        let query = head(request, QUERY_BYTES).to_owned();
        Ok(self.context(&Recall { query, max_tokens: Some(PROMPT_TOKENS), ..Recall::default() })?.text)
    }

    fn ranked(
        &self,
        query: &str,
        filter: &Filter,
        wanted: usize,
        least_share: f64,
    ) -> Result<(Vec<Scored>, Option<String>)> {
        if query.len() > QUERY_BYTES {
            return Err(Error::invalid(format_args!(
                "the query is longer than the limit of {} KiB",
                QUERY_BYTES >> 10
            )));
        }
        let (terms, pool) = (terms::of_query(query), wanted.max(CANDIDATES));
        if terms.is_empty() {
            return Ok((Vec::new(), None));
        }
        let weighed = |mut list: Vec<Scored>| {
            for Scored { record, score, .. } in &mut list {
                let freshness = |days| rank::freshness(record.updated_at, filter.now, days);
                *score *= self.weight(&record.content.scope) * self.settings.half_life_days.map_or(1.0, freshness);
            }
            rank::sort(&mut list);
            let least = list.first().map_or(0.0, |best| best.score * least_share);
            list.retain(|scored| scored.score >= least);
            list
        };
        let by_terms = weighed(rank::by_terms(&terms, self.store.read()?.matches(&terms, filter, pool)?));
        let Some(embedder) = &self.settings.embedder else { return Ok((by_terms, None)) };
        Ok(match self.by_meaning(embedder, query, filter, pool) {
            Ok((near, is_behind)) => {
                let warning = "older records may lack embeddings; `zyra memory embed` makes them all";
                (rank::fuse([by_terms, weighed(near)]), is_behind.then(|| warning.to_owned()))
            }
            Err(error) => (by_terms, Some(format!("searched by keywords only, since embedding failed: {error}"))),
        })
    }
}

/// Later lines are indented, so that a body cannot pass for another record.
fn item(record: &Record) -> String {
    let content = &record.content;
    let title = if content.has_title() { format!("{}: ", content.title) } else { String::new() };
    let unreviewed = if record.is_short_term() { ", short-term, not reviewed" } else { "" };
    let body = content.body.replace('\n', "\n  ");
    format!("- [{}, {}{unreviewed}] {title}{body}\n", record.id, content.kind)
}
