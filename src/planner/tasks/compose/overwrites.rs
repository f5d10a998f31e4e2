//! Files that a plan would replace although the request does not say so.

use std::collections::HashSet;

use super::Composer;
use super::spelling::{name, parent, plain};
use crate::manifest::Effect;
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::Item;

/// The options by which a recipe keeps what is there.
const SPARING: [&str; 2] = ["spare", "update"];

impl Composer<'_, '_> {
    pub(super) fn weigh_overwriting(&mut self) {
        let head = self.task.head();
        if self.composed.effect == Effect::Reads {
            return;
        }
        self.doubt_if(self.brings_namesakes(), "names clash");
        let is_settled =
            self.request.saying("overwriting") != 0 || SPARING.iter().any(|option| head.option(option).is_some());
        // The plan is as likely as before, so these are no features.
        let replaces = self.lands_on_others() || self.unpacks_over_others() || self.takes_a_name_in_use();
        self.composed.is_doubtful |= !is_settled && (replaces || self.writes_over_text());
    }

    pub(super) fn destination(&self) -> Option<Item> {
        self.items(self.task.head().binding("to")?)?.pop()
    }

    /// Two files of one name cannot both go into one folder.
    fn brings_namesakes(&self) -> bool {
        let is_folder = |to: Item| self.presence(&to.text) == Presence::Folder || !name(&to.text).contains('.');
        let mut seen = HashSet::new();
        self.task.head().option("parents").is_none()
            && self.ranking.is_empty()
            && self.destination().is_some_and(is_folder)
            && !self.hits().paths.iter().all(|path| seen.insert(name(path)))
    }

    /// A file's name may be taken in the folder that it is to go to.
    fn lands_on_others(&self) -> bool {
        let Some(to) = self.destination().filter(|_| self.task.head().recipe.name != "sync") else { return false };
        let is_taken = |hit: &String| self.presence(&format!("{}/{}", to.text, name(hit))) != Presence::Absent;
        self.task.head().recipe.name != "unpack" && self.hits().paths.iter().any(is_taken)
    }

    /// Whoever renames, copies or saves to a name may not know that it is in use.
    fn takes_a_name_in_use(&self) -> bool {
        let head = self.task.head().recipe;
        let beside = |to: &Item| match &self.subject.paths[..] {
            [file] if head.name == "rename" && !to.text.contains('/') => format!("{}/{}", parent(&file.text), to.text),
            _ => to.text.clone(),
        };
        let saving =
            self.task.others().find(|it| it.recipe.name == "save").and_then(|it| self.items(it.binding("to")?)?.pop());
        let target =
            saving.or_else(|| self.destination().filter(|_| ["copy", "move", "rename", "pack"].contains(&&*head.name)));
        target.is_some_and(|to| self.request.look.presence(&beside(&to)) == Presence::File)
    }

    /// tar asks nothing before it replaces a file.
    fn unpacks_over_others(&self) -> bool {
        let runs_tar = self.pipeline.windows(2).any(|words| words == ["tar", "-xf"].map(super::Token::literal));
        let to = self.destination().map_or_else(|| ".".to_owned(), |to| plain(&to.text).to_owned());
        if !runs_tar || self.presence(&to) == Presence::Absent || self.is_true_of("empty", &Item::path(&to)) {
            return false;
        }
        let (head, look) = (self.task.head(), self.request.look);
        let wanted = head.binding("member").and_then(|it| self.items(it)?.pop());
        let is_taken = |member: &String| {
            let stripped = member.split_once('/').filter(|_| head.option("strip").is_some());
            wanted.as_ref().is_none_or(|wanted| member.contains(plain(&wanted.text)))
                && self.presence(&format!("{to}/{}", stripped.map_or(&**member, |(_, rest)| rest))) == Presence::File
        };
        self.hits().paths.iter().any(|archive| look.members(archive).is_none_or(|all| all.iter().any(is_taken)))
    }

    /// "write 'call the bank' to todo.txt" may be meant to add to it.
    fn writes_over_text(&self) -> bool {
        let has_text = |to: Item| self.request.look.head(&to.text).is_some_and(|text| !text.trim().is_empty());
        self.task.head().recipe.name == "write-text" && self.destination().is_some_and(has_text)
    }
}
