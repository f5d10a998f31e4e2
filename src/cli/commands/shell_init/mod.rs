//! `zyra shell-init`.

use clap::ValueEnum;

use crate::cli::{Context, Result, catalog};
use crate::syntax;
use crate::text::display::is_deceptive;

/// The variable in which the scripts pass the shell's last line.
pub(super) const LAST_LINE: &str = "ZYRA_LAST_LINE";

/// Print the script for a key that turns the request on your command line into a command
///
/// Type a request at your shell's prompt and press the key. The planned command takes its place, for you to read,
/// change and run. If planning fails, the line stays as it was. On a mistyped command, or on an empty line after one,
/// the key mends it. The script also lets `zyra fix` see the last line.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  eval \"$(zyra shell-init bash)\"                     # in ~/.bashrc
  eval \"$(zyra shell-init zsh --tool git --key o)\"   # in ~/.zshrc
  zyra shell-init fish | source                      # in ~/.config/fish/config.fish")]
pub(crate) struct Args {
    /// The shell that reads the script
    #[arg(ignore_case = true)]
    shell: Shell,
    /// The letter to press with Ctrl
    #[arg(long, value_name = "LETTER", default_value = "g", value_parser = letter)]
    key: char,
    #[command(flatten)]
    selection: catalog::Selection,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Shell {
    Bash,
    Zsh,
    Fish,
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let (name, script) = match args.shell {
        Shell::Bash => ("bash", include_str!("key.bash")),
        Shell::Zsh => ("zsh", include_str!("key.zsh")),
        Shell::Fish => ("fish", include_str!("key.fish")),
    };
    let mut words = vec![context.own_program()?.display().to_string(), "ask".to_owned(), format!("--for-shell={name}")];
    words.extend(args.selection.tools.iter().map(|tool| format!("--tool={tool}")));
    words
        .extend(args.selection.manifests.iter().map(|path| format!("--manifest={}", context.cwd.join(path).display())));
    let planner = words.iter().map(|word| args.shell.quote(word)).collect::<Vec<_>>().join(" ");
    context.ui.write(script.replace("@KEY@", &args.key.to_string()).replace("@PLANNER@", &planner))
}

fn letter(text: &str) -> std::result::Result<char, &'static str> {
    match text.to_ascii_lowercase().parse() {
        Ok('c' | 'd' | 'h' | 'i' | 'j' | 'm' | 'q' | 's' | 'z') => Err("the terminal needs that key for itself"),
        Ok(letter @ 'a'..='z') => Ok(letter),
        _ => Err("give one letter, such as g for Ctrl-G"),
    }
}

impl Shell {
    /// `text` as one word of this shell.
    pub(crate) fn quote(self, text: &str) -> String {
        let posix = syntax::quote(text);
        if self != Self::Fish || posix == text && !text.starts_with('%') {
            return posix;
        }
        // fish reads backslashes inside single quotes, and has no `$'…'`.
        let escape = |character: char| match character {
            '\'' | '\\' => format!("\\{character}"),
            _ if is_deceptive(character) => format!("'\\U{:08x}'", character as u32),
            _ => character.to_string(),
        };
        format!("'{}'", text.chars().map(escape).collect::<String>())
    }
}
