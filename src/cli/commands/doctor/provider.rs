//! The provider in use, and where each of its settings came from. Nothing is sent.

use super::Finding;
use crate::cli::provider::{Choice, Flags};
use crate::cli::{Context, Kind, Result};

pub(super) fn examine(context: &Context) -> Result<Vec<Finding>> {
    let choice = Choice::unasked(&Flags::default(), context)?;
    let mut findings =
        vec![Finding::ok("provider", format_args!("{}, from {}", choice.name(), choice.provider.source))];
    let (Some(model), Some(base_url)) = (&choice.model, &choice.base_url) else {
        return choice.connect(context).map(|_| findings);
    };
    let endpoint = choice.settings(context)?.endpoint()?;
    findings.push(Finding::ok("model", format_args!("{}, from {}", model.value, model.source)));
    findings.push(Finding::ok("server", format_args!("{endpoint}, from {}", base_url.source)));
    findings.push(match choice.require(context).and_then(|_| choice.key(context)) {
        Ok(None) => Finding::ok("key", "none"),
        Ok(Some(key)) if endpoint.is_encrypted() || endpoint.is_loopback() => {
            Finding::ok("key", format_args!("from {}", key.origin))
        }
        Ok(Some(key)) => {
            Finding::warning("key", format_args!("from {}, and sent unencrypted", key.origin), "use an https:// URL")
        }
        Err(error) if error.kind == Kind::Credentials => {
            let detail = format_args!("{}; the offline planner will answer", error.message);
            Finding::warning("key", detail, error.hint.unwrap_or_default())
        }
        Err(error) => return Err(error),
    });
    Ok(findings)
}
