//! The lines that start with a colon.

use super::Interactive;
use crate::manifest::Example;
use crate::pipeline::examples::Examples;
use crate::pipeline::undo::Direction;
use crate::repl::undo::{self, Place};
use crate::repl::{Console, check};
use crate::session::Explanation;
use crate::terminal::columns;
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result};
use crate::text::display::{escape, shorten};
use crate::text::terms;

pub(super) struct Helper {
    pub(super) name: &'static str,
    arguments: &'static str,
    pub(super) help: &'static str,
    run: fn(&mut Interactive<'_>, &str) -> Result,
}

const fn helper(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(&mut Interactive<'_>, &str) -> Result,
) -> Helper {
    Helper { name, arguments, help, run }
}

const HELPERS: &[Helper] = &[
    helper("history", "[N]", "List the commands that succeeded, or the last N", |repl, rest| repl.history(rest)),
    helper("retry", "[N]", "Offer command N again; so do !N and !!", |repl, rest| repl.retry(rest)),
    helper("edit", "[N]", "Edit command N, then offer it", |repl, rest| repl.edit(rest)),
    helper("save", "NAME [--force]", "Keep the last result's steps as a recipe", |repl, rest| repl.save(rest)),
    helper("save-history", "FILE", "Write the commands to a file", |repl, rest| repl.save_history(rest)),
    helper("clear-history", "", "Forget the commands and the typed lines", |repl, _| repl.clear_history()),
    helper("undo", "[list|skip]", "Take back what the last run did to files", |repl, rest| {
        repl.undo(Direction::Undo, rest)
    }),
    helper("redo", "[list|skip]", "Take back the last undo", |repl, rest| repl.undo(Direction::Redo, rest)),
    helper("explain", "[N|TEXT]", "Explain each word of a plan or command", |repl, rest| repl.explain(rest)),
    helper("context", "[clear]", "Show what the next request can refer to", |repl, rest| repl.context(rest)),
    helper("provider", "[NAME [MODEL]]", "Show or change who plans", |repl, rest| repl.provider(rest)),
    helper("tool", "[[+|-]NAME…]", "Show, set, add or drop programs", |repl, rest| repl.tool(rest)),
    helper("learned", "", "List the corrections that were learned", |repl, _| repl.learned()),
    helper("forget", "[N]", "Drop correction N, or the latest", |repl, rest| repl.forget(rest)),
    helper("help", "", "Show this list", |repl, _| repl.help()),
];

const KEYS: [(&str, &str); 5] = [
    ("cd [FOLDER]", "Work in another folder; `cd -` goes back"),
    ("exit, quit, Ctrl-D", "Leave"),
    ("Tab", "Complete a command, flag, value or path"),
    ("Up, Ctrl-R", "Recall or search earlier lines"),
    ("Right", "Take the grey hint"),
];

/// A program with no providers to choose from plans for itself alone.
pub(super) fn offered(providers: &[&str]) -> impl Iterator<Item = &'static Helper> + use<> {
    let can_switch = !providers.is_empty();
    HELPERS.iter().filter(move |helper| can_switch || !matches!(helper.name, "provider" | "tool"))
}

/// Item `number` of `items`, counted from 1, or the last one if no number is given. `list` is the helper that shows them.
pub(super) fn pick<T>(mut items: Vec<T>, number: &str, noun: &str, list: &str) -> Result<(usize, T)> {
    let chosen = if number.is_empty() { Some(items.len()) } else { number.parse().ok() };
    match chosen.filter(|chosen| (1..=items.len()).contains(chosen)) {
        Some(chosen) => Ok((chosen, items.swap_remove(chosen - 1))),
        None if items.is_empty() => Err(Error::usage(format_args!("there is no {noun} yet"))),
        None => Err(Error::usage(format_args!("there is no {noun} `{}`", shorten(number, 40)))
            .hint(format_args!("give a number from 1 to {}, as {list} shows them", items.len()))),
    }
}

impl Interactive<'_> {
    pub(super) fn helper(&mut self, line: &str) -> Result {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let providers = self.console.host.providers();
        let Some(helper) = offered(&providers).find(|helper| helper.name.eq_ignore_ascii_case(name)) else {
            let likely = terms::nearest(name, offered(&providers).map(|helper| helper.name));
            let hint = likely.map_or(":help lists them".to_owned(), |likely| format!("did you mean :{likely}?"));
            return Err(Error::usage(format_args!("there is no helper :{}", shorten(name, 40))).hint(hint));
        };
        if helper.arguments.is_empty() && !rest.trim().is_empty() {
            return Err(Error::usage(format_args!(":{} takes no argument", helper.name)));
        }
        (helper.run)(self, rest.trim())
    }

