//! The wire formats, against a loopback server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use zyra_wizard::model::{Effort, Error, ErrorKind, Event, Message, Provider, Reply, Request, Tool, ToolCall, Usage};
use zyra_wizard::providers::Settings;

use crate::server::{Answer, Server};

const KEY: &str = "plain-looking-key";

fn settings(provider: &str, server: &Server) -> Settings {
    Settings::new(provider).unwrap().with_base_url(&server.address).with_key(KEY).with_model("m")
}

fn hello() -> Request {
    Request::new(vec![Message::user("hi")])
}

fn ask(settings: Settings, request: &Request) -> Result<Reply, Error> {
    settings.build()?.complete(request, &AtomicBool::new(false), &mut |_| {})
}

fn decode(provider: &str, answer: Answer) -> Result<Reply, Error> {
    ask(settings(provider, &Server::script(vec![answer])).with_retries(0), &hello())
}

fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

/// What `provider` is sent for `request`.
fn sent(provider: &str, request: &Request) -> crate::server::Received {
    let server = Server::script(vec![Answer::new(401, "")]);
    ask(settings(provider, &server), request).unwrap_err();
    server.received().remove(0)
}

fn with_tools() -> Request {
    let calls = vec![ToolCall::new("a", "ls", json!({"path": "."})), ToolCall::new("b", "ls", json!("{oops"))];
    let results = [Message::tool_result(&calls[0], "x"), Message::tool_error(&calls[1], "bad")];
    let messages = [Message::user("hi"), Message::assistant("", calls)].into_iter().chain(results).collect();
    let tool = Tool::new("ls", "List", json!({"type": "object"}));
    Request::new(messages).with_system("Be brief").with_tools(vec![tool]).with_max_tokens(9).with_effort(Effort::Low)
}

