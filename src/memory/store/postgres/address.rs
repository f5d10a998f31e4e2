//! A connection URL, read as libpq reads it.
//!
//! Invariant: no message quotes the URL, since it may hold a password.

use std::collections::HashMap;
use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::Host;

use super::cause;
use super::tls::{Mode, Roots, Tls};
use crate::memory::{Error, Result};

/// The parameters that the driver lacks or reads too narrowly, and the variables that they default to.
const OWN_PARAMETERS: [(&str, &str); 4] =
    [("sslmode", "PGSSLMODE"), ("sslrootcert", "PGSSLROOTCERT"), ("sslcert", "PGSSLCERT"), ("sslkey", "PGSSLKEY")];
const CONNECT_TIME: Duration = Duration::from_secs(5);
/// After this long without a sign of life from the other machine, a connection is dead.
const SILENCE: Duration = Duration::from_secs(15);

pub(crate) struct Address {
    pub(super) config: Config,
    pub(super) tls: Tls,
}

impl Address {
    pub(crate) fn parse(url: &str, home: &Path, variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let is_ours = |scheme: &str| ["postgres", "postgresql"].contains(&scheme.to_lowercase().as_str());
        let Some((_, rest)) = url.trim().split_once("://").filter(|(scheme, _)| is_ours(scheme)) else {
            return Err(Error::invalid("it is not a URL of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE"));
        };
        let (base, query) = rest.split_once('?').unwrap_or((rest, ""));
        // Otherwise a part of the password would be taken for the host, and be shown as one.
        if base.matches('@').count() > 1 || query.contains('@') {
            return Err(Error::invalid("write @ as %40 and ? as %3F in a user name, a password or a parameter"));
        }
        let mut own: HashMap<_, _> = OWN_PARAMETERS.iter().filter_map(|it| Some((it.0, variable(it.1)?))).collect();
        let mut others = Vec::new();
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=').filter(|(name, _)| OWN_PARAMETERS.iter().any(|own| own.0 == *name)) {
                Some((name, value)) => drop(own.insert(name, percent_decode_str(value).decode_utf8_lossy().into())),
                None => others.push(parameter),
            }
        }
        let parsed = format!("postgres://{base}?{}", others.join("&")).parse::<Config>();
        let mut config = parsed.map_err(|error| Error::invalid(cause(&error)))?;
        if config.get_hosts().iter().all(|host| *host == Host::Tcp(String::new())) {
            return Err(Error::invalid("it names no host; for a socket, write postgres:///DATABASE?host=FOLDER"));
        }
        if let (None, Some(password)) = (config.get_password(), variable("PGPASSWORD")) {
            config.password(password);
        }
        config.application_name(config.get_application_name().unwrap_or("zyra").to_owned());
        config.connect_timeout(config.get_connect_timeout().copied().unwrap_or(CONNECT_TIME));
        config.tcp_user_timeout(config.get_tcp_user_timeout().copied().unwrap_or(SILENCE));
        config.keepalives_idle(config.get_keepalives_idle().min(SILENCE));
        config.keepalives_interval(config.get_keepalives_interval().unwrap_or(SILENCE / 3));
        let mut tls = tls(&own, home, is_local(&config))?;
        if !config.get_hosts().iter().any(|host| matches!(host, Host::Tcp(_))) {
            tls.mode = Mode::Disable;
        }
        Ok(Self { config, tls })
    }

    pub(super) fn is_local(&self) -> bool {
        is_local(&self.config)
    }
}

fn is_local(config: &Config) -> bool {
    config.get_hostaddrs().iter().all(IpAddr::is_loopback)
        && config.get_hosts().iter().all(|host| match host {
            Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback()),
            #[cfg(unix)]
            Host::Unix(_) => true,
        })
}

