//! What this program is called in the lines that a user may type, since `zyra` may be the Python toolkit for them.

use clap::Subcommand;

use super::args::Command;
use super::catalog::ZYRA;
use super::context::{name_in_shell, own_name};
use crate::syntax::quote;

const USUAL: &str = "zyra ";

/// A step's line as the shell must get it: a command of our own cannot go to another program that is called `zyra`.
pub(super) fn in_step(line: String) -> String {
    let is_own = |rest: &&str| rest.split(' ').find(|word| !word.starts_with('-')).is_some_and(Command::has_subcommand);
    if let Some(rest) = line.strip_prefix(USUAL).filter(is_own)
        && which::which(ZYRA).is_ok()
        && let Ok(own) = std::env::current_exe()
    {
        return format!("{} {rest}", quote(&name_in_shell(&own)));
    }
    line
}

/// Advice names this program as the user started it.
pub(super) fn in_advice(text: String) -> String {
    if own_name() == USUAL.trim_end() { text } else { renamed(&text, own_name()) }
}

/// The toolkit's commands keep their name.
fn renamed(text: &str, name: &str) -> String {
    let mut parts = text.split(USUAL);
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let word = part.split(|it: char| !it.is_ascii_alphanumeric() && it != '-').next().unwrap_or_default();
        let is_own = Command::has_subcommand(word) && (result.is_empty() || result.ends_with([' ', '`', '(', '\n']));
        result.extend([if is_own { name } else { USUAL.trim_end() }, " ", part]);
    }
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_our_own_commands_are_renamed() {
        let text = "`zyra undo --purge` frees it; zyra visualize heatmap; ~/.zyra key; try: zyra key ls";
        let expected = "`zwiz undo --purge` frees it; zyra visualize heatmap; ~/.zyra key; try: zwiz key ls";
        assert_eq!(super::renamed(text, "zwiz"), expected);
    }
}
