use super::*;

fn rule(id: &str, body: &str) -> Value {
    json!({"id": id, "title": "Refund window", "body": body, "evidence": ["billing.py:12"]})
}

impl Bench {
    /// The outcome, and the id of the proposal or record.
    pub(super) fn see(&self, body: &str) -> (String, String) {
        let seen = self.call("memory_discover", json!({"rules": [rule("Billing.refunds", body)]})).unwrap();
        ["outcome", "id"].map(|field| seen["rules"][0][field].as_str().unwrap().to_owned()).into()
    }
}

pub(in crate::memory) fn a_rule_keeps_one_proposal_and_then_one_record(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let (outcome, first) = bench.see("Refunds are open for 30 days");
    assert_eq!(
        (outcome.as_str(), bench.see("Within 30 days, a refund is given")),
        ("proposed", ("unchanged".into(), first.clone()))
    );
    let record = bench.memory.accept(&person(), &first).unwrap().id;
    assert_eq!(bench.see("refunds are open for 30 days."), ("unchanged".into(), record.clone()));
    let edit = Change { id: record.clone(), expected_revision: 1, body: Some("30 days".into()), ..Change::default() };
    bench.memory.change(&person(), &edit).unwrap();
    assert_eq!(bench.see("Refunds are open for 30 days").0, "unchanged");

    let (_, change) = bench.see("Refunds are open for 14 days");
    assert_eq!(bench.memory.accept(&person(), &change).unwrap().id, record);
    let (outcome, back) = bench.see("Refunds are open for 30 days");
    assert_eq!(outcome, "proposed");
    bench.memory.reject(&person(), &back, None).unwrap();
    assert_eq!(bench.see("Refunds are open for 30 days"), ("rejected".into(), back));
    bench.memory.archive(&person(), &record, None).unwrap();
    assert_eq!(bench.see("Refunds are open for 7 days"), ("archived".into(), record));
}

pub(in crate::memory) fn a_rejected_rule_returns_only_if_it_has_changed(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let (_, first) = bench.see("Refunds are open for 30 days");
    bench.memory.reject(&person(), &first, Some("Only in tests")).unwrap();
    let known = bench.call("memory_discover", json!({})).unwrap()["rules"].take();
    let expected = json!({"rule_id": "billing.refunds", "id": first, "title": "Refund window", "status": "rejected", "note": "Only in tests"});
    assert_eq!(known, json!([expected]));
    let renamed = bench.call("memory_discover", json!({"rules": [rule("other", "Refunds are open for 30 days")]}));
    assert_eq!(renamed.unwrap()["rules"][0]["outcome"], "rejected");
    assert_eq!(bench.see("Refunds are open for 14 days").0, "proposed");
    assert_eq!(bench.see("Refunds are open for 30 days"), ("rejected".into(), first));
    assert_eq!(bench.call("memory_discover", json!({"scope": "repository:host/her"})).unwrap()["rules"], json!([]));
}

pub(in crate::memory) fn a_pass_is_small_and_all_or_nothing(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let citing = |evidence: Vec<String>| json!({"id": "a", "title": "t", "body": "b", "evidence": evidence});
    for (rules, words) in [
        (json!(["a", "b", "c", "d"].map(|id| rule(id, id))), "at most 3 rules"),
        (json!([rule("a", "a"), rule("A", "b")]), "two rules"),
        (json!([rule("a b", "a")]), "no rule id"),
        (json!([rule("a", "a"), rule("b", " ")]), "the body is empty"),
        (json!([citing(Vec::new())]), "no evidence"),
        (json!([citing((0..9).map(|file| format!("C:\\src\\{file}.py:1")).collect())]), "at most 8 files"),
    ] {
        refused(bench.call("memory_discover", json!({"rules": rules})), words);
    }
    refused(bench.call("memory_discover", json!({"scope": "user"})), "in a repository");
    assert!(bench.pending().is_empty());
    bench
        .call("memory_discover", json!({"rules": [citing((0..9).map(|line| format!("a.py:{line}")).collect())]}))
        .unwrap();
}
