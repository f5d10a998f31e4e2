//! `prompts`.

use serde_json::json;

use super::show::Output;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Result};
use crate::text::display::escape_lines;
use crate::tools::prompts::{self, Prompt};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The prompt to print
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Its arguments
    #[arg(value_name = "ARGUMENT=TEXT")]
    arguments: Vec<String>,
}

pub(super) fn run(args: Args, out: &Output<'_>) -> Result {
    let Some(name) = args.name else {
        let row = |prompt: &Prompt| {
            let arguments: Vec<_> = prompt.arguments.keys().map(String::as_str).collect();
            vec![
                Line::plain(prompt.name),
                Line::styled(Tone::Dim, arguments.join(", ")),
                Line::plain(&prompt.description),
            ]
        };
        return match out.json {
            true => out.ui.json(&json!({"results": prompts::all()})),
            false => out.ui.table(&["NAME", "ARGUMENTS", "DOES"], prompts::all().iter().map(row)),
        };
    };
    let prompt = prompts::named(&name.to_lowercase().replace('-', "_"));
    let prompt = prompt.map_err(|error| Error::failed(error).hint("`zyra memory prompts` lists them"))?;
    let arguments = args.arguments.iter().map(|word| match word.split_once('=') {
        Some((name, text)) => Ok((name.to_owned(), text.into())),
        None => Err(Error::usage(format_args!("`{word}` is not ARGUMENT=TEXT"))),
    });
    let text = prompt.render(&arguments.collect::<Result<_>>()?).map_err(Error::usage)?;
    out.either(&json!({"text": text}), escape_lines(&text))
}
