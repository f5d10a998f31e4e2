//! `zyra explain`.

use serde_json::json;

use crate::cli::cheats;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Result, catalog};
use crate::manifest::{Catalog, Command, Manifest};
use crate::plan::grammar::{self, Token};
use crate::plan::{Draft, usual_name};
use crate::planner::Cheat;
use crate::syntax::{Word, quote};
use crate::terminal::columns;
use crate::text::display::{escape, escape_lines, shorten};

const EXAMPLES_SHOWN: usize = 10;
const ROWS_SHOWN: usize = 15;

/// Say what each word of a command line does, or what a program is for
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra explain tar -xzf backup.tar.gz
  zyra explain \"du -sh * | sort -h\"
  zyra explain rsync")]
pub(crate) struct Args {
    /// Print one JSON object; it goes before the line, unless that is in quotes
    #[arg(long)]
    json: bool,
    /// The line, or the name of a program
    #[arg(required = true, trailing_var_arg = true)]
    line: Vec<String>,
}

pub(in crate::cli) fn run(Args { mut json, mut line }: Args, context: &Context) -> Result {
    // After one word, the flag can only be ours.
    json |= line.len() == 2 && line.pop_if(|last| last == "--json").is_some();
    let text = match &line[..] {
        [line] => line.clone(),
        words => words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "),
    };
    if !text.trim().contains(char::is_whitespace) && !["", "cd"].contains(&text.trim()) {
        return describe(&catalog::tool(usual_name(text.trim()), context)?, json, context);
    }
    crate::repl::check::run(&text, &catalog_for(&text, context)?, &context.workspace(), None, json, &context.ui)
}

/// The line may come from anywhere, so its programs are learned as those that nobody has named.
fn catalog_for(text: &str, context: &Context) -> Result<Catalog> {
    let draft = Draft::parse(text);
    let mut words = draft.statements.iter().flat_map(|it| &it.commands).flat_map(|command| &command.words);
    let own =
        words.any(|word| usual_name(&word.text()) == catalog::ZYRA).then(|| catalog::tool(catalog::ZYRA, context));
    Ok(catalog::open_for_line(Catalog::new(own.transpose()?), context))
}

fn describe(manifest: &Manifest, as_json: bool, context: &Context) -> Result {
    let (ui, program, blank) = (&context.ui, manifest.program(), Command::new(""));
    let root = manifest.command("").unwrap_or(&blank);
    let mut examples = cheats::about(&[program.to_owned()], context);
    examples.retain(|example| example.line.split_whitespace().take(2).any(|word| word == program));
    for example in examples.iter_mut().filter(|example| !fits(&example.line, manifest)) {
        example.task.push_str(" (not for the installed version)");
    }
    let own = manifest.commands.iter().filter(|command| !command.hidden).flat_map(|command| &command.examples);
    for example in own {
        if examples.iter().all(|known| known.line != example.command) {
            let (task, line) = (example.request.clone(), example.command.clone());
            examples.push(Cheat { task, line, source: "its manifest".to_owned() });
        }
    }
    examples.truncate(EXAMPLES_SHOWN);
    if as_json {
        let (summary, details) = (&root.description, &root.doc);
        return ui.json(&json!({"schema_version": 1, "program": program, "version": manifest.version(),
            "summary": summary, "details": details, "examples": examples}));
    }
    ui.show(&Line::styled(Tone::Strong, escape(program)).text(format_args!(": {}", escape(&root.description))))?;
    if !root.doc.is_empty() {
        ui.print(format_args!("\n{}", textwrap::fill(&escape(&root.doc), 100)))?;
    }
    for from_one in examples.chunk_by(|one, next| one.source == next.source) {
        ui.print("")?;
        ui.show(&Line::styled(Tone::Strong, format_args!("Examples from {}:", escape(&from_one[0].source))))?;
        for example in from_one {
            ui.show(&Line::plain(format_args!("  {}", escape(&example.task))))?;
            for row in escape_lines(&example.line).lines() {
                ui.show(&Line::plain("    ").add(Tone::Accent, row))?;
            }
        }
    }
    if examples.is_empty() { show_words(manifest, root, context) } else { Ok(()) }
}

/// Whether the program has every option and subcommand that `line` gives it.
fn fits(line: &str, manifest: &Manifest) -> bool {
    let draft = Draft::parse(line);
    let commands = draft.statements.iter().flat_map(|statement| &statement.commands);
    commands.filter(|command| command.words.first().is_some_and(|it| it.text() == manifest.program())).all(|command| {
        let token = |word: &Word| Token { text: word.text(), is_open: word.placeholders().next().is_some() };
        let tokens: Vec<_> = command.words.iter().map(token).collect();
        grammar::read(manifest, &tokens).faults.iter().all(|fault| fault.at.is_none_or(|at| tokens[at].is_open))
    })
}

/// With no examples, its first commands or options show what it can do.
fn show_words(manifest: &Manifest, root: &Command, context: &Context) -> Result {
    let commands = manifest.commands.iter().filter(|command| !command.hidden && !command.path.is_empty());
    let commands = commands.filter(|it| !it.path.contains(' ')).map(|command| (&command.path, &command.description));
    let options = root.options.iter().filter(|option| !option.hidden).map(|option| (&option.name, &option.help));
    let row = |(word, meaning): (&String, &String)| (word.clone(), shorten(meaning, 100).into_owned());
    context.ui.print("")?;
    columns::show(&commands.chain(options).take(ROWS_SHOWN).map(row).collect::<Vec<_>>(), &context.ui)
}
