//! Which manifests a command works with, and the overlays on them.

use std::path::{Path, PathBuf};

use super::{Context, Result, compiled, shipped};
use crate::manifest::{Catalog, Manifest, Overlay, Overlays};

/// The name of the toolkit's program, which is also ours.
pub(super) const ZYRA: &str = "zyra";

/// The programs that the user chose to plan for. With none chosen, the config decides, and then it is zyra.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Selection {
    /// Plan for this installed program instead of zyra; repeat it for several
    #[arg(long = "tool", value_name = "NAME")]
    pub(super) tools: Vec<String>,
    /// Plan for the program in this manifest file or folder; repeat it for several
    #[arg(long = "manifest", value_name = "PATH")]
    pub(super) manifests: Vec<PathBuf>,
    /// Any installed program may be chosen, as with `ask` when it is given no program.
    #[arg(skip)]
    pub(super) is_open: bool,
    /// The programs come from a command line, and not from a request.
    #[arg(skip)]
    pub(super) is_for_line: bool,
    /// The first word of a request that may be a command line.
    #[arg(skip)]
    pub(super) typed: Option<String>,
}

pub(super) fn load(selection: &Selection, context: &Context) -> Result<Catalog> {
    let _span = tracing::debug_span!("catalog", is_open = selection.is_open).entered();
    let mut manifests = Vec::new();
    for path in &selection.manifests {
        let mut manifest = compiled::manifest(path, context)?;
        if manifest.program() == ZYRA {
            // Our own commands keep their guards here too, but the user asked to plan with this manifest alone.
            manifest.commands.replace_families(shipped::own_families((context.command_tree)(), true));
        }
        manifests.push(with_overlays(manifest, context)?);
    }
    let is_chosen = !selection.tools.is_empty() || !manifests.is_empty();
    let tools = if is_chosen { &selection.tools } else { &context.config()?.tools };
    for name in tools {
        manifests.push(tool(name, context)?);
    }
    if manifests.is_empty() {
        manifests.push(tool(ZYRA, context)?);
    }
    let catalog = Catalog::new(manifests);
    Ok(match selection.typed.clone() {
        _ if !selection.is_open || is_chosen => catalog,
        _ if selection.is_for_line => open_for_line(catalog, context),
        Some(typed) => catalog.with_installed(installed(context).preferring_help(move |program| program == typed)),
        None => open(catalog, context),
    })
}

/// The manifest of one program, with its overlays.
pub(super) fn tool(name: &str, context: &Context) -> Result<Manifest> {
    if name != ZYRA {
        return super::installed::manifest(name, overlays(context), context);
    }
    whole_zyra(toolkit(context)?, context)
}

/// The toolkit's commands, which have their shipped overlay, and ours, with the user's overlays.
pub(super) fn whole_zyra(mut toolkit: Manifest, context: &Context) -> Result<Manifest> {
    toolkit.commands.replace_families(shipped::own_families((context.command_tree)(), false));
    with_overlays(toolkit, context)
}

/// The toolkit's manifest with its shipped overlay: from `ZYRA_CAPABILITIES_PATH`, the user's regenerated copy, or the bundled one.
pub(super) fn toolkit(context: &Context) -> Result<Manifest> {
    let copy = Some(users_copy(context)).filter(|path| path.exists());
    match context.env().get("ZYRA_CAPABILITIES_PATH").map(PathBuf::from).or(copy) {
        Some(path) => {
            let manifest = compiled::manifest(&path, context)?;
            Ok(if manifest.program() == ZYRA { manifest } else { manifest.with_toolkit_overlay() })
        }
        None => Ok(Manifest::toolkit()),
    }
}

pub(super) fn users_copy(context: &Context) -> PathBuf {
    context.state.join("manifests/zyra.json")
}

/// The shipped overlays, the user's, and a trusted project's.
pub(super) fn overlays(context: &Context) -> Overlays {
    let has_shipped = context.env().get("ZYRA_SHIPPED_OVERLAYS").is_none_or(|value| value != "0");
    let overlays = if has_shipped { Overlays::shipped() } else { Overlays::default() };
    let overlays = overlays.with_user(context.state.join("overlays"));
    let project = context.project();
    let Some(folder) = project.setting("overlays") else { return overlays };
    overlays.with_project(folder, move |path, text| {
        project.read(path).is_ok_and(|file| file.is_some_and(|file| file.trusted && file.text == text))
    })
}

pub(super) fn with_overlays(mut manifest: Manifest, context: &Context) -> Result<Manifest> {
    overlays(context).apply(&mut manifest)?.iter().for_each(|warning| context.ui.warn(warning));
    Ok(manifest)
}

/// `catalog`, opened to every installed program that can be checked.
pub(super) fn open(catalog: Catalog, context: &Context) -> Catalog {
    catalog.with_installed(installed(context))
}

/// Like [`open`], learning each program as exactly as can be done in a sandbox.
pub(super) fn open_for_line(catalog: Catalog, context: &Context) -> Catalog {
    catalog.with_installed(installed(context).preferring_help(|_| true))
}

fn installed(context: &Context) -> crate::probe::Installed {
    super::installed::programs(context).with_overlays(overlays(context))
}

/// A slip in a name would otherwise drop an effect or a secret in silence.
pub(super) fn apply_users(manifest: &mut Manifest, overlay: &Overlay, path: &Path, context: &Context) {
    for stray in overlay.strays(manifest) {
        context.ui.warn(format_args!("{}: {} has no `{stray}`", path.display(), manifest.program()));
    }
    manifest.apply(overlay);
}

/// Whether `path` is a command that this program answers itself.
pub(super) fn is_own(path: &str) -> bool {
    path.split(' ').next().is_some_and(shipped::is_own)
}

impl crate::agent::known::Manifests for &Context {
    fn load(&self, program: &str) -> Option<Manifest> {
        tool(program, self).ok()
    }

    fn is_own(&self, word: &str) -> bool {
        is_own(word)
    }
}
