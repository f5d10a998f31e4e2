//! `zyra agent`.

mod args;
mod chat;
mod check;
mod console;
mod init;
mod inspect;
mod markdown;
mod models;
mod once;
mod piped;
mod place;
mod projects;
mod sessions;
pub(super) mod setup;
mod slash;
mod team;

pub(crate) use self::args::Args;
use self::args::{Command, Format};
use crate::cli::{Context, Result};

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    match args.command {
        Command::Run(args) => once::run(&args, context),
        Command::Chat { flags } => setup::with_agent(&flags, Format::Text, context, chat::run),
        Command::Sessions { project, limit, json } => sessions::list(limit, json, &place::base(&project, context)?),
        Command::Inspect(args) => inspect::run(&args, context),
        Command::Init(args) => init::run(&args, context),
        Command::Check(args) => check::run(args, context),
        Command::Models(args) => models::run(&args, context),
        Command::List(args) => projects::list(&args, context),
        Command::Open(args) => projects::open(args, context),
    }
}
