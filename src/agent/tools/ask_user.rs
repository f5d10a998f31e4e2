//! `ask_user`.

use super::{Class, Tool};
use crate::agent::act::{Act, Work};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    question: String,
}

pub(super) fn tool<'a>() -> Tool<'a> {
    let description = "Ask the user something that you cannot find out, and wait for the answer.";
    Tool::new("ask_user", description, Class::Talks, |it: Arguments| {
        Ok(Act::free(&it.question, Work::Ask(it.question.clone())))
    })
}
