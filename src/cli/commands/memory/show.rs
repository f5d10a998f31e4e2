//! Memory's answers, for a person or as JSON.

use std::fmt::Display;

use chrono::{DateTime, Local, Utc};
use serde::Serialize;

use crate::cli::ui::{Line, Tone};
use crate::cli::{Result, Ui};
use crate::memory::{
    Action, Decision, DiffLine, Effect, Found, Item, Outcome, Page, Recalled, Record, Review, Scopes, Side, State,
    Status,
};
use crate::text::display::{count, shorten};
use crate::text::redact::MASK;

const TITLE_WIDTH: usize = 60;
const EXCERPT: usize = 300;

pub(super) struct Output<'a> {
    pub(super) ui: &'a Ui,
    pub(super) json: bool,
}

pub(super) fn when(time: DateTime<Utc>) -> String {
    time.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string()
}

/// What sets a record apart from an approved, active one.
fn caveat(record: &Record) -> Line {
    let text = match (record.status, record.expires_at) {
        (State::Active, None) => String::new(),
        (State::Active, Some(end)) => format!("short-term, until {}", when(end)),
        (state, _) => state.to_string(),
    };
    Line::styled(Tone::Warning, text)
}

fn action(review: &Review) -> &'static str {
    match review.proposal.action {
        Action::Create => "new record",
        Action::Change => "correction",
        Action::Promote => "promotion",
        Action::Archive => "archiving",
        Action::Restore => "restoring",
    }
}

