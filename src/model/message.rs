use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Who a [`Message`] is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The user's own words.
    User,
    /// The program, speaking in the user's turn: diagnostics, a summary.
    Note,
    /// The model.
    Assistant,
    /// The result of a [`ToolCall`].
    Tool,
}

/// One turn of a conversation. Sessions store its serialized form, so fields may only be added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    role: Role,
    #[serde(default)]
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tool_name: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_error: bool,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    vendor: Map<String, Value>,
}

impl Message {
    fn new(role: Role, text: impl Into<String>) -> Self {
        Self {
            role,
            text: text.into(),
            tool_calls: Vec::new(),
            tool_call_id: None,
            tool_name: None,
            is_error: false,
            vendor: Map::new(),
        }
    }

    /// What the user said, and nothing else.
    pub fn user(text: impl Into<String>) -> Self {
        Self::new(Role::User, text)
    }

    /// Text that the program sends in the user's turn.
    pub fn note(text: impl Into<String>) -> Self {
        Self::new(Role::Note, text)
    }

    /// A turn of the model. To continue after a real one, use [`Reply::into_message`](super::Reply::into_message).
    pub fn assistant(text: impl Into<String>, tool_calls: Vec<ToolCall>) -> Self {
        Self { tool_calls, ..Self::new(Role::Assistant, text) }
    }

    /// What `call` produced. Every call needs a result before the conversation goes on.
    pub fn tool_result(call: &ToolCall, output: impl Into<String>) -> Self {
        Self {
            tool_call_id: Some(call.id.clone()),
            tool_name: Some(call.name.clone()),
            ..Self::new(Role::Tool, output)
        }
    }

    /// Why `call` failed or was not run.
    pub fn tool_error(call: &ToolCall, reason: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::tool_result(call, reason) }
    }

    /// Attaches data that an API wants back unchanged, such as signed reasoning.
    #[must_use]
    pub fn with_vendor_data(mut self, key: &str, data: Value) -> Self {
        self.vendor.insert(key.to_owned(), data);
        self
    }

    /// Who it is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its text, which may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The calls that the model asked for in this turn.
    pub fn tool_calls(&self) -> &[ToolCall] {
        &self.tool_calls
    }

    /// The call that this result answers.
    pub fn tool_call_id(&self) -> Option<&str> {
        self.tool_call_id.as_deref()
    }

    /// The tool that this result came from.
    pub fn tool_name(&self) -> Option<&str> {
        self.tool_name.as_deref()
    }

    /// Whether this result reports a failure.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What [`with_vendor_data`](Self::with_vendor_data) attached under `key`.
    pub fn vendor_data(&self, key: &str) -> Option<&Value> {
        self.vendor.get(key)
    }

    pub(crate) fn text_mut(&mut self) -> &mut String {
        &mut self.text
    }

    /// The arguments of each call.
    pub(crate) fn arguments_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.tool_calls.iter_mut().map(|call| &mut call.arguments)
    }
}

/// About the bytes that `value` takes as text, and more where it has many small parts, which cost more to hold.
pub(crate) fn weight(value: &Value) -> usize {
    const PART: usize = 16;
    PART + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(key, field)| key.len() + weight(field)).sum(),
        _ => 0,
    }
}

/// The model's wish to use a [`Tool`](super::Tool).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    id: String,
    name: String,
    arguments: Value,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    vendor: Map<String, Value>,
}

impl ToolCall {
    /// A call; `id` pairs it with its result.
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: Value) -> Self {
        Self { id: id.into(), name: name.into(), arguments, vendor: Map::new() }
    }

    /// Attaches data that an API wants back unchanged, such as a thought signature.
    #[must_use]
    pub fn with_vendor_data(mut self, key: &str, data: Value) -> Self {
        self.vendor.insert(key.to_owned(), data);
        self
    }

    /// What pairs the call with its result.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name, which the model may have made up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// An object, unchecked against the tool's schema. Where the model wrote malformed JSON, that text as a string.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// What [`with_vendor_data`](Self::with_vendor_data) attached under `key`.
    pub fn vendor_data(&self, key: &str) -> Option<&Value> {
        self.vendor.get(key)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_stored_form_of_a_conversation_is_stable() {
        let call = ToolCall::new("c1", "bash", json!({"command": "ls"})).with_vendor_data("signature", json!("s"));
        let messages = vec![
            Message::user("list"),
            Message::assistant("", vec![call.clone()]),
            Message::tool_error(&call, "denied"),
        ];
        let stored = json!([
            {"role": "user", "text": "list"},
            {"role": "assistant", "text": "", "tool_calls": [
                {"id": "c1", "name": "bash", "arguments": {"command": "ls"}, "vendor": {"signature": "s"}}]},
            {"role": "tool", "text": "denied", "tool_call_id": "c1", "tool_name": "bash", "is_error": true},
        ]);
        assert_eq!(serde_json::to_value(&messages).unwrap(), stored);
        assert_eq!(serde_json::from_value::<Vec<Message>>(stored).unwrap(), messages);
    }
}
