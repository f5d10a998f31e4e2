//! The Model Context Protocol, through its official SDK.

pub(crate) mod client;
mod server;

pub(crate) use self::server::Server;
