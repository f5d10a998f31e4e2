//! A throwaway PostgreSQL cluster on loopback. The store's own tests include this file too.
#![allow(dead_code)]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process};

pub const PASSWORD: &str = "Tr0ub4dor";
const NOBODY: u32 = 65_534;

pub struct Cluster {
    folder: tempfile::TempDir,
    pub port: u16,
    server: Option<Child>,
}

/// PostgreSQL refuses to run as root.
fn owner() -> Option<u32> {
    geteuid().is_root().then_some(NOBODY)
}

impl Cluster {
    /// With the database `team`, which the role `team` owns.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        chown(folder.path(), owner(), owner()).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut cluster = Self { folder, port, server: None };
        let options = ["-D", "data", "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "trust"];
        let made = cluster.program("initdb").args(options).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        cluster.admit("host all team 127.0.0.1/32 scram-sha-256");
        cluster.restart();
        cluster.sql("postgres", &format!("CREATE ROLE team LOGIN PASSWORD '{PASSWORD}'"));
        cluster.sql("postgres", "CREATE DATABASE team OWNER team");
        cluster
    }

    pub fn url(&self) -> String {
        format!("postgres://team:{PASSWORD}@127.0.0.1:{}/team", self.port)
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Writes a file that only the server can read into its data folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.data().join(name);
        fs::write(&path, content).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&path, owner(), owner()).unwrap();
    }

    /// The one rule of pg_hba.conf for `team`, from the next restart.
    pub fn admit(&self, rule: &str) {
        self.write("pg_hba.conf", format!("local all admin trust\n{rule}\n"));
    }

    pub fn sql(&self, database: &str, sql: &str) -> String {
        let done =
            self.client("psql").args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", sql]).output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap().trim().to_owned()
    }

    /// Starts it, after a clean stop if it is running.
    pub fn restart(&mut self) {
        self.end(Signal::INT);
        let (started, log) = (Instant::now(), self.folder.path().join("log"));
        while !self.client("pg_isready").args(["-q", "-d", "postgres"]).status().unwrap().success() {
            assert!(started.elapsed() < Duration::from_secs(90), "{}", fs::read_to_string(log).unwrap());
            // After a kill it refuses to start until the last of the old sessions has noticed.
            if self.server.as_mut().is_none_or(|server| server.try_wait().unwrap().is_some()) {
                let mut server = self.program("postgres");
                server
                    .args(["-D", "data", "-h", "127.0.0.1", "-p", &self.port.to_string(), "-k"])
                    .arg(self.folder.path());
                self.server =
                    Some(server.stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap()).spawn().unwrap());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Ends all of its processes at once, with no checkpoint, so that the next start is a crash recovery.
    pub fn kill(&mut self) {
        self.end(Signal::QUIT);
    }

    fn end(&mut self, signal: Signal) {
        if let Some(mut server) = self.server.take() {
            let _ = kill_process(Pid::from_child(&server), signal);
            let _ = server.wait();
        }
    }

    fn client(&self, name: &str) -> Command {
        let mut command = self.program(name);
        command.args(["-U", "admin", "-p", &self.port.to_string(), "-h"]).arg(self.folder.path());
        command
    }

    fn program(&self, name: impl AsRef<Path>) -> Command {
        let programs = std::env::var_os("ZYRA_LIVE_POSTGRES").map(PathBuf::from);
        let programs = programs.expect("ZYRA_LIVE_POSTGRES is not set: .ci/components/postgres.sh prints it");
        let mut command = Command::new(programs.join(name));
        command.current_dir(self.folder.path()).env_clear();
        if let Some(id) = owner() {
            command.uid(id).gid(id);
        }
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.kill();
    }
}
