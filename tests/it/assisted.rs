//! The wizard with a model behind a loopback server: grounding, repair, fallback and set-up.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::support::{Run, World};

/// A world whose wizard knows one small program.
pub fn kiln() -> World {
    let mut world = crate::key::world();
    let manifest = json!({
        "": {"format_version": 1, "program": "kiln", "grammar": "clap", "subcommand_required": true},
        "fire": {"description": "Fire a pot", "effects": ["writes"], "positionals": [{"name": "pot", "required": true}],
                 "options": {"--cone": {"help": "How hot", "nargs": 1, "choices": ["6", "10"]},
                             "--password": {"help": "For the controller", "nargs": 1}}},
        "cool": {"description": "Cool the kiln", "effects": ["writes"], "options": {}},
    });
    world.write(world.home.join("kiln.json"), manifest.to_string());
    world.program(
        "kiln",
        r#"echo "$*" >> ran; [ "$2" != cracked ] || { echo "pot is cracked; token=abc123def456" >&2; exit 7; }"#,
    );
    world.set("ZYRA_LLM_PROVIDER", "openai");
    world
}

pub fn args<'a>(prompt: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["wizard", "--manifest", "../home/kiln.json", "--prompt", prompt], more].concat()
}

fn serve(world: &mut World, answers: Vec<Answer>) -> Server {
    let server = Server::script(answers);
    world.set("OPENAI_BASE_URL", &server.address);
    server
}

fn block(lines: &str) -> Answer {
    Answer::text(&format!("```bash\n{lines}\n```"))
}

fn last_message(server: &Server) -> String {
    let body = server.received().pop().unwrap().body;
    body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().to_owned()
}

fn first_argv(run: &Run) -> Value {
    run.json()["steps"][0]["argv"].clone()
}

#[test]
fn show_prompt_prints_what_is_sent_without_secrets_or_unrelated_files() {
    let mut world = kiln();
    let server = serve(&mut world, vec![block("kiln cool")]);
    world.write("blue_mug.pot", "");
    world.write("taxes.pdf", "");
    let prompt = "fire the mug from ftp://me:hunter22@studio";
    let shown = world.zyra(&args(prompt, &["--show-prompt", "--json"])).success();
    assert!(server.received().is_empty());
    world.zyra(&args(prompt, &["--dry-run"])).success();
    let body = server.received().remove(0).body;
    assert_eq!(shown.json()["messages"], body["messages"]);
    assert!(body.get("temperature").is_none());
    for (text, is_sent) in [
        ("kiln fire <pot>", true),
        ("--cone {6|10}", true),
        ("blue_mug.pot", true),
        ("taxes", false),
        ("hunter22", false),
    ] {
        assert_eq!(shown.stdout.contains(text), is_sent, "{text}\n{shown}");
    }
}

#[test]
fn an_invalid_reply_goes_back_with_its_faults_and_the_entry() {
    let mut world = kiln();
    let server = serve(&mut world, vec![block("kiln fire mug --heat 6"), block("kiln fire mug --cone 6")]);
    let run = world.zyra(&args("fire mug", &["--json"])).success();
    assert_eq!(
        (&run.json()["provider"], first_argv(&run)),
        (&json!("openai"), json!(["kiln", "fire", "mug", "--cone", "6"]))
    );
    let repair = last_message(&server);
    assert!(repair.contains("has no option --heat") && repair.contains("--cone {6|10}: How hot"), "{repair}");
}

