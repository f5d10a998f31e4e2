//! The Model Context Protocol, through its official SDK.

mod server;

pub(crate) use self::server::Server;
