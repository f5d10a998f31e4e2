//! Ridding the database's files of deleted rows.

use std::time::{Duration, Instant};

use super::connection::Connection;
use crate::memory::store::{PATIENCE, Remnant, TABLES};
use crate::memory::{Error, Result};

const LOG_NOT_OURS: Remnant = Remnant {
    place: "PostgreSQL's write-ahead log, which this role may not clear",
    remedy: "it is written over in time; to clear it now, erase the same id again as a superuser",
};
const LOG_KEPT: Remnant = Remnant {
    place: "the part of PostgreSQL's write-ahead log that is kept for replicas or archiving",
    remedy: "erase the same id again once they have caught up and wal_keep_size allows",
};
const LOG_SHIPPED: Remnant = Remnant {
    place: "PostgreSQL's archived log, and the logs of its replicas",
    remedy: "its administrator can remove those from before now",
};

pub(super) fn scrub(connection: &mut Connection) -> Result<Vec<Remnant>> {
    connection.script(&format!("SET lock_timeout = '{}s'", PATIENCE.as_secs()))?;
    outwait_snapshots(connection)?;
    // For a table of another's, VACUUM only warns.
    let foreign = "SELECT FROM pg_class WHERE oid = 'zyra_records'::regclass AND NOT pg_has_role(relowner, 'USAGE')";
    if exists(connection, foreign)? {
        return Err(Error::Store("only the role that owns its tables can write them anew".to_owned()));
    }
    for table in TABLES.iter().map(|table| table.name).chain(["postings"]) {
        connection.rewrite(&format!("VACUUM FULL zyra_{table}"))?;
    }
    // Format 1 let the planner keep samples of the text.
    connection.rewrite("VACUUM FULL pg_catalog.pg_statistic")?;
    let mut remnants = Vec::from_iter(clear_log(connection)?);
    let shipped = "SELECT WHERE current_setting('archive_mode') <> 'off'
                   UNION ALL SELECT FROM pg_stat_replication UNION ALL SELECT FROM pg_replication_slots";
    remnants.extend(exists(connection, shipped)?.then_some(LOG_SHIPPED));
    Ok(remnants)
}

fn exists(connection: &mut Connection, query: &str) -> Result<bool> {
    Ok(connection.script(&format!("SELECT EXISTS ({query})"))?.is_some_and(|answer| answer == "t"))
}

/// VACUUM keeps a deleted row for as long as an older transaction could see it.
fn outwait_snapshots(connection: &mut Connection) -> Result<()> {
    let now = connection.script("SELECT txid_current() % 4294967296")?.unwrap_or_default();
    let older = format!(
        "SELECT FROM (
             SELECT backend_xid FROM pg_stat_activity
             UNION ALL SELECT backend_xmin FROM pg_stat_activity WHERE coalesce(datname = current_database(), true)
             UNION ALL SELECT xmin FROM pg_replication_slots
             UNION ALL SELECT transaction FROM pg_prepared_xacts
         ) AS open (since) WHERE age(since) > age('{now}'::xid)"
    );
    let started = Instant::now();
    while exists(connection, &older)? {
        if started.elapsed() >= PATIENCE {
            return Err(Error::Store("an older transaction or a replica still needs the deleted rows".to_owned()));
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

/// A checkpoint renames the log's spent files for later use and leaves their content. Switching to the next file fills
/// the rest of the present one with zeros, so this switches through all of them.
fn clear_log(connection: &mut Connection) -> Result<Option<Remnant>> {
    let allowed = "SELECT FROM pg_roles WHERE rolname = current_user AND rolsuper";
    if !exists(connection, allowed)? {
        return Ok(Some(LOG_NOT_OURS));
    }
    // A switch does nothing in an empty file, so a transaction goes first.
    let switch = |connection: &mut Connection| {
        connection.script("SELECT txid_current()")?;
        Ok::<_, Error>(connection.script("SELECT pg_walfile_name(pg_switch_wal())")?.unwrap_or_default())
    };
    let files = "FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$'";
    let last_written = switch(connection)?;
    // The second is for a first that began in the file that was just closed.
    connection.rewrite("CHECKPOINT; CHECKPOINT")?;
    let last_renamed = connection.script(&format!(r#"SELECT max(name COLLATE "C") {files}"#))?.unwrap_or_default();
    while switch(connection)? < last_renamed {}
    Ok(exists(connection, &format!(r#"SELECT {files} AND name COLLATE "C" <= '{last_written}'"#))?.then_some(LOG_KEPT))
}
