//! Real models over HTTP: OpenAI's two wire formats, Ollama's and Anthropic's.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//! use zyra_wizard::model::{Message, Provider, Request};
//! use zyra_wizard::providers::Settings;
//!
//! let client = Settings::new("ollama")?.with_model("mistral").build()?;
//! let request = Request::new(vec![Message::user("Name a cloud type.")]);
//! let reply = client.complete(&request, &AtomicBool::new(false), &mut |_event| {})?;
//! println!("{}", reply.text());
//! # Ok::<(), zyra_wizard::model::Error>(())
//! ```
//!
//! Invariants: nothing here reads a setting from the environment; a key goes only to the configured endpoint, and is
//! in no error and no `Debug` output; a reply is returned only if the server said that it is complete.

mod anthropic;
mod client;
mod endpoint;
mod failure;
mod frames;
pub(crate) mod http;
mod lessons;
mod ollama;
mod openai;
mod preset;
mod responses;
pub(crate) mod runtime;
mod settings;
mod transport;
mod wire;

pub use client::Client;
#[cfg(feature = "cli")]
pub(crate) use preset::Preset;
pub use settings::Settings;
