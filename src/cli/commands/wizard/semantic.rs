//! `--semantic`, which the toolkit's search answers.

use std::ffi::OsString;

use super::Args;
use crate::cli::catalog::ZYRA;
use crate::cli::{Context, Result, toolkit};
use crate::session::Event;
use crate::syntax::quote;

pub(super) fn search(text: &str, args: &Args, context: &Context) -> Result {
    let (joined, limit) = (format!("--semantic={text}"), args.limit.to_string());
    let mut words = if text.starts_with('-') { vec!["search", &joined] } else { vec!["search", "--semantic", text] };
    words.extend(["--limit", &limit].into_iter().chain(args.show_plan.then_some("--show-plan")));
    if !args.wizard.is_dry() {
        return toolkit::forward(context, &words.iter().map(OsString::from).collect::<Vec<_>>());
    }
    let line = words.iter().fold(ZYRA.to_owned(), |line, word| line + " " + &quote(word));
    super::console(args, context)?.take(Event::Command(line))
}