impl Output<'_> {
    pub(super) fn either(&self, value: &impl Serialize, text: impl Display) -> Result {
        if self.json { self.ui.json(value) } else { self.ui.print(text) }
    }

    /// For a listing that may be empty, which prints no text on stdout.
    pub(super) fn json_or_notice(&self, value: &impl Serialize, notice: impl Display) -> Result {
        if self.json {
            return self.ui.json(value);
        }
        self.ui.notice(notice);
        Ok(())
    }

    pub(super) fn warn_if_masked(&self, is_masked: bool) {
        if is_masked {
            self.ui.warn(format_args!("what looked like a secret was replaced by {MASK}"));
        }
    }

    pub(super) fn outcome(&self, outcome: &Outcome) -> Result {
        let verb = match outcome.outcome {
            // The answer to a retry, whose text an erasure has taken out.
            Effect::Created | Effect::Updated | Effect::Proposed
                if outcome.record.is_none() && outcome.proposal.is_none() =>
            {
                "Not stored again, since it has been erased:"
            }
            Effect::Created => "Remembered",
            Effect::Updated => "Updated",
            Effect::Proposed => "Proposed",
            Effect::Unchanged => "Nothing to change in",
            Effect::Rejected => "Rejected",
            Effect::Archived => "Archived",
        };
        let content = outcome.record.as_ref().map(|it| &it.content).or(outcome.proposal.as_ref().map(|it| &it.content));
        let about =
            content.map(|it| format!(" ({}): {}", it.scope, shorten(&it.title, TITLE_WIDTH))).unwrap_or_default();
        self.either(outcome, format_args!("{verb} {}{about}", outcome.id))?;
        self.warn_if_masked(outcome.masked);
        if let (Effect::Unchanged, Some(proposal), false) = (outcome.outcome, &outcome.proposal, self.json) {
            self.ui.notice(format_args!("It is {} already.", proposal.status));
        }
        if outcome.outcome == Effect::Archived && !self.json {
            self.ui.notice(format_args!("It is not recalled until you run `zyra memory restore {}`.", outcome.id));
        }
        Ok(())
    }

    pub(super) fn found(&self, found: &Found) -> Result {
        found.warning.iter().for_each(|warning| self.ui.warn(warning));
        if self.json {
            return self.ui.json(found);
        } else if found.results.is_empty() {
            self.ui.notice("No record matches.");
        }
        for record in found.results.iter().map(|hit| &hit.record) {
            let content = &record.content;
            let gap = if record.is_short_term() { "  " } else { "" };
            let facts = Line::styled(Tone::Accent, &record.id)
                .add(Tone::Dim, format_args!("  {}  {}", content.kind, content.scope));
            self.ui.show(&facts.text(gap).join(caveat(record)))?;
            if content.has_title() {
                self.ui.show(&Line::plain("  ").add(Tone::Strong, &content.title))?;
            }
            let body = content.body.split_whitespace().collect::<Vec<_>>().join(" ");
            self.ui.print(format_args!("  {}", shorten(&body, EXCERPT)))?;
        }
        if found.more {
            self.ui.notice(format_args!("These are the best {}; a higher --limit shows more.", found.results.len()));
        }
        Ok(())
    }

    pub(super) fn recalled(&self, recalled: &Recalled) -> Result {
        recalled.warning.iter().for_each(|warning| self.ui.warn(warning));
        if recalled.ids.is_empty() && !self.json {
            self.ui.notice(if recalled.truncated { "No record fits the budget." } else { "No record bears on this." });
            return Ok(());
        }
        self.either(recalled, recalled.text.trim_end())
    }

    pub(super) fn records(&self, page: &Page<Record>) -> Result {
        self.page(page, "There are no such records.", &["ID", "KIND", "SCOPE", "TITLE"], |record| {
            let content = &record.content;
            let title = Line::plain(shorten(&content.title, TITLE_WIDTH));
            vec![
                Line::styled(Tone::Accent, &record.id),
                Line::plain(content.kind),
                Line::plain(&content.scope),
                title,
                caveat(record),
            ]
        })
    }

    pub(super) fn proposals(&self, page: &Page<Review>, status: Decision) -> Result {
        self.page(
            page,
            &format!("No proposal is {status}."),
            &["ID", "ASKS FOR", "FROM", "SCOPE", "TITLE"],
            |review| {
                let proposal = &review.proposal;
                vec![
                    Line::styled(Tone::Accent, &proposal.id),
                    Line::plain(action(review)),
                    Line::plain(&proposal.author),
                    Line::plain(&proposal.content.scope),
                    Line::plain(shorten(&proposal.content.title, TITLE_WIDTH)),
                    Line::styled(Tone::Warning, if review.stale { "stale" } else { "" }),
                ]
            },
        )?;
        if !self.json && status == Decision::Pending && !page.results.is_empty() {
            self.ui.notice("`zyra memory review ID` shows one; `accept ID` or `reject ID` decides it.");
        }
        Ok(())
    }

    pub(super) fn page<T: Serialize>(
        &self,
        page: &Page<T>,
        none: &str,
        headings: &[&str],
        row: impl Fn(&T) -> Vec<Line>,
    ) -> Result {
        if self.json {
            return self.ui.json(page);
        } else if page.results.is_empty() {
            self.ui.notice(if page.total == 0 { none.to_owned() } else { format!("There are only {}.", page.total) });
            return Ok(());
        }
        self.ui.table(headings, page.results.iter().map(row))?;
        let end = page.offset + page.results.len();
        if end < page.total {
            self.ui.notice(format_args!("{} more; --offset {end} shows the next.", page.total - end));
        }
        Ok(())
    }

    pub(super) fn item(&self, item: &Item) -> Result {
        let (record, history) = match item {
            _ if self.json => return self.ui.json(item),
            Item::Proposal(review) => return self.review(review),
            Item::Record { record, history, .. } => (record, history),
        };
        let content = &record.content;
        self.ui.show(&Line::styled(Tone::Strong, &content.title))?;
        let fields = [
            ("id", Line::plain(&record.id)),
            ("status", caveat(record)),
            ("kind", Line::plain(content.kind)),
            ("scope", Line::plain(&content.scope)),
            ("from", Line::plain(&record.author)),
            ("session", Line::plain(record.session.as_deref().unwrap_or_default())),
            ("tags", Line::plain(content.tags.join(", "))),
        ];
        self.fields(fields.into_iter().chain(content.evidence.iter().map(|it| ("evidence", Line::plain(it)))))?;
        self.ui.print(format_args!("\n{}\n", content.body))?;
        let rows = history.iter().map(|it| {
            let reason = Line::plain(it.reason.as_deref().unwrap_or_default());
            vec![
                Line::plain(it.record.revision),
                Line::plain(when(it.record.updated_at)),
                Line::plain(it.action),
                Line::plain(&it.actor),
                reason,
            ]
        });
        self.ui.table(&["REVISION", "WHEN", "WHAT", "WHO"], rows)
    }

    pub(super) fn review(&self, review: &Review) -> Result {
        if self.json {
            return self.ui.json(review);
        }
        let proposal = &review.proposal;
        let text = |value: &Option<String>| Line::plain(value.as_deref().unwrap_or_default());
        let stale =
            if review.stale { " and stale: the record has changed since, so it can only be rejected" } else { "" };
        self.fields([
            ("proposal", Line::plain(format_args!("{} ({})", proposal.id, action(review)))),
            ("status", Line::plain(proposal.status).add(Tone::Warning, stale)),
            ("record", text(&proposal.record_id)),
            ("from", Line::plain(format_args!("{}, {}", proposal.author, when(proposal.created_at)))),
            ("reason", text(&proposal.reason)),
            ("decided by", text(&proposal.decided_by)),
            ("note", text(&proposal.note)),
        ])?;
        self.ui.print("")?;
        self.diff(&review.diff, "")
    }

    pub(super) fn diff(&self, lines: &[DiffLine], indent: &str) -> Result {
        lines.iter().try_for_each(|line| {
            let (tone, sign) = match line.side {
                Side::Both => (Tone::Plain, ' '),
                Side::Old => (Tone::Danger, '-'),
                Side::New => (Tone::Good, '+'),
            };
            self.ui.show(&Line::styled(tone, format!("{indent}{sign} {}", line.text).trim_end()))
        })
    }

    pub(super) fn scopes(&self, scopes: &Scopes) -> Result {
        if self.json {
            return self.ui.json(scopes);
        }
        let rows = scopes.scopes.iter().map(|it| {
            let label = Line::plain(it.label.as_deref().unwrap_or_default());
            vec![
                Line::plain(&it.scope),
                Line::plain(it.records),
                Line::plain(if it.applies { "yes" } else { "no" }),
                label,
            ]
        });
        self.ui.table(&["SCOPE", "RECORDS", "APPLIES HERE", "LABEL"], rows)
    }

    pub(super) fn status(&self, status: &Status) -> Result {
        if self.json {
            return self.ui.json(status);
        }
        let Status { approved, short_term, expired, archived, .. } = status;
        let search = status.embedding_model.as_ref().map(|model| format!(", and embeddings from {model}"));
        let fields = [
            ("store", format!("{} ({})", status.location, status.store)),
            (
                "records",
                format!("{approved} approved, {short_term} short-term, {expired} expired, {archived} archived"),
            ),
            ("review", format!("{} pending, {} rejected", count(status.pending, "proposal"), status.rejected)),
            ("scope", status.default_scope.to_string()),
            ("search", format!("keywords{}", search.unwrap_or_default())),
        ];
        self.fields(fields.map(|(name, value)| (name, Line::plain(value))))
    }

    /// Those that have a value.
    fn fields(&self, fields: impl IntoIterator<Item = (&'static str, Line)>) -> Result {
        let given = fields.into_iter().filter(|(_, value)| value.width() > 0);
        self.ui.table(&[], given.map(|(name, value)| vec![Line::styled(Tone::Dim, name), value]))
    }
}
