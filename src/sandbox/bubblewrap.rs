//! The host's own programs, run in namespaces that hide the rest of it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::guard::Guard;
use super::scratch::{self, Search};
use super::view::{Layer, View, real};
use super::{Error, Host, Mounts, Result, Settings, inside, install_command, tools};
use crate::pipeline::{Exit, HostRunner, Input, Output, Process, Runner};
use crate::sys::process::{self, Limits};
use crate::sys::{files, names};
use crate::text::lists;

const PROGRAM: &str = "bwrap";
/// Where sockets and other programs' temporary files are.
const SCRATCH: [&str; 4] = ["/tmp", "/var/tmp", "/run", "/var/run"];
/// Programs fail or complain if they cannot write here.
const HOME_SCRATCH: [&str; 2] = [".cache", ".config"];
const QUICK: Limits = Limits { time: Duration::from_secs(30), bytes: 16 << 10 };
const OVERLAY_PAUSES: [u64; 3] = [200, 2000, 10_000];
const OVERLAYS: &str = "a rehearsal needs Linux 5.11, user namespaces, and a folder with nothing mounted inside it";
const NAMESPACES: &str = "bubblewrap needs user namespaces: look at `sysctl user.max_user_namespaces` and, on \
                          Ubuntu, `kernel.apparmor_restrict_unprivileged_userns`; or use --sandbox=podman";

pub(crate) struct Bubblewrap {
    program: PathBuf,
    own_program: PathBuf,
    view: View,
    assets: Option<PathBuf>,
    is_guarded: bool,
    has_network: bool,
    timeout: Option<Duration>,
    environment: Vec<(String, String)>,
    /// The upper and the work folder, if the workspace is a copy-on-write view.
    overlay: Option<[PathBuf; 2]>,
    has_run: bool,
    dropped: Vec<PathBuf>,
}

/// Options for `--args`, which takes any bytes and keeps them out of the list of processes.
#[derive(Default)]
struct Options(Vec<u8>);

pub(crate) fn find() -> Result<PathBuf> {
    if !cfg!(target_os = "linux") {
        let hint = format_args!("use --sandbox=podman, after `{}`", install_command("podman"));
        return Err(Error::new("bubblewrap, and so rehearsal, needs Linux").hint(hint));
    }
    which::which(PROGRAM).map_err(|_| {
        Error::new("bubblewrap is not installed")
            .hint(format_args!("install it with `{}`", install_command("bubblewrap")))
    })
}

pub(crate) fn version() -> Result<String> {
    let program = find()?;
    let done = process::capture(Command::new(&program).arg("--version"), &[], QUICK, &AtomicBool::new(false));
    let text = String::from_utf8_lossy(&done.map_err(|error| Error::file("run", &program, error))?.stdout).into_owned();
    let version = text.split_whitespace().nth(1).map(str::to_owned);
    version.ok_or_else(|| Error::file("run", &program, "it does not tell its version"))
}

/// Fails unless it can make a copy-on-write view.
pub(crate) fn check_overlay() -> Result {
    let version = version()?;
    if version.split('.').map_while(|part| part.parse::<u32>().ok()).ge([0, 11]) {
        return Ok(());
    }
    Err(Error::new(format_args!("a rehearsal needs bubblewrap 0.11 or later, and this is {version}"))
        .hint("install a newer one, for example with `conda install -c conda-forge bubblewrap`"))
}

impl Bubblewrap {
    /// With a workspace whose changes go to `upper`.
    pub(super) fn over(
        upper: PathBuf,
        work: PathBuf,
        settings: &Settings,
        mounts: &Mounts,
        host: &Host,
    ) -> Result<Self> {
        let mut runner = Self::new(settings, mounts, host)?;
        runner.overlay = Some([upper, work]);
        Ok(runner)
    }