#[test]
fn openai_gets_its_own_shapes() {
    let request = sent("openai", &with_tools().with_schema(json!({"type": "object"})));
    assert_eq!(
        (&*request.target, &request.headers["authorization"]),
        ("/v1/chat/completions", &format!("Bearer {KEY}"))
    );
    let call =
        |id, arguments| json!({"id": id, "type": "function", "function": {"name": "ls", "arguments": arguments}});
    let expected = json!({
        "model": "m", "stream": true, "stream_options": {"include_usage": true},
        "max_completion_tokens": 9, "reasoning_effort": "low",
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": {"type": "object"}, "strict": true}},
        "tools": [{"type": "function", "function": {"name": "ls", "description": "List", "parameters": {"type": "object"}}}],
        "messages": [
            {"role": "system", "content": "Be brief"},
            {"role": "user", "content": "hi"},
            {"role": "assistant", "content": null, "tool_calls": [call("a", r#"{"path":"."}"#), call("b", "{}")]},
            {"role": "tool", "tool_call_id": "a", "content": "x"},
            {"role": "tool", "tool_call_id": "b", "content": "bad"},
        ],
    });
    assert_eq!(request.body, expected);
    assert_eq!(sent("vertex", &hello()).body["model"], "google/m");
}

#[test]
fn anthropic_gets_all_results_in_one_message() {
    let request = sent("anthropic", &with_tools());
    assert_eq!((&*request.headers["x-api-key"], &*request.headers["anthropic-version"]), (KEY, "2023-06-01"));
    assert_eq!((&request.body["system"], &request.body["max_tokens"]), (&json!("Be brief"), &json!(9)));
    let results = json!({"role": "user", "content": [
        {"type": "tool_result", "tool_use_id": "a", "content": "x", "is_error": false},
        {"type": "tool_result", "tool_use_id": "b", "content": "bad", "is_error": true},
    ]});
    assert_eq!(request.body["messages"][2], results);
}

#[test]
fn ollamas_window_grows_with_the_prompt() {
    assert_eq!(sent("ollama", &hello()).body["options"], json!({"num_ctx": 8192}));
    assert_eq!(sent("ollama", &hello().with_system("word ".repeat(10_000))).body["options"]["num_ctx"], 32768);
    assert_eq!(sent("ollama", &with_tools()).body["messages"][3]["tool_name"], "ls");
}

#[test]
fn a_server_that_refuses_temperature_and_token_limits_works_and_is_remembered() {
    let server = Server::start(|request| {
        let refused = ["temperature", "max_tokens", "max_completion_tokens", "stream_options"];
        match refused.iter().find(|field| request.body.get(field).is_some()) {
            Some(field) => Answer::new(400, json!({"error": {"message": format!("Unsupported parameter: '{field}'")}})),
            None => Answer::text("fine"),
        }
    });
    let client = settings("openai", &server).with_retries(0).build().unwrap();
    for requests in [5, 6] {
        let request = hello().with_temperature(0.2).with_max_tokens(50);
        assert_eq!(client.complete(&request, &AtomicBool::new(false), &mut |_| {}).unwrap().text(), "fine");
        assert_eq!(server.received().len(), requests);
    }
}

#[test]
fn tool_calls_are_assembled_by_index_or_without_one() {
    let calls = |pieces: Value| delta(json!({"tool_calls": pieces}));
    let indexed = [
        json!({"choices": []}),
        calls(json!([{"index": 0, "id": "a", "function": {"name": "ls", "arguments": "{\"p\""}},
                     {"index": 1, "id": "b", "function": {"name": "pwd"}}])),
        calls(json!([{"index": 0, "function": {"arguments": ":1}"}}])),
        finish("tool_calls"),
    ];
    let unindexed = [
        calls(json!([{"id": "a", "function": {"name": "ls", "arguments": "{\"p\""}}])),
        calls(json!([{"function": {"arguments": ":1}"}}, {"id": "b", "function": {"name": "pwd", "arguments": "{}"}}])),
        finish("stop"),
    ];
    for events in [&indexed[..], &unindexed] {
        let reply = decode("gemini", Answer::events(events)).unwrap();
        assert_eq!(
            reply.tool_calls(),
            [ToolCall::new("a", "ls", json!({"p": 1})), ToolCall::new("b", "pwd", json!({}))]
        );
    }
}

#[test]
fn signed_reasoning_is_sent_back() {
    let extra = json!({"google": {"thought_signature": "sig"}});
    let call = delta(json!({"tool_calls": [{"function": {"name": "ls"}, "extra_content": extra}]}));
    let reply = decode("gemini", Answer::events(&[call, finish("stop")])).unwrap();
    let body = sent("gemini", &Request::new(vec![reply.into_message()])).body;
    assert_eq!(body["messages"][0]["tool_calls"][0]["extra_content"], extra);

    let reply = decode("anthropic", Answer::events(&[
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 3, "cache_read_input_tokens": 4}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "hm"}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "sig"}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}}),
    ])).unwrap();
    assert_eq!((reply.text(), reply.usage()), ("", Usage::new(7, 2).with_cache(4, 0)));
    let body = sent("anthropic", &Request::new(vec![reply.into_message()])).body;
    assert_eq!(body["messages"][0]["content"], json!([{"type": "thinking", "thinking": "hm", "signature": "sig"}]));
}

#[test]
fn a_server_that_does_not_stream_works() {
    for (provider, body) in [
        ("openai", json!({"choices": [{"message": {"content": "ok"}}]})),
        ("ollama", json!({"message": {"content": "ok"}, "done": true})),
        ("anthropic", json!({"type": "message", "content": [{"type": "text", "text": "ok"}]})),
    ] {
        assert_eq!(decode(provider, Answer::new(200, format!("{body:#}"))).unwrap().text(), "ok");
    }
}

