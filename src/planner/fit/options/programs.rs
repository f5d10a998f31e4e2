//! The programs that the requests are for.

use std::collections::BTreeMap;
use std::path::Path;

use super::super::Result;
use super::case::ZYRA;
use crate::manifest::{Catalog, Manifest, Overlay};

/// Each program alone in a catalog, with and without its shipped overlay.
pub(super) struct Programs {
    dressed: BTreeMap<String, Catalog>,
    bare: BTreeMap<String, Catalog>,
    /// Those that only teach how any program's help is asked for. The table learns nothing under their names.
    strangers: BTreeMap<String, Catalog>,
}

/// The toolkit as `manifests` now has it, with our own commands from `whole`. Its root is the toolkit's, as in a real
/// run: beside our `--version`, the toolkit's `--v` would be ambiguous.
fn with_toolkit_from_source(mut whole: Manifest) -> Result<Manifest> {
    let mut toolkit = Manifest::load("manifests/zyra.json")?;
    toolkit.apply(&Overlay::load("manifests/zyra.yaml")?);
    for command in whole.commands.iter_mut() {
        *command = toolkit.command(&command.path).unwrap_or(command).clone();
    }
    Ok(whole)
}

fn manifests_in(folder: &Path) -> Result<Vec<Manifest>> {
    let entries = folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))?;
    entries.map(|entry| Ok(Manifest::load(entry?.path())?)).collect()
}

impl Programs {
    /// Reads each `NAME.json` in `folder`, and the overlays in the project's `manifests`.
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let (mut dressed, mut bare) = (BTreeMap::new(), BTreeMap::new());
        for mut manifest in manifests_in(folder)? {
            let program = manifest.program().to_owned();
            let overlay = Path::new("manifests").join(format!("{program}.yaml"));
            if program == ZYRA {
                manifest = with_toolkit_from_source(manifest)?;
            } else if overlay.exists() {
                bare.insert(program.clone(), Catalog::new([manifest.clone()]));
                manifest.apply(&Overlay::load(overlay)?);
            }
            dressed.insert(program, Catalog::new([manifest]));
        }
        Ok(Self { dressed, bare, strangers: BTreeMap::new() })
    }

    pub(super) fn add_strangers(&mut self, folder: &Path) -> Result {
        for manifest in manifests_in(folder)? {
            self.strangers.insert(manifest.program().to_owned(), Catalog::new([manifest]));
        }
        Ok(())
    }

    pub(super) fn is_known(&self, program: &str) -> bool {
        self.dressed.contains_key(program)
    }

    pub(super) fn catalog(&self, program: &str, is_stranger: bool) -> Option<&Catalog> {
        self.bare.get(program).filter(|_| is_stranger).or(self.dressed.get(program)).or(self.strangers.get(program))
    }

    pub(super) fn manifest(&self, program: &str) -> Option<&Manifest> {
        self.catalog(program, false)?.manifest(program)
    }
}
