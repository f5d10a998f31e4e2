//! `todo_write`. The list lives in the conversation, so it is saved and resumed with it.

use super::{Class, Tool};
use crate::agent::act::Act;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// The whole list, which replaces the last one.
    todos: Vec<Item>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Item {
    content: String,
    status: Status,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    InProgress,
    Completed,
}

pub(super) fn tool<'a>() -> Tool<'a> {
    let description = "Show the user your list of steps for a longer task. Send it again when a status changes.";
    Tool::new("todo_write", description, Class::Talks, |Arguments { todos }| {
        let row = |item: &Item| match item.status {
            Status::Pending => format!("[ ] {}\n", item.content),
            Status::InProgress => format!("[>] {}\n", item.content),
            Status::Completed => format!("[x] {}\n", item.content),
        };
        let list: String = todos.iter().map(row).collect();
        Ok(Act::call("", move |_| Ok(list.clone())))
    })
}
