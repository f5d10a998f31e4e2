//! Whether the planner may use an OPENAI_API_KEY that is in the environment, perhaps for another program's sake.
//!
//! The answer is not saved as `provider`: a yes would then also send memory's records to be embedded, and a no would
//! take the key from the agent.

use serde::{Deserialize, Serialize};

use super::{Choice, OFFLINE, from};
use crate::cli::env::Source;
use crate::cli::{Context, Result};
use crate::sys::files::{self, Access};

const FILE_NAME: &str = "planner_consent.json";
const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 64 << 10;
const HOW_TO_CHOOSE: &str =
    "To use it, pass --provider openai, set ZYRA_LLM_PROVIDER=openai, or run `zyra wizard --init`.";

/// It holds for one server.
#[derive(Serialize, Deserialize)]
struct Answer {
    format_version: u32,
    server: String,
    is_allowed: bool,
}

/// `choice` if the user made it or agrees to it, and otherwise the offline planner.
pub(super) fn settle(choice: Choice, may_ask: bool, context: &Context) -> Result<Choice> {
    if choice.is_chosen || choice.is_offline() {
        return Ok(choice);
    }
    let is_allowed = match choice.endpoint(context) {
        Some(server) if let Some(is_allowed) = remembered(&server, context) => is_allowed,
        Some(server) if may_ask => ask(server, context)?,
        _ => {
            context.ui.notice(format_args!("Planning offline: OPENAI_API_KEY alone chooses no model. {HOW_TO_CHOOSE}"));
            false
        }
    };
    let provider = from(Source::Default)(&OFFLINE.to_owned());
    Ok(if is_allowed { choice } else { Choice { provider, model: None, base_url: None, preset: None, ..choice } })
}

fn remembered(server: &str, context: &Context) -> Option<bool> {
    let answer: Answer =
        serde_json::from_str(&files::read_text(&context.state.join(FILE_NAME), SIZE_LIMIT).ok()?).ok()?;
    (answer.server == server).then_some(answer.is_allowed)
}

fn ask(server: String, context: &Context) -> Result<bool> {
    let question = format!("OPENAI_API_KEY is set. Send your requests and file names to {server} for planning?");
    let answer = Answer { format_version: FORMAT_VERSION, is_allowed: context.ui.confirm(&question)?, server };
    let path = context.state.join(FILE_NAME);
    match serde_json::to_vec(&answer)
        .map_err(Into::into)
        .and_then(|text| files::write_atomic(&path, text, Access::Private))
    {
        Ok(()) => context.ui.notice("That is remembered. --provider and `zyra wizard --init` override it."),
        Err(error) => context.ui.warn(format_args!("cannot remember that in {}: {error}", path.display())),
    }
    Ok(answer.is_allowed)
}
