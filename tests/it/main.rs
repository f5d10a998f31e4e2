//! Tests of the programs and the public library. Those under `live` need real components and are ignored by default.

mod screen;
mod server;
mod support;

mod agent;
mod alike;
mod architecture;
mod ask;
mod assisted;
mod companion;
mod crew;
mod docs;
mod formats;
mod gate;
mod graph;
mod hardship;
mod key;
mod live;
mod manifests;
mod mcp_serve;
mod memory;
mod memory_agents;
mod memory_policy;
mod memory_roles;
mod memory_server;
mod memory_views;
mod offline;
mod probe;
mod providers;
mod repl;
mod replies;
mod sandbox;
mod trust;
mod undo;
mod wizard;
mod wizard_terminal;
