//! What ships in `manifests/`. The build script turns the overlays into JSON, which reads ten times as fast.

use super::{Manifest, Overlay};

/// Each file's name without `.yaml`, and its content.
const OVERLAYS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/overlays.rs"));
/// The facts about the Zyra toolkit.
pub(crate) const TOOLKIT: &str = include_str!("../../manifests/zyra.json");
pub(crate) const TOOLKIT_NAME: &str = "zyra";

/// Whether an overlay ships for `program`.
pub(crate) fn has(program: &str) -> bool {
    OVERLAYS.iter().any(|(name, _)| *name == program)
}

impl Overlay {
    /// The overlay that ships for `program`, if one does.
    pub fn shipped(program: &str) -> Option<Self> {
        let (_, json) = OVERLAYS.iter().find(|(name, _)| *name == program)?;
        Some(serde_json::from_str(json).expect("a test loads every shipped overlay"))
    }
}

impl Manifest {
    /// The Zyra toolkit's manifest as it ships, with its overlay.
    pub fn toolkit() -> Self {
        let mut manifest = Self::from_json(TOOLKIT).expect("a test loads the toolkit's manifest");
        Overlay::shipped(TOOLKIT_NAME).iter().for_each(|overlay| manifest.apply(overlay));
        manifest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_that_ships_loads() {
        for (name, json) in OVERLAYS {
            serde_json::from_str::<Overlay>(json).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
        assert!(Manifest::toolkit().commands.iter().any(|command| !command.effects.is_empty()));
    }
}
