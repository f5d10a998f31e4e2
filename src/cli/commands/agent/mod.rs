//! `zyra agent`.

mod args;
mod chat;
mod console;
mod known;
mod markdown;
mod once;
mod sessions;
mod setup;
mod slash;

pub(crate) use self::args::Args;
use self::args::{Command, Format};
use crate::cli::{Context, Result};

pub(super) fn run(args: Args, context: &Context) -> Result {
    match args.command {
        Command::Run { prompt, output_format, json, flags } => {
            once::run(&prompt, if json { Format::Json } else { output_format }, &flags, context)
        }
        Command::Chat { flags } => setup::with_agent(&flags, Format::Text, context, chat::run),
        Command::Sessions { limit, json } => sessions::list(limit, json, context),
    }
}
