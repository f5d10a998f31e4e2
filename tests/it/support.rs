//! A home, a working folder and an environment for one test alone.

use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub const ZYRA: &str = env!("CARGO_BIN_EXE_zyra");

pub struct World {
    _keep: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub work: PathBuf,
    env: Vec<(String, OsString)>,
}

/// A finished run. It displays as stdout, stderr and status together, for snapshots.
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub code: i32,
}

impl World {
    pub fn new() -> Self {
        let keep = tempfile::tempdir().unwrap();
        let root = keep.path().canonicalize().unwrap();
        for folder in ["home", "work", "bin"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        let mut world = Self { _keep: keep, home: root.join("home"), work: root.join("work"), root, env: Vec::new() };
        world.set("HOME", world.home.clone());
        world.set("PATH", format!("{}/bin:/usr/local/bin:/usr/bin:/bin", world.root.display()));
        world.set("NO_COLOR", "1");
        // No test may depend on whether the machine has bubblewrap.
        world.set("ZYRA_AUTO_SANDBOX", "false").set("ZYRA_LEARN_IN_SANDBOX", "false");
        world
    }

    /// Sets a variable for every later run.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.env.push((name.to_owned(), value.into()));
        self
    }

    /// Writes a file relative to the working folder, creating its folder.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.work.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.work.join(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.work.join(path).exists()
    }

    /// Puts a shell script on `PATH`.
    pub fn program(&self, name: &str, script: &str) -> PathBuf {
        let path = self.root.join("bin").join(name);
        // Written by a child: a descriptor of ours could leak into another test's fork and make the file busy.
        let mut writer = Command::new("tee").arg(&path).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        write!(writer.stdin.take().unwrap(), "#!/bin/sh\n{script}\n").unwrap();
        assert!(writer.wait().unwrap().success());
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Any program, in this world's folder and environment. Use it as it is for a pseudo-terminal.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        pass_on_default_signals();
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.work).env_clear().envs(self.env.iter().map(|(name, value)| (name, value)));
        command
    }

    /// `zyra` with no controlling terminal, even when the tests have one.
    pub fn detached(&self, args: &[&str]) -> Command {
        // With `pre_exec`, or a name to look up, each run would fork this large process: a sixth of the tests' time.
        static SETSID: LazyLock<PathBuf> = LazyLock::new(|| which::which("setsid").expect("setsid is installed"));
        let mut command = self.command(&*SETSID);
        command.arg(ZYRA).args(args);
        command
    }

    pub fn zyra(&self, args: &[&str]) -> Run {
        self.zyra_with_input(args, "")
    }

    pub fn zyra_with_input(&self, args: &[&str], input: &str) -> Run {
        let mut command = self.detached(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(self.root.to_str().unwrap(), "$ROOT");
        Run { stdout: text(&output.stdout), stderr: text(&output.stderr), code: output.status.code().unwrap_or(-1) }
    }

    /// `zyra` on a pseudo-terminal of its own.
    pub fn terminal(&self, args: &[&str]) -> rexpect::session::PtySession {
        let mut command = self.command(ZYRA);
        command.args(args);
        rexpect::session::spawn_command(command, Some(60_000)).unwrap()
    }
}

impl Run {
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, 0, "{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.stdout)?;
        if !self.stderr.is_empty() {
            write!(formatter, "--- stderr\n{}", self.stderr)?;
        }
        write!(formatter, "--- exit {}", self.code)
    }
}

/// A shell's `&` and `nohup` leave signals ignored, which every child would inherit and no script can undo. A child gets
/// the default for a signal that is caught, so those are caught here instead.
#[allow(unsafe_code)]
fn pass_on_default_signals() {
    extern "C" fn ignore(_: libc::c_int) {}
    // SAFETY: the handler does nothing, and the action and the set are initialized before they are read.
    unsafe {
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGCHLD, libc::SIGTSTP] {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, ignore as *const () as libc::sighandler_t);
            }
        }
        let mut none = std::mem::MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
    }
}

/// The value that `.ci/run` exports for a real component. A live test fails without it.
pub fn live(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: the scripts in .ci/components print it"))
}
