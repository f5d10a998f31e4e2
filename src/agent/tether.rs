//! Shell lines on the host that end when this program does, however it ends.

use std::io;
use std::sync::atomic::AtomicBool;

use crate::pipeline::{Exit, HostRunner, Process, Runner};

/// Nothing of ours runs after `kill -9`, so a watcher in the command's process group ends that group. It is no child
/// of the command, which might wait for it.
const WATCH: &str = r#"( { while kill -0 "$PPID"; do sleep 1 || exit; done; kill -KILL -- "-$$"; } >/dev/null 2>&1 & )
exec "$@""#;

/// The sandboxes need none of this: their commands end with them.
pub(crate) struct Tethered {
    /// The variables that its commands do not get.
    pub(crate) withheld: Vec<String>,
}

impl Runner for Tethered {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let mut pipeline = pipeline.to_vec();
        for process in pipeline.iter_mut().filter(|_| cfg!(unix)) {
            process.argv.splice(..0, ["bash", "-c", WATCH, "bash"].map(str::to_owned));
            // With `CDPATH`, a `cd` could lead elsewhere than the gate has judged.
            let unset = self.withheld.iter().map(String::as_str).chain(["CDPATH"]).flat_map(|name| ["-u", name]);
            process.argv.splice(..0, ["env"].into_iter().chain(unset).map(str::to_owned));
        }
        HostRunner::default().run(&pipeline, cancel)
    }
}