/// Unlike libpq, this verifies another machine unless it is told not to.
fn tls(given: &HashMap<&str, String>, home: &Path, is_local: bool) -> Result<Tls> {
    let given = |name| given.get(name).map(|value| value.trim()).filter(|value| !value.is_empty());
    let file = |name, usual| -> Option<PathBuf> {
        let named = given(name).map(|path| path.strip_prefix("~/").map_or(path.into(), |rest| home.join(rest)));
        named.or_else(|| Some(home.join(".postgresql").join(usual)).filter(|path| path.exists()))
    };
    let is_system = given("sslrootcert") == Some("system");
    let mode = match given("sslmode").map(str::to_lowercase).as_deref() {
        None if is_system || !is_local => Mode::VerifyFull,
        Some("verify-full") => Mode::VerifyFull,
        // Anyone can get a certificate from the system's authorities, so only its name says anything.
        _ if is_system => return Err(Error::invalid("sslrootcert=system needs sslmode=verify-full")),
        Some("disable") => Mode::Disable,
        Some("allow") => Mode::Allow,
        None | Some("prefer") => Mode::Prefer,
        Some("require") => Mode::Require,
        Some("verify-ca") => Mode::VerifyCa,
        Some(_) => return Err(Error::invalid("sslmode is disable, allow, prefer, require, verify-ca or verify-full")),
    };
    let roots = if is_system { Some(Roots::System) } else { file("sslrootcert", "root.crt").map(Roots::File) };
    let is_implied = given("sslmode").is_none() && !is_local;
    let roots = roots.or(is_implied.then_some(Roots::System));
    if roots.is_none() && mode > Mode::Require {
        return Err(Error::invalid(
            "this sslmode needs sslrootcert=FILE, sslrootcert=system or ~/.postgresql/root.crt",
        ));
    }
    let identity = match (file("sslcert", "postgresql.crt"), file("sslkey", "postgresql.key")) {
        (Some(_), None) => return Err(Error::invalid("a client certificate needs sslkey=FILE")),
        (certificate, key) => certificate.zip(key),
    };
    Ok(Tls { mode, roots: roots.filter(|_| mode >= Mode::Require), identity, is_implied })
}

/// Without the user and the password.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ports = self.config.get_ports();
        let hosts = self.config.get_hosts().iter().enumerate().map(|(index, host)| {
            let port = ports.get(index).or(ports.first()).unwrap_or(&5432);
            match host {
                Host::Tcp(name) if name.contains(':') => format!("[{name}]:{port}"),
                Host::Tcp(name) => format!("{name}:{port}"),
                #[cfg(unix)]
                Host::Unix(folder) => format!("{}:{port}", folder.to_string_lossy().replace('/', "%2F")),
            }
        });
        let database = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        write!(formatter, "postgres://{}/{database}", hosts.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Result<Address> {
        Address::parse(url, Path::new("/nowhere"), &|name| (name == "PGSSLMODE").then(|| "require".to_owned()))
    }

    #[test]
    fn the_url_goes_before_the_environment_and_shows_no_credential() {
        for (url, shown, mode) in [
            (" PostgreSQL://me:p%40ss@db/team\r\n", "postgres://db:5432/team", Mode::Require),
            ("postgres://a:1,[::1]:2/x?password=p&sslmode=Disable", "postgres://a:1,[::1]:2/x", Mode::Disable),
            ("postgres://db/x?sslrootcert=%2Fa%20b&sslmode=verify-ca&", "postgres://db:5432/x", Mode::VerifyCa),
        ] {
            let address = parse(url).unwrap();
            assert_eq!((address.to_string().as_str(), address.tls.mode), (shown, mode));
        }
    }

    #[test]
    fn another_machine_is_verified_unless_the_url_says_otherwise() {
        for (url, mode) in [
            ("postgres://db.example/x", Mode::VerifyFull),
            ("postgres://localhost,db.example/x", Mode::VerifyFull),
            ("postgres://localhost/x?hostaddr=192.0.2.1", Mode::VerifyFull),
            ("postgres://db.example/x?sslmode=prefer", Mode::Prefer),
            ("postgres://127.0.0.1/x", Mode::Prefer),
        ] {
            let tls = Address::parse(url, Path::new("/nowhere"), &|_| None).unwrap().tls;
            assert_eq!((tls.mode, tls.roots.is_some()), (mode, mode == Mode::VerifyFull), "{url}");
        }
    }

    #[test]
    fn a_refusal_names_the_cause_and_not_the_password() {
        for (url, cause) in [
            ("mysql://me:hunter2@db/x", "not a URL"),
            ("postgres://me:a@hunter2@db/x", "%40"),
            ("postgres://me:a?hunter2@db/x", "%3F"),
            ("postgres://me:hunter2/x", "port"),
            ("postgres://me:hunter2@/x", "no host"),
            ("postgres://me:hunter2@db/x?sslmode=yes", "verify-full"),
            ("postgres://me:hunter2@db/x?sslmode=verify-full", "sslrootcert"),
            ("postgres://me:hunter2@db/x?sslrootcert=system", "needs sslmode=verify-full"),
            ("postgres://me:hunter2@db/x?sslmod=require", "sslmod"),
        ] {
            let message = parse(url).err().unwrap().to_string();
            assert!(message.contains(cause) && !message.contains("hunter2"), "{url}: {message}");
        }
    }
}
