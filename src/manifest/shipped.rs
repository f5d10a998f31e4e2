//! What ships in `manifests/`, as the build script has packed it.

use super::{Manifest, Overlay, TOOLKIT_NAME};

/// Each overlay's program, sorted, and its place in [`PACKED`].
const OVERLAYS: &[(&str, Place)] = &include!(concat!(env!("OUT_DIR"), "/overlays.rs"));
static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/overlays.bin"));
/// The Zyra toolkit's manifest, with its overlay.
static TOOLKIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/toolkit.bin"));

/// Where an overlay starts and ends.
pub(crate) type Place = (usize, usize);

fn place(program: &str) -> Option<Place> {
    OVERLAYS.binary_search_by_key(&program, |(name, _)| name).ok().map(|at| OVERLAYS[at].1)
}

/// Whether an overlay ships for `program`.
pub(crate) fn has(program: &str) -> bool {
    place(program).is_some()
}

pub(crate) fn overlay_at((start, end): Place) -> Overlay {
    borsh::from_slice(&PACKED[start..end]).expect("the build script packed it with this code")
}

impl Overlay {
    /// The overlay that ships for `program`, if one does.
    pub fn shipped(program: &str) -> Option<Self> {
        place(program).map(overlay_at)
    }
}

impl Manifest {
    /// The Zyra toolkit's manifest as it ships, with its overlay.
    pub fn toolkit() -> Self {
        Self::unpack(TOOLKIT.into(), 0).expect("the build script packed it with this code")
    }

    /// Another manifest of the toolkit, with the overlay that ships for it.
    pub(crate) fn with_toolkit_overlay(mut self) -> Self {
        Overlay::shipped(TOOLKIT_NAME).iter().for_each(|overlay| self.apply(overlay));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts() -> Manifest {
        Manifest::from_json(include_str!("../../manifests/zyra.json")).unwrap()
    }

    #[test]
    fn what_is_packed_is_what_the_files_say() {
        assert!(OVERLAYS.iter().all(|(name, _)| Overlay::shipped(name).is_some()) && !has("_own"));
        let mut toolkit = facts();
        toolkit.apply(&Overlay::from_yaml(include_str!("../../manifests/zyra.yaml")).unwrap());
        assert_eq!(Manifest::toolkit(), toolkit);
    }

    #[test]
    fn a_command_is_found_and_overlaid_without_unpacking_the_other_families() {
        let (mut packed, whole) = (Manifest::unpack(facts().pack().unwrap().into(), 0).unwrap(), Manifest::toolkit());
        packed.apply(&Overlay::from_yaml("commands: {'visualize *': {hidden: true}}").unwrap());
        assert!(packed.command("render heatmap").unwrap().hidden);
        assert_eq!((packed.subcommands(""), packed.commands.made()), (facts().subcommands(""), vec!["visualize"]));
        for path in facts().commands.iter().flat_map(|command| command.paths()) {
            assert_eq!(whole.command(path).map(|it| &it.path), facts().command(path).map(|it| &it.path));
        }
    }
}
