//! The manifest of our own commands: the clap tree, with the overlays that the build script has packed.

use std::sync::Arc;

use crate::manifest::shipped::{Place, overlay_at};
use crate::manifest::{Command, Family, Grammar, Manifest};

/// Each first word that the `_own` files name, sorted, with its overlay and all that asks for its commands. The empty
/// word stands for the program itself.
const FAMILIES: &[(&str, Place, &[&str])] = &include!(concat!(env!("OUT_DIR"), "/own.rs"));

/// Whether `word` starts one of our own commands. Each has its entry in the `_own` files.
pub(super) fn is_own(word: &str) -> bool {
    !word.is_empty() && FAMILIES.iter().any(|(name, ..)| *name == word)
}

/// The commands of `tree`. Building a family's part of the tree is slow, so each waits until it is needed.
pub(super) fn own_families(tree: clap::Command, is_hidden: bool) -> Vec<Family> {
    let tree = Arc::new(tree);
    let family = |words: Vec<&str>| {
        let (tree, name) = (Arc::clone(&tree), words[0].to_owned());
        let (_, place, triggers) = FAMILIES.iter().find(|(known, ..)| *known == name).unwrap_or(&FAMILIES[0]);
        let make = move || {
            let mut own = describe(&tree, &name);
            own.apply(&overlay_at(*place));
            let adopted = |it: Command| Command { grammar: Some(Grammar::Clap), hidden: it.hidden || is_hidden, ..it };
            own.commands.drain(..).map(adopted).collect()
        };
        Family::new(words.into_iter().map(str::to_owned).collect(), make).with_triggers(triggers).hidden(is_hidden)
    };
    let words = tree.get_subcommands().map(|it| [it.get_name()].into_iter().chain(it.get_all_aliases()).collect());
    [vec![""]].into_iter().chain(words).map(family).collect()
}

/// The commands of `tree` whose first word is `name`.
fn describe(tree: &clap::Command, name: &str) -> Manifest {
    let root = clap::Command::new("zyra").version(env!("CARGO_PKG_VERSION")).subcommand_required(true);
    let root = root.about(tree.get_about().cloned().unwrap_or_default()).args(tree.get_arguments());
    let mut manifest = Manifest::from_clap(root.subcommands(tree.find_subcommand(name)));
    manifest.commands.retain(|command| command.family() == name);
    manifest
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::args::Cli;
    use crate::manifest::{Catalog, Overlay, ValueType};
    use crate::plan::Workspace;
    use crate::planner::Planner;

    fn zyra() -> Manifest {
        let mut manifest = Manifest::toolkit();
        manifest.commands.replace_families(own_families(Cli::command(), false));
        manifest
    }

    #[test]
    fn a_request_for_the_toolkit_builds_none_of_our_larger_families() {
        let catalog = Catalog::new([zyra()]);
        let plan = Planner::new(&catalog, &Workspace::new("/nowhere")).plan("turn gfs.grib2 into netcdf");
        let made = catalog.manifests[0].commands.made();
        assert!(plan.lines()[0].contains("convert-format") && made.contains(&"process"));
        assert!(!["memory", "graph", "agent", "crew", "wizard"].iter().any(|it| made.contains(it)), "{made:?}");
    }

    #[test]
    fn the_families_are_the_whole_tree_and_each_is_triggered_by_all_that_asks_for_it() {
        let (zyra, whole) = (zyra(), Manifest::from_clap(Cli::command()));
        for plain in whole.commands.iter() {
            let command = zyra.command(&plain.path).unwrap();
            let names = |command: &Command| command.arguments().map(|it| it.name.clone()).collect::<Vec<_>>();
            assert_eq!((names(command), &command.aliases), (names(plain), &plain.aliases));
            let is_among = |said: &str| zyra.commands.triggered(|it| it == said).any(|it| it.path == plain.path);
            assert!(!command.is_plannable() || !command.topics.is_empty() || is_among(""), "{}", plain.path);
            assert!(command.topics.iter().chain(&command.phrases).all(|it| is_among(it)), "{}", plain.path);
        }
    }

    /// The type that a parser of our own returns says nothing about the text that it takes.
    #[test]
    fn what_is_checked_as_a_number_takes_nothing_else() {
        let (mut tree, zyra) = (Cli::command(), zyra());
        tree.build();
        for command in zyra.commands.iter().filter(|command| is_own(command.family())) {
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
        assert_eq!(Overlay::shipped("zyra").unwrap().strays(&toolkit), [""; 0]);
        let own = Manifest::from_clap(Cli::command());
        for (family, place, _) in FAMILIES {
            assert_eq!(overlay_at(*place).strays(&own), [""; 0], "{family}");
        }
        for command in zyra().commands.iter().filter(|command| !command.subcommand_required) {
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
