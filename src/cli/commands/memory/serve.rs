//! `serve` and `token`.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;

use super::args::Serve;
use super::show::Output;
use super::{handlers, jobs};
use crate::cli::memory_store::Place;
use crate::cli::{Context, Error, Result, memory, memory_setup};
use crate::memory::Role;
use crate::web::Service;

pub(super) fn token(role: Role, new: bool, context: &Context, out: &Output<'_>) -> Result {
    let place = Place::chosen(context)?;
    let tokens = if new { place.renew_token(role, context)? } else { place.tokens(context)? };
    if new {
        out.ui.notice("Restart every memory server: until then it takes the old token, and not this one.");
    }
    out.either(&json!({"role": role, "token": tokens.of(role)}), tokens.of(role))
}

pub(super) fn run(args: Serve, context: &Context, out: &Output<'_>) -> Result {
    if !args.host.to_canonical().is_loopback() && !args.allow_remote {
        return Err(Error::usage(format_args!(
            "other machines could connect to {}, and the server has no TLS",
            args.host
        ))
        .hint("keep it on loopback behind a TLS proxy, or pass --allow-remote"));
    }
    let (tokens, tokens_location) = {
        let place = Place::chosen(context)?;
        (place.tokens(context)?, place.tokens_location(context))
    };
    let memory = memory::open_shared(context)?;
    // A store that cannot be used should stop the start, not fail each request.
    memory.status()?;
    let handlers = handlers::all(context)?;
    let wanted = SocketAddr::new(args.host, args.port);
    let failed = |error| Error::failed(format_args!("cannot serve on {wanted}: {error}"));
    let listener = TcpListener::bind(wanted).map_err(|error| failed(error).hint("choose another --port or --host"))?;
    let mut address = listener.local_addr().map_err(failed)?;
    if !args.host.is_loopback() {
        out.ui.warn("other machines can connect, and tokens travel unencrypted: put a TLS proxy in front");
    }
    if args.host.is_unspecified() {
        address.set_ip(if args.host.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let stop = context.interrupt();
    // Without the handler the signal ends the program at once, which loses no acknowledged write either.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(stop));

    let url = format!("http://{address}");
    let mcp = memory_setup::offers_mcp(context)?;
    let mcp_url = if mcp { format!("{url}/mcp") } else { "switched off".to_owned() };
    let sign_in = format!("{url}/#token={}", tokens.session);
    out.either(
        &json!({"url": url, "sign_in": sign_in, "tokens": tokens_location}),
        format_args!("Review  {sign_in}\nMCP     {mcp_url}\nAPI     {url}/api"),
    )?;
    out.ui.notice("The link signs you in until the server stops. `zyra memory token writer` prints an agent's token.");
    let service = Service { memory: memory.clone(), tokens, hosts: args.allow_host, mcp };
    std::thread::scope(|scope| {
        let server = scope.spawn(|| {
            let served = service.run(listener, stop);
            stop.store(true, Ordering::Relaxed);
            served
        });
        memory.keep_working(&handlers, stop, &|ended| match ended {
            Ok(ended) => jobs::warn(&ended, out),
            Err(error) => out.ui.warn(format_args!("background jobs wait, since {error}")),
        });
        server.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(failed)
    })
}
