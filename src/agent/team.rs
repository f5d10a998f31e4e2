//! The agents of a project, of which one at a time has the conversation.

use super::project::ToolSet;
use super::tools::Tool;
use crate::model::Provider;
use crate::pipeline::Runner;

#[derive(Default)]
pub(crate) struct Team<'a> {
    members: Vec<Member<'a>>,
    present: usize,
    /// Who takes over once the calls of this turn are done.
    next: Option<usize>,
}

pub(crate) struct Member<'a> {
    pub(crate) name: String,
    pub(crate) provider: &'a dyn Provider,
    pub(crate) temperature: Option<f64>,
    pub(crate) max_tokens: Option<u32>,
    /// Its sandbox, if it has one.
    pub(crate) runner: Option<Box<dyn Runner + 'a>>,
    /// Added to the system prompt.
    pub(crate) instructions: String,
    /// Which of the common tools it has.
    pub(crate) tools: ToolSet,
    pub(crate) own_tools: Vec<Tool<'a>>,
}

impl<'a> Team<'a> {
    /// The first member starts.
    pub(crate) fn new(members: Vec<Member<'a>>) -> Self {
        Self { members, present: 0, next: None }
    }

    pub(crate) fn present(&self) -> Option<&Member<'a>> {
        self.members.get(self.present)
    }

    /// Whether there is a team, and each member that has a shell has a sandbox of its own.
    pub(super) fn is_sandboxed(&self) -> bool {
        !self.members.is_empty()
            && self.members.iter().all(|member| member.runner.is_some() || !member.tools.holds("bash"))
    }

    pub(super) fn runner(&mut self) -> Option<&mut Box<dyn Runner + 'a>> {
        self.members.get_mut(self.present)?.runner.as_mut()
    }

    /// Returns whether it is this turn's first handoff.
    pub(super) fn hand_to(&mut self, name: &str) -> bool {
        let is_first = self.next.is_none();
        self.next = self.next.or(self.members.iter().position(|member| member.name == name));
        is_first
    }

    /// Carries out the handoff that is due, and gives the names of the two agents.
    pub(super) fn hand_over(&mut self) -> Option<(String, String)> {
        let from = std::mem::replace(&mut self.present, self.next.take()?);
        Some((self.members[from].name.clone(), self.members[self.present].name.clone()))
    }
}