#[test]
fn half_a_reply_is_never_returned() {
    let start = delta(json!({"content": "rm -r /tmp"}));
    let stop = |reason| json!({"type": "message_delta", "delta": {"stop_reason": reason}});
    for (provider, last, kind) in [
        ("openai", finish("length"), ErrorKind::Truncated),
        ("openai", finish("content_filter"), ErrorKind::Refused),
        ("openai", json!({"choices": []}), ErrorKind::Connection),
        ("openai", json!({"error": {"message": "boom"}}), ErrorKind::Server),
        ("openai", delta(json!({"content": "x".repeat(3 << 20)})), ErrorKind::Truncated),
        ("ollama", json!({"done": true, "done_reason": "length"}), ErrorKind::Truncated),
        ("ollama", json!({"error": "boom"}), ErrorKind::Server),
        ("anthropic", stop("max_tokens"), ErrorKind::Truncated),
        ("anthropic", stop("refusal"), ErrorKind::Refused),
        ("anthropic", json!({"type": "error", "error": {"type": "overloaded_error"}}), ErrorKind::Busy),
    ] {
        assert_eq!(decode(provider, Answer::events(&[start.clone(), last])).unwrap_err().kind(), kind, "{provider}");
    }
}

#[test]
fn retries_honour_the_servers_delay_and_are_bounded() {
    let busy = Answer::new(429, "slow down").header("retry-after-ms", 7);
    let server = Server::script(vec![busy.clone(), Answer::text("ok")]);
    let mut events = Vec::new();
    let client = settings("openai", &server).build().unwrap();
    client.complete(&hello(), &AtomicBool::new(false), &mut |event| events.push(event)).unwrap();
    let retry = Event::Retry { cause: "HTTP 429: slow down".into(), delay: Duration::from_millis(7) };
    assert_eq!(events, [retry, Event::Text("ok".into())]);

    for (answer, attempts) in
        [(busy, 4), (Answer::new(429, "").header("retry-after", 3600), 1), (Answer::new(400, ""), 1)]
    {
        let server = Server::script(vec![answer]);
        ask(settings("openai", &server), &hello()).unwrap_err();
        assert_eq!(server.received().len(), attempts);
    }
}

#[test]
fn cancelling_ends_a_stalled_stream_and_a_wait() {
    let stalled = Answer { stalls: true, ..Answer::events(&[delta(json!({"content": "a"}))]) };
    for answer in [stalled, Answer::new(503, "").header("retry-after", 59)] {
        let (server, cancel) = (Server::script(vec![answer]), AtomicBool::new(false));
        let client = settings("openai", &server).build().unwrap();
        let error = client.complete(&hello(), &cancel, &mut |_| cancel.store(true, Ordering::Relaxed)).unwrap_err();
        assert_eq!((error.kind(), server.received().len()), (ErrorKind::Cancelled, 1));
    }
}