    pub(crate) fn new(settings: &Settings, mounts: &Mounts, host: &Host) -> Result<Self> {
        let program = find()?;
        let scratch = SCRATCH.into_iter().chain(host.variable("XDG_RUNTIME_DIR")).flat_map(fs::canonicalize);
        let base = scratch.map(|folder| (folder, Layer::Scratch)).chain([("/".into(), Layer::ReadOnly)]);
        let mut view = View::new(base, mounts, host)?;
        for folder in HOME_SCRATCH.map(|name| view.home.join(name)) {
            let can_be_made = !view.is_visible(&view.home) && !folder.is_symlink();
            if can_be_made || view.layers.get(&folder) == Some(&Layer::Empty) {
                view.layers.entry(folder).and_modify(make_scratch).or_insert(Layer::Scratch);
            }
        }
        tools::show(&mut view, host);
        if settings.has_network() {
            view.show(Path::new("/etc/resolv.conf"));
        }
        view.hide_keys();
        view.hide_dotenv(mounts);
        let is_usual = |name: &str| {
            let mut usual = lists::words(include_str!("variables.txt"));
            usual.any(|it| it.strip_suffix('*').map_or(it == name, |start| name.starts_with(start)))
        };
        let mut environment = host.passed(|name| is_usual(name) || settings.passes(name));
        let text = |path: &Path| path.to_string_lossy().into_owned();
        environment.push(("HOME".to_owned(), text(&view.home)));
        environment.extend(host.toolkit.iter().map(|path| ("ZYRA_TOOLKIT".to_owned(), text(path))));
        Ok(Self {
            program,
            own_program: real(&host.own_program),
            assets: view.assets(mounts)?,
            view,
            is_guarded: mounts.is_for_agent && mounts.is_writable,
            has_network: settings.has_network(),
            timeout: settings.time_limit(),
            environment,
            overlay: None,
            has_run: false,
            dropped: Vec::new(),
        })
    }

    /// In place of each file that is hidden in the workspace, shows the one that `decoy_for` gives.
    pub(super) fn show_decoys(&mut self, mut decoy_for: impl FnMut(&Path) -> io::Result<PathBuf>) -> io::Result<()> {
        for (path, layer) in &mut self.view.layers {
            if *layer == Layer::Blocked && path.starts_with(&self.view.workspace) && path.is_file() {
                *layer = Layer::Decoy(decoy_for(path)?);
            }
        }
        Ok(())
    }

    /// Some of the files that its commands wrote outside the workspace, and that are gone.
    pub(crate) fn dropped_files(&self) -> &[PathBuf] {
        &self.dropped
    }

    /// Starts a sandbox with nothing to do, to learn whether one can be had.
    pub(crate) fn try_out(&mut self) -> Result {
        let argv = [super::OWN_NAME, "--version"].map(str::to_owned).into();
        let (stdin, stdout, stderr) = (Input::Null, Output::Capture(QUICK.bytes), Output::Capture(QUICK.bytes));
        let process = Process { stdin, stdout, stderr, ..Process::new(argv, &self.view.workspace) };
        match self.run(&[process], &AtomicBool::new(false)) {
            Ok(exit) if exit.code == 0 => Ok(()),
            Ok(exit) => Err(Error::new(format_args!("nothing runs under bubblewrap: {}", exit.stderr.trim()))),
            Err(error) => Err(Error::within(&error).cloned().unwrap_or_else(|| Error::new(error))),
        }
    }

