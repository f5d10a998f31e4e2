//! The overlays of our own commands. The build script turns them into JSON, which reads ten times as fast.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::manifest::{Error, Overlay};
use crate::text::lists;
use crate::text::terms::Bag;

/// A line for each key of the `_own` files: the families that it is about, a tab, and the key as an overlay.
const OWN_PATCHES: &str = include_str!(concat!(env!("OUT_DIR"), "/own_patches.txt"));
/// A line for each family that has topics: its name and all that asks for it, between tabs.
const OWN_TRIGGERS: &str = include_str!(concat!(env!("OUT_DIR"), "/own_triggers.txt"));

/// What clap cannot say about those of our own commands whose first word is `wanted`.
pub(super) fn own_overlay(wanted: impl Fn(&str) -> bool) -> Result<Overlay, Error> {
    let patches = OWN_PATCHES.lines().filter_map(|line| line.split_once('\t'));
    let mut patches = patches.filter(|(families, _)| families.split(' ').any(|it| it.is_empty() || wanted(it)));
    patches.try_fold(Overlay::default(), |all, (_, json)| {
        Ok(all.followed_by(serde_json::from_str(json).map_err(Error::new)?))
    })
}

/// Whether `word` starts one of our own commands. Each has its entry in the `_own` files.
pub(super) fn is_own(word: &str) -> bool {
    static FAMILIES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        lists::rows(OWN_PATCHES, "\t").flat_map(|(families, _)| families.split_whitespace()).collect()
    });
    FAMILIES.contains(word)
}

/// The families of our own commands that `Catalog::in_play` would leave out for this request.
pub(super) fn unconcerned(request: &Bag) -> Vec<&'static str> {
    let lines = OWN_TRIGGERS.lines().filter(|line| !line.split('\t').any(|words| request.holds(words)));
    lines.filter_map(|line| line.split('\t').next()).collect()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::manifest::{Manifest, ValueType};

    /// The type that a parser of our own returns says nothing about the text that it takes.
    #[test]
    fn what_is_checked_as_a_number_takes_nothing_else() {
        let (mut tree, mut own) =
            (crate::cli::args::Cli::command(), Manifest::from_clap(crate::cli::args::Cli::command()));
        own.apply(&own_overlay(|_| true).unwrap());
        tree.build();
        for command in &own.commands {
            let source =
                command.path.split_whitespace().fold(&tree, |parent, name| parent.find_subcommand(name).unwrap());
            for option in command.options.iter().filter(|it| matches!(it.value_type, ValueType::Int | ValueType::Float))
            {
                let arg = source.get_arguments().find(|arg| arg.get_long() == option.name.strip_prefix("--")).unwrap();
                let alone =
                    clap::Command::new("x").arg(clap::Arg::new("value").value_parser(arg.get_value_parser().clone()));
                for text in ["12h", "90s", "8k", "5MB", "50%", "auto", "none"] {
                    let is_taken = alone.clone().try_get_matches_from(["x", text]).is_ok();
                    assert!(!is_taken, "{} {} takes {text}: give it `type: str`", command.path, option.name);
                }
            }
        }
    }

    #[test]
    fn the_toolkit_and_our_own_commands_are_described_in_full() {
        let toolkit = Manifest::from_json(include_str!("../../manifests/zyra.json")).unwrap();
        let own = Manifest::from_clap(crate::cli::args::Cli::command());
        for (mut manifest, overlay) in
            [(toolkit, Overlay::shipped("zyra").unwrap()), (own, own_overlay(|_| true).unwrap())]
        {
            assert_eq!(overlay.strays(&manifest), [""; 0]);
            manifest.apply(&overlay);
            for command in manifest.commands.iter().filter(|command| !command.subcommand_required) {
                assert!(
                    !command.effects.is_empty() && !command.description.is_empty(),
                    "{} lacks effects or text",
                    command.path
                );
                let silent: Vec<_> =
                    command.arguments().filter(|argument| argument.help.is_empty()).map(|a| &a.name).collect();
                assert!(silent.is_empty(), "{} has no help for {silent:?}", command.path);
            }
        }
    }
}
