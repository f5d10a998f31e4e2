//! The overlays in `manifests/`. The build script turns them into JSON, which reads ten times as fast.

use crate::manifest::{Error, Overlay};

/// Each file's name without `.yaml`, and its content.
const OVERLAYS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/overlays.rs"));
const OWN: &str = "_own";

pub(super) fn overlay(program: &str) -> Option<Result<Overlay, Error>> {
    OVERLAYS.iter().find(|(name, _)| *name == program).map(|(_, json)| serde_json::from_str(json).map_err(Error::new))
}

/// What clap cannot say about our own commands.
pub(super) fn own_overlay() -> Result<Overlay, Error> {
    overlay(OWN).unwrap_or_else(|| Ok(Overlay::default()))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::manifest::Manifest;

    #[test]
    fn every_overlay_loads() {
        for (name, _) in OVERLAYS {
            overlay(name).unwrap().unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }

    #[test]
    fn the_toolkit_and_our_own_commands_are_described_in_full() {
        let toolkit = Manifest::from_json(include_str!("../../manifests/zyra.json")).unwrap();
        let own = Manifest::from_clap(crate::cli::args::Cli::command());
        for (mut manifest, overlay) in [(toolkit, overlay("zyra").unwrap().unwrap()), (own, own_overlay().unwrap())] {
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
