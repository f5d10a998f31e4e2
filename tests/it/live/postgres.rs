//! Memory on a real PostgreSQL. The store's conformance tests are in the library.

use std::fs;
use std::net::TcpListener;

use serde_json::json;

use super::cluster::{Cluster, PASSWORD};
use crate::memory::memory;
use crate::memory_server::token;
use crate::support::{Run, World, ZYRA, live};

fn member(cluster: &Cluster) -> World {
    let mut world = World::new();
    world.set("ZYRA_DATABASE_URL", cluster.url());
    world
}

#[track_caller]
fn refused(run: &Run, cause: &str) {
    assert!(run.code != 0 && run.to_string().contains(cause) && !run.to_string().contains(PASSWORD), "{run}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn machines_share_records_and_tokens_and_no_password_is_shown() {
    let mut cluster = Cluster::start();
    let (first, mut second) = (member(&cluster), World::new());
    let config = format!("memory:\n  database_url: {}\n", cluster.url().replace(&format!(":{PASSWORD}"), ""));
    fs::write(second.home.join(".zyra_wizard.yaml"), config).unwrap();
    second.set("PGPASSWORD", PASSWORD);
    std::thread::scope(|scope| {
        for (world, fact) in [(&first, "Frames are PNG"), (&second, "Tides are in metres")] {
            scope.spawn(move || memory(world, &["add", fact]));
        }
    });
    assert_eq!(memory(&second, &["search", "frame"])["results"][0]["body"], "Frames are PNG");
    assert_eq!(memory(&first, &["status"])["location"], format!("postgres://127.0.0.1:{}/team", cluster.port));
    assert!(!first.home.join(".zyra/memory").exists());

    let [reader, writer] = ["reader", "writer"].map(|role| token(&first, role));
    let renewed = memory(&second, &["token", "writer", "--new"])["token"].clone();
    assert!(token(&second, "reader") == reader && token(&first, "writer") == renewed && renewed != writer);
    assert!(first.zyra(&["doctor"]).stdout.contains("2 approved records"));

    second.set("PGPASSWORD", format!("{PASSWORD}x"));
    refused(&second.zyra(&["memory", "status"]), "password authentication failed");
    cluster.sql("team", "UPDATE zyra_format SET format = 99");
    refused(&first.zyra(&["memory", "add", "x"]), "has format 99");
    cluster.kill();
    refused(&first.zyra(&["doctor"]), "check the URL");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn memory_moves_both_ways_and_overwrites_nothing_that_would_be_lost() {
    let cluster = Cluster::start();
    let (mut world, other) = (World::new(), World::new());
    let id = memory(&world, &["add", "Frames are PNG"])["id"].as_str().unwrap().to_owned();
    memory(&world, &["edit", &id, "--body", "Frames are WebP"]);
    memory(&world, &["add", "--propose", "Tides are in metres"]);
    let state =
        |world: &World| json!([memory(world, &["show", &id]), memory(world, &["review"]), token(world, "writer")]);
    let before = state(&world);

    world.set("ZYRA_DATABASE_URL", cluster.url());
    assert!(world.zyra(&["doctor"]).stdout.contains("migrate --to postgres"));
    cluster.sql(
        "team",
        "CREATE FUNCTION spoil() RETURNS trigger AS 'BEGIN NEW.label := 1; RETURN NEW; END' LANGUAGE plpgsql;
         CREATE TRIGGER spoil BEFORE INSERT ON zyra_scopes FOR EACH ROW EXECUTE FUNCTION spoil()",
    );
    refused(&world.zyra(&["memory", "migrate", "--to", "postgres"]), "the copy of scopes differs");
    assert_eq!(cluster.sql("team", "DROP FUNCTION spoil CASCADE; SELECT count(*) FROM zyra_records"), "0");
    for _again in 0..2 {
        assert_eq!(memory(&world, &["migrate", "--to", "postgres"])["copied"]["revisions"], 2);
    }
    assert_eq!(state(&world), before);

    memory(&world, &["add", "Deploys are on Tuesdays"]);
    refused(&world.zyra(&["memory", "migrate", "--to", "postgres"]), "holds other data");
    memory(&other, &["add", "Mine alone"]);
    refused(&other.zyra(&["memory", "migrate", "--to", &cluster.url()]), "holds other data");
    refused(&other.zyra(&["memory", "migrate", "--from", &cluster.url(), "--to", "sqlite"]), "holds other data");

    memory(&world, &["backup", "team.db"]);
    assert!(!String::from_utf8_lossy(&fs::read(world.work.join("team.db")).unwrap()).contains(&token(&world, "admin")));
    cluster.sql("postgres", "CREATE DATABASE restored OWNER team");
    let restored = cluster.url().strip_suffix("team").unwrap().to_owned() + "restored";
    assert_eq!(memory(&world, &["migrate", "--from", "team.db", "--to", &restored])["copied"]["records"], 2);

    memory(&world, &["migrate", "--to", "sqlite"]);
    world.set("ZYRA_DATABASE_URL", "sqlite");
    assert_eq!(state(&world), before);
    assert_eq!(memory(&world, &["search", "deploy"])["results"][0]["body"], "Deploys are on Tuesdays");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_means_what_it_does_in_libpq() {
    let (mut cluster, mut world) = (Cluster::start(), World::new());
    let (url, work) = (cluster.url(), world.work.clone());
    let signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=critical,CA:FALSE"];
    for (name, more) in [
        ("ca", &[][..]),
        ("localhost", &[]),
        ("team", &signed),
        ("server", &[&signed[..], &["-addext", "subjectAltName=DNS:localhost"]].concat()),
    ] {
        let mut openssl = world.command("openssl");
        openssl.args("req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj".split(' '));
        openssl.args([&format!("/CN={name}"), "-keyout", &format!("{name}.key"), "-out", &format!("{name}.crt")]);
        assert!(openssl.args(more).output().unwrap().status.success());
    }
    let mut check = |host: &str, query: &str, refusal: Option<&str>| {
        world.set("ZYRA_DATABASE_URL", format!("{}?hostaddr=127.0.0.1&{query}", url.replace("127.0.0.1", host)));
        let run = world.zyra(&["memory", "status"]);
        match refusal {
            Some(cause) => refused(&run, cause),
            None => assert_eq!(run.code, 0, "{query}: {run}"),
        }
    };
    check("localhost", "sslmode=prefer", None);
    check("localhost", "sslmode=require", Some("does not support TLS"));

    let mut serve = |name: &str, rule: &str| {
        for (from, to) in
            [(format!("{name}.crt"), "server.crt"), (format!("{name}.key"), "server.key"), ("ca.crt".into(), "ca.crt")]
        {
            cluster.write(to, fs::read(work.join(from)).unwrap());
        }
        cluster.write("postgresql.auto.conf", "ssl = on\nssl_ca_file = 'ca.crt'\n");
        cluster.admit(rule);
        cluster.restart();
    };
    serve("server", "hostssl all team 127.0.0.1/32 scram-sha-256");
    check("localhost", "sslmode=disable", Some("no encryption"));
    for query in
        ["", "sslmode=allow", "sslmode=require&channel_binding=require", "sslmode=verify-ca&sslrootcert=ca.crt"]
    {
        check("127.0.0.1", query, None);
    }
    check("localhost", "sslmode=verify-full&sslrootcert=ca.crt", None);
    check("127.0.0.1", "sslmode=verify-full&sslrootcert=ca.crt", Some("not valid for name"));
    for query in [
        "sslmode=require&sslrootcert=localhost.crt",
        "sslmode=verify-ca&sslrootcert=localhost.crt",
        "sslrootcert=system",
    ] {
        check("localhost", query, Some("UnknownIssuer"));
    }
    check("localhost", "sslmode=verify-ca&sslrootcert=ca.key", Some("not a PEM file of certificates"));

    serve("localhost", "hostssl all team 127.0.0.1/32 cert");
    let own_root = "sslmode=verify-full&sslrootcert=localhost.crt";
    check("localhost", own_root, Some("client certificate"));
    check("localhost", &format!("{own_root}&sslcert=team.crt&sslkey=team.key"), None);
    check("127.0.0.1", &format!("{own_root}&sslcert=team.crt&sslkey=team.key"), Some("not valid for name"));
    serve("server", "hostnossl all team 127.0.0.1/32 scram-sha-256");
    check("localhost", "sslmode=prefer", None);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn killing_a_server_and_then_the_database_loses_and_doubles_nothing() {
    let mut world = World::new();
    world.set("ZYRA_LIVE_POSTGRES", live("ZYRA_LIVE_POSTGRES"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/memory_faults.py");
    assert!(world.command("python3").args(["-B", script, ZYRA, "9"]).status().unwrap().success());
}

#[test]
fn a_database_that_says_nothing_is_given_up_on_and_only_memory_waits_for_it() {
    let (mut world, silent) = (World::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("postgres://me:{PASSWORD}@{}/team?connect_timeout=1", silent.local_addr().unwrap());
    world.set("ZYRA_DATABASE_URL", url);
    world.zyra(&["wizard", "--dry-run", "--prompt", "make a heatmap of t2m from a.nc"]).success();
    silent.set_nonblocking(true).unwrap();
    assert!(silent.accept().is_err(), "the offline planner needs no database");
    refused(&world.zyra(&["memory", "status"]), "did not answer within 1 s");
}

#[test]
fn a_slip_in_a_store_s_name_is_refused_without_showing_the_password() {
    let world = World::new();
    for (to, cause) in [
        ("postgres", "no PostgreSQL database is configured"),
        ("postgress", "takes postgres, sqlite"),
        (&format!("mysql://me:{PASSWORD}@db/x"), "not a URL"),
        (&format!("host=db.example.org password={PASSWORD}"), "not a URL"),
    ] {
        refused(&world.zyra(&["memory", "migrate", "--to", to]), cause);
    }
    memory(&world, &["add", "one"]);
    refused(&world.zyra(&["memory", "migrate", "--from", "sqlite", "--to", "a.db"]), "the other PostgreSQL");
    let broken = format!("memory:\n  database_url: postgres://me:{PASSWORD}@db/x\n  half_life_days: soon\n");
    fs::write(world.home.join(".zyra_wizard.yaml"), broken).unwrap();
    refused(&world.zyra(&["memory", "status"]), "line 3");
}

fn sample(name: &str) -> String {
    format!("{}/tests/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// All samples hold the same.
fn check_sample(world: &World) {
    assert_eq!(memory(world, &["search", "frame"])["results"][0]["revision"], 2);
    assert_eq!(memory(world, &["review"])["results"][0]["body"], "Tides are in metres");
    assert!(memory(world, &["jobs"])["results"].as_array().unwrap().iter().any(|job| job["kind"] == "extraction"));
    memory(world, &["jobs", "run"]);
    assert_eq!(memory(world, &["review"])["results"][1]["body"], "Deploys are on Tuesdays");
}

#[test]
fn sqlite_format_1_opens_with_its_jobs() {
    let world = World::new();
    let folder = world.home.join(".zyra/memory");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("memory.db"), fs::read(sample("memory-sqlite-1.db")).unwrap()).unwrap();
    check_sample(&world);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_postgres_format_opens_with_its_jobs() {
    for name in ["memory-postgres-1.sql", "memory-postgres-2.sql"] {
        let cluster = Cluster::start();
        cluster.sql("team", &format!("SET ROLE team; {}", fs::read_to_string(sample(name)).unwrap()));
        cluster.sql("team", "ANALYZE");
        check_sample(&member(&cluster));
        assert_eq!(cluster.sql("team", "SELECT count(*) FROM pg_stats WHERE attname IN ('data', 'terms')"), "0");
    }
}
