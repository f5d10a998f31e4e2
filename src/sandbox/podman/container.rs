//! One container. It runs only while a command does, so whatever a command starts ends with it; its files stay.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::inventory::{self, LABEL, PREFIX};
use super::{Image, PROGRAM, Podman, failure};
use crate::pipeline::{Exit, HostRunner, Input, Process, Runner};
use crate::sandbox::guard::Guard;
use crate::sandbox::view::{Layer, View, real};
use crate::sandbox::{Error, Host, Mounts, OWN_NAME, Result, Settings, inside};
use crate::sys::files::{self, Access};
use crate::sys::process::{self, Collector, Keep};

const WORKDIR: &str = "/workspace";
const HOME: &str = "/home/agent";
const OWN_PROGRAM: &str = "/opt/zyra-wizard/zwiz";
const PROCESSES: u32 = 1024;
const START_LIMIT: Duration = Duration::from_secs(120);
const STOP_LIMIT: Duration = Duration::from_secs(2);
/// Small images have no bash.
const BASH_OR_SH: &str = r#"command -v bash >/dev/null && exec bash "$@"; exec sh "$@""#;

pub(crate) struct Container {
    podman: Podman,
    settings: Settings,
    view: View,
    is_guarded: bool,
    /// All that describes the container but the view and the image.
    options: Vec<String>,
    image: String,
    /// Our folder for locks, homes and the empty folder that hides others.
    store: PathBuf,
    environment: Vec<(String, String)>,
    /// Whether the arguments are those of one of our own commands, not the toolkit's.
    is_own: fn(&[String]) -> bool,
    /// What tells this one from others with the same settings, unless it persists.
    suffix: String,
    made: Vec<String>,
}

/// The container's first program, a `cat` of our pipe. However we end, the pipe closes and the container stops.
struct Running<'a> {
    podman: &'a Podman,
    name: &'a str,
    keeper: Child,
}

impl Container {
    /// The image must be there.
    pub(crate) fn new(
        podman: Podman,
        image: &Image,
        (settings, mounts, host): (&Settings, &Mounts, &Host),
        is_own: fn(&[String]) -> bool,
    ) -> Result<Self> {
        podman.check_limits(settings)?;
        let id = image.id(&podman).ok_or_else(|| Error::new(format_args!("Podman has no image {}", image.name)))?;
        let mut view = View::new([], mounts, host)?;
        view.hide_keys();
        view.hide_dotenv(mounts);
        let (store, home) = (inventory::store(&host.state), inventory::home(&host.state, &view.workspace));
        let prepared = files::create_folder(&store.join("empty"), Access::Private)
            .and_then(|()| files::create_folder(&home, Access::Private))
            // Any `user` can write there; on the host its parent keeps others out.
            .and_then(|()| files::set_mode(&home, 0o777));
        prepared.map_err(|error| Error::file("write in", &store, error))?;

        let fixed =
            ["--init", "--restart=no", "--interactive", "--pull=never", "--log-driver=none", "--entrypoint=cat"];
        let mut options: Vec<_> = fixed.map(str::to_owned).into();
        // Relabelling for SELinux would change the user's files, and a proxy's URL may hold a password.
        let hardening = ["--security-opt=no-new-privileges", "--security-opt=label=disable", "--http-proxy=false"];
        options.extend(hardening.map(str::to_owned));
        options.push(match podman.can_limit("pids")? {
            true => format!("--pids-limit={PROCESSES}"),
            false => format!("--ulimit=nproc={PROCESSES}:{PROCESSES}"),
        });
        options.extend((!settings.has_network()).then(|| "--network=none".to_owned()));
        options.extend(settings.cpus.map(|cpus| format!("--cpus={cpus}")));
        options
            .extend(settings.memory.iter().flat_map(|it| [format!("--memory={it}m"), format!("--memory-swap={it}m")]));
        if let Some(user) = &settings.user {
            options.push(format!("--user={user}"));
            let is_mapped =
                podman.info()?.host.security.rootless && !matches!(user.split(':').next(), Some("0" | "root"));
            options.extend(is_mapped.then(|| "--userns=keep-id".to_owned()));
        }
        options.extend([format!("--env=HOME={HOME}"), format!("--label={LABEL}={}", view.workspace.display())]);
        options.push(bind(&home, HOME, true)?);
        if let Some(assets) = view.assets(mounts)? {
            options.push(bind(&assets, "/assets", false)?);
        }
        if cfg!(target_os = "linux") && !mounts.is_for_agent {
            options.push(bind(&real(&host.own_program), OWN_PROGRAM, false)?);
        }
        let persists = settings.persist == Some(true);
        Ok(Self {
            podman,
            view,
            is_guarded: mounts.is_for_agent && mounts.is_writable,
            options,
            image: id,
            store,
            environment: host.passed(|name| settings.passes(name)),
            is_own,
            suffix: if persists { String::new() } else { format!("-{:08x}", uuid::Uuid::new_v4().as_fields().0) },
            settings: settings.clone(),
            made: Vec::new(),
        })
    }

