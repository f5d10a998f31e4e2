//! Advice names this program as the user started it, since `zyra` may be the Python toolkit for them.

use clap::Subcommand;

use super::args::Command;
use super::context::own_name;

const USUAL: &str = "zyra ";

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
