//! The Model Context Protocol, through its official SDK.

pub(crate) mod client;
mod long_lines;
mod server;

pub(crate) use self::server::Server;

/// Of one message, in either direction. Parsed, it can take a hundred times as much.
const MESSAGE_LIMIT: usize = 4 << 20;