    /// Starts and stops it, to learn whether it can be had.
    pub(crate) fn try_out(&mut self) -> Result {
        let ran = self.run(&[], &AtomicBool::new(false));
        ran.map(drop).map_err(|error| Error::within(&error).cloned().unwrap_or_else(|| Error::new(error)))
    }

    /// The place in the container of a path in the workspace.
    fn place(&self, path: &Path) -> Option<String> {
        let workdir = self.settings.workdir.as_deref().unwrap_or(WORKDIR).trim_end_matches('/').to_owned();
        let parts = path.strip_prefix(&self.view.workspace).ok()?.iter();
        Some(parts.fold(workdir, |place, part| format!("{place}/{}", part.display())))
    }

    fn mounts(&self, view: &View) -> Result<Vec<String>> {
        let (mut mounts, empty) = (std::collections::BTreeMap::new(), self.store.join("empty"));
        // Plans and agents also use the host's absolute paths. A folder as high up as /usr would hide the image's.
        let keeps_path = |path: &Path| {
            let root = if path.starts_with(&view.workspace) { &view.workspace } else { path };
            cfg!(unix) && root.components().count() > 2 && root != Path::new(HOME)
        };
        for (path, layer) in &view.layers {
            let source = match layer {
                Layer::Writable | Layer::ReadOnly => path,
                Layer::Empty | Layer::Scratch => &empty,
                Layer::Blocked | Layer::Decoy(_) if path.exists() => Path::new("/dev/null"),
                Layer::Blocked | Layer::Decoy(_) | Layer::Link(_) => continue,
            };
            for place in self.place(path).into_iter().chain(keeps_path(path).then(|| path.display().to_string())) {
                let mount = bind(source, &place, *layer == Layer::Writable)?;
                mounts.insert(place, mount);
            }
        }
        Ok(mounts.into_values().collect())
    }