    /// `closed` is shown in the place of each file that is hidden in the workspace.
    fn mounts(&self, view: &View, closed: Option<&Path>) -> io::Result<Options> {
        let (mut options, mut sealed) = (Options::default(), Vec::new());
        if let Some(assets) = &self.assets {
            // A folder cannot be added to the host's root, so the sandbox gets one of its own.
            for path in fs::read_dir("/")?.flatten().map(|entry| entry.path()).filter(|path| path != "/assets") {
                match fs::read_link(&path) {
                    Ok(target) => options.add("--symlink", [&target, &path]),
                    Err(_) => options.add("--ro-bind-try", [&path, &path]),
                }
            }
            options.add("--ro-bind", [assets.as_path(), Path::new("/assets")]);
            sealed.push(Path::new("/"));
        } else {
            options.add("--ro-bind", ["/", "/"]);
        }
        options.add("--dev", ["/dev"]);
        options.add("--proc", ["/proc"]);
        for (path, layer) in view.layers.iter().filter(|(path, _)| path.parent().is_some()) {
            match (layer, &self.overlay) {
                (Layer::Writable, Some([upper, work])) if *path == view.workspace => {
                    options.add("--overlay-src", [path]);
                    options.add("--overlay", [upper, work, path]);
                }
                // Binding it again would reach past the overlay, to the real folder.
                (Layer::Writable, Some(_)) => {}
                (Layer::Writable, None) => options.add("--bind", [path, path]),
                (Layer::ReadOnly, _) => options.add("--ro-bind-try", [path, path]),
                (Layer::Empty | Layer::Scratch, _) => options.add("--tmpfs", [path]),
                (Layer::Blocked | Layer::Decoy(_), _) if !path.exists() => {}
                (Layer::Decoy(decoy), _) => options.add("--ro-bind", [decoy, path]),
                (Layer::Blocked, _) => {
                    let shown = closed.filter(|_| path.starts_with(&view.workspace) && path.is_file());
                    options.add("--ro-bind", [shown.unwrap_or(Path::new("/dev/null")), path]);
                }
                (Layer::Link(target), _) => options.add("--symlink", [target, path]),
            }
            sealed.extend((*layer == Layer::Empty).then_some(path.as_path()));
        }
        // Last, since the mount points in them had to be made first.
        sealed.iter().for_each(|folder| options.add("--remount-ro", [folder]));
        Ok(options)
    }
}

impl Runner for Bubblewrap {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let mut outcome = self.run_once(pipeline, cancel);
        // The kernel takes the last line's overlay down in the background, and some refuse another until it has.
        let pauses = if self.overlay.is_some() && self.has_run { &OVERLAY_PAUSES[..] } else { &[] };
        for &pause in pauses {
            if outcome.as_ref().is_err_and(|error| Error::within(error).is_some()) {
                std::thread::sleep(Duration::from_millis(pause));
                outcome = self.run_once(pipeline, cancel);
            }
        }
        self.has_run = true;
        outcome
    }
}

impl Bubblewrap {
    fn run_once(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let (Some(first), Some(last)) = (pipeline.first(), pipeline.last()) else { return Ok(Exit::new(0)) };
        let mut view = self.view.clone();
        let _guard = self.is_guarded.then(|| Guard::raise(&mut view)).transpose()?;
        view.hide_sockets();
        seal_around_workspace(&mut view);

        let closed = view.hidden_files().next().map(|_| closed_file()).transpose()?;
        let mut options = self.mounts(&view, closed.as_ref().map(NamedTempFile::path))?;
        let ((mut status, status_number), (left, left_number)) = (hand_over(&[])?, hand_over(&[])?);
        let (_job, job) = hand_over(&inside::describe(pipeline, Search::of(&view, left_number))?)?;
        options.add("--ro-bind-data", [&job, inside::JOB]);
        options.add("--json-status-fd", [status_number]);
        options.add("--chdir", [real(&first.folder)]);
        options.add("--cap-drop", ["ALL"]);
        // A session of its own keeps a command from typing into the terminal.
        options.add("--unshare-all", ["--unshare-user", "--die-with-parent", "--new-session"]);
        if self.has_network {
            options.add("--share-net", [""; 0]);
        }
        let (_options, options) = hand_over(&options.0)?;
        let own_program = self.own_program.to_string_lossy();
        let argv = [PROGRAM, "--args", &options, &own_program, inside::ARGUMENT].map(str::to_owned).into();
        let outer = Process {
            // With `--clearenv` the old environment could still be read from bubblewrap's own process.
            inherits_environment: false,
            environment: self.environment.clone(),
            timeout: super::time_limit(pipeline, self.timeout),
            ..inside::outer(argv, first, last)
        };
        let mut exit = HostRunner::default().with_program(PROGRAM, &self.program).run(&[outer], cancel)?;

        let mut report = String::new();
        status.rewind().and_then(|()| status.read_to_string(&mut report))?;
        let was_ended = exit.timed_out || exit.code > 128 || cancel.load(Ordering::Relaxed);
        // Only a command that was started has its exit code reported.
        if !was_ended && !report.contains("\"exit-code\"") {
            let cause = exit.stderr.lines().next_back().map(|line| format!(": {line}")).unwrap_or_default();
            return Err(Error::new(format_args!("bubblewrap could not make the sandbox{cause}"))
                .hint(if self.overlay.is_some() { OVERLAYS } else { NAMESPACES })
                .into());
        }
        let dropped = scratch::found(left);
        if self.is_guarded {
            exit.stderr += &remarks(&exit, &dropped, &view);
        }
        self.dropped.extend(dropped);
        Ok(super::explain_timeout(exit, pipeline, self.timeout))
    }
}

