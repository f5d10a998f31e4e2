//! `ZYRA_LOG`: what the program is doing, on stderr.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, filter, fmt};

use super::Ui;

/// Takes a level such as `debug`, or levels for modules such as `zyra_wizard::session=debug`.
pub(super) fn start(ui: &Ui) {
    let Some(wish) = std::env::var("ZYRA_LOG").ok().filter(|wish| !wish.trim().is_empty()) else { return };
    let targets = match wish.trim().parse::<Targets>() {
        Ok(targets) => targets,
        Err(error) => return ui.warn(format_args!("ZYRA_LOG is ignored: {error}")),
    };
    // Other crates log whole messages and headers, in which nobody has masked the secrets.
    let is_ours = filter::filter_fn(|event| event.target().starts_with(env!("CARGO_CRATE_NAME")));
    let lines = fmt::layer().with_writer(std::io::stderr).with_span_events(FmtSpan::CLOSE);
    let lines = lines.with_timer(fmt::time::uptime()).with_filter(is_ours).with_filter(targets);
    // It fails only if there is a subscriber already.
    let _ = tracing_subscriber::registry().with(lines).try_init();
}
