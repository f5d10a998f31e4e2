//! The conversation as the model sees it.
//!
//! Invariant: whatever records are applied, each result follows its call and no other turn comes between them.

use serde::{Deserialize, Serialize};

use crate::model::{Message, Role, ToolCall, Usage};

const BYTES_PER_TOKEN: usize = 4;
const MESSAGE_OVERHEAD: usize = 32;
const LOST: &str = "the session ended before this call had a result; it may or may not have run";

/// A change to the conversation. Sessions store these, so variants and fields may only be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Record {
    Message {
        message: Message,
    },
    /// What one call of the model cost.
    Usage {
        usage: Usage,
    },
    /// All but the task and the last `kept` messages give way to `summary`.
    Compaction {
        summary: String,
        kept: usize,
    },
    Clear,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript {
    messages: Vec<Message>,
    /// The calls that have no result yet.
    open: Vec<ToolCall>,
    bytes: usize,
    /// Of the whole session, whatever was compacted or cleared.
    pub(crate) usage: Usage,
    pub(crate) turns: usize,
}

impl Transcript {
    pub(crate) fn apply(&mut self, record: Record) {
        match record {
            Record::Message { message } => self.push(message),
            Record::Usage { usage } => self.usage += usage,
            Record::Compaction { summary, kept } => self.compact(&summary, kept),
            Record::Clear => (self.messages, self.open, self.bytes) = Default::default(),
        }
    }

    pub(crate) fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub(super) fn open_calls(&self) -> &[ToolCall] {
        &self.open
    }

    /// An estimate, since vendors count in their own ways.
    pub(crate) fn tokens(&self) -> usize {
        self.bytes / BYTES_PER_TOKEN
    }

    /// How many of the last messages fit in `tokens`, without a result whose call does not.
    pub(super) fn tail_within(&self, tokens: usize) -> usize {
        let mut bytes = 0;
        let fitting = self.messages.iter().rev().take_while(|message| {
            bytes += size(message);
            bytes / BYTES_PER_TOKEN <= tokens
        });
        self.messages.len() - self.cut(fitting.count())
    }

    fn cut(&self, kept: usize) -> usize {
        let cut = self.messages.len().saturating_sub(kept);
        cut + self.messages[cut..].iter().take_while(|message| message.role() == Role::Tool).count()
    }

    fn push(&mut self, message: Message) {
        if message.role() == Role::Tool {
            let Some(at) = self.open.iter().position(|call| Some(call.id()) == message.tool_call_id()) else { return };
            self.open.remove(at);
        } else {
            self.close();
            self.open = message.tool_calls().to_vec();
            self.turns += usize::from(message.role() == Role::Assistant);
        }
        self.bytes += size(&message);
        self.messages.push(message);
    }

    /// Answers the calls that a killed process left open.
    pub(super) fn close(&mut self) {
        for call in self.open.clone() {
            self.push(Message::tool_error(&call, LOST));
        }
    }

    fn compact(&mut self, summary: &str, kept: usize) {
        self.close();
        let tail = self.messages.split_off(self.cut(kept));
        // The task is the first request, and the latest where that is another.
        let mut requests = self.messages.drain(..).filter(|message| message.role() == Role::User);
        let first = requests.next();
        let latest = requests.next_back().filter(|_| tail.iter().all(|message| message.role() != Role::User));
        drop(requests);
        self.messages.extend(first.into_iter().chain(latest));
        self.messages.push(Message::note(format!("Earlier turns were replaced by this summary:\n\n{summary}")));
        self.messages.extend(tail);
        self.bytes = self.messages.iter().map(size).sum();
    }
}

fn size(message: &Message) -> usize {
    let calls = message.tool_calls().iter().map(|call| MESSAGE_OVERHEAD + call.arguments().to_string().len());
    MESSAGE_OVERHEAD + message.text().len() + calls.sum::<usize>()
}
