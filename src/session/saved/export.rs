//! A saved recipe as a shell script, or as a pipeline for the toolkit's `run`.

use serde_json::{Map, Value, json};

use super::rerun::{folder, is_one_file, replace_input, split_at_stem, stem};
use super::{Error, Saved};
use crate::manifest::Manifest;
use crate::plan::grammar::{self, Token};
use crate::syntax::{Part, Simple, Statement, Word, quote};
use crate::text::display::count;

/// The commands whose positionals the toolkit's runner knows. It would pass any other as an option.
const WITH_POSITIONALS: [&str; 8] = [
    "process convert-format",
    "process decode-grib2",
    "process extract-variable",
    "acquire http",
    "acquire ftp",
    "disseminate local",
    "disseminate ftp",
    "disseminate post",
];
/// Sets a script's `name` from its first argument, by the rules that a run has for its outputs.
const NAMING: &str = r#"if [ -z "$name" ]; then
    name=$(basename -- "$1") folder=$(dirname -- "$1")
    if [[ $name =~ .\.([^.]{0,4}[^.0-9]|grib2|grb2|nc4)$ ]]; then name=${name%.*}; fi
    if [[ $folder != "$own_folder" && ${folder##*/} == [[:alnum:]]* ]]; then name+=-${folder##*/}; fi
    plain=$name number=1
    while is_in_use; do name=$plain-$((++number)); done
fi
taken+=$name/"#;
const GROUPS: [&str; 4] = ["acquire", "process", "visualize", "disseminate"];

impl Saved {
    /// What both kinds of export say of themselves, so that a later one may replace them.
    pub(crate) const MARK: &str = "Exported by `zyra recipe export`";

    /// A script that takes the inputs as its arguments, and names its outputs after the first. One for a single file runs
    /// once for each argument.
    ///
    /// `zyra` may be the toolkit where the script runs, so the commands that `is_own` knows go to `zwiz`, or without one
    /// to the program at `own_path`.
    pub(crate) fn script(&self, name: &str, own_path: &str, is_own: impl Fn(&str) -> bool) -> String {
        let mut statements = self.statements();
        let mut head = vec!["#!/usr/bin/env bash".to_owned(), format!("# {} from the recipe {name}.", Self::MARK)];
        if self.steps.iter().any(|step| step.contains(" --extent ")) {
            head.push("# --extent holds for files on the grid that the recipe was made with.".to_owned());
        }
        head.push("set -euo pipefail".to_owned());
        self.gather_lists(&mut statements);
        let variable = |name: &str| Part::Variable(name.to_owned());
        let mut needs_wizard = false;
        for command in statements.iter_mut().flat_map(|statement| &mut statement.commands) {
            if let [program, first, ..] = &mut command.words[..]
                && crate::plan::usual_name(&program.text()) == "zyra"
                && is_own(&first.text())
            {
                (*program, needs_wizard) = (Word(vec![variable("wizard")]), true);
            }
        }
        head.extend(needs_wizard.then(|| format!("wizard=$(command -v zwiz) || wizard={}", quote(own_path))));
        let is_repeated = matches!(&self.inputs[..], [only] if is_one_file(only));
        let mut body = Vec::new();
        if let Some(first) = self.inputs.first() {
            let written = |input: &String| {
                statements
                    .iter()
                    .flat_map(|it| &it.commands)
                    .flat_map(Simple::all_words)
                    .find(|it| it.text() == *input)
                    .map(spell)
            };
            let own: Vec<_> = self.inputs.iter().flatten().filter_map(written).collect();
            let old = stem(&first[0]);
            let exists = |(before, after): (String, &str)| {
                let parts = [Part::Text(before), variable("name"), Part::Text(after.to_owned())];
                let parts = parts.into_iter().filter(|part| !matches!(part, Part::Text(text) if text.is_empty()));
                format!(" || -e {}", spell(&Word(parts.collect())))
            };
            let existing: Vec<_> = self.places_of_label(old).into_iter().map(exists).collect();
            head.extend([
                format!("name='' taken=/ own_folder={}", quote(folder(&first[0]))),
                format!("is_in_use() {{ [[ $taken == */\"$name\"/*{} ]]; }}", existing.concat()),
                "if [ $# -eq 0 ]; then".to_owned(),
                format!("    set -- {}", own.join(" ")),
                format!("    name={}", quote(old)),
                "fi".to_owned(),
            ]);
            body.extend(NAMING.lines().map(str::to_owned));
            self.rename_outputs(&mut statements, |output| {
                let (before, after) = split_at_stem(output, old);
                vec![Part::Text(before), variable("name"), Part::Text(after.to_owned())]
            });
        }
        let mut numbers = (1..).map(|number: usize| Word(vec![variable(&number.to_string())]));
        for input in &self.inputs {
            let takes_all = self.inputs.len() == 1 && !is_one_file(input);
            let words: Vec<_> =
                if takes_all { vec![Word(vec![variable("@")])] } else { numbers.by_ref().take(input.len()).collect() };
            replace_input(&mut statements, input, &words);
        }
        if self.inputs.len() != 1 {
            let wanted = self.inputs.iter().flatten().count();
            let refusal = format!("echo 'error: this script takes {}' >&2; exit 2", count(wanted, "input"));
            head.push(format!("if [ $# -ne {wanted} ]; then {refusal}; fi"));
        }
        let lines = statements
            .iter()
            .map(|statement| statement.commands.iter().map(spell_command).collect::<Vec<_>>().join(" | "));
        head.push(String::new());
        if is_repeated {
            body.extend(lines.chain(["name=''; shift".to_owned()]));
            head.push("while [ $# -gt 0 ]; do".to_owned());
            head.extend(body.iter().map(|line| format!("    {line}")).chain(["done".to_owned()]));
        } else {
            head.extend(body.into_iter().chain(lines));
        }
        head.into_iter().map(|line| line + "\n").collect()
    }

    /// A step that lists the files which an earlier one has put in a folder gets a pattern, since other inputs make others.
    fn gather_lists(&self, statements: &mut [Statement]) {
        for command in statements.iter_mut().flat_map(|statement| &mut statement.commands) {
            let Some(at) = command.words.iter().position(|word| word.text() == "--inputs") else { continue };
            for folder in self.outputs.iter().map(|output| format!("{}/", output.trim_end_matches('/'))) {
                let listed = command.words[at + 1..].iter().take_while(|word| word.text().starts_with(&folder)).count();
                if listed > 0 {
                    let pattern =
                        vec![Part::Text(folder), Part::Wildcard("*".to_owned()), Part::Text(".nc".to_owned())];
                    command.words.splice(at + 1..=at + listed, [Word(pattern)]);
                }
            }
        }
    }

    /// YAML for `zyra run`. A single input becomes `${INPUT:-…}`, which that fills from the environment.
    pub(crate) fn pipeline(&self, name: &str, toolkit: &Manifest) -> Result<String, Error> {
        let input = self.inputs.first().filter(|input| is_one_file(input)).map(|input| &input[0]);
        let stage = |(number, statement): (usize, &Statement)| {
            stage(statement, input, toolkit).map_err(|reason| {
                Error::Unfit(format!(
                    "step {number} cannot be a stage of a pipeline, since {reason}; a shell script can hold it"
                ))
            })
        };
        let stages = (1..).zip(&self.statements()).map(stage).collect::<Result<Vec<_>, _>>()?;
        let text = serde_saphyr::to_string(&json!({ "name": name, "stages": stages }))
            .map_err(|error| Error::Unfit(error.to_string()))?;
        Ok(format!("# {} for `zyra run`.\n{text}", Self::MARK))
    }
}

fn stage(statement: &Statement, input: Option<&String>, toolkit: &Manifest) -> Result<Value, String> {
    let [command] = &statement.commands[..] else { return Err("it has a pipe".to_owned()) };
    let tokens: Vec<_> = command.words.iter().map(|word| Token { text: word.text(), is_open: false }).collect();
    let reading = grammar::read(toolkit, &tokens);
    let path = &reading.command().path;
    let stage = path.split_once(' ').filter(|(group, _)| GROUPS.contains(group) && tokens[0].text == toolkit.program());
    let title = tokens.iter().take(3).map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
    let (group, name) = stage.ok_or_else(|| format!("the toolkit's runner has no `{title}`"))?;
    if command.all_words().count() > tokens.len() {
        return Err("it has a redirection".to_owned());
    } else if command
        .words
        .iter()
        .flat_map(|word| &word.0)
        .any(|part| !matches!(part, Part::Text(_) | Part::Variable(_)))
    {
        return Err(
            "it has a pattern, a `~` or a secret, which the toolkit's runner would take as they stand".to_owned()
        );
    }
    let mut arguments = Map::new();
    for binding in &reading.bindings {
        let (option, key) = (binding.argument, binding.argument.name.trim_start_matches('-').replace('-', "_"));
        let is_dashed =
            |(_, value): &(usize, String)| value.starts_with('-') && value.len() > 1 && value.parse::<f64>().is_err();
        if !option.is_option() && !WITH_POSITIONALS.contains(&path.as_str())
            || binding.values.iter().any(is_dashed)
            || arguments.contains_key(&key)
        {
            return Err(format!("the toolkit's runner cannot pass {} as it is given", option.name));
        }
        let value = |(_, value): &(usize, String)| {
            json!(if Some(value) == input { format!("${{INPUT:-{value}}}") } else { value.clone() })
        };
        let values = match &binding.values[..] {
            [] => Value::Bool(true),
            [only] => value(only),
            several => several.iter().map(value).collect(),
        };
        arguments.insert(key, values);
    }
    Ok(json!({ "stage": group, "command": name, "args": arguments }))
}

/// Unlike a preview, a script is read by a shell, so each variable is quoted. A masked secret comes from `$SECRET`.
fn spell(word: &Word) -> String {
    let part = |part: &Part| match part {
        Part::Text(text) if text.is_empty() && word.0.len() > 1 => String::new(),
        Part::Text(text) => text.split(crate::text::redact::MASK).map(quote).collect::<Vec<_>>().join("\"$SECRET\""),
        Part::Wildcard(pattern) => pattern.clone(),
        Part::Home => "\"$HOME\"".to_owned(),
        Part::Variable(name) => format!("\"${{{name}}}\""),
        Part::Placeholder(_) => "\"$SECRET\"".to_owned(),
    };
    word.0.iter().map(part).collect()
}

fn spell_command(command: &Simple) -> String {
    let mut words: Vec<_> = command.words.iter().map(spell).collect();
    let files = [
        ("<", &command.stdin),
        (if command.append { ">>" } else { ">" }, &command.stdout),
        (if command.append_stderr { "2>>" } else { "2>" }, &command.stderr),
    ];
    words
        .extend(files.into_iter().filter_map(|(operator, file)| Some(format!("{operator} {}", spell(file.as_ref()?)))));
    words.extend(command.merges_stderr.then(|| "2>&1".to_owned()));
    words.join(" ")
}
