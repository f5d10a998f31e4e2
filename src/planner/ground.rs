//! What a model is told about the programs before it sees the request.

use super::{Planner, offline};
use crate::model::{Message, Request};
use crate::text::redact;

const COMMANDS: usize = 6;

pub(super) fn request(planner: &Planner<'_>, request: &str) -> Request {
    let mut system = include_str!("../../prompts/wizard.md").to_owned();
    for (manifest, command) in offline::rank(planner, request, COMMANDS) {
        let names: Vec<_> = command.arguments().map(|argument| argument.name.as_str()).collect();
        system += &format!("- {}: {} ({})\n", manifest.title(&command.path), command.description, names.join(" "));
    }
    Request::new(vec![Message::user(redact::mask(request))]).with_system(system)
}
