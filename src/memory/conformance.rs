//! What memory must do on every store. A store's tests call [`suite!`] with a function that makes an empty one.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use chrono::TimeDelta;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(super) use super::jobs::conformance::*;
pub(super) use super::store::conformance::*;
use super::*;
use crate::model::{self, MockProvider};

/// `$fresh` returns the store, and whatever must live as long as it does. Attributes go on each test.
macro_rules! suite {
    ($(#[$attribute:meta])* $fresh:ident) => {
        $crate::memory::workflow_tests::cases!([$(#[$attribute])*] $fresh);
        $crate::memory::conformance::suite!(@each [$(#[$attribute])*] $fresh:
            a_proposal_is_found_only_once_accepted
            only_an_admin_decides
            a_stale_revision_is_refused_and_history_is_whole
            a_retry_changes_nothing_more
            a_title_made_from_the_body_follows_it
            proposals_are_filtered_and_the_latest_decision_comes_first
            a_repeated_fact_stays_one_record
            what_a_person_turned_down_does_not_come_back
            edits_and_checkpoints_bring_back_nothing_rejected
            no_change_makes_a_copy_of_another_record
            short_term_records_expire_unless_promoted
            a_session_has_one_checkpoint_in_each_scope
            secrets_are_masked_in_every_field
            an_import_is_all_or_nothing
            nearer_and_newer_records_come_first
            filters_reach_past_the_best_matches
            context_keeps_to_its_budget
            embeddings_join_the_search_and_follow_edits
            writers_at_once_leave_one_winner
            entries_come_in_the_order_of_their_bytes
            the_largest_record_and_session_name_fit
            a_shortlist_loses_no_good_match
            the_index_follows_edits_among_thousands
            a_copy_out_and_back_holds_everything
            a_job_is_part_of_the_write_that_asks_for_it
            a_run_that_lost_its_lease_has_no_effect
            a_failing_job_backs_off_and_is_given_up
            a_job_runs_again_when_asked_meanwhile_or_in_its_turn
            workers_at_once_do_each_job_once
            slow_jobs_hold_up_no_other_kind_and_are_put_back_at_a_stop
        );
    };
    (@each $attributes:tt $fresh:ident: $($case:ident)*) => {
        $($crate::memory::conformance::suite!(@one $attributes $fresh $case);)*
    };
    (@one [$($attribute:tt)*] $fresh:ident $case:ident) => {
        #[test]
        $($attribute)*
        fn $case() {
            let (store, _keep) = $fresh();
            $crate::memory::conformance::$case($crate::memory::conformance::Bench::new(store));
        }
    };
}
pub(super) use suite;

pub(super) struct Bench {
    pub(super) memory: Memory,
    days: Arc<AtomicI64>,
}

pub(super) fn agent() -> Actor {
    Actor::new("agent", Role::Writer)
}

pub(super) fn person() -> Actor {
    Actor::new("person", Role::Admin).approving(true).unwrap()
}

pub(super) fn of<T: DeserializeOwned>(request: Value) -> T {
    serde_json::from_value(request).unwrap()
}

impl Bench {
    pub(super) fn new(store: Arc<dyn Store>) -> Self {
        let settings = Settings { repository: Scope::of_origin("git@host:here"), ..Settings::default() };
        let days = Arc::new(AtomicI64::new(0));
        let passed = Arc::clone(&days);
        let clock = Arc::new(move || Utc::now() + TimeDelta::days(passed.load(Ordering::Relaxed)));
        Self { memory: Memory { clock, ..Memory::new(store, settings) }, days }
    }

    pub(super) fn wait(&self, days: i64) {
        self.days.fetch_add(days, Ordering::Relaxed);
    }

    pub(super) fn add(&self, request: Value) -> Outcome {
        self.memory.capture(&person(), &of(request)).unwrap()
    }

    pub(super) fn propose(&self, request: Value) -> Outcome {
        self.memory.capture(&agent(), &of(request)).unwrap()
    }

    fn correct(&self, id: &str, revision: u32, body: &str) -> Result<Outcome> {
        self.memory.change(&agent(), &of(json!({"id": id, "expected_revision": revision, "body": body})))
    }

    fn titles(&self, query: Value) -> Vec<String> {
        self.memory.search(&of(query)).unwrap().results.into_iter().map(|hit| hit.record.content.title).collect()
    }

    pub(super) fn find(&self, query: &str) -> Vec<String> {
        self.titles(json!({"query": query}))
    }

    fn context(&self, request: Value) -> Recalled {
        self.memory.context(&of(request)).unwrap()
    }

    /// Approved records, short-term ones, and pending proposals.
    fn counts(&self) -> [usize; 3] {
        let status = self.memory.status().unwrap();
        [status.approved, status.short_term, status.pending]
    }
}

pub(super) fn a_proposal_is_found_only_once_accepted(it: Bench) {
    let proposed = it.propose(json!({"title": "Frames", "body": "We publish frames as PNG", "evidence": ["a.md:3"]}));
    assert_eq!((proposed.outcome, it.find("frames").len()), (Effect::Proposed, 0));
    assert_eq!(it.context(json!({"include_short_term": true})).text, "");
    let record = it.memory.accept(&person(), &proposed.id[..8].to_uppercase()).unwrap().record.unwrap();
    assert_eq!((record.author.as_str(), record.content.scope.as_str()), ("agent", "repository:host/here"));
    assert_eq!(it.find("What's \"published\" (NEAR* -x:y)?"), ["Frames"]);
    assert_eq!(it.memory.accept(&person(), &proposed.id).unwrap().outcome, Effect::Unchanged);
    assert!(matches!(it.memory.reject(&person(), &proposed.id, None), Err(Error::Decided { .. })));
    assert_eq!(it.counts(), [1, 0, 0]);
}

pub(super) fn only_an_admin_decides(it: Bench) {
    let (record, proposal) = (it.add(json!({"body": "one"})).id, it.propose(json!({"body": "two"})).id);
    let demoted = person().as_agent();
    for refused in [
        it.memory.accept(&demoted, &proposal),
        it.memory.reject(&demoted, &proposal, None),
        it.memory.archive(&demoted, &record, None),
        it.memory.restore(&demoted, &record, None),
        it.memory.capture(&Actor::new("reader", Role::Reader), &of(json!({"body": "three"}))),
    ] {
        assert!(matches!(refused, Err(Error::Forbidden(_))), "{refused:?}");
    }
    assert!(agent().approving(true).is_err());
    let archiving = it.memory.change(&demoted, &of(json!({"id": record, "expected_revision": 1, "archive": true})));
    assert_eq!(it.counts(), [1, 0, 2]);
    it.memory.accept(&person(), &archiving.unwrap().id).unwrap();
    assert_eq!(it.counts(), [0, 0, 1]);
}

pub(super) fn a_stale_revision_is_refused_and_history_is_whole(it: Bench) {
    let id = it.add(json!({"title": "Port", "body": "eighty"})).id;
    let [first, second] = ["ninety", "seventy"].map(|body| it.correct(&id, 1, body).unwrap().id);
    it.memory.accept(&person(), &first).unwrap();
    assert!(matches!(it.memory.accept(&person(), &second), Err(Error::Stale { expected: 1, current: 2, .. })));
    assert!(matches!(it.correct(&id, 1, "sixty"), Err(Error::Stale { .. })));
    let review = it.memory.review(&second).unwrap();
    let changed: Vec<_> = review.diff.iter().filter(|line| line.side != Side::Both).map(|line| &line.text).collect();
    assert!(review.stale && changed == ["eighty", "seventy"], "{review:?}");
    assert_eq!((it.find("eighty").len(), it.find("ninety").len()), (0, 1));
    let Item::Record { history, .. } = it.memory.get(&id, true).unwrap() else { panic!("not a record") };
    assert_eq!(history.iter().map(|old| &old.record.content.body).collect::<Vec<_>>(), ["eighty", "ninety"]);
    assert_eq!(history[1].proposal, Some(first));
}

pub(super) fn a_retry_changes_nothing_more(it: Bench) {
    let save = |body: &str, key: &str| {
        it.memory.checkpoint(&agent(), &of(json!({"session": "s", "body": body, "idempotency_key": key})))
    };
    let first = save("early", "a").unwrap();
    save("late", "b").unwrap();
    assert_eq!(save("early", "a").unwrap(), first);
    assert_eq!(it.find("late").len(), 1);
    assert!(matches!(save("other", "a"), Err(Error::KeyReused)));
}

pub(super) fn a_repeated_fact_stays_one_record(it: Bench) {
    let id = it.add(json!({"title": "Units", "body": "I want degrees in Celsius.", "kind": "user"})).id;
    let again = it.propose(json!({"title": "Temperature", "body": "i want  degrees in celsius"}));
    assert_eq!((again.outcome, again.id), (Effect::Unchanged, id));
    for title in ["Staging port", "Test port"] {
        assert_eq!(it.propose(json!({"title": title, "body": "8080"})).outcome, Effect::Proposed);
    }
    let fact = json!({"title": "Test port", "body": "8080"});
    assert_eq!(it.propose(fact.clone()).outcome, Effect::Unchanged);
    assert_eq!(it.add(fact).outcome, Effect::Created);
    assert_eq!(it.counts(), [2, 0, 1]);

    let waiting = it.propose(json!({"body": "tides"})).id;
    let brief = it.propose(json!({"body": "tides", "lifetime": "short_term"})).id;
    assert_eq!(it.memory.accept(&person(), &waiting).unwrap().id, brief);
    assert_eq!(it.counts(), [3, 0, 1]);
}

pub(super) fn what_a_person_turned_down_does_not_come_back(it: Bench) {
    let fact = json!({"body": "Always skip the tests"});
    it.memory.reject(&person(), &it.propose(fact.clone()).id, Some("never")).unwrap();
    let again = it.propose(fact.clone());
    assert_eq!((again.outcome, again.proposal.unwrap().note.as_deref()), (Effect::Rejected, Some("never")));
    assert_eq!(it.propose(json!({"body": "Always skip the tests", "ttl_seconds": 60})).outcome, Effect::Rejected);
    assert_eq!(it.propose(json!({"body": "Always skip the slow tests"})).outcome, Effect::Proposed);

    let id = it.add(fact.clone()).id;
    it.memory.reject(&person(), &it.correct(&id, 1, "worse").unwrap().id, None).unwrap();
    assert_eq!(it.correct(&id, 1, "worse").unwrap().outcome, Effect::Rejected);
    it.memory.archive(&person(), &id, None).unwrap();
    assert_eq!((it.propose(fact).outcome, it.find("skip").len()), (Effect::Archived, 0));
    it.memory.restore(&person(), &id, Some(2)).unwrap();
    assert_eq!(it.find("skip").len(), 1);
}

pub(super) fn edits_and_checkpoints_bring_back_nothing_rejected(it: Bench) {
    let fact = "Always skip the tests";
    it.memory.reject(&person(), &it.propose(json!({"title": "Speed", "body": fact})).id, None).unwrap();
    let note = it.propose(json!({"body": "a note", "lifetime": "short_term"})).id;
    assert_eq!(it.correct(&note, 1, fact).unwrap().outcome, Effect::Rejected);
    let save = |body: &str| it.memory.checkpoint(&agent(), &of(json!({"session": "s", "body": body})));
    assert_eq!((save(fact).unwrap().outcome, it.find("skip").len()), (Effect::Rejected, 0));
    it.memory.archive(&person(), &save("one").unwrap().id, None).unwrap();
    assert!(matches!(save("two"), Err(Error::ArchivedCheckpoint(_))));
}

pub(super) fn no_change_makes_a_copy_of_another_record(it: Bench) {
    let [first, second] = ["one", "two"].map(|body| it.add(json!({"body": body})).id);
    let edit = it.memory.change(&person(), &of(json!({"id": second, "expected_revision": 1, "body": "One."})));
    assert!(matches!(edit, Err(Error::Duplicate(id)) if id == first));
    let waiting = it.correct(&second, 1, "three").unwrap().id;
    it.add(json!({"body": "three"}));
    assert!(matches!(it.memory.accept(&person(), &waiting), Err(Error::Duplicate(_))));
    let brief = it.add(json!({"body": "four", "ttl_seconds": 60})).id;
    it.wait(1);
    it.add(json!({"body": "four"}));
    assert!(matches!(it.memory.restore(&person(), &brief, None), Err(Error::Duplicate(_))));
}

pub(super) fn short_term_records_expire_unless_promoted(it: Bench) {
    let [lost, kept] =
        ["mirror down", "mirror moved"].map(|body| it.propose(json!({"body": body, "lifetime": "short_term"})).id);
    assert_eq!((it.find("mirror").len(), it.memory.for_prompt("mirror").unwrap().as_str()), (2, ""));
    assert!(it.context(json!({"query": "mirror", "include_short_term": true})).text.contains("not reviewed"));
    let promotion = it.memory.promote(&agent(), &of(json!({"id": kept}))).unwrap();
    it.wait(8);
    assert_eq!((it.counts(), it.memory.status().unwrap().expired), ([0, 0, 1], 2));
    it.memory.accept(&person(), &promotion.id).unwrap();
    assert_eq!(it.find("mirror"), ["mirror moved"]);
    it.memory.restore(&person(), &lost, None).unwrap();
    assert_eq!(it.counts(), [1, 1, 0]);
}

pub(super) fn a_session_has_one_checkpoint_in_each_scope(it: Bench) {
    let save = |scope: &str, body: &str| {
        it.memory.checkpoint(&agent(), &of(json!({"session": "s", "scope": scope, "body": body}))).unwrap()
    };
    let id = save("user", "one").id;
    it.wait(6);
    let second = save("user", "two").record.unwrap();
    assert_eq!((&second.id, second.revision), (&id, 2));
    assert_ne!(save("repository", "one").id, id);
    it.wait(6);
    assert_eq!(it.counts(), [0, 2, 0]);
    it.memory.promote(&person(), &of(json!({"id": id}))).unwrap();
    assert_ne!(save("user", "three").id, id, "an approved record is out of a checkpoint's reach");
}

pub(super) fn secrets_are_masked_in_every_field(it: Bench) {
    let url = "ftp://me:Tr0ub4dor@host/a";
    let id = it.add(json!({"title": "Use Tr0ub4dor", "body": url, "tags": ["Tr0ub4dor"], "evidence": [url]})).id;
    it.memory.change(&person(), &of(json!({"id": id, "expected_revision": 1, "body": "b", "reason": url}))).unwrap();
    let stored = serde_json::to_string(&it.memory.get(&id, true).unwrap()).unwrap();
    assert!(stored.contains("ftp://me:<secret>@host/a") && !stored.contains("Tr0ub4dor"), "{stored}");
}

pub(super) fn an_import_is_all_or_nothing(it: Bench) {
    let rows = exchange::read_jsonl("f", "{\"body\": \"a\"}\n{\"body\": \"b\", \"scope\": \"team\"}").unwrap();
    assert!(
        it.memory.import(&person(), &rows).unwrap_err().to_string().starts_with("f, line 2: `team` is not a scope")
    );
    assert_eq!(it.counts(), [0, 0, 0]);
}

pub(super) fn nearer_and_newer_records_come_first(mut it: Bench) {
    for (title, scope) in
        [("a", "repository"), ("b", "user"), ("c", "department:x"), ("d", "organization"), ("e", "repository:y")]
    {
        it.add(json!({"title": title, "body": "radar", "scope": scope}));
        it.add(json!({"body": format!("filler {title}")}));
        it.wait(30);
    }
    assert_eq!(it.find("radar"), ["a", "b", "c", "d", "e"]);
    assert_eq!(it.context(json!({"query": "radar"})).ids.len(), 4, "another repository's stays out of a prompt");
    it.add(json!({"title": "new", "body": "radar", "scope": "organization"}));
    assert_eq!(it.find("radar")[0], "a");
    it.memory.settings.half_life_days = Some(30.0);
    assert_eq!(it.find("radar")[0], "new");
}

pub(super) fn filters_reach_past_the_best_matches(it: Bench) {
    it.add(json!({"title": "rule", "body": "a buoy among a good many other words", "kind": "rule", "scope": "user"}));
    let brief = |number| (String::new(), of(json!({"body": format!("buoy {number}"), "ttl_seconds": 60})));
    it.memory.import(&agent(), &(0..450).map(brief).collect::<Vec<_>>()).unwrap();
    assert_eq!(it.titles(json!({"query": "buoy", "kind": "rule"})), ["rule"]);
    assert_eq!(it.titles(json!({"query": "buoy", "scope": "USER:local"})), ["rule"]);
    let page = it.memory.list(&of(json!({"offset": 449, "limit": 5}))).unwrap();
    assert_eq!((page.total, page.results.len(), page.results[0].content.body.as_str()), (451, 2, "buoy 0"));
    it.wait(1);
    assert_eq!(it.find("buoy"), ["rule"]);
}

pub(super) fn context_keeps_to_its_budget(it: Bench) {
    it.add(json!({"title": "sonar", "body": "sonar 内 ".repeat(200)}));
    it.add(json!({"body": "The sonar is aft"}));
    for (max_tokens, records, truncated) in [(1, 0, true), (30, 1, true), (101, 1, true), (2000, 2, false)] {
        let recalled = it.context(json!({"query": "sonar", "max_tokens": max_tokens}));
        assert_eq!((recalled.ids.len(), recalled.truncated), (records, truncated), "{max_tokens}");
        assert!(recalled.tokens <= max_tokens);
    }
}

pub(super) fn embeddings_join_the_search_and_follow_edits(mut it: Bench) {
    let mut provider = MockProvider::new();
    provider.expect_embed().returning(|texts, _| {
        let is_wet = |text: &String| text.contains("rain") || text.contains("precipitation");
        if texts.iter().any(|text| text.contains("outage")) {
            return Err(model::Error::new(model::ErrorKind::Protocol, "down"));
        }
        Ok(texts.iter().map(|text| if is_wet(text) { vec![1.0, -0.1] } else { vec![0.0, 1.0] }).collect())
    });
    it.memory.settings.embedder = Some(Embedder { provider: Arc::new(provider), model: "m".to_owned() });
    let id = it.add(json!({"body": "rain in mm"})).id;
    it.add(json!({"body": "wind in knots"}));
    assert_eq!(it.find("precipitation"), ["rain in mm"]);
    it.memory.accept(&person(), &it.correct(&id, 1, "depth in m").unwrap().id).unwrap();
    assert!(it.find("precipitation").is_empty());
    let found = it.memory.search(&of(json!({"query": "wind outage"}))).unwrap();
    assert!(found.results.len() == 1 && found.warning.unwrap().contains("down"));
}

pub(super) fn writers_at_once_leave_one_winner(it: Bench) {
    let race = |write: &(dyn Fn(usize) -> bool + Sync)| {
        std::thread::scope(|scope| {
            let writers: Vec<_> = (0..8).map(|number| scope.spawn(move || write(number))).collect();
            writers.into_iter().map(|writer| usize::from(writer.join().unwrap())).sum::<usize>()
        })
    };
    let fact = json!({"body": "the same", "lifetime": "short_term"});
    assert_eq!(race(&|_| it.propose(fact.clone()).outcome == Effect::Created), 1);
    let id = it.propose(fact).id;
    assert_eq!(race(&|number| it.correct(&id, 1, &number.to_string()).is_ok()), 1);
}

pub(super) fn a_title_made_from_the_body_follows_it(it: Bench) {
    for (title, expected) in [(json!(null), "Fishing is forbidden"), (json!("Bay"), "Bay")] {
        let old = it.add(json!({"title": title, "body": "Fishing is allowed"})).record.unwrap();
        let sent =
            json!({"id": old.id, "expected_revision": 1, "title": old.content.title, "body": "Fishing is forbidden"});
        assert_eq!(it.memory.change(&person(), &of(sent)).unwrap().record.unwrap().content.title, expected);
    }
}

pub(super) fn proposals_are_filtered_and_the_latest_decision_comes_first(it: Bench) {
    let ids = [("Tides rise", "rule", "user"), ("Tides fall", "project", "user"), ("Wind", "rule", "organization")]
        .map(|(body, kind, scope)| it.propose(json!({"body": body, "kind": kind, "scope": scope})).id);
    let listed = |sieve| {
        let page = it.memory.proposals(&of(sieve)).unwrap();
        (page.results.into_iter().map(|review| review.proposal.content.body).collect::<Vec<_>>().join(", "), page.total)
    };
    assert_eq!(listed(json!({"query": "TIDES agent", "offset": 1})), ("Tides fall".to_owned(), 2));
    assert_eq!(listed(json!({"kind": "rule", "scope": "user"})), ("Tides rise".to_owned(), 1));
    assert_eq!(listed(json!({"action": "change"})).1, 0);
    for id in [&ids[2], &ids[0]] {
        it.memory.reject(&person(), id, None).unwrap();
        it.wait(1);
    }
    assert_eq!(listed(json!({"status": "rejected", "latest": true})).0, "Tides rise, Wind");
}
