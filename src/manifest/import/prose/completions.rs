//! Reads the options off a shell's completion script. Nothing in it is run.
//!
//! fish and zsh declare options with their descriptions. A script for bash is a program, so it only mentions them.

use std::sync::LazyLock;

use regex::Regex;

use super::page::Page;
use super::{mentions, option, words};
use crate::manifest::{Argument, Arity};

/// Adds what `script` says of `program` to `page`.
pub(crate) fn read(script: &str, program: &str, page: &mut Page) {
    let is_zsh = script.starts_with("#compdef");
    let is_fish = !is_zsh && script.contains("complete -c ");
    // zsh has an option on each of a command's lines, and fish one in each command.
    let script = script.replace("\r\n", "\n").replace("\\\n", if is_zsh { "\n" } else { " " });
    for line in script.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        match is_fish.then(|| fish(line, program)).flatten() {
            Some((option, is_conditional)) => {
                page.mentions.extend(option.spellings().map(str::to_owned));
                if !is_conditional {
                    page.add_option(option);
                }
            }
            None if is_zsh && let Some(option) = zsh(line) => page.add_option(option),
            None => {}
        }
    }
    // The single letters in a script are mostly those of the shell's own commands.
    page.mentions.extend(mentions::find(&script).into_iter().filter(|name| !is_fish && name.len() > 2));
}

/// `complete -c kiln -s t -l temp -r -d 'How hot'`, and whether it holds only under a condition.
fn fish(line: &str, program: &str) -> Option<(Argument, bool)> {
    let mut words = shlex::split(line.strip_prefix("complete ")?)?.into_iter();
    let (mut spellings, mut help, mut arity, mut is_conditional) = (Vec::new(), String::new(), Arity::NONE, false);
    while let Some(word) = words.next() {
        match word.as_str() {
            "-c" | "--command" => (words.next()? == program).then_some(())?,
            "-l" | "--long-option" => spellings.insert(0, format!("--{}", words.next()?)),
            "-s" | "--short-option" | "-o" | "--old-option" => spellings.push(format!("-{}", words.next()?)),
            "-d" | "--description" => help = words.next()?,
            "-n" | "--condition" => is_conditional = words.next().is_some(),
            "-a" | "--arguments" => drop(words.next()),
            "-r" | "--require-parameter" | "-x" | "--exclusive" | "-rf" | "-rF" | "-fr" => arity = Arity::ONE,
            "-xa" | "-ra" => arity = words.next().map(|_| Arity::ONE)?,
            _ => {}
        }
    }
    Some((declared(spellings, arity, &help)?, is_conditional))
}

/// `'(-t --temp)'{-t+,--temp=}'[how hot]:degrees:'` and `'--temp=[how hot]:degrees:'`.
fn zsh(line: &str) -> Option<Argument> {
    static SPEC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^["']?(?:\([^)]*\))?["'\\*]*\{?(-[-+=,\w]+)\}?["']?\[((?:\\.|[^\]])*)\](:{0,2})"#)
            .expect("a valid pattern")
    });
    let found = SPEC.captures(line)?;
    let mut spellings: Vec<_> = found[1].split(',').map(|it| it.trim_end_matches(['-', '+', '=']).to_owned()).collect();
    spellings.sort_by_key(|spelling| !spelling.starts_with("--"));
    let mut option = declared(spellings, if &found[3] == ":" { Arity::ONE } else { Arity::NONE }, &found[2])?;
    if &found[3] == "::" {
        option::make_value_optional(&mut option, None);
    }
    Some(option)
}

fn declared(spellings: Vec<String>, arity: Arity, help: &str) -> Option<Argument> {
    // A name may be a variable of the script's.
    let mut spellings = spellings.into_iter().filter(|spelling| mentions::find(spelling).contains(spelling));
    let name = spellings.next()?;
    Some(Argument { aliases: spellings.collect(), help: words::squeeze(help), ..Argument::new(name, arity) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(script: &str) -> Page {
        let mut page = Page::default();
        read(script, "kiln", &mut page);
        page
    }

    #[test]
    fn fish_and_zsh_declare_options() {
        for script in [
            "complete -c kiln -s t -l temp -r \\\n -d 'How hot'\ncomplete -c kiln -l slow\ncomplete -c oven -l fan\n\
             complete -c kiln -n '__fish_seen_subcommand_from fire' -l soak\n",
            "#compdef kiln\n_arguments \\\n  '(-t --temp)'{-t+,--temp=}'[How hot]:degrees:' \\\n  '*--slow[take time]'\n# --soak\n",
        ] {
            let page = page(script);
            let options: Vec<_> = page.options.iter().map(|it| (it.spellings().collect(), it.takes_value())).collect();
            assert_eq!(options, [(vec!["--temp", "-t"], true), (vec!["--slow"], false)], "{script}");
            assert!(page.options[0].help == "How hot" && page.mentions.contains("--soak"));
        }
    }

    #[test]
    fn bash_only_mentions_them() {
        let page = page("COMPREPLY=($(compgen -W '--temp --slow' -- \"$cur\"))\n");
        assert_eq!(
            (page.options.len(), Vec::from_iter(page.mentions)),
            (0, vec!["--slow".to_owned(), "--temp".to_owned()])
        );
    }
}
