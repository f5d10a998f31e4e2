//! Gathering, upkeep, interviews and discovery, on every store, with a clock that a test can move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::*;
use crate::model::{MockProvider, Reply};
use crate::tools;

pub(super) mod discovery;
pub(super) mod erasing;
pub(super) mod gathering;
pub(super) mod interviews;
pub(super) mod tidying;

/// Part of `conformance::suite!`, whose arguments it takes.
macro_rules! cases {
    ($attributes:tt $fresh:ident) => {
        $crate::memory::workflow_tests::cases!(@each $attributes $fresh:
            discovery::a_rule_keeps_one_proposal_and_then_one_record
            discovery::a_rejected_rule_returns_only_if_it_has_changed
            discovery::a_pass_is_small_and_all_or_nothing
            erasing::no_row_keeps_an_erased_text_and_the_rest_works_on
            erasing::a_tombstone_of_format_1_opens
            erasing::an_erased_rule_can_be_found_anew
            erasing::an_interview_goes_with_its_record_and_what_repeats_it_is_named
            erasing::a_proposal_is_erased_unless_it_was_accepted
            gathering::nothing_is_gathered_until_it_is_on_and_a_rule_allows_it
            gathering::all_four_patterns_must_match_and_deny_wins
            gathering::an_event_gives_masked_proposals_once_even_from_an_admin
            gathering::a_denial_reaches_events_that_wait
            gathering::only_plain_facts_of_a_trusted_source_skip_a_relaxed_review
            gathering::the_limits_hold_and_say_so
            gathering::a_provider_that_fails_is_tried_again_and_cannot_choose_the_scope
            gathering::old_events_go_with_their_jobs_and_leave_their_proposals
            interviews::each_answered_track_becomes_one_proposal_with_the_advice_apart
            interviews::a_retry_gets_its_first_answer_and_a_late_call_is_refused
            interviews::a_step_out_of_turn_changes_nothing
            interviews::the_limits_count_characters_and_leave_room_to_wrap_up
            interviews::an_interview_outlives_its_forgotten_checkpoint_but_not_its_time
            tidying::a_stale_or_faulty_policy_is_refused_whole
            tidying::the_policy_sets_the_usual_lives
            tidying::near_copies_are_proposed_for_merging_once
            tidying::old_records_are_questioned_within_the_limit_and_never_archived_unasked
            tidying::an_idempotency_key_is_kept_for_thirty_days
            tidying::the_overview_links_related_records
            tidying::entries_of_format_1_open_and_a_newer_one_is_refused
        );
    };
    (@each $attributes:tt $fresh:ident: $($file:ident::$case:ident)*) => {
        $($crate::memory::workflow_tests::cases!(@one $attributes $fresh $file $case);)*
    };
    (@one [$($attribute:tt)*] $fresh:ident $file:ident $case:ident) => {
        #[test]
        $($attribute)*
        fn $case() {
            let (store, _keep) = $fresh();
            $crate::memory::workflow_tests::$file::$case(store);
        }
    };
}
pub(super) use cases;

struct Bench {
    memory: Memory,
    hours: Arc<AtomicI64>,
}

fn agent() -> Actor {
    Actor::new("writer token", Role::Writer)
}

fn person() -> Actor {
    Actor::new("person", Role::Admin).approving(true).unwrap()
}

impl Bench {
    fn new(store: Arc<dyn Store>) -> Self {
        let (hours, start) = (Arc::new(AtomicI64::new(0)), Utc::now());
        let passed = Arc::clone(&hours);
        let clock = Arc::new(move || start + TimeDelta::hours(passed.load(Ordering::Relaxed)));
        let settings = Settings { repository: Scope::of_origin("git@host:here"), ..Settings::default() };
        let memory = Memory { clock, ..Memory::new(store, settings) };
        Self { memory, hours }
    }

    fn wait(&self, hours: i64) {
        self.hours.fetch_add(hours, Ordering::Relaxed);
    }

    fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        tools::memory::call(&self.memory, tool, arguments, &agent())
    }

    fn try_set(&self, changes: Value) -> Result<SavedPolicy> {
        self.memory.set_policy(&person(), self.memory.policy()?.revision, changes.as_object().unwrap().clone())
    }

    fn set(&self, changes: Value) {
        self.try_set(changes).unwrap();
    }

    fn add(&self, capture: Value) -> String {
        self.memory.capture(&person(), &serde_json::from_value(capture).unwrap()).unwrap().id
    }

    /// Runs the jobs that are due, and gives their errors.
    fn work(&self) -> Vec<String> {
        let (mut handlers, mut errors) = (Handlers::default(), Vec::new());
        upkeep::register(&mut handlers);
        self.memory.work(&handlers, &AtomicBool::new(false), &mut |ended| errors.extend(ended.error)).unwrap();
        errors
    }

    fn pending(&self) -> Vec<Proposal> {
        self.memory
            .proposals(&Sieve { limit: Some(100), ..Sieve::default() })
            .unwrap()
            .results
            .into_iter()
            .map(|it| it.proposal)
            .collect()
    }
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}