impl Options {
    fn add(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        self.0.extend(name.bytes().chain([0]));
        values.into_iter().for_each(|value| self.0.extend(value.as_ref().as_encoded_bytes().iter().chain(&[0])));
    }
}

/// A file that cannot be read. In a device's place, `tar` and `cp -a` would copy the device, and succeed.
fn closed_file() -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new().prefix("zyra-hidden-").tempfile()?;
    // An archiver does not open an empty file.
    fs::write(file.path(), "\n").and_then(|()| files::set_mode(file.path(), 0))?;
    Ok(file)
}

/// What a model must know of the sandbox to understand how its command went.
fn remarks(exit: &Exit, dropped: &[PathBuf], view: &View) -> String {
    let is_named = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        exit.code != 0 && (exit.stderr.contains(&*name) || exit.stdout.contains(&*name))
    };
    let hidden = view.hidden_files().filter(is_named).map(|path| {
        let name = names::shown(path.strip_prefix(&view.workspace).unwrap_or(path));
        format!("\nthe sandbox hides {name}; leave it out, as it can be neither read nor changed")
    });
    let gone =
        dropped.iter().map(|path| format!("\n{} is gone: the sandbox keeps only the workspace", names::shown(path)));
    hidden.chain(gone).collect()
}

fn make_scratch(layer: &mut Layer) {
    if *layer == Layer::Empty {
        *layer = Layer::Scratch;
    }
}

/// Under `/tmp`, a write beside the workspace would seem to work and then be lost. This makes it fail.
fn seal_around_workspace(view: &mut View) {
    let is_in_scratch = |folder: &&Path| folder.parent().and_then(|it| view.layers.get(it)) == Some(&Layer::Scratch);
    if let Some(folder) = view.workspace.ancestors().find(is_in_scratch).filter(|folder| !view.is_visible(folder)) {
        view.layers.entry(folder.to_owned()).or_insert(Layer::Empty);
    }
}

/// A file in memory that the next child inherits, and its number there.
#[cfg(target_os = "linux")]
fn hand_over(content: &[u8]) -> io::Result<(File, String)> {
    let mut file = File::from(rustix::fs::memfd_create("zyra", rustix::fs::MemfdFlags::empty())?);
    io::Write::write_all(&mut file, content).and_then(|()| file.rewind())?;
    let number = std::os::fd::AsRawFd::as_raw_fd(&file).to_string();
    Ok((file, number))
}

#[cfg(not(target_os = "linux"))]
fn hand_over(_: &[u8]) -> io::Result<(File, String)> {
    Err(io::ErrorKind::Unsupported.into())
}
