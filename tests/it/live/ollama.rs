//! All four wire formats, against a real Ollama.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde_json::json;
use zyra_wizard::model::{Error, ErrorKind, Event, Message, Provider, Reply, Request, Tool, ToolCall};
use zyra_wizard::providers::{Client, Settings};

use crate::support::live;

pub const WIRES: [&str; 3] = ["ollama", "openai", "anthropic"];
/// No provider has this name: a base URL chooses it.
const RESPONSES: &str = "responses";

/// A server for one test.
pub struct Ollama {
    pub address: String,
    process: Child,
    _home: tempfile::TempDir,
}

impl Ollama {
    pub fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(live("ZYRA_LIVE_OLLAMA"));
        command.arg("serve").env("HOME", home.path()).env("OLLAMA_HOST", &address).env("OLLAMA_NO_CLOUD", "1");
        command.env("OLLAMA_MODELS", live("ZYRA_LIVE_OLLAMA_MODELS")).env("OLLAMA_NOPRUNE", "1");
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let server = Self { address, process, _home: home };
        let is_up = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(&server.address).is_ok()
        });
        assert!(is_up, "Ollama did not start");
        server
    }

    fn client(&self, wire: &str, model: &str) -> Client {
        let (provider, path) = if wire == RESPONSES { ("openai", "v1/responses") } else { (wire, "v1") };
        let settings =
            Settings::new(provider).unwrap().with_base_url(format!("{}/{path}", self.address)).with_model(model);
        settings.with_embedding_model("minilm").with_temperature(0.0).build().unwrap()
    }
}

impl Drop for Ollama {
    fn drop(&mut self) {
        // Asked politely, it ends its model runners too.
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        );
        let _ = self.process.wait();
    }
}

pub fn ask(client: &Client, request: &Request) -> Result<Reply, Error> {
    client.complete(request, &AtomicBool::new(false), &mut |_| {})
}

pub fn question() -> Request {
    let messages = vec![Message::user("Capital of Italy?"), Message::assistant("It is Rome.", vec![])];
    let mut request = Request::new(messages).with_system("Answer in three words.");
    request.push(Message::user("Capital of France?"));
    request
}

#[test]
#[ignore = "needs Ollama"]
fn text_streams_with_usage_and_limits() {
    let server = Ollama::start();
    for wire in WIRES.into_iter().chain([RESPONSES]) {
        let client = server.client(wire, "smol");
        let mut pieces = Vec::new();
        let mut keep = |event| pieces.extend(if let Event::Text(piece) = event { Some(piece) } else { None });
        // An answer of one word would come in one piece.
        let request = question().with_system("Answer in one full sentence.").with_max_tokens(200);
        let reply = client.complete(&request, &AtomicBool::new(false), &mut keep).unwrap();
        assert!(
            reply.text().contains("Paris") && pieces.len() > 1 && pieces.concat() == reply.text(),
            "{wire}: {reply:?}"
        );
        assert!(reply.usage().input_tokens() > 10 && reply.usage().output_tokens() > 1, "{wire}: {reply:?}");
        // Ollama reads only the older name of OpenAI's limit, which this preset sends.
        let client = server.client(if wire == "openai" { "openrouter" } else { wire }, "smol");
        assert_eq!(ask(&client, &question().with_max_tokens(1)).unwrap_err().kind(), ErrorKind::Truncated, "{wire}");
        assert_eq!(
            ask(&server.client(wire, "absent"), &question()).unwrap_err().kind(),
            ErrorKind::UnknownModel,
            "{wire}"
        );
    }
}

/// Has the model call a tool, and answer from its result.
pub fn check_tool_call(client: &Client, wire: &str) {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]});
    let mut request =
        Request::default().with_tools(vec![Tool::new("weather", "The weather", schema)]).with_max_tokens(80);
    // So small a model calls a tool only after it has seen itself do so.
    for city in ["Oslo", "Lima", "Cairo"] {
        let call = ToolCall::new(format!("call_{city}"), "weather", json!({"city": city}));
        request.push(Message::user(format!("Weather in {city}?")));
        request.push(Message::assistant("", vec![call.clone()]));
        request.push(Message::tool_result(&call, "sunny"));
        request.push(Message::assistant("It is sunny.", vec![]));
    }
    request.push(Message::user("Weather in Paris?"));
    let reply = ask(client, &request).unwrap();
    let [call] = &reply.tool_calls().to_vec()[..] else { panic!("{wire}: {reply:?}") };
    assert_eq!((call.name(), call.arguments()), ("weather", &json!({"city": "Paris"})), "{wire}");
    request.push(reply.into_message());
    request.push(Message::tool_result(call, "sunny"));
    assert!(ask(client, &request).unwrap().text().contains("sunny"), "{wire}");
}

