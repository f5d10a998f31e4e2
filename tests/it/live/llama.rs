//! The `llama.cpp` preset, against a real `llama-server`, in both of OpenAI's formats.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use zyra_wizard::model::{ErrorKind, Message, Request};
use zyra_wizard::providers::{Client, Settings};

use super::ollama::{ask, check_tool_call, question};
use crate::agent::wait_until;
use crate::support::live;

struct Server {
    port: String,
    process: Child,
}

/// The GGUF file that Ollama made of the test model.
fn model() -> PathBuf {
    let models = PathBuf::from(live("ZYRA_LIVE_OLLAMA_MODELS"));
    let manifest = std::fs::read(models.join("manifests/registry.ollama.ai/library/smol/latest")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    let mut layers = manifest["layers"].as_array().unwrap().iter();
    let weights = layers.find(|layer| layer["mediaType"] == "application/vnd.ollama.image.model").unwrap();
    models.join("blobs").join(weights["digest"].as_str().unwrap().replace(':', "-"))
}

impl Server {
    fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let template = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/live/tool_calls.jinja");
        let mut command = Command::new(live("ZYRA_LIVE_LLAMA"));
        command.arg("--model").arg(model()).arg("--chat-template-file").arg(template);
        command.args(["--offline", "--host", "127.0.0.1", "--port", &port]);
        command.args(["--threads", "1", "--parallel", "1", "--ctx-size", "512"]);
        let server = Self { port, process: command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap() };
        wait_until(|| server.client("").models(&AtomicBool::new(false)).is_ok());
        server
    }

    fn client(&self, path: &str) -> Client {
        let settings = Settings::new("llama.cpp").unwrap().with_base_url(format!("127.0.0.1:{}{path}", self.port));
        settings.with_temperature(0.0).with_retries(0).build().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs llama.cpp"]
fn text_tools_and_limits_work_in_both_formats() {
    let server = Server::start();
    for path in ["", "/v1/responses"] {
        let client = server.client(path);
        let reply = ask(&client, &question().with_max_tokens(60)).unwrap();
        assert!(reply.text().contains("Paris") && reply.usage().input_tokens() > 10, "{path}: {reply:?}");
        let cut = ask(&client, &question().with_max_tokens(1)).unwrap_err();
        assert_eq!(cut.kind(), ErrorKind::Truncated, "{path}");
        assert!(cut.usage().cache_read_tokens() > 0, "{path}: {:?}", cut.usage());
        let overlong = Request::new(vec![Message::user("rain ".repeat(900))]);
        assert_eq!(ask(&client, &overlong).unwrap_err().kind(), ErrorKind::ContextFull, "{path}");
        check_tool_call(&client, path);
    }
    // Its Responses format takes no notice of a schema.
    let schema = json!({"type": "object", "properties": {"ok": {"enum": ["yes"]}}, "required": ["ok"]});
    let reply = ask(&server.client(""), &question().with_schema(schema).with_max_tokens(100)).unwrap();
    assert_eq!(serde_json::from_str::<Value>(reply.text()).unwrap(), json!({"ok": "yes"}));
}
