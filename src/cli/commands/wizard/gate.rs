//! Between the preview and the run: missing values, editing, and the question.

use super::session::Session;
use super::{editor, preview};
use crate::cli::{Error, Kind, Result, Ui};
use crate::pipeline::events::Event;
use crate::pipeline::{self, Approved, Approver, Consent, Review, Unattended};
use crate::plan::{Draft, Missing, Plan, Status};
use crate::text::redact::MASK;

#[derive(Clone, Copy, PartialEq)]
enum Editing {
    Always,
    Never,
    OnRequest,
}

/// What the user said at the question.
#[derive(Clone, Copy, PartialEq)]
enum Reply {
    Run,
    Edit,
    Cancel,
}

/// Asks a person, and keeps what they said for the caller.
struct Question<'a> {
    ui: &'a Ui,
    editing: Editing,
    reply: Result<Reply>,
}

impl Session<'_> {
    /// Runs a plan that has been previewed, if the user agrees.
    pub(super) fn gate(&mut self, plan: Plan) -> Result {
        match self.settle(plan)? {
            Some(approved) => self.execute(&approved),
            None => self.cancelled(),
        }
    }

    fn settle(&self, mut plan: Plan) -> Result<Option<Approved<Plan>>> {
        let editing = self.editing()?;
        let mut edits_next = editing == Editing::Always;
        loop {
            if edits_next {
                let Some(edited) = self.edit(plan)? else { return Ok(None) };
                plan = edited;
                preview::show(&plan, self)?;
            }
            if plan.status() == Status::NeedsInput {
                let Some(completed) = self.complete(plan)? else { return Ok(None) };
                plan = completed;
                preview::show(&plan, self)?;
            }
            if self.args.yes {
                let mut rule = Unattended::default().allow_destructive(self.args.allow_destructive);
                return pipeline::approve(plan, &mut rule).map_err(refusal);
            }
            let mut question = Question { ui: &self.context.ui, editing, reply: Ok(Reply::Cancel) };
            let approved = pipeline::approve(plan.clone(), &mut question).map_err(refusal)?;
            edits_next = question.reply? == Reply::Edit;
            if !edits_next {
                return Ok(approved);
            }
        }
    }

    fn editing(&self) -> Result<Editing> {
        let mode = self.context.env().get("ZYRA_WIZARD_EDITOR_MODE").map(|mode| mode.trim().to_lowercase());
        match mode.as_deref() {
            _ if self.args.edit => Ok(Editing::Always),
            _ if self.args.no_edit => Ok(Editing::Never),
            Some("always") => Ok(Editing::Always),
            Some("never") => Ok(Editing::Never),
            Some("prompt") | None => Ok(Editing::OnRequest),
            Some(other) => {
                Err(Error::usage(format_args!("ZYRA_WIZARD_EDITOR_MODE is `{other}`"))
                    .hint("use always, never or prompt"))
            }
        }
    }

    /// Lets the user edit until the commands are valid. `None` if they give up or leave nothing.
    pub(super) fn edit(&self, plan: Plan) -> Result<Option<Plan>> {
        let ui = &self.context.ui;
        let mut text = plan.draft().editable();
        loop {
            let Some(edited) = editor::edit(&text, self.context)? else { return Ok(None) };
            text = edited;
            let mut draft = Draft::parse(&text);
            // Unchanged commands are still not the user's own, so what holds them back stays.
            if draft.editable() == plan.draft().editable() {
                return Ok(Some(plan));
            }
            draft.secrets = plan.secrets().clone();
            match self.validate(draft) {
                Ok(edited) if edited.steps().is_empty() => return preview::show(&edited, self).map(|()| None),
                Ok(edited) => {
                    self.recorder.log(&Event::Edit { original: &plan.lines(), edited: &edited.lines() });
                    return Ok(Some(edited));
                }
                Err(invalid) => preview::show_faults(&invalid, ui),
            }
            if !ui.can_ask() || !ui.confirm("Edit again?")? {
                return Err(Error::silent(Kind::Failed));
            }
        }
    }

    /// Asks for each missing value until it is valid. `None` if the user gives no answer.
    pub(super) fn complete(&self, mut plan: Plan) -> Result<Option<Plan>> {
        let ui = &self.context.ui;
        while let Some(missing) = plan.steps().iter().find_map(|step| step.missing().first()).cloned() {
            if !ui.can_ask() || self.args.yes && !self.args.interactive && self.args.prompt.is_some() {
                let error =
                    Error::usage(format_args!("a value for {} is missing, and there is nobody to ask", missing.name()));
                return Err(error.hint("put it in the request, or use --interactive in a terminal"));
            }
            let question = question_for(&missing);
            let value =
                if missing.is_secret() { ui.ask_secret(&question)? } else { ui.ask(&question)?.trim().to_owned() };
            if value.is_empty() {
                return Ok(None);
            }
            let next = self.validate(plan.answer(&missing, &value));
            let secrets = next.as_ref().unwrap_or(&plan).secrets();
            let shown = if missing.is_secret() { MASK.to_owned() } else { secrets.mask(&value) };
            let (arg_name, masked) = (missing.name(), shown != value);
            self.recorder.log(&Event::ArgResolve { arg_name, user_value: &shown, validated: next.is_ok(), masked });
            match next {
                Ok(next) => plan = next,
                Err(invalid) => preview::show_faults(&invalid, ui),
            }
        }
        Ok(Some(plan))
    }
}

fn question_for(missing: &Missing) -> String {
    let help =
        Some(missing.help().trim_end_matches('.')).filter(|help| !help.is_empty()).map(|help| format!(" ({help})"));
    let choices = Some(missing.choices())
        .filter(|choices| !choices.is_empty())
        .map(|choices| format!(" [{}]", choices.join("/")));
    format!("{}{}{}: ", missing.name(), help.unwrap_or_default(), choices.unwrap_or_default())
}

fn refusal(error: pipeline::Error) -> Error {
    match error {
        pipeline::Error::HeldBack { destructive_only: true, .. } => {
            Error::failed(error).hint("run it without -y, or add --allow-destructive")
        }
        pipeline::Error::HeldBack { .. } => {
            Error::failed(error).hint("run it without -y, to look at it and answer yourself")
        }
        other => Error::usage(other),
    }
}

impl Question<'_> {
    fn ask(&self, review: &Review) -> Result<Reply> {
        if !self.ui.can_ask() {
            let error = Error::usage("there is no terminal to ask for approval on");
            return Err(error.hint("add -y to run the commands, or --dry-run only to see them"));
        }
        // The preview went to a pipe or a file, and nobody should approve what they have not seen.
        if !self.ui.is_terminal() {
            review.lines().iter().for_each(|line| self.ui.aside(&format_args!("  {line}").into()));
        }
        if self.editing == Editing::Never {
            return Ok(if self.ui.confirm("Execute these commands?")? { Reply::Run } else { Reply::Cancel });
        }
        Ok(match self.ui.ask("[r]un / [e]dit / [c]ancel? ")?.trim().to_lowercase().as_str() {
            "r" | "run" | "y" | "yes" => Reply::Run,
            "e" | "edit" => Reply::Edit,
            _ => Reply::Cancel,
        })
    }
}

impl Approver for Question<'_> {
    fn decide(&mut self, review: &Review) -> std::io::Result<Consent> {
        self.reply = self.ask(review);
        Ok(if matches!(self.reply, Ok(Reply::Run)) { Consent::Person } else { Consent::Refused })
    }
}