    /// Says what would be done, if this is a dry run.
    pub(super) fn only_says(&self, action: impl std::fmt::Display) -> Result<bool> {
        let is_dry = self.console.session.settings().is_dry;
        if is_dry {
            self.console.ui.print(format_args!("Dry run: would {action}."))?;
        }
        Ok(is_dry)
    }

    fn help(&self) -> Result {
        let ui = &self.console.ui;
        ui.print("Type a request in plain language, a command, or one of these:")?;
        let helpers = offered(&self.console.host.providers()).map(|helper| {
            (format!(":{} {}", helper.name, helper.arguments).trim_end().to_owned(), helper.help.to_owned())
        });
        columns::show(
            &helpers.chain(KEYS.map(|(keys, help)| (keys.to_owned(), help.to_owned()))).collect::<Vec<_>>(),
            ui,
        )
    }

    fn save(&self, rest: &str) -> Result {
        match rest.split_whitespace().collect::<Vec<_>>()[..] {
            [name] | ["as", name] => self.console.save_recipe(name, false),
            [name, "--force"] | ["--force", name] => self.console.save_recipe(name, true),
            _ => Err(Error::usage(":save takes a name").hint("as in `:save daily`")),
        }
    }

    fn undo(&mut self, direction: Direction, rest: &str) -> Result {
        let settings = self.console.session.settings();
        let mut args = undo::Args { yes: settings.is_unattended, dry_run: settings.is_dry, ..undo::Args::default() };
        match rest.trim_start_matches('-') {
            "" => {}
            "y" | "yes" => args.yes = true,
            "list" => args.list = true,
            "skip" => args.skip = true,
            "purge" => args.purge = true,
            _ => return Err(Error::usage(":undo and :redo take `list`, `skip`, `purge` or nothing")),
        }
        let records = self.records()?.clone();
        let Console { session, host, ui, .. } = &mut self.console;
        session.follow_files(|session| {
            let (store, folder) = (records.undo_in(session.workspace()), session.workspace().folder());
            let place = Place { store, folder, state: records.folder(), ui, prefix: ":", recover: &|| host.recover() };
            undo::run(args, direction, &place)
        })
    }

    fn explain(&mut self, text: &str) -> Result {
        let plan = if text.is_empty() {
            let nothing = || {
                Error::usage("there is no plan to explain yet").hint("give a command, a request or a history number")
            };
            self.console.session.last_plan().cloned().ok_or_else(nothing)?
        } else if text.parse::<usize>().is_ok() {
            self.recall(text)?.plan
        } else if self.console.session.is_command(text) {
            self.typed(text)?
        } else {
            self.console.suggest(text)?
        };
        if plan.steps().is_empty() {
            return Err(self.console.declined(&plan));
        }
        check::show(&Explanation::of(&plan, self.console.session.catalog()), &self.console.ui)
    }

    fn lessons(&self) -> Result<(Examples, Vec<Example>)> {
        let store = self.records()?.lessons();
        let found =
            store.load().map_err(|error| Error::failed(format_args!("cannot read what was learned: {error}")))?;
        Ok((store, found.rows))
    }

    fn learned(&self) -> Result {
        let (ui, (_, examples)) = (&self.console.ui, self.lessons()?);
        if examples.is_empty() {
            return ui.print("Nothing is learned yet. Edit a plan and run it, and it is.");
        }
        for (number, example) in (1..).zip(examples) {
            ui.show(&Line::styled(Tone::Dim, format_args!("[{number}] ")).text(escape(&example.request)))?;
            example.command.lines().try_for_each(|line| ui.show(&Line::plain("    ").add(Tone::Accent, line)))?;
        }
        Ok(())
    }

    fn forget(&mut self, rest: &str) -> Result {
        let (store, examples) = self.lessons()?;
        let (_, example) = pick(examples, rest, "learned correction", ":learned")?;
        if self.only_says(format_args!("forget \"{}\"", escape(&example.request)))? {
            return Ok(());
        }
        store.remove(&example).map_err(|error| Error::failed(format_args!("cannot forget it: {error}")))?;
        self.console.ui.print(format_args!("Forgot: {}", escape(&example.request)))
    }
}
