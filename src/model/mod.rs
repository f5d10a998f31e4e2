//! What a language model is to the rest of the crate: a [`Provider`] that completes a [`Request`].
//!
//! Invariants: this module does no I/O, and a [`Reply`] is untrusted text until it has passed validation.

mod error;
mod message;
mod mock;
mod reply;
mod request;

use std::sync::atomic::AtomicBool;

pub use error::{Error, ErrorKind};
pub(crate) use message::weight;
pub use message::{Message, Role, ToolCall};
pub use mock::Mock;
pub use reply::{Event, Reply, Usage};
pub use request::{Effort, Request, Tool};

/// A model behind some API. Calls block, and return [`ErrorKind::Cancelled`] soon after `cancel` is set.
pub trait Provider: Send + Sync {
    /// The name that users choose it by, such as `ollama`.
    fn name(&self) -> &str;

    /// The model that answers, where there is one.
    fn model(&self) -> Option<String>;

    /// Asks for the next turn, and reports its pieces to `on_event` as they arrive.
    ///
    /// A reply that was cut short or refused is an error, so that no caller can act on half a command.
    fn complete(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'_>) -> Result<Reply, Error>;

    /// One vector for each text, in order.
    fn embed(&self, texts: &[String], cancel: &AtomicBool) -> Result<Vec<Vec<f32>>, Error> {
        let _ = (texts, cancel);
        Err(Error::new(ErrorKind::Unsupported, format!("{} has no embeddings", self.name())))
    }
}

/// Receives the pieces of a reply. A closure will do: `&mut |event| …`.
pub type OnEvent<'a> = dyn FnMut(Event) + 'a;

#[cfg(test)]
mockall::mock! {
    pub(crate) Provider {}

    impl Provider for Provider {
        fn name(&self) -> &str;
        fn model(&self) -> Option<String>;
        fn complete<'a>(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'a>) -> Result<Reply, Error>;
        fn embed(&self, texts: &[String], cancel: &AtomicBool) -> Result<Vec<Vec<f32>>, Error>;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_provider_can_be_mocked_and_used_as_an_object() {
        let mut mock = MockProvider::new();
        mock.expect_complete().returning(|request, _, on_event| {
            on_event(Event::Text("h".into()));
            Ok(Reply::new(request.messages()[0].text()))
        });
        let provider: &dyn Provider = &mock;
        let mut events = Vec::new();
        let request = Request::new(vec![Message::user("hi")]);
        let reply = provider.complete(&request, &AtomicBool::new(false), &mut |event| events.push(event)).unwrap();
        assert_eq!((reply.text(), events), ("hi", vec![Event::Text("h".into())]));
    }
}
