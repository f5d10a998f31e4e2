//! Choosing where a plan runs, and saying beforehand what will not work there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::host::Zyra;
use crate::cli::catalog::ZYRA;
use crate::cli::{Error, Result, sandbox};
use crate::pipeline::{HostRunner, Runner};
use crate::plan::{Effect, Plan};
use crate::sandbox::Mounts;
use crate::sys::paths::real;
use crate::text::display::escape;

impl Zyra<'_> {
    pub(super) fn choose_runner(&self, plan: &Plan) -> Result<Box<dyn Runner>> {
        let context = &self.context;
        if !self.args.sandbox.is_set() {
            // Our own program answers its own commands and forwards the toolkit's.
            return Ok(Box::new(HostRunner::default().with_program(ZYRA, context.own_program()?)));
        }
        let settings = self.args.sandbox.over(&sandbox::defaults(context)?);
        check_outputs(plan, "the sandbox")?;
        let runner = sandbox::runner(&settings, &Mounts::new(plan.folder()), context)?;
        for step in network_steps(plan).iter().filter(|_| !settings.has_network()) {
            context.ui.warn(format_args!("{step}; the sandbox has none without `network: true` in its settings"));
        }
        for path in inputs_at_home(plan, &context.home) {
            let name = plan.secrets().mask(&escape(&path.to_string_lossy()));
            context.ui.warn(format_args!("the sandbox hides the home folder, and so {name}; --rehearse can read it"));
        }
        Ok(runner)
    }
}

/// Whatever the plan's words could name.
pub(super) fn named_paths(plan: &Plan) -> Vec<PathBuf> {
    let words = plan.steps().iter().flat_map(|step| step.actual.iter().skip(1).chain(&step.stdin));
    let values = words.flat_map(|word| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]);
    values.flatten().map(|value| plan.folder().join(value)).collect()
}

/// The user's data that the plan names and a sandbox hides. A step would only say that there is no such file.
fn inputs_at_home(plan: &Plan, home: &Path) -> BTreeSet<PathBuf> {
    let (folder, home) = (real(plan.folder()), real(home));
    let is_data = |path: &Path| path.strip_prefix(&home).is_ok_and(|rest| !rest.to_string_lossy().starts_with('.'));
    let places = named_paths(plan).into_iter().flat_map(|path| path.canonicalize());
    places.filter(|it| is_data(it) && !it.starts_with(&folder) && !folder.starts_with(it) && *it != home).collect()
}

/// A sentence for each step that needs the network.
pub(super) fn network_steps(plan: &Plan) -> Vec<String> {
    let steps = (1..).zip(plan.steps()).filter(|(_, step)| step.has_effect(Effect::Network));
    steps.map(|(number, step)| format!("step {number}, `{step}`, needs the network")).collect()
}

/// An output outside the folder would fail late, or land in a `/tmp` that ends with the step.
pub(super) fn check_outputs(plan: &Plan, what: &str) -> Result {
    let folder = real(plan.folder());
    let is_outside =
        |output: &&String| !Path::new(output).starts_with("/dev") && !real(&folder.join(output)).starts_with(&folder);
    match (1..).zip(plan.steps()).find_map(|(number, step)| Some((number, step.outputs.iter().find(is_outside)?))) {
        None => Ok(()),
        Some((number, output)) => {
            let output = plan.secrets().mask(&escape(output));
            Err(Error::failed(format_args!("step {number} writes {output}, and {what} can write only in this folder"))
                .hint("choose a place in this folder, or work from a folder that holds both"))
        }
    }
}
