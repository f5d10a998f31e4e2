//! Which editor the user has chosen.

use super::Context;
use crate::terminal::editor::{Chosen, VARIABLES};

pub(super) fn chosen(context: &Context) -> Option<Chosen> {
    let setting = VARIABLES.iter().find_map(|name| context.env().setting(name))?;
    Some(Chosen { command: setting.value, source: setting.source.to_string() })
}