#[test]
fn a_failing_model_gives_way_with_its_cause_and_yes_runs_nothing() {
    for (answer, requests, cause) in [
        (block("kiln cool --fast"), 3, "after 2 repairs"),
        (Answer::new(401, r#"{"error": {"message": "bad key"}}"#), 1, "HTTP 401: bad key"),
        (Answer::text(" "), 1, "the reply was empty"),
    ] {
        let mut world = kiln();
        let server = serve(&mut world, vec![answer]);
        let run = world.zyra(&args("cool the kiln", &["-y"]));
        assert!(run.code == 1 && run.stderr.contains(cause) && !world.exists("ran"), "{run}");
        assert_eq!(server.received().len(), requests);
    }
}

#[test]
fn a_reply_that_never_ends_is_cut_off_on_every_wire_and_never_run() {
    let piece = "```bash\nkiln cool\n```\n";
    let events = |event: Value| Answer::events(&[event]);
    let chat = events(json!({"choices": [{"delta": {"content": piece}}]}));
    let messages =
        events(json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}));
    let responses = events(json!({"type": "response.output_text.delta", "delta": piece}));
    let lines = Answer::new(200, format!("{}\n", json!({"message": {"content": piece}})));
    let refusal = |words: &str| Answer::new(400, json!({"error": {"message": words}}));
    let no_limits = vec![refusal("unknown max_completion_tokens"), refusal("unknown max_tokens")];
    for (provider, refusals, answer, field, stated) in [
        ("openai", vec![], chat.clone(), "/max_completion_tokens", Some(4096)),
        ("openai", no_limits, chat, "/max_tokens", None),
        ("openai", vec![refusal("use /v1/responses")], responses, "/max_output_tokens", Some(4096)),
        ("anthropic", vec![], messages, "/max_tokens", Some(4096)),
        ("ollama", vec![], lines, "/options/num_predict", Some(4096)),
    ] {
        let server = Server::script([refusals, vec![Answer { loops: true, ..answer }]].concat());
        let mut world = kiln();
        world.set("ZYRA_LLM_PROVIDER", provider).set("LLM_BASE_URL", &server.address);
        let run = world.zyra(&args("cool the kiln", &["-y"]));
        assert!(run.code == 1 && run.stderr.contains("ran past its length limit") && !world.exists("ran"), "{run}");
        assert_eq!(server.received().pop().unwrap().body.pointer(field).and_then(Value::as_u64), stated, "{field}");
    }
}

#[test]
fn the_limit_on_a_reply_is_changed_once_for_long_reasoning_or_a_small_window() {
    let cut = |delta: Value| Answer::events(&[json!({"choices": [{"delta": delta, "finish_reason": "length"}]})]);
    let limits = |answers: Vec<Answer>| {
        let mut world = kiln();
        let server = serve(&mut world, answers);
        let provider = world.zyra(&args("cool the kiln", &["--json"])).json()["provider"].clone();
        let sent: Vec<_> = server.received().iter().map(|it| it.body["max_completion_tokens"].clone()).collect();
        json!([provider, sent])
    };
    let small = Answer::new(400, json!({"error": {"message": "the maximum context length is 4096 tokens"}}));
    assert_eq!(limits(vec![cut(json!({})), block("kiln cool")]), json!(["openai", [4096, 16_384]]));
    assert_eq!(limits(vec![cut(json!({"content": "<think>so"}))]), json!(["offline", [4096, 16_384]]));
    assert_eq!(limits(vec![cut(json!({"content": "kiln cool"}))]), json!(["offline", [4096]]));
    assert_eq!(limits(vec![small, block("kiln cool")]), json!(["openai", [4096, 1024]]));
}

