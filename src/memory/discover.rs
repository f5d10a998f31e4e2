//! Rules that an agent finds in a repository's code. A rule's id ties each later sighting to the first, so that other
//! wording makes no second proposal.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::Content;
use super::store::Transaction;
use super::{
    Action, Actor, Capture, Decision, Effect, Error, Kind, Memory, Outcome, Proposal, Record, Result, Role, Scope,
    State, Writing, entries, read,
};
use crate::text::display::shorten;

const SPACE: &str = "rule";
const RULES_A_PASS: usize = 3;
const FILES_A_PASS: usize = 8;
const ID_LIMIT: usize = 100;
const RULES_A_SCOPE: usize = 2_000;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Discovery {
    /// The repository, as repository:KEY. Default: this one.
    scope: Option<String>,
    /// At most three, which cite at most eight files between them. Leave it out to list the rules that are known.
    #[serde(default)]
    rules: Vec<Rule>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// Names what the rule is about and not its value, such as billing.refund-window. Use a known id where one fits.
    id: String,
    /// A few words that name it.
    title: String,
    /// The rule as the code enforces it, with its conditions and exceptions.
    body: String,
    /// Where the code or a test shows it, as PATH:LINE.
    evidence: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Discovered {
    scope: Scope,
    rules: Vec<Sighting>,
}

#[derive(Debug, Serialize)]
struct Sighting {
    rule_id: String,
    /// Of the proposal or the record.
    id: String,
    title: String,
    /// `pending`, `rejected`, `withdrawn`, `active` or `archived`.
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Effect>,
    /// The reviewer's reason for a rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct Known {
    /// The id of the latest proposal or record.
    latest: String,
    /// For the gist of each wording that was proposed, its proposal.
    wordings: BTreeMap<String, String>,
}

impl Memory {
    /// Proposes all of a pass's rules or none.
    pub(crate) fn discover(&self, actor: &Actor, discovery: &Discovery) -> Result<Discovered> {
        let actor = &actor.as_agent();
        actor.require(Role::Writer)?;
        let scope = self.scope(discovery.scope.as_deref().unwrap_or("repository"))?;
        if !scope.as_str().starts_with("repository:") {
            return Err(Error::invalid(format_args!("rules are discovered in a repository, and {scope} is none")));
        }
        let prefix = format!("{scope} ");
        if discovery.rules.is_empty() {
            let mut store = self.store.read()?;
            let known =
                entries::starting_with::<Known>(&mut *store, SPACE, &prefix)?.into_iter().map(|(key, known)| {
                    let id = key.strip_prefix(&prefix).unwrap_or(&key);
                    Ok(Sighting { outcome: None, ..Sighting::of(id, known.state(&mut *store)?) })
                });
            return Ok(Discovered { rules: known.collect::<Result<_>>()?, scope });
        }
        let ids = check(&discovery.rules)?;
        self.write(actor, Role::Writer, |writing| {
            let mut rules = Vec::new();
            for (rule, id) in discovery.rules.iter().zip(ids) {
                let key = format!("{prefix}{id}");
                let known: Option<Known> = entries::load(&mut *writing.store, SPACE, &key)?;
                if known.is_none()
                    && entries::starting_with::<Known>(&mut *writing.store, SPACE, &prefix)?.len() >= RULES_A_SCOPE
                {
                    return Err(Error::invalid(format_args!("{scope} has reached the limit of {RULES_A_SCOPE} rules")));
                }
                let mut known = known.unwrap_or_default();
                let outcome = writing.sight(rule, &id, &scope, &mut known)?;
                entries::save(&mut *writing.store, SPACE, &key, &known)?;
                rules.push(Sighting::of(&id, outcome));
            }
            Ok(Discovered { scope, rules })
        })
    }
}

/// The ids, in lower case.
fn check(rules: &[Rule]) -> Result<Vec<String>> {
    if rules.len() > RULES_A_PASS {
        return Err(Error::invalid(format_args!(
            "a pass has at most {RULES_A_PASS} rules; send those that matter most"
        )));
    }
    let (mut ids, mut files) = (Vec::new(), BTreeSet::new());
    for rule in rules {
        let id = rule.id.trim().to_lowercase();
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "._-/".contains(character);
        if !(1..=ID_LIMIT).contains(&id.len()) || !id.chars().all(is_plain) {
            let id = shorten(&rule.id, 60);
            return Err(Error::invalid(format_args!("`{id}` is no rule id: use up to {ID_LIMIT} of a-z 0-9 . _ - /")));
        } else if ids.contains(&id) {
            return Err(Error::invalid(format_args!("two rules have the id `{id}`")));
        } else if rule.evidence.iter().all(|evidence| evidence.trim().is_empty()) {
            return Err(Error::invalid(format_args!("`{id}` has no evidence; give PATH:LINE")));
        }
        files.extend(rule.evidence.iter().map(|evidence| file_of(evidence)).filter(|file| !file.is_empty()));
        ids.push(id);
    }
    if files.len() > FILES_A_PASS {
        return Err(Error::invalid(format_args!("a pass cites at most {FILES_A_PASS} files, not {}", files.len())));
    }
    Ok(ids)
}

/// `src/a.py` of `src/a.py:12-20`, `src/a.py#L12` and `src/a.py::test_it`.
pub(super) fn file_of(evidence: &str) -> &str {
    let evidence = evidence.trim().trim_start_matches("./");
    let is_place = |&(at, mark): &(usize, &str)| mark == "#" || !evidence[at + 1..].starts_with(['/', '\\']);
    evidence.match_indices([':', '#']).find(is_place).map_or(evidence, |(at, _)| &evidence[..at])
}

impl Known {
    /// The proposal that waits, else the record, else the proposal that was rejected.
    fn state(&self, store: &mut dyn Transaction) -> Result<Outcome> {
        let proposal = self.latest.starts_with(super::record::PROPOSAL_PREFIX);
        let id = match proposal.then(|| read::proposal(store, &self.latest)).transpose()? {
            None => self.latest.clone(),
            Some(Proposal { status, record_id: Some(id), .. }) if status != Decision::Pending => id,
            Some(proposal) => return Ok(Outcome::of_proposal(Effect::Unchanged, proposal)),
        };
        Ok(Outcome::of_record(Effect::Unchanged, read::record(store, &id)?))
    }
}

impl Writing<'_> {
    /// Lets the rules that led to one of `ids` start anew.
    pub(super) fn forget_sightings(&mut self, ids: &[String]) -> Result<()> {
        for (key, mut known) in entries::starting_with::<Known>(&mut *self.store, SPACE, "")? {
            if ids.contains(&known.latest) {
                self.store.remove_entry(SPACE, &key)?;
            } else if known.wordings.values().any(|id| ids.contains(id)) {
                known.wordings.retain(|_, id| !ids.contains(id));
                entries::save(&mut *self.store, SPACE, &key, &known)?;
            }
        }
        Ok(())
    }

    fn sight(&mut self, rule: &Rule, id: &str, scope: &Scope, known: &mut Known) -> Result<Outcome> {
        let capture = Capture {
            title: Some(rule.title.clone()),
            body: rule.body.clone(),
            kind: Some(Kind::Rule),
            scope: Some(scope.to_string()),
            evidence: rule.evidence.clone(),
            ..Capture::default()
        };
        let content = self.memory.content(&capture)?;
        let state = (!known.latest.is_empty()).then(|| known.state(&mut *self.store)).transpose()?;
        let (record, proposal) = state.map_or((None, None), |state| (state.record, state.proposal));
        let earlier = known.wordings.get(&content.gist()).map(|id| read::proposal(&mut *self.store, id)).transpose()?;
        let outcome = match (record, proposal, earlier) {
            (Some(record), ..) if record.status == State::Archived => {
                return Ok(Outcome::of_record(Effect::Archived, record));
            }
            (Some(record), ..) if record.content.gist() == content.gist() => {
                return Ok(Outcome::of_record(Effect::Unchanged, record));
            }
            (.., Some(earlier)) if earlier.status == Decision::Rejected => {
                return Ok(Outcome::of_proposal(Effect::Rejected, earlier));
            }
            // What a person may be reading is never rewritten.
            (_, Some(waiting), _) if waiting.status == Decision::Pending => {
                return Ok(Outcome::of_proposal(Effect::Unchanged, waiting));
            }
            // A person has reworded what they accepted, and the code still reads as it did.
            (Some(record), _, Some(earlier)) if earlier.id == known.latest && earlier.status != Decision::Withdrawn => {
                return Ok(Outcome::of_record(Effect::Unchanged, record));
            }
            (Some(record), ..) => self.revise(record, content.clone(), id)?,
            (None, last, _) => {
                let rejected = last.filter(|it| it.status == Decision::Rejected);
                let before = rejected.map(|it| format!(" Another wording, {}, was rejected.", it.id));
                self.capture_because(&capture, &format!("Found in the code as {id}.{}", before.unwrap_or_default()))?
            }
        };
        known.latest.clone_from(&outcome.id);
        known.wordings.extend(outcome.proposal.as_ref().map(|proposal| (content.gist(), proposal.id.clone())));
        Ok(outcome)
    }

    fn revise(&mut self, record: Record, found: Content, id: &str) -> Result<Outcome> {
        let content =
            Content { title: found.title, body: found.body, evidence: found.evidence, ..record.content.clone() };
        self.refuse_copy(&record, &content)?;
        self.submit(Action::Change, content, Some(record), Some(&format!("The code of {id} now reads differently.")))
    }
}

impl Sighting {
    fn of(rule_id: &str, found: Outcome) -> Self {
        let of_record = found.record.map(|it| (it.content.title, it.status.to_string(), None));
        let of_proposal = found.proposal.map(|it| (it.content.title, it.status.to_string(), it.note));
        let (title, status, note) = of_record.or(of_proposal).unwrap_or_default();
        Self { rule_id: rule_id.to_owned(), id: found.id, title, status, outcome: Some(found.outcome), note }
    }
}
