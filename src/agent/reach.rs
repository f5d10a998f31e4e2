//! A model's shell line as undo sees it: which calls it makes, in which folders, and what its variables stand for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::Workspace;
use super::shell::{Command, Script, Word, is_in};
use crate::pipeline::undo::{Call, Line};
use crate::sys::paths::real;

/// How many folders a line with `cd` is followed into.
const FOLDER_LIMIT: usize = 16;
/// How many texts one word can stand for.
const READING_LIMIT: usize = 256;
const PATH_LIMIT: usize = 4096;

/// After a `cd`, each command counts for every folder that the line may have reached.
pub(super) fn line(script: &Script, workspace: &Workspace) -> Line {
    let variables = Variables::of(script, workspace);
    let text = |word: &Word| variables.with_home(&word.text);
    let commands = || script.commands.iter().chain(&script.quoted).filter(|command| !command.words.is_empty());
    let mut folders = vec![workspace.root.clone()];
    for command in commands().filter(|command| matches!(command.words[0].text.as_str(), "cd" | "pushd")) {
        let targets = variables.readings(command.words[1..].last().map_or("~", |word| &word.text));
        let reached: Vec<PathBuf> =
            folders.iter().flat_map(|folder| targets.iter().map(|it| folder.join(it))).collect();
        folders.extend(reached.into_iter().take(FOLDER_LIMIT.saturating_sub(folders.len())));
    }
    let mut line = Line::new(&workspace.root);
    for Command { words, .. } in commands() {
        let is_literal = !script.is_lost && !words.iter().any(|word| word.is_dynamic);
        line.calls.extend(folders.iter().map(|it| Call::new(words.iter().map(text).collect(), it.clone(), is_literal)));
    }
    let (computed, written): (Vec<_>, Vec<_>) = script.writes.iter().partition(|word| word.is_dynamic);
    line.written = written.into_iter().map(|word| workspace.root.join(text(word))).collect();
    if !script.is_parsed || !computed.is_empty() || script.is_lost && !line.written.is_empty() {
        let words = ["bash".to_owned()].into_iter().chain(computed.iter().copied().map(text));
        line.calls.push(Call::new(words.collect(), workspace.root.clone(), false));
    }

    let dynamic = commands().flat_map(|command| &command.words[1..]).filter(|word| word.is_dynamic);
    let texts = dynamic.chain(computed.iter().copied()).flat_map(|word| variables.readings(&word.text));
    let inputs = script.inputs.iter().map(|input| input.replace("~/", &variables.with_home("~/")));
    let mentioned: Vec<_> = texts.chain(inputs).collect();
    line.mentions = folders.iter().map(|folder| Call::mentioning(&mentioned, folder.clone())).collect();

    let targets = commands().flat_map(changed_operands).chain(computed).filter(|word| word.is_dynamic);
    let is_untold = |word: &&Word| variables.readings(&word.text).iter().any(|text| is_computed(text));
    line.untold = targets.filter(is_untold).map(|word| word.text.clone()).collect();
    line
}

/// The place outside the workspace to which the line moves files of the workspace, and from which it does not fetch them.
pub(super) fn move_out<'s>(script: &'s Script, workspace: &Workspace) -> Option<&'s str> {
    let variables = Variables::of(script, workspace);
    let is_inside =
        |word: &Word| real(&workspace.root.join(variables.with_home(&word.text))).starts_with(&workspace.root);
    let mut commands = script.commands.iter().take_while(|it| it.words.first().is_none_or(|word| word.text != "cd"));
    commands.find_map(|command| {
        let [program, sources @ .., target] = &command.words[..] else { return None };
        let all = script.commands.iter().flat_map(|it| &it.words).chain(&script.reads);
        let is_used_again = || all.filter(|word| word.text.contains(target.text.trim_end_matches('/'))).count() > 1;
        let moves_work = || sources.iter().any(|it| !it.text.starts_with('-') && is_inside(it));
        let is_lost = program.program() == "mv" && !is_inside(target) && moves_work() && !is_used_again();
        (is_lost && sources.iter().all(|it| it.text != "-t")).then_some(target.text.as_str())
    })
}

/// The words of a common file program that name what it deletes or replaces.
fn changed_operands(command: &Command) -> &[Word] {
    match command.words.as_slice() {
        [program, operands @ ..] if is_in("changes_all", program.program()) => operands,
        [program, .., last] if is_in("changes_last", program.program()) => std::slice::from_ref(last),
        _ => &[],
    }
}

/// Whether the folder of `path` is known only once the line runs. A new temporary one holds nothing to lose.
fn is_computed(path: &str) -> bool {
    path.starts_with(['$', '`']) && !path.contains("mktemp")
}

/// Each value that a variable may have.
struct Variables {
    home: String,
    values: HashMap<String, Vec<String>>,
}

impl Variables {
    fn of(script: &Script, workspace: &Workspace) -> Self {
        let home = workspace.home().display().to_string();
        let given = [("HOME", home.clone()), ("PWD", ".".to_owned())];
        let mut variables = Self { home, values: given.map(|(name, value)| (name.to_owned(), vec![value])).into() };
        for variable in &script.variables {
            let readings = variables.readings(&variable.value);
            variables.values.entry(variable.name.clone()).or_default().extend(readings);
        }
        variables
    }

    fn with_home(&self, text: &str) -> String {
        let rest = text.strip_prefix('~').or_else(|| text.strip_prefix("$HOME"));
        match rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => format!("{}{rest}", self.home),
            None => text.to_owned(),
        }
    }

    /// What `text` may be once the shell has put in the variables that are known.
    fn readings(&self, text: &str) -> Vec<String> {
        // `${NAME%.txt}` and its kin are at least in the same folder as `$NAME`.
        static USE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)[^}]*\})").expect("a valid pattern"));
        let text = self.with_home(text).replace("$(pwd)", "$PWD").replace("`pwd`", "$PWD");
        let (mut readings, mut done) = (vec![String::new()], 0);
        for found in USE.captures_iter(&text) {
            let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
            let Some(values) = self.values.get(name) else { continue };
            let between = &text[done..found.get_match().start()];
            let longer =
                readings.iter().flat_map(|start| values.iter().map(move |value| format!("{start}{between}{value}")));
            readings = longer.take(READING_LIMIT).filter(|reading| reading.len() <= PATH_LIMIT).collect();
            done = found.get_match().end();
        }
        readings.into_iter().map(|start| start + &text[done..]).collect()
    }
}