#[test]
fn a_missing_key_or_model_is_named() {
    let mut world = kiln();
    let run = world.zyra(&args("cool the kiln", &["--json"]));
    assert!(run.json()["provider"] == "offline" && run.stderr.contains("set OPENAI_API_KEY"), "{run}");
    let server = Server::script(vec![Answer::new(404, r#"{"error": "model 'mistral' not found"}"#)]);
    let run = world.set("OLLAMA_HOST", &server.address).zyra(&["wizard", "--provider", "ollama", "--test-llm"]);
    assert!(run.code == 2 && run.stderr.contains("ollama pull mistral"), "{run}");
}

#[test]
fn a_reply_is_read_alike_however_it_arrives() {
    let reply = "kiln cool\n</think>\n```bash\nkiln fire 内 # \u{202e}x\n```";
    let events: Vec<_> = reply.chars().map(|c| json!({"choices": [{"delta": {"content": c}}]})).collect();
    let bytes =
        [Answer::events(&events).chunks.remove(0), b"data: {\"choices\":[]}\n\ndata: [DONE]\n\n".to_vec()].concat();
    let mut world = kiln();
    let proxy = Server::script(vec![Answer::new(502, "")]);
    world.set("HTTP_PROXY", format!("http://{}", proxy.address));
    let _server = serve(
        &mut world,
        vec![Answer { status: 200, chunks: bytes.chunks(1).map(<[u8]>::to_vec).collect(), ..Answer::default() }],
    );
    let run = world.zyra(&args("x", &["--dry-run", "--explain"])).success();
    assert!(run.stdout.contains('内') && !run.stdout.contains("cool") && !run.stdout.contains('\u{202e}'), "{run}");
    assert!(proxy.received().is_empty());
}

#[test]
fn the_environments_key_wins_and_another_vendors_server_is_not_used() {
    let mut world = kiln();
    let server = serve(&mut world, vec![Answer::text("OK")]);
    world.zyra_with_input(&["key", "add", "openai"], "stored").success();
    world.zyra(&["wizard", "--test-llm"]).success();
    world.set("OPENAI_API_KEY", "exported").zyra(&["wizard", "--test-llm"]).success();
    let keys: Vec<_> = server.received().iter().map(|request| request.headers["authorization"].clone()).collect();
    assert_eq!(keys, ["Bearer stored", "Bearer exported"]);

    world.write(world.home.join(".zyra_wizard.yaml"), "provider: ollama\nbase_url: box.invalid\nmodel: qwen\n");
    let report = world.set("OPENAI_BASE_URL", "").zyra(&["doctor"]).stdout;
    for line in [
        "openai, from ZYRA_LLM_PROVIDER",
        "gpt-4o-mini, from the default",
        "https://api.openai.com/v1, from",
        "from OPENAI_API_KEY",
    ] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn ctrl_c_ends_the_wait() {
    let mut world = kiln();
    let _server = serve(&mut world, vec![Answer { stalls: true, ..Answer::new(200, "") }]);
    let mut terminal = world.set("TERM", "xterm").terminal(&args("cool", &[]));
    terminal.exp_string("Asking openai").unwrap();
    terminal.send_control('c').unwrap();
    assert!(!terminal.exp_eof().unwrap().contains("offline planner"));
}

#[test]
fn a_failure_is_mended_from_its_masked_error_output() {
    let mut world = kiln();
    let server = serve(&mut world, vec![block("kiln fire cracked\nkiln cool"), block("kiln fire mug")]);
    let mut terminal = world.terminal(&args("fire it", &[]));
    for (question, answer) in [("[c]ancel? ", "r"), ("plan a fix? [y/N]: ", "y"), ("[c]ancel? ", "r")] {
        terminal.exp_string(question).unwrap();
        terminal.send_line(answer).unwrap();
    }
    terminal.exp_eof().unwrap();
    assert_eq!(world.read("ran"), "fire cracked\nfire mug\n");
    let sent = last_message(&server);
    assert!(
        sent.contains("code 7") && sent.contains("pot is cracked; token=<secret>") && sent.contains("kiln cool"),
        "{sent}"
    );
}

#[test]
fn init_tries_the_settings_and_saves_them() {
    let (world, server) = (crate::key::world(), Server::script(vec![Answer::text("OK")]));
    world.write(world.home.join(".zyra_wizard.yaml"), "# mine\nprovider: mock\n");
    let mut terminal = world.terminal(&["wizard", "--init"]);
    for (question, answer) in
        [("[offline]: ", "2"), ("/v1]: ", &server.address), ("mini]: ", "tiny"), ("type): ", "typed-key")]
    {
        terminal.exp_string(question).unwrap();
        terminal.send_line(answer).unwrap();
    }
    assert!(terminal.exp_eof().unwrap().contains("Saved to"));
    assert!(world.read(world.home.join(".zyra_wizard.yaml")).starts_with("# mine\nprovider: openai\nmodel: tiny\n"));
    world.zyra(&["wizard", "--test-llm"]).success();
    let last = server.received().pop().unwrap();
    assert_eq!((&*last.headers["authorization"], &last.body["model"]), ("Bearer typed-key", &json!("tiny")));
}

#[test]
fn semantic_goes_to_the_toolkits_search() {
    let world = World::new();
    world.program("zyra", r#"printf '%s|' "$@""#);
    let args = ["wizard", "--semantic", "sea ice; $(x)", "--limit", "3", "--show-plan"];
    assert_eq!(world.zyra(&args).stdout, "search|--semantic|sea ice; $(x)|--limit|3|--show-plan|");
    assert_eq!(first_argv(&world.zyra(&[&args[..], &["--json"]].concat()))[3], "sea ice; $(x)");
}
