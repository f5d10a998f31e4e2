//! `zyra completions`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap_complete::Shell;

use crate::cli::{Context, Error, Result};
use crate::sys::files::{self, Access};

const MAN: &str = "man";

/// Print the completion script for a shell, or the man page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra completions bash > ~/.local/share/bash-completion/completions/zyra
  zyra completions fish --output-dir ~/.config/fish/completions
  zyra completions man --output-dir ~/.local/share/man/man1")]
pub(crate) struct Args {
    /// The shell, or `man` for the man page
    #[arg(value_name = "SHELL", ignore_case = true, value_parser = targets())]
    shell: String,
    /// Write files into this folder instead; for `man`, a page for every command
    #[arg(short, long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

fn targets() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Shell::value_variants().iter().filter_map(Shell::to_possible_value).chain([PossibleValue::new(MAN)]),
    )
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let name = crate::cli::context::own_name();
    let (mut tree, shell) =
        ((context.command_tree)().name(name), <Shell as ValueEnum>::from_str(&args.shell, true).ok());
    tree.build();
    let Some(folder) = &args.output_dir else {
        let mut text = Vec::new();
        match shell {
            Some(shell) => clap_complete::generate(shell, &mut tree, name, &mut text),
            None => clap_mangen::Man::new(tree).render(&mut text).map_err(Error::failed)?,
        }
        return context.ui.write(text);
    };
    let written = files::create_folder(folder, Access::Shared).and_then(|()| match shell {
        Some(shell) => {
            // The generator panics where a write fails.
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut tree, name, &mut text);
            files::write_atomic(&folder.join(clap_complete::Generator::file_name(&shell, name)), text, Access::Shared)
        }
        None => clap_mangen::generate_to(tree, folder),
    });
    written.map_err(|error| Error::file("write in", folder, error))
}
