//! The manifests in use.

use super::{Command, Manifest};

/// The programs that may be planned for and run: the whitelist.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub(crate) manifests: Vec<Manifest>,
}

impl Catalog {
    /// A catalog of these programs. Of two manifests for one program, the first counts.
    pub fn new(manifests: impl IntoIterator<Item = Manifest>) -> Self {
        let mut catalog = Self::default();
        for manifest in manifests {
            if catalog.manifest(&manifest.program).is_none() {
                catalog.manifests.push(manifest);
            }
        }
        catalog
    }

    /// The names of the whitelisted programs.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.manifests.iter().map(Manifest::program)
    }

    pub(crate) fn manifest(&self, program: &str) -> Option<&Manifest> {
        self.manifests.iter().find(|manifest| manifest.program == program)
    }

    /// Every command that a request can mean, with its manifest.
    pub(crate) fn plannable(&self) -> impl Iterator<Item = (&Manifest, &Command)> {
        let all =
            self.manifests.iter().flat_map(|manifest| manifest.commands.iter().map(move |command| (manifest, command)));
        all.filter(|(_, command)| !command.hidden && !command.subcommand_required)
    }
}
