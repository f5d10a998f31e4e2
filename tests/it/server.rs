//! A loopback HTTP server that gives scripted answers and keeps what it was sent.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub struct Server {
    /// `127.0.0.1:PORT`.
    pub address: String,
    received: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Each is sent as an HTTP chunk of its own.
    pub chunks: Vec<Vec<u8>>,
    /// Says nothing more until the client hangs up.
    pub stalls: bool,
    /// Repeats its chunks until the client hangs up.
    pub loops: bool,
}

impl Answer {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, chunks: vec![body.to_string().into_bytes()], ..Self::default() }
    }

    pub fn events(events: &[Value]) -> Self {
        Self::new(200, events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    /// A whole reply in OpenAI's format.
    pub fn text(text: &str) -> Self {
        Self::events(&[json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]})])
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl Server {
    /// Gives the answers in order, and then repeats the last.
    pub fn script(answers: Vec<Answer>) -> Self {
        let mut number = 0;
        Self::start(move |_| {
            number += 1;
            answers[number.min(answers.len()) - 1].clone()
        })
    }

    pub fn start(mut answer: impl FnMut(&Received) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap().to_string(), received: Arc::default() };
        let received = Arc::clone(&server.received);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(request) = read(&stream) else { continue };
                let answer = answer(&request);
                received.lock().unwrap().push(request);
                std::thread::spawn(move || write(stream, answer));
            }
        });
        server
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Option<Received> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let (method, target) = (first.split(' ').next()?.to_owned(), first.split(' ').nth(1)?.to_owned());
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    Some(Received { method, target, headers, body: serde_json::from_slice(&body).unwrap_or_default(), bytes: body })
}

fn write(mut stream: TcpStream, answer: Answer) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let headers: String = answer.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    write!(stream, "HTTP/1.1 {} X\r\nconnection: close\r\ntransfer-encoding: chunked\r\n{headers}\r\n", answer.status)?;
    let count = if answer.loops { usize::MAX } else { answer.chunks.len() };
    for chunk in answer.chunks.iter().cycle().take(count).filter(|chunk| !chunk.is_empty()) {
        stream.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())?;
    }
    if answer.stalls { stream.read(&mut [0]).map(drop) } else { stream.write_all(b"0\r\n\r\n") }
}
