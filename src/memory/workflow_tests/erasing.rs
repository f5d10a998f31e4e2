use super::*;
use crate::memory::store::TABLES;

impl Bench {
    fn erase(&self, id: &str) -> Erasure {
        let preview = self.memory.preview_erasure(&person(), id).unwrap();
        self.memory.erase(&person(), &preview.id, &[]).unwrap()
    }

    fn all_rows(&self) -> String {
        let (mut store, mut text) = (self.memory.store.read().unwrap(), String::new());
        for table in TABLES {
            let mut add = |rows: &[_]| {
                text += &format!("{rows:?}");
                Ok(())
            };
            store.visit_rows(table, &mut add).unwrap();
        }
        text
    }

    fn found(&self, query: &str) -> Vec<String> {
        let found = self.memory.search(&Query { query: query.to_owned(), ..Query::default() }).unwrap();
        found.results.into_iter().map(|hit| hit.record.id).collect()
    }
}

pub(in crate::memory) fn no_row_keeps_an_erased_text_and_the_rest_works_on(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let near = bench.add(json!({"body": "Frames for the website are always published as PNG files by us"}));
    let capture = json!({"body": "Frames for the website are always published as PNG files by us, Quillfeather", "idempotency_key": "k"});
    let proposed = bench.call("memory_capture", capture.clone()).unwrap();
    let id = bench.memory.accept(&person(), proposed["id"].as_str().unwrap()).unwrap().id;
    bench.set(json!({"consolidation": true}));
    bench.work();
    let [merger] = &bench.pending()[..] else { panic!("{:?}", bench.pending()) };
    bench.memory.accept(&person(), &merger.id).unwrap();
    bench.memory.restore(&person(), &near, None).unwrap();
    bench
        .call("memory_propose_change", json!({"id": id, "expected_revision": 1, "body": "Quillfeather left"}))
        .unwrap();
    let change = Change { id: id.clone(), expected_revision: 1, body: Some("Frames".into()), ..Change::default() };
    let record = bench.memory.change(&person(), &change).unwrap().record.unwrap();
    bench.memory.write(&person(), Role::Admin, |it| it.store.put_vector(&record, "quillfeather", &[1])).unwrap();

    assert!(matches!(bench.memory.preview_erasure(&agent(), &id), Err(Error::Forbidden(Role::Admin))));
    assert!(matches!(bench.memory.erase(&agent(), &id, &[]), Err(Error::Forbidden(Role::Admin))));
    let erasure = bench.erase(&id[..8]);
    assert_eq!((erasure.revisions, erasure.proposals.len(), erasure.quoted_by.len()), (2, 2, 0));
    assert_eq!(bench.call("memory_capture", capture).unwrap()["id"], proposed["id"], "a retry brings nothing back");
    assert!(!bench.all_rows().to_lowercase().contains("quillfeath"), "{}", bench.all_rows());
    refused(bench.memory.get(&id, true), "there is no record");
    assert_eq!((bench.erase(&id[..8]).title, bench.pending().len()), (None, 0));

    // The next record takes the erased one's position.
    let next = bench.add(json!({"body": "Tides"}));
    assert_eq!([bench.found("frames"), bench.found("tides")], [[near], [next]]);
}

pub(in crate::memory) fn an_erased_rule_can_be_found_anew(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let (_, proposal) = bench.see("Refunds are open for 30 days");
    bench.erase(&bench.memory.accept(&person(), &proposal).unwrap().id);
    assert_eq!(bench.call("memory_discover", json!({})).unwrap()["rules"], json!([]));
    assert_eq!(bench.see("Refunds are open for 30 days").0, "proposed");
}

pub(in crate::memory) fn an_interview_goes_with_its_record_and_what_repeats_it_is_named(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let mut talk = interviews::Talk::start(&bench);
    talk.ask("users");
    talk.step("answer", json!({"answer": "Quillfeather"})).unwrap();
    talk.wrap_up();
    let id = bench.memory.accept(&person(), &bench.pending()[0].id).unwrap().id;
    let repeats = Vec::from_iter(bench.erase(&id).quoted_by);
    assert_eq!((bench.memory.interviews().unwrap().len(), &repeats), (0, &bench.found("Quillfeather")));
    assert_eq!(Vec::from_iter(bench.erase(&id).quoted_by), repeats);
    bench.erase(&repeats[0]);
    assert!(bench.erase(&id).quoted_by.is_empty());
    assert!(!bench.all_rows().contains("Quillfeather"));
}

pub(in crate::memory) fn a_proposal_is_erased_unless_it_was_accepted(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let [good, bad] = ["Tides are in metres", "Quillfeather is ill"]
        .map(|body| bench.call("memory_capture", json!({"body": body})).unwrap()["id"].as_str().unwrap().to_owned());
    let record = bench.memory.accept(&person(), &good).unwrap().id;
    refused(bench.memory.preview_erasure(&person(), &good), &format!("{record}: erase that"));
    bench.memory.reject(&person(), &bad, None).unwrap();
    bench.erase(&bad);
    assert!(!bench.all_rows().contains("Quillfeather"));
}

pub(in crate::memory) fn a_tombstone_of_format_1_opens(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    for line in include_str!("../../../tests/fixtures/formats/memory-erasure-1.jsonl").lines() {
        let (space, key, value): (String, String, Value) = serde_json::from_str(line).unwrap();
        bench.memory.write(&person(), Role::Admin, |it| it.store.put_entry(&space, &key, &value.to_string())).unwrap();
    }
    let erasure = bench.erase("m-0a69");
    assert_eq!((erasure.quoted_by.len(), erasure.copies[0].checked), (1, false));
}
