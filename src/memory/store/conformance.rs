//! What every store must do beneath memory's rules.

use std::sync::Arc;

use serde_json::json;

use super::{Filter, Sqlite};
use crate::memory::conformance::{Bench, agent, of, person};
use crate::memory::{Memory, Role, Settings, migrate};

pub(in crate::memory) fn entries_come_in_the_order_of_their_bytes(it: Bench) {
    let mut store = it.memory.store.write().unwrap();
    for (space, key) in [("s", "é"), ("s", "a"), ("s", "B"), ("s", ""), ("s", "a-b"), ("s", "gone"), ("t", "b")] {
        store.put_entry(space, key, "{}").unwrap();
    }
    store.remove_entry("s", "gone").unwrap();
    let mut keys =
        |after, limit| store.entries("s", after, limit).unwrap().into_iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(keys(None, usize::MAX), ["", "B", "a", "a-b", "é"]);
    assert_eq!(keys(Some("B"), 2), ["a", "a-b"]);
}

pub(in crate::memory) fn the_largest_record_and_session_name_fit(it: Bench) {
    // Han characters that do not repeat, so that nothing compresses and nearly every pair is a term.
    let mut state = 1_u32;
    let mut text = |length| -> String {
        let next = |_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            char::from_u32(0x4e00 + (state >> 8) % 20_000).unwrap()
        };
        (0..length).map(next).collect()
    };
    let (body, evidence, session) = (text(100_000), [text(4_000), text(4_000)], text(4_000));
    let request = json!({"title": "large", "body": body, "evidence": evidence, "session": session});
    let [first, second] = [(); 2].map(|()| it.memory.checkpoint(&agent(), &of(request.clone())).unwrap().id);
    assert_eq!((first, it.find(&body[..30])), (second, vec!["large".to_owned()]));
}

pub(in crate::memory) fn a_shortlist_loses_no_good_match(it: Bench) {
    let rows = (0..600).map(|number| {
        let rare = if number % 30 == 0 { "sonar" } else { "" };
        let scope = if number == 7 { "user" } else { "organization" };
        (String::new(), of(json!({"body": format!("buoy {rare} n{number}"), "scope": scope})))
    });
    it.memory.import(&person(), &rows.collect::<Vec<_>>()).unwrap();
    let gone = it.add(json!({"body": "sonar"})).id;
    it.memory.archive(&person(), &gone, None).unwrap();
    let terms = ["buoy", "sonar"].map(String::from);
    let find = |filter: &Filter| it.memory.store.read().unwrap().matches(&terms, filter, 5).unwrap();
    let all = Filter::active(it.memory.now());
    let found = find(&all);
    assert_eq!((found.frequencies, found.total, found.candidates.len()), (vec![600, 20], 601, 5));
    assert!(found.candidates.iter().all(|(.., terms)| terms.contains("sonar")));
    let beyond = find(&Filter { scopes: vec![it.memory.scope("user").unwrap()], ..all });
    assert_eq!(beyond.candidates.iter().map(|it| it.0).collect::<Vec<_>>(), [8]);
}

pub(in crate::memory) fn the_index_follows_edits_among_thousands(it: Bench) {
    let rows = (0..1_100).map(|number| (String::new(), of(json!({"body": format!("buoy drifts n{number}")}))));
    it.memory.import(&person(), &rows.collect::<Vec<_>>()).unwrap();
    let find = |query: &str| it.memory.search(&of(json!({"query": query, "limit": 200}))).unwrap();
    for (old, new) in [("n3", "buoy buoy buoy"), ("n1090", "anchor")] {
        let change = json!({"id": find(old).results[0].record.id, "expected_revision": 1, "body": new});
        it.memory.change(&person(), &of(change)).unwrap();
    }
    let terms = ["buoy", "n3", "n1090", "anchor"].map(String::from);
    let matches = it.memory.store.read().unwrap().matches(&terms, &Filter::active(it.memory.now()), 1).unwrap();
    assert_eq!((matches.frequencies, matches.candidates[0].0), (vec![1_099, 0, 0, 1], 1_091));
    assert!(find("buoy").results.iter().any(|hit| hit.record.content.body == "buoy buoy buoy"));
    assert!(find("buoy").more && !find("anchor").more);
}

pub(in crate::memory) fn a_copy_out_and_back_holds_everything(it: Bench) {
    let record = it.add(json!({"body": "Tides in métres 内"})).record.unwrap();
    it.memory.archive(&person(), &it.add(json!({"body": "old tides"})).id, None).unwrap();
    it.propose(json!({"body": "waves", "idempotency_key": "k"}));
    let add_the_rest = |writing: &mut crate::memory::Writing<'_>| {
        writing.store.put_vector(&record, "m", &[0, 255, 7])?;
        writing.enqueue("kind", "key", &[1], None)
    };
    it.memory.write(&agent(), Role::Writer, add_the_rest).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.db");
    it.memory.backup(&path).unwrap();
    assert!(it.memory.backup(&path).is_err());
    let copy = Memory::new(Arc::new(Sqlite::new(path)), Settings::default());
    assert_eq!(copy.search(&of(json!({"query": "tides"}))).unwrap().results[0].record, record);

    it.add(json!({"body": "later tides"}));
    let copied = migrate::copy(&mut *copy.store.read().unwrap(), it.memory.store.write().unwrap(), &|_| ()).unwrap();
    assert_eq!(copied.into_values().collect::<Vec<_>>(), [2, 3, 1, 1, 2, 1, 1]);
    let found =
        it.memory.store.read().unwrap().matches(&["tide".to_owned()], &Filter::active(it.memory.now()), 9).unwrap();
    assert_eq!((found.frequencies, &found.candidates[0].1), (vec![1], &record));
    assert_eq!(it.memory.jobs(0, 9).unwrap().results, copy.jobs(0, 9).unwrap().results);
}