    /// Waits for the container to be ours alone. `None` if that is cancelled.
    fn lock(&self, name: &str, cancel: &AtomicBool) -> io::Result<Option<File>> {
        let file = files::private_options().write(true).open(self.store.join(format!("{name}.lock")))?;
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            if cancel.load(Ordering::Relaxed) {
                return Ok(None);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(Some(file))
    }

    fn exec(&self, process: &Process, name: &str, is_fed: bool) -> Process {
        let folder = real(&process.folder);
        let workdir = self.place(&folder).unwrap_or_else(|| folder.display().to_string());
        let mut argv = vec![PROGRAM.to_owned(), "exec".to_owned(), format!("--workdir={workdir}")];
        let reads = is_fed || process.stdin != Input::Null && inside::input_file(&process.stdin).is_none();
        argv.extend(reads.then(|| "--interactive".to_owned()));
        argv.extend(
            self.environment.iter().chain(&process.environment).map(|(name, value)| format!("--env={name}={value}")),
        );
        argv.push(name.to_owned());

        // The image's shell opens a redirection's file. Its script is fixed, and the name is an argument.
        let operator = |stream, (path, appends)| (format!("{stream}{}", if appends { ">>" } else { ">" }), path);
        let redirections = (inside::input_file(&process.stdin).map(|path| ("<".to_owned(), path)).into_iter())
            .chain(inside::output_file(&process.stdout).map(|file| operator(1, file)))
            .chain(inside::output_file(&process.stderr).map(|file| operator(2, file)));
        for (operator, path) in redirections {
            let script = format!(r#"exec {operator}"$1" && shift && exec "$@""#);
            argv.extend(["sh", "-c", &script, "sh", &path.to_string_lossy()].map(str::to_owned));
        }
        if process.stderr == crate::pipeline::Output::Merged {
            argv.extend(["sh", "-c", r#"exec "$@" 2>&1"#, "sh"].map(str::to_owned));
        }
        match process.argv.split_first() {
            Some((program, rest)) if program == "bash" => {
                argv.extend(["sh", "-c", BASH_OR_SH, "sh"].map(str::to_owned).into_iter().chain(rest.to_vec()));
            }
            Some((program, rest)) if program == OWN_NAME && (self.is_own)(rest) => {
                argv.extend([OWN_PROGRAM.to_owned()].into_iter().chain(rest.to_vec()));
            }
            _ => argv.extend(process.argv.clone()),
        }
        Process { timeout: process.timeout, answers: process.answers.clone(), ..inside::outer(argv, process, process) }
    }
}

impl Runner for Container {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let mut view = self.view.clone();
        let _guard = self.is_guarded.then(|| Guard::raise(&mut view)).transpose()?;
        view.hide_sockets();
        let options = [self.options.clone(), self.mounts(&view)?, vec![self.image.clone()]].concat();
        let name = format!("{PREFIX}{}{}", &files::digest(options.join("\0"))[..12], self.suffix);
        let lock = self.suffix.is_empty().then(|| self.lock(&name, cancel)).transpose()?;
        if matches!(lock, Some(None)) {
            return Ok(Exit::new(130));
        }
        // One that persists may have been cleaned away since the last command.
        let exists = if lock.is_some() {
            self.podman.ask(["container", "exists", &name]).is_ok()
        } else {
            self.made.contains(&name)
        };
        if !exists {
            self.podman.ask(["create".to_owned(), format!("--name={name}")].into_iter().chain(options))?;
            self.made.extend(lock.is_none().then(|| name.clone()));
        }
        let Some(_running) = Running::start(&self.podman, &name, cancel)? else { return Ok(Exit::new(130)) };
        let mut outer: Vec<_> = pipeline.iter().enumerate().map(|(at, it)| self.exec(it, &name, at > 0)).collect();
        let (own_limit, Some(first)) = (self.settings.time_limit(), outer.first_mut()) else { return Ok(Exit::new(0)) };
        first.timeout = crate::sandbox::time_limit(pipeline, own_limit);
        let exit = HostRunner::default().with_program(PROGRAM, &self.podman.program).run(&outer, cancel)?;
        Ok(crate::sandbox::explain_timeout(exit, pipeline, own_limit))
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        // What is left behind is for `zyra sandbox clean`.
        let _ = inventory::remove(&self.podman, &self.made);
    }
}

impl<'a> Running<'a> {
    /// `None` if it is cancelled.
    fn start(podman: &'a Podman, name: &'a str, cancel: &AtomicBool) -> io::Result<Option<Self>> {
        let mut command = Command::new(&podman.program);
        command.args(["start", "--attach", "--interactive", name]);
        process::give_own_group(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut running = Self { podman, name, keeper: command.spawn()? };
        let errors = Collector::start(running.keeper.stderr.take(), Keep::Ends(8 << 10), io::sink());
        // The line comes back once `cat` runs. If the write fails, so will the read.
        let _ = running.keeper.stdin.as_mut().map(|stdin| stdin.write_all(b"\n"));
        let (mut stdout, (sender, echo)) = (running.keeper.stdout.take(), std::sync::mpsc::channel());
        std::thread::spawn(move || {
            let _ = sender.send(stdout.as_mut().is_some_and(|stdout| stdout.read_exact(&mut [0]).is_ok()));
            stdout.map(|mut stdout| io::copy(&mut stdout, &mut io::sink()))
        });
        let started = Instant::now();
        while !cancel.load(Ordering::Relaxed) {
            match echo.recv_timeout(Duration::from_millis(20)) {
                Ok(true) => return Ok(Some(running)),
                Err(_) if started.elapsed() < START_LIMIT => {}
                _ => {
                    let hint = "the image needs `sh` and `cat`; `zyra sandbox clean` removes a damaged container";
                    return Err(failure(&command, &errors.finish()).hint(hint).into());
                }
            }
        }
        Ok(None)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        drop(self.keeper.stdin.take());
        let started = Instant::now();
        while matches!(self.keeper.try_wait(), Ok(None)) && started.elapsed() < STOP_LIMIT {
            std::thread::sleep(process::poll_interval(started));
        }
        if !self.keeper.try_wait().is_ok_and(|status| status.is_some_and(|status| status.success())) {
            // Both fail only for what has ended already.
            let _ = self.podman.ask(["stop", "--time=0", self.name]);
            let _ = self.keeper.kill().and_then(|()| self.keeper.wait());
        }
    }
}

fn bind(source: &Path, place: &str, is_writable: bool) -> Result<String> {
    let source = source.to_str().ok_or_else(|| Error::file("mount", source, "Podman takes only UTF-8 names"))?;
    // The option's value is a row of CSV.
    let field = |key, value: &str| format!("\"{key}={}\"", value.replace('"', "\"\""));
    let access = if is_writable { "" } else { ",ro=true" };
    Ok(format!("--mount=type=bind,{},{}{access}", field("source", source), field("destination", place)))
}
