//! Whose words these are: a command of ours, one of the toolkit's, or a request in plain language.

use std::ffi::OsString;

use clap::{CommandFactory, Subcommand};

use super::args::{Cli, Command};
use super::{Context, catalog};
use crate::text::terms;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Own,
    Toolkit,
    Request,
}

impl Route {
    pub(super) fn of(words: &[OsString], context: Option<&Context>) -> Self {
        let is_global = |word: &std::borrow::Cow<'_, str>| matches!(&**word, "-v" | "--verbose" | "-q" | "--quiet");
        let mut words = words.iter().map(|word| word.to_string_lossy()).skip_while(is_global);
        let Some(first) = words.next() else { return Self::Own };
        if first.starts_with('-') || first == "help" || Command::has_subcommand(&first) {
            return Self::Own;
        } else if first.split_whitespace().nth(1).is_some() {
            return Self::Request;
        }
        // A word alone, or before a flag, reads as a command, which a newer toolkit may have.
        let Some(second) = words.next().filter(|second| !second.starts_with('-')) else { return Self::Toolkit };
        let manifest = context.and_then(|context| catalog::toolkit(context).ok());
        let is_the_toolkits = manifest.is_none_or(|manifest| manifest.subcommands("").contains(&&*first));
        if is_the_toolkits || is_misspelt_command(&first, &second) { Self::Toolkit } else { Self::Request }
    }
}

/// `zyra memroy list` is no request. The way to the toolkit names the slip.
fn is_misspelt_command(first: &str, second: &str) -> bool {
    let mut tree = Cli::command();
    let meant = tree.get_subcommands_mut().find(|command| terms::is_slip(first, command.get_name()));
    meant.is_some_and(|command| {
        command.build();
        command.find_subcommand(second).is_some()
    })
}
