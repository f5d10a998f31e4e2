use super::*;

pub(super) struct Talk<'a> {
    bench: &'a Bench,
    state: Value,
}

impl<'a> Talk<'a> {
    pub(super) fn start(bench: &'a Bench) -> Self {
        let request = json!({"action": "start", "focus": "The map viewer", "idempotencyKey": "start"});
        Self { bench, state: bench.call("memory_grill", request).unwrap() }
    }

    fn request(&self, action: &str, mut fields: Value) -> Value {
        fields["action"] = action.into();
        fields["session_key"] = self.state["session_key"].clone();
        fields["expected_sequence"] = self.state["sequence"].clone();
        fields["idempotency_key"] = format!("step {}", self.state["sequence"]).into();
        fields
    }

    pub(super) fn step(&mut self, action: &str, fields: Value) -> Result<()> {
        self.state = self.bench.call("memory_grill", self.request(action, fields))?;
        Ok(())
    }

    pub(super) fn ask(&mut self, track: &str) {
        let choices = json!([{"id": "a", "label": "Teachers"}, {"id": "b", "label": "Forecasters"}]);
        let fields = json!({"track": track, "context": "c", "question": "For whom?", "recommendation": "Teachers\nfirst", "choices": choices});
        self.step("prepare", fields).unwrap();
    }

    fn status(&self) -> Result<Value> {
        let mut status =
            self.bench.call("memory_grill", json!({"action": "status", "sessionKey": self.state["session_key"]}))?;
        status.as_object_mut().unwrap().shift_remove("memory").unwrap();
        Ok(status)
    }

    pub(super) fn wrap_up(&mut self) {
        self.step("wrap_up", json!({"summary": "For forecasters", "next_step": "Sketch it"})).unwrap();
    }
}

pub(in crate::memory) fn each_answered_track_becomes_one_proposal_with_the_advice_apart(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    bench.add(json!({"body": "The viewer works offline"}));
    let mut talk = Talk::start(&bench);
    assert!(talk.state["needs_preparation"] == true && talk.state["memory"].as_str().unwrap().contains("offline"));
    for (track, action, fields) in [
        ("outcome", "answer", json!({"choiceId": "b"})),
        ("risks", "skip", json!({})),
        ("Outcome", "answer", json!({"answer": "Pilots too; password=hunter2hunter2"})),
    ] {
        talk.ask(track);
        assert_eq!(
            (talk.status().unwrap(), &talk.state["ask_question"]["question"]),
            (talk.state.clone(), &json!("For whom?"))
        );
        talk.step(action, fields).unwrap();
    }
    let found = bench.call("memory_search", json!({"query": "interview"})).unwrap().to_string();
    assert!(found.contains(talk.state["session_key"].as_str().unwrap()) && bench.pending().is_empty());
    talk.wrap_up();
    let [proposal] = &bench.pending()[..] else { panic!() };
    assert_eq!(talk.state["proposals"], json!([{"outcome": "proposed", "id": proposal.id}]));
    let advice = "Interviewer's advice, not a decision: Teachers\n  first";
    let expected = format!(
        "Question: For whom?\nThe person chose: Forecasters\n{advice}\n\n\
         Question: For whom?\nThe person answered: Pilots too; password=<secret>\n{advice}"
    );
    assert_eq!((&proposal.content.body, proposal.content.title.as_str()), (&expected, "The map viewer: outcome"));
    refused(talk.step("skip", json!({})), "wrapped up");
}

pub(in crate::memory) fn a_retry_gets_its_first_answer_and_a_late_call_is_refused(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let mut talk = Talk::start(&bench);
    let opening = talk.state.clone();
    talk.ask("outcome");
    let request = talk.request("answer", json!({"answer": "Pilots"}));
    let (mut late, mut reused) = (request.clone(), request.clone());
    (late["idempotency_key"], reused["answer"]) = ("late".into(), "Sailors".into());
    talk.step("answer", json!({"answer": "Pilots"})).unwrap();
    let first = talk.state.clone();
    let last = talk.request("wrap_up", json!({"summary": "For forecasters", "next_step": "Sketch it"}));
    talk.wrap_up();
    assert_eq!(bench.call("memory_grill", request).unwrap(), first);
    assert_eq!(bench.call("memory_grill", last).unwrap(), talk.state);
    assert_eq!((Talk::start(&bench).state, bench.pending().len()), (opening, 1));
    refused(bench.call("memory_grill", reused), "different request");
    assert_eq!(bench.call("memory_grill", late).unwrap_err().code(), "stale");
}

pub(in crate::memory) fn a_step_out_of_turn_changes_nothing(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    refused(bench.call("memory_grill", json!({"action": "start", "focus": "a"})), "start needs idempotency_key");
    refused(bench.call("memory_grill", json!({"action": "status", "session_key": "g\0"})), "no interview");
    let mut talk = Talk::start(&bench);
    refused(talk.step("answer", json!({"answer": "a"})), "no question waits");
    refused(talk.step("prepare", json!({"context": "c", "question": "q"})), "needs recommendation");
    talk.ask("outcome");
    refused(talk.step("prepare", json!({"context": "c", "question": "q", "recommendation": "r"})), "a question waits");
    refused(talk.step("answer", json!({"choice_id": "z"})), "choices [a, b]");
    refused(talk.step("answer", json!({"answer": " "})), "needs answer or choice_id");
    refused(talk.step("skip", json!({"answer": "a"})), "answer belongs to answer, not to skip");
    assert_eq!(talk.status().unwrap(), talk.state);
}

pub(in crate::memory) fn the_limits_count_characters_and_leave_room_to_wrap_up(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let (mut talk, answer) = (Talk::start(&bench), |length| json!({"answer": "内".repeat(length)}));
    for track in ["a", "b", "c", "d"] {
        talk.ask(track);
        refused(talk.step("answer", answer(90_001)), "limit of 90000");
        talk.step("answer", answer(90_000 - usize::from(track.as_bytes()[0] - b'a'))).unwrap();
    }
    talk.ask("a");
    refused(talk.step("answer", answer(20_000)), "another track");
    refused(talk.step("answer", answer(40_000)), "at most 400000");
    assert_eq!(talk.status().unwrap(), talk.state);
    talk.wrap_up();
    assert_eq!(bench.pending().len(), 4);
}

pub(in crate::memory) fn an_interview_outlives_its_forgotten_checkpoint_but_not_its_time(store: Arc<dyn Store>) {
    let bench = Bench::new(store);
    let mut talk = Talk::start(&bench);
    let checkpoint = bench.memory.list(&Listing::default()).unwrap().results.remove(0);
    bench.memory.archive(&person(), &checkpoint.id, None).unwrap();
    bench.wait(20 * 24);
    talk.ask("outcome");
    for is_kept in [true, false] {
        bench.wait(20 * 24);
        assert!(bench.work().is_empty());
        assert_eq!((talk.status().is_ok(), bench.memory.interviews().unwrap().len()), (is_kept, usize::from(is_kept)));
    }
}