#[test]
fn silence_times_out() {
    let server = Server::script(vec![Answer { stalls: true, ..Answer::new(200, "") }]);
    let error = ask(settings("ollama", &server).with_timeout(Duration::from_millis(300)), &hello()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
}

#[test]
fn the_key_stays_out_of_errors_debug_output_and_redirects() {
    let elsewhere = Server::script(vec![Answer::text("ok")]);
    let server = Server::script(vec![
        Answer::new(401, json!({"error": {"message": format!("Incorrect: {KEY}.")}})),
        Answer::new(307, "").header("location", format!("http://{}/", elsewhere.address)),
    ]);
    let settings = settings("anthropic", &server).with_base_url(format!("http://me:hunter22@{}", server.address));
    let errors = [ask(settings.clone(), &hello()).unwrap_err(), ask(settings.clone(), &hello()).unwrap_err()];
    assert_eq!(errors.each_ref().map(Error::kind), [ErrorKind::Credentials, ErrorKind::Settings]);
    let shown = format!("{errors:?} {settings:?} {:?}", settings.clone().build().unwrap());
    assert!(!shown.contains(KEY) && !shown.contains("hunter22") && elsewhere.received().is_empty(), "{shown}");
}

#[test]
fn a_proxy_serves_remote_hosts_but_not_loopback() {
    let (proxy, server) = (Server::script(vec![Answer::text("proxy")]), Server::script(vec![Answer::text("direct")]));
    let settings = settings("openai", &server).with_proxy(format!("http://{}", proxy.address), "");
    assert_eq!(ask(settings.clone(), &hello()).unwrap().text(), "direct");
    assert_eq!(ask(settings.with_base_url("http://model.invalid"), &hello()).unwrap().text(), "proxy");
}

#[test]
fn only_a_vendors_own_service_demands_a_key() {
    assert_eq!(Settings::new("OpenAI").unwrap().build().unwrap_err().kind(), ErrorKind::Credentials);
    let server = Server::script(vec![Answer::text("ok")]);
    ask(Settings::new("openai").unwrap().with_base_url(&server.address), &hello()).unwrap();
    assert!(!server.received()[0].headers.contains_key("authorization"));
}

#[test]
fn embeddings_come_back_in_order_across_batches() {
    let server = Server::start(|request| {
        let texts = request.body["input"].as_array().unwrap().iter().enumerate().rev();
        let row = |(index, text): (usize, &Value)| json!({"index": index, "embedding": [text.as_str().unwrap().len()]});
        Answer::new(200, json!({"data": texts.map(row).collect::<Value>()}))
    });
    let texts: Vec<_> = (0..100).map(|length| "x".repeat(length)).collect();
    let vectors = settings("openai", &server).build().unwrap().embed(&texts, &AtomicBool::new(false)).unwrap();
    assert_eq!(vectors, (0..100_u8).map(|length| vec![f32::from(length)]).collect::<Vec<_>>());
}

fn converse(client: &impl Provider, request: &Request) -> (Result<Reply, Error>, Vec<Event>) {
    let mut events = Vec::new();
    (client.complete(request, &AtomicBool::new(false), &mut |event| events.push(event)), events)
}

fn refusal(message: &str) -> Answer {
    Answer::new(400, json!({"error": {"type": "invalid_request_error", "message": message}}))
}

#[test]
fn a_server_that_points_to_responses_is_spoken_to_there_from_then_on() {
    let thought = json!({"type": "reasoning", "summary": [], "encrypted_content": "sealed", "id": "rs"});
    let call = json!({"type": "function_call", "call_id": "c", "name": "ls", "arguments": "{}"});
    let usage = json!({"input_tokens": 9, "output_tokens": 2, "input_tokens_details": {"cached_tokens": 5}});
    let done = |item: &Value| json!({"type": "response.output_item.done", "item": item});
    let stream = Answer::events(&[
        done(&thought),
        json!({"type": "response.output_text.delta", "delta": "Looking."}),
        done(&json!({"type": "message", "content": [{"type": "output_text", "text": "Looking."}]})),
        done(&call),
        json!({"type": "response.completed", "response": {"status": "completed", "output": [thought, call], "usage": usage}}),
    ]);
    let server = Server::script(vec![refusal("Function tools with reasoning_effort: use /v1/responses"), stream]);
    let (client, mut request) = (settings("openai", &server).build().unwrap(), with_tools());
    let reply = converse(&client, &request).0.unwrap();
    assert_eq!((reply.text(), reply.usage()), ("Looking.", Usage::new(9, 2).with_cache(5, 0)));
    assert_eq!(reply.tool_calls(), [ToolCall::new("c", "ls", json!({}))]);
    request.push(reply.into_message());
    converse(&client, &request).0.unwrap();

    let seen = server.received();
    assert_eq!(
        seen.iter().map(|it| &*it.target).collect::<Vec<_>>(),
        ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    );
    let body = &seen[2].body;
    assert_eq!(
        [&body["store"], &body["reasoning"]["effort"], &body["tools"][0]["strict"]],
        [&json!(false), &json!("low"), &json!(false)]
    );
    assert_eq!(body["input"][3], json!({"type": "function_call_output", "call_id": "a", "output": "x"}));
    assert_eq!([&body["input"][5], &body["input"][7]], [&thought, &call]);
}

#[test]
fn a_response_that_is_not_whole_is_an_error() {
    let end = |kind: &str, response: Value| json!({"type": kind, "response": response});
    for (last, kind) in [
        (
            end(
                "response.incomplete",
                json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}),
            ),
            ErrorKind::Truncated,
        ),
        (
            end("response.failed", json!({"status": "failed", "error": {"code": "context_length_exceeded"}})),
            ErrorKind::ContextFull,
        ),
        (
            end("response.completed", json!({"status": "completed", "usage": {"output_tokens": 9}})),
            ErrorKind::Truncated,
        ),
        (json!({"type": "error", "code": "server_error", "message": "boom"}), ErrorKind::Server),
        (json!({"type": "response.output_text.delta", "delta": "rm"}), ErrorKind::Connection),
    ] {
        let server = Server::script(vec![Answer::events(&[last])]);
        let settings = settings("openai", &server).with_base_url(format!("{}/v1/responses", server.address));
        assert_eq!(ask(settings.with_retries(0), &hello().with_max_tokens(9)).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_server_that_refuses_caching_is_told_of() {
    let server = Server::script(vec![refusal("cache_control: Extra inputs are not permitted"), Answer::text("ok")]);
    let client = settings("openrouter", &server).with_model("anthropic/m").build().unwrap();
    let mut notices = Vec::new();
    let mut keep = |event| notices.extend(if let Event::Adjusted(notice) = event { Some(notice) } else { None });
    client.complete(&with_tools(), &AtomicBool::new(false), &mut keep).unwrap();
    assert!(notices.concat().contains("caching"), "{notices:?}");
}

#[test]
fn a_passing_fault_is_retried_even_after_text() {
    let half = delta(json!({"content": "rm"}));
    for fault in [
        Answer::events(std::slice::from_ref(&half)),
        Answer::events(&[half.clone(), json!({"type": "error", "error": {"type": "api_error"}})]),
        Answer::events(&[finish("function_call_filter: MALFORMED_FUNCTION_CALL")]),
        Answer::new(500, json!({"error": "error parsing tool call: raw='{'"})),
    ] {
        let server = Server::script(vec![fault, Answer::text("ok")]);
        assert_eq!(ask(settings("groq", &server), &hello()).unwrap().text(), "ok");
    }
}

#[test]
fn what_the_caller_must_mend_is_not_retried() {
    let cut = [finish("length"), json!({"choices": [], "usage": {"prompt_tokens": 5, "completion_tokens": 9}})];
    let full = json!({"type": "message_delta", "delta": {"stop_reason": "model_context_window_exceeded"}});
    let bad_call =
        json!({"error": {"code": "tool_use_failed", "message": "no", "failed_generation": "model not found"}});
    for (provider, answer, kind, output) in [
        ("openai", Answer::new(429, "Request too large for model m: rate_limit_exceeded"), ErrorKind::ContextFull, 0),
        ("openai", Answer::new(400, bad_call), ErrorKind::MalformedCall, 0),
        ("anthropic", Answer::events(&[full]), ErrorKind::ContextFull, 0),
        ("openai", Answer::events(&cut), ErrorKind::Truncated, 9),
    ] {
        let server = Server::script(vec![answer]);
        let error = ask(settings(provider, &server), &hello()).unwrap_err();
        assert_eq!((error.kind(), error.usage().output_tokens(), server.received().len()), (kind, output, 1));
    }
}

#[test]
fn plain_reasoning_is_sent_back() {
    let reply = decode("openai", Answer::events(&[delta(json!({"reasoning_content": "hm"})), finish("stop")])).unwrap();
    assert_eq!(
        sent("openai", &Request::new(vec![reply.into_message()])).body["messages"][0]["reasoning_content"],
        "hm"
    );
    let reply = decode("ollama", Answer::new(200, json!({"message": {"thinking": "hm"}, "done": true}))).unwrap();
    let body = sent("ollama", &Request::new(vec![reply.into_message()])).body;
    assert_eq!((&body["messages"][0]["thinking"], &body["shift"]), (&json!("hm"), &json!(false)));

    let server = Server::script(vec![
        refusal("The `reasoning_content` in the thinking mode must be passed back"),
        Answer::text("ok"),
    ]);
    ask(settings("openai", &server), &with_tools()).unwrap();
    let body = &server.received()[1].body;
    assert_eq!((&body["messages"][2]["reasoning_content"], &body["reasoning_effort"]), (&json!(""), &json!("low")));
}

#[test]
fn thinking_that_is_bound_to_another_prompt_is_dropped_and_newer_thinking_stays() {
    let server = Server::start(|request| match request.body.to_string().contains("old-signature") {
        true => refusal("Invalid `signature` in `thinking` block. The block is bound to a different conversation."),
        false => Answer::new(200, json!({"type": "message", "content": [{"type": "text", "text": "ok"}]})),
    });
    let signed = |signature: &str| {
        let blocks = json!([{"type": "thinking", "thinking": "", "signature": signature}]);
        Message::assistant("a", vec![]).with_vendor_data("thinking_blocks", blocks)
    };
    let (client, mut request) = (settings("anthropic", &server).build().unwrap(), hello());
    for signature in ["old-signature", "new-signature"] {
        [signed(signature), Message::user("more")].into_iter().for_each(|message| request.push(message));
        converse(&client, &request).0.unwrap();
    }
    let [.., last] = &server.received()[..] else { panic!() };
    assert!(server.received().len() == 3 && last.body.to_string().contains("new-signature"));
    assert_eq!(last.body["cache_control"], json!({"type": "ephemeral"}));
}

#[test]
fn a_dropped_setting_is_reported_once() {
    let server = Server::script(vec![refusal("Unsupported parameter: 'temperature'"), Answer::text("ok")]);
    let (client, request) = (settings("openai", &server).build().unwrap(), hello().with_temperature(0.2));
    let notice = Event::Adjusted("the server refuses the temperature, so it is left out".into());
    assert_eq!(
        [converse(&client, &request).1.contains(&notice), converse(&client, &request).1.contains(&notice)],
        [true, false]
    );
}

#[test]
fn ollamas_window_never_shrinks() {
    let server = Server::script(vec![Answer::new(200, json!({"message": {"content": "ok"}, "done": true}))]);
    let client = settings("ollama", &server).build().unwrap();
    [with_tools(), hello()].iter().for_each(|request| drop(converse(&client, request)));
    assert!(server.received().iter().all(|request| request.body["options"]["num_ctx"] == 32768));
}

#[test]
fn a_model_that_is_gone_is_answered_with_those_on_offer() {
    let server = Server::script(vec![
        Answer::new(404, json!([{"error": {"message": "This model models/m is no longer available to new users."}}])),
        Answer::new(200, json!({"data": [{"id": "models/other"}, {"id": "models/m2"}]})),
    ]);
    let error = ask(settings("gemini", &server), &hello()).unwrap_err();
    assert!(error.hint().unwrap().ends_with("on offer: m2, other"), "{error:?}");
}

#[test]
fn test_llm_fails_where_an_agent_would() {
    let server =
        Server::start(|request| if request.body["tools"].is_null() { Answer::text("OK") } else { refusal("no tools") });
    let mut world = crate::support::World::new();
    crate::agent::connect(&mut world, &server);
    let run = world.zyra(&["wizard", "--test-llm"]);
    assert!(run.code == 2 && run.stderr.contains("not when it is offered a tool"), "{run}");
}

#[test]
fn vertex_finds_the_host_of_each_location() {
    for (location, host) in [("", "aiplatform"), ("eu", "aiplatform.eu.rep"), ("us-east5", "us-east5-aiplatform")] {
        let mut world = crate::support::World::new();
        world.set("ZYRA_LLM_PROVIDER", "vertex").set("VERTEX_PROJECT", "p").set("VERTEX_LOCATION", location);
        let report = world.zyra(&["doctor"]).stdout;
        assert!(
            report.contains(&format!("https://{host}.googleapis.com/")) && report.contains("no key for vertex"),
            "{report}"
        );
    }
}