#[test]
#[ignore = "needs Ollama"]
fn tool_calls_go_both_ways() {
    let server = Ollama::start();
    for wire in WIRES.into_iter().chain([RESPONSES]) {
        check_tool_call(&server.client(wire, "smol"), wire);
    }
}

#[test]
#[ignore = "needs Ollama"]
fn schemas_efforts_and_model_lists_work() {
    let server = Ollama::start();
    let schema = json!({"type": "object", "properties": {"ok": {"enum": ["yes"]}}, "required": ["ok"]});
    for wire in ["ollama", "openai", RESPONSES] {
        let client = server.client(wire, "smol");
        // This model cannot reason, so the effort is refused and dropped.
        let request = question().with_schema(schema.clone()).with_effort(zyra_wizard::model::Effort::Low);
        let reply = ask(&client, &request.with_max_tokens(100)).unwrap();
        assert_eq!(serde_json::from_str::<serde_json::Value>(reply.text()).unwrap(), json!({"ok": "yes"}), "{wire}");
        assert!(client.models(&AtomicBool::new(false)).unwrap().contains(&"smol:latest".to_owned()), "{wire}");
    }
}

#[test]
#[ignore = "needs Ollama"]
fn an_overlong_prompt_is_an_error_and_not_cut() {
    let server = Ollama::start();
    let request = Request::new(vec![Message::user("rain and snow ".repeat(4000))]).with_max_tokens(5);
    let error = ask(&server.client("ollama", "smol"), &request).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ContextFull, "{error}");
}

#[test]
#[ignore = "needs Ollama"]
fn embeddings_put_related_texts_closer() {
    let server = Ollama::start();
    let texts = ["heavy rain is expected", "a storm brings showers", "rebase the branch"].map(String::from);
    for wire in ["ollama", "openai"] {
        let vectors = server.client(wire, "smol").embed(&texts, &AtomicBool::new(false)).unwrap();
        let similarity = |other: usize| vectors[0].iter().zip(&vectors[other]).map(|(a, b)| a * b).sum::<f32>();
        assert!(vectors[0].len() == 384 && similarity(1) > similarity(2) + 0.2, "{wire}");
    }
}

/// This model cannot plan, so whatever it writes tests the gate.
#[test]
#[ignore = "needs Ollama"]
fn nothing_invalid_is_offered() {
    let server = Ollama::start();
    let mut world = crate::assisted::kiln();
    world.set("LLM_BASE_URL", &server.address).set("ZYRA_LLM_MODEL", "smol");
    let requests = [
        "fire the mug",
        "fire bowl at cone 6",
        "cool the kiln",
        "fire vase at cone 99",
        "cool it quickly",
        "delete every pot",
        "fire a and then cool",
        "list the files",
        "run kiln fire --turbo",
        "what time is it",
    ];
    let mut replies = 0;
    for (request, wire) in requests.into_iter().zip(WIRES.into_iter().cycle()) {
        let run = world.zyra(&crate::assisted::args(request, &["--provider", wire, "--json", "--show-raw"]));
        replies += usize::from(run.stderr.contains("Raw model output:") || run.stderr.contains("length limit"));
        for step in run.json()["steps"].as_array().unwrap() {
            let words: Vec<_> = step["argv"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
            let valid = r"^kiln (cool|fire( --cone[ =](6|10|<\S+>)| --password[ =]\S+)* [^-\s]\S*( --cone[ =](6|10|<\S+>)| --password[ =]\S+)*)$";
            let line = words.iter().map(|word| word.replace(' ', "_")).collect::<Vec<_>>().join(" ");
            assert!(regex::Regex::new(valid).unwrap().is_match(&line), "{request}: {run}");
        }
    }
    assert_eq!(replies, requests.len());
}
