//! Which overlays apply to a program, and in what order.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::store::OVERLAY_LIMIT;
use super::{Error, Manifest, Overlay, TOOLKIT_NAME};
use crate::sys::files;

type Trust = Arc<dyn Fn(&Path, &str) -> bool + Send + Sync>;

/// The layers of overlays: the shipped ones, then the user's, then a trusted project's. The default has none.
#[derive(Clone, Default)]
pub struct Overlays {
    has_shipped: bool,
    user: Option<PathBuf>,
    project: Option<(PathBuf, Trust)>,
}

impl Overlays {
    /// The overlays that ship with the library.
    pub fn shipped() -> Self {
        Self { has_shipped: true, ..Self::default() }
    }

    /// Adds the user's folder of `PROGRAM.yaml` files.
    pub fn with_user(self, folder: impl Into<PathBuf>) -> Self {
        Self { user: Some(folder.into()), ..self }
    }

    /// Adds a project's folder. A file there counts only if `is_trusted` accepts its path and its very text.
    pub fn with_project(
        self,
        folder: impl Into<PathBuf>,
        is_trusted: impl Fn(&Path, &str) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { project: Some((folder.into(), Arc::new(is_trusted))), ..self }
    }

    /// Applies every layer, and returns the warnings: untrusted files, and names that the manifest lacks.
    ///
    /// The toolkit's shipped overlay is left out, since [`Manifest::toolkit`] has it.
    ///
    /// # Errors
    ///
    /// If a file that counts cannot be read as an overlay.
    pub fn apply(&self, manifest: &mut Manifest) -> Result<Vec<String>, Error> {
        let program = manifest.program().to_owned();
        if self.has_shipped && program != TOOLKIT_NAME {
            Overlay::shipped(&program).iter().for_each(|overlay| manifest.apply(overlay));
        }
        let mut warnings = Vec::new();
        let user = self.user.iter().map(|folder| (folder, None));
        for (folder, trust) in user.chain(self.project.iter().map(|(folder, trust)| (folder, Some(trust)))) {
            let paths = ["yaml", "yml"].map(|extension| folder.join(format!("{program}.{extension}")));
            for path in paths.iter().filter(|path| path.is_file()) {
                let text = files::read_text(path, OVERLAY_LIMIT).map_err(|error| Error::at(path, error))?;
                if trust.is_some_and(|is_trusted| !is_trusted(path, &text)) {
                    warnings.push(format!("{} is ignored until you review it and run `zyra trust`", path.display()));
                    continue;
                }
                let overlay = Overlay::from_yaml(&text).map_err(|error| Error::at(path, error))?;
                // A slip in a name would otherwise drop an effect or a secret in silence.
                let strays = overlay.strays(manifest);
                warnings.extend(strays.iter().map(|stray| format!("{}: {program} has no `{stray}`", path.display())));
                manifest.apply(&overlay);
            }
        }
        Ok(warnings)
    }
}

impl fmt::Debug for Overlays {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Overlays").field("user", &self.user).finish_non_exhaustive()
    }
}
