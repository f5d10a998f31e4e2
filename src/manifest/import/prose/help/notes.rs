//! What a help text says outside its tables: other names, families of options, grammars and grids.

use std::sync::LazyLock;

use regex::Regex;

use crate::manifest::import::prose::page::{Listed, Page};
use crate::manifest::import::prose::words;
use crate::manifest::{Argument, Arity};

const NAME_LIMIT: usize = 40;

pub(super) fn read(text: &str, page: &mut Page) {
    page.aliases = aliases(text);
    page.operand_keys = operand_keys(text, page);
    families(text)
        .chain(grammar_options(text))
        .chain(negated_settings(text))
        .for_each(|option| page.add_option(option));
    grid(text).for_each(|name| page.add_command(Listed { name: name.to_owned(), ..Listed::default() }));
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `aliases: add, i`, or a heading with the names or whole commands under it.
fn aliases(text: &str) -> Vec<String> {
    let mut lines = text.lines();
    let list = lines.by_ref().find_map(|line| {
        let (label, list) = line.split_once(':').unwrap_or((line, ""));
        ["alias", "aliases"].iter().any(|word| label.eq_ignore_ascii_case(word)).then_some(list)
    });
    let list = match list {
        Some(list) if list.trim().is_empty() => lines.next().unwrap_or_default().trim(),
        other => other.unwrap_or_default().trim(),
    };
    // A table under that heading lists the user's own aliases.
    let names = list.split(',').filter(|_| !list.contains("  ")).filter_map(|name| name.split_whitespace().last());
    names.filter(|name| words::is_command_name(name)).take(NAME_LIMIT).map(str::to_owned).collect()
}

/// The `bs` of `bs=BYTES`, where the usage calls them operands.
fn operand_keys(text: &str, page: &Page) -> Vec<String> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)(?:^ +|\(or )([a-z]+)=[A-Z]"));
    if !page.usages.iter().any(|usage| usage.ends_with(" [OPERAND]...")) {
        return Vec::new();
    }
    KEY.captures_iter(text).take(NAME_LIMIT).map(|found| found[1].to_owned()).collect()
}

/// "Options starting with -g, -f or -W are passed on."
fn families(text: &str) -> impl Iterator<Item = Argument> {
    let starts = ["ptions starting with ", "ptions beginning with ", "ptions that start with "];
    let rest = starts.iter().find_map(|start| Some(text.split_once(start)?.1)).unwrap_or_default();
    let names = rest.split([' ', ',', '\n']).filter(|word| !["", "or", "and"].contains(word));
    let is_letter = |name: &&str| name.len() == 2 && name.ends_with(char::is_alphabetic);
    let family = |name| Argument { attached: true, hidden: true, ..Argument::new(name, Arity::OPTIONAL) };
    names.take_while(|name| name.starts_with('-')).filter(is_letter).map(family)
}

/// `OPTIONS := { -V[ersion] | -n[etns] name | -4 }`, in which a name may be cut short inside its brackets.
fn grammar_options(text: &str) -> impl Iterator<Item = Argument> {
    static OPTION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[{|]\s*(-[0-9A-Za-z]+)(?:\[([a-z-]+)\])? *([^ |}\n])?"));
    let rule = text.split_once("OPTIONS := ").map_or("", |(_, rule)| rule.split(":=").next().unwrap_or(rule));
    let found = (!rule.is_empty()).then(|| OPTION.captures_iter(rule));
    found.into_iter().flatten().map(|found| {
        let (start, ending) = (&found[1], found.get(2).map_or("", |it| it.as_str()));
        let arity = if found.get(3).is_some() { Arity::ONE } else { Arity::NONE };
        let aliases = (0..ending.len().min(NAME_LIMIT)).map(|length| format!("{start}{}", &ending[..length])).collect();
        Argument { aliases, ..Argument::new(format!("{start}{ending}"), arity) }
    })
}

/// The `-echo` of a row `[-]echo`.
fn negated_settings(text: &str) -> impl Iterator<Item = Argument> {
    let rows = text.lines().filter_map(|line| line.trim_start_matches([' ', '*']).strip_prefix("[-]"));
    let names = rows.filter_map(|row| row.split(' ').next()).filter(|name| words::is_command_name(name));
    names.map(|name| Argument { hidden: true, ..Argument::new(format!("-{name}"), Arity::NONE) })
}

/// Names in columns at the margin, under a heading that calls them commands.
fn grid(text: &str) -> impl Iterator<Item = &str> {
    let is_row = |line: &str| {
        !line.starts_with(' ') && line.split("  ").map(str::trim).all(|it| it.is_empty() || words::is_command_name(it))
    };
    text.split("\n\n").flat_map(move |block| {
        let rows = block.split_once(" commands").and_then(|(_, rest)| rest.split_once('\n')).unwrap_or_default().1;
        // A remark may follow the grid at once.
        let end = rows.split_inclusive('\n').take_while(|line| is_row(line.trim_end())).map(str::len).sum();
        let (rows, is_grid) = (&rows[..end], rows[..end].contains("  "));
        rows.split_whitespace().filter(move |_| is_grid)
    })
}

#[cfg(test)]
mod tests {
    use crate::manifest::import::prose::help::parse;

    #[test]
    fn what_stands_outside_the_tables_is_read() {
        let page = |text| parse(text, "gem", "", false);
        assert_eq!(page("Usage: gem cut\n\naliases: c, trim\n").aliases, ["c", "trim"]);
        assert_eq!(page("ALIASES\n  gem stone new\n").aliases, ["new"]);
        assert_eq!(page("Usage: gem [OPERAND]...\n\n  grit=N  (or g=N) how fine\n").operand_keys, ["grit", "g"]);
        assert!(page("Options starting with -W, or -O go to the saw.\n").option("-O").unwrap().attached);
        let grammar = page("where OPTIONS := { -br[ief] | -n[ame] text }\n");
        assert!(!grammar.option("-bri").unwrap().takes_value() && grammar.option("-name").unwrap().takes_value());
        assert_eq!(page("Standard commands\ncut     polish\nweigh\n").commands.len(), 3);
    }
}
