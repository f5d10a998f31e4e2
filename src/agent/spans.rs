//! An agent's work as spans, named by OpenTelemetry's conventions for generative AI.

use serde_json::{Value, json};

use super::detail::Briefing;
use super::timeline::{Step, What};
use crate::text::display::head;
use crate::traces::{Id, Span};

const CONTENT_LIMIT: usize = 16 << 10;

pub(crate) struct Run<'a> {
    pub(crate) id: Id,
    pub(crate) parent: Option<Id>,
    pub(crate) session: &'a str,
    /// The name of an agent whose whole session is one run; otherwise the run is the last prompt.
    pub(crate) lead: Option<&'a str>,
    /// Whether prompts, answers, arguments and results are sent too.
    pub(crate) has_content: bool,
}

impl Run<'_> {
    /// Its own span comes last.
    pub(crate) fn spans(&self, steps: &[Step]) -> Vec<Span> {
        let is_prompt = |step: &Step| matches!(step.what, What::Request { .. }) && !step.is_nested;
        let first =
            if self.lead.is_some() { steps.iter().position(is_prompt) } else { steps.iter().rposition(is_prompt) };
        let Some(first) = first else { return Vec::new() };
        let (mut briefing, mut spans) = (&Briefing::default(), Vec::new());
        let (mut agent, mut prompt, mut answer, mut status) = (self.lead, "", "", "unfinished");
        for (index, step) in steps.iter().enumerate() {
            match &step.what {
                What::Briefing(next) => briefing = next,
                _ if index < first => {}
                What::Request { text } if index == first => prompt = text,
                What::Turn(turn) => {
                    (agent, answer) = (agent.or(briefing.agent.as_deref()), &turn.text);
                    let attributes = json!({
                        "gen_ai.provider.name": briefing.provider, "gen_ai.request.model": briefing.model,
                        "gen_ai.agent.name": briefing.agent, "gen_ai.usage.input_tokens": turn.usage.input_tokens(),
                        "gen_ai.usage.output_tokens": turn.usage.output_tokens(),
                        "gen_ai.output.messages": self.messages("assistant", &turn.text),
                    });
                    let model = briefing.model.as_ref().unwrap_or(&briefing.provider);
                    spans.push(Span { error: turn.error.clone(), ..self.span("chat", model, step, attributes) });
                }
                What::Call(call) => {
                    let attributes = json!({
                        "gen_ai.tool.name": call.name, "gen_ai.tool.call.id": call.id,
                        "gen_ai.tool.call.arguments": self.content(&call.arguments.to_string()),
                        "gen_ai.tool.call.result": self.content(call.result.as_deref().unwrap_or_default()),
                    });
                    let error = call.is_error.then(|| "the call failed or was refused".to_owned());
                    spans.push(Span { error, ..self.span("execute_tool", &call.name, step, attributes) });
                }
                What::Ended { status: last, .. } => status = last,
                _ => {}
            }
        }
        let agent = agent.unwrap_or("zyra");
        let attributes = json!({
            "gen_ai.agent.name": agent, "zyra.status": status, "gen_ai.input.messages": self.messages("user", prompt),
            "gen_ai.output.messages": self.messages("assistant", answer),
        });
        spans.push(Span {
            id: self.id,
            parent: self.parent,
            ended: steps[steps.len() - 1].period.ended(),
            error: (status != "completed").then(|| status.to_owned()),
            ..self.span("invoke_agent", agent, &steps[first], attributes)
        });
        spans
    }

    fn span(&self, operation: &str, subject: &str, step: &Step, mut attributes: Value) -> Span {
        attributes["gen_ai.operation.name"] = operation.into();
        attributes["gen_ai.conversation.id"] = self.session.into();
        let (id, parent, name) = (Id::under(Some(self.id)), Some(self.id), format!("{operation} {subject}"));
        Span { id, parent, name, started: step.period.started, ended: step.period.ended(), attributes, error: None }
    }

    fn content(&self, text: &str) -> Option<String> {
        (self.has_content && !text.is_empty()).then(|| head(text, CONTENT_LIMIT).to_owned())
    }

    fn messages(&self, role: &str, text: &str) -> Option<Value> {
        self.content(text).map(|text| json!([{"role": role, "parts": [{"type": "text", "content": text}]}]))
    }
}
