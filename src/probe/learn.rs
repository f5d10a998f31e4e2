//! Walks a program's tree of subcommands, level by level.
//!
//! Invariant: the program is run only with a way of asking for help or its version, after subcommands that its own
//! help lists. `-h` is used only where the program says that it means help.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::answers::Answers;
use super::manuals::Manuals;
use super::program::Said;
use super::{Error, Program};
use crate::manifest::import::code;
use crate::manifest::import::prose::{self, Listed, Page, Promise, Sources, Style, help, man, words};
use crate::manifest::{Command, Gap, Manifest, shipped};
use crate::sys::files;

const DEPTH_LIMIT: usize = 4;
const COMMAND_LIMIT: usize = 2000;
const MANUAL_LIMIT: usize = 300;
const REFERENCE_LIMIT: usize = 6;
const CODE_LIMIT: u64 = 8 << 20;
const CALL_TIME: Duration = Duration::from_secs(15);
/// A subcommand gets this many times as long as the program's own help took, and at least `LEAST_TIME`.
const PATIENCE: u32 = 20;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// What has not been asked by then keeps only its row in the list.
const TOTAL_TIME: Duration = Duration::from_secs(120);
/// A level of subcommands that would take the learning past this is left until it is needed.
const QUICK_TIME: Duration = Duration::from_millis(1500);

/// Which subcommands to ask, besides those that have answered already.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    All,
    Quick,
    Only(&'a [String]),
}

/// Told how many commands are done, and how many are known so far.
pub(crate) type OnProgress<'a> = &'a (dyn Fn(usize, usize) + Sync);

struct Walk<'a> {
    program: &'a Program,
    answers: &'a Answers,
    /// How long the program's own help took.
    answer_time: Duration,
    manuals: Option<Manuals>,
    /// The source of the program's own man page, if that has all its options.
    main_manual: String,
    cancel: &'a AtomicBool,
    started: Instant,
    call_time: Duration,
    has_short_help: bool,
    /// The program's help describes the options of all its subcommands.
    has_one_help: bool,
    style: Style,
}

/// A command that is still to be asked.
struct Job {
    path: String,
    listed: Listed,
    parent_text: std::sync::Arc<str>,
}

#[derive(Default)]
struct Found {
    entries: Vec<Command>,
    children: Vec<Job>,
    shares_help: bool,
}

pub(super) fn learn(
    program: &Program,
    extent: Extent<'_>,
    answers: &Answers,
    cancel: &AtomicBool,
    on_progress: OnProgress<'_>,
) -> Result<Manifest, Error> {
    let manuals = program.manuals();
    let mut walk = Walk {
        program,
        answers,
        answer_time: Duration::ZERO,
        manuals,
        main_manual: String::new(),
        cancel,
        started: Instant::now(),
        call_time: CALL_TIME,
        has_short_help: false,
        has_one_help: false,
        style: Style::Getopt,
    };
    let (root, version) = walk.root()?;
    // Most of the time goes in waiting for children to start.
    let cores = std::thread::available_parallelism().map_or(2, usize::from).min(8);
    let threads = (cores * 2).max(4);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|error| Error::Run { program: program.name.clone(), source: std::io::Error::other(error) })?;
    let (mut commands, mut jobs) = (root.entries, root.children);
    let (done, mut known) = (AtomicUsize::new(0), 0);
    // A program that answers its first two subcommands with its general help has nothing more to say.
    let mut asks = !walk.has_one_help;
    for job in jobs.iter().filter(|job| !walk.has_one_help && !job.listed.is_indirect && job.path != "help").take(2) {
        asks = !walk.visit(job, true)?.shares_help;
        if asks {
            break;
        }
    }
    for depth in 1.. {
        if jobs.is_empty() {
            break;
        }
        known += jobs.len();
        let may_ask = asks && depth <= DEPTH_LIMIT && known <= COMMAND_LIMIT;
        let is_quick = walk.started.elapsed() + walk.answer_time * jobs.len().div_ceil(cores) as u32 <= QUICK_TIME;
        let is_wanted = |job: &Job| match extent {
            _ if !may_ask || job.listed.is_indirect || answers.has(&job.path) => true,
            Extent::All => true,
            Extent::Quick => is_quick,
            Extent::Only(paths) => paths.contains(&job.path),
        };
        let visit = |job: &Job| {
            let found = match asks {
                true if is_wanted(job) => walk.visit(job, may_ask),
                true => walk.postpone(job),
                false => Ok(walk.sharing(job)),
            };
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, known);
            found
        };
        let found: Vec<_> = pool.install(|| jobs.par_iter().with_max_len(1).map(visit).collect::<Result<_, _>>())?;
        jobs = Vec::new();
        for mut found in found {
            let parent =
                found.entries.first().map(|entry| entry.path.rsplit_once(' ').map_or("", |(parent, _)| parent));
            if let Some(parent) =
                commands.iter_mut().find(|command| found.shares_help && Some(command.path.as_str()) == parent)
            {
                parent.options.iter_mut().for_each(|option| option.inherited = true);
                let gap = parent.gaps.iter().find(|gap| matches!(gap, Gap::Options | Gap::ShortOptions));
                found.entries[0].gaps.splice(0..0, gap.copied());
            }
            commands.extend(found.entries);
            jobs.extend(found.children);
        }
    }
    spread_aliases(&mut commands);
    commands.sort_by(|a, b| a.path.cmp(&b.path));
    commands.dedup_by(|a, b| a.path == b.path);
    Ok(Manifest {
        version,
        grammar: prose::grammar(walk.style),
        commands: commands.into(),
        ..Manifest::blank(&program.name)
    })
}

/// What the program's man pages say, if it has any. It is not run.
pub(super) fn from_manuals(program: &Program) -> Option<Manifest> {
    let (name, manuals) = (&program.name, program.manuals()?);
    let entries = |path: &str, manual: Page| {
        let sources = Sources { path: path.to_owned(), manual: Some(manual), ..Sources::default() };
        prose::assemble(name, sources, Style::Getopt)
    };
    let manual = Some(man::parse(&manuals.read(name)?, name));
    let (completions, is_manual_foreign) = (super::completions::read(program), manuals.is_foreign);
    let sources = Sources { manual, completions, is_manual_foreign, ..Sources::default() };
    let mut commands = prose::assemble(name, sources, Style::Getopt);
    read_code(program, &mut commands[0]);
    for word in manuals.below(name).into_iter().take(MANUAL_LIMIT) {
        let Some(source) = manuals.read(&format!("{name}-{word}")) else { continue };
        let manual = man::parse(&source, name);
        // `apt-get` is a program of its own, and no command of `apt`.
        if manual.usages.iter().any(|usage| usage.split(' ').take(2).eq([name.as_str(), &word])) {
            commands.extend(entries(&word, manual));
        }
    }
    // The help, which has not been read, may list more.
    let gaps = commands.iter_mut().flat_map(|command| &mut command.gaps);
    gaps.filter(|gap| **gap == Gap::ShortOptions).for_each(|gap| *gap = Gap::Options);
    if commands.len() > 1 {
        commands[0].gaps.push(Gap::Subcommands);
    }
    commands.sort_by(|a, b| a.path.cmp(&b.path));
    commands.dedup_by(|a, b| a.path == b.path);
    Some(Manifest { commands: commands.into(), ..Manifest::blank(name) })
}

/// An overlay states the effects of the options that its writer could see, so such a program gets no others.
fn read_code(program: &Program, root: &mut Command) {
    if !shipped::has(&program.name)
        && let Ok(bytes) = files::read(&program.file, CODE_LIMIT)
    {
        code::amend(root, &bytes);
    }
}

/// What the program says its version is, if its help offers that.
pub(super) fn version(program: &Program, cancel: &AtomicBool) -> Result<Option<String>, Error> {
    Ok(stated_version(&program.ask(&["--version"], CALL_TIME, cancel)?, program))
}

fn stated_version(said: &Said, program: &Program) -> Option<String> {
    help::version(&said.text, &program.name).filter(|_| said.code == Some(0)).map(str::to_owned)
}

impl Walk<'_> {
    fn ask(&self, words: &[&str], time: Duration) -> Result<Said, Error> {
        self.answers.ask(self.program, words, time, self.cancel)
    }

    fn root(&mut self) -> Result<(Found, Option<String>), Error> {
        let name = &self.program.name;
        let mut manual = self.manual("");
        let said = self.ask(&["--help"], CALL_TIME)?;
        self.answer_time = said.time;
        let mut text = said.text;
        let mut page = help::parse(&text, name, "", false);
        self.has_short_help =
            page.has_short_help() || !page.is_help() && manual.as_ref().is_some_and(Page::has_short_help);
        if !page.is_help() && (self.has_short_help || words::occurs("short_help_advice", &text)) {
            text = self.ask(&["-h"], CALL_TIME)?.text;
            page = help::parse(&text, name, "", false);
        }
        let completions = super::completions::read(self.program);
        if !page.is_help() && manual.is_none() && completions.options.is_empty() {
            let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or("nothing");
            let answer = if said.code.is_none() { "nothing in time" } else { first_line };
            return Err(Error::NoHelp {
                program: name.clone(),
                answer: crate::text::display::shorten(answer.trim(), 160).into_owned(),
            });
        }
        self.style = page.style;
        self.has_one_help = page.has_options_after_command();
        self.follow_pointers(&mut page, "")?;
        self.call_time = (self.answer_time * PATIENCE).clamp(LEAST_TIME, CALL_TIME);
        let version = page.offers("--version").then(|| self.ask(&["--version"], CALL_TIME)).transpose()?;
        let version = version.and_then(|said| stated_version(&said, self.program));
        manual.iter_mut().for_each(|manual| self.follow_references(manual, &mut page));
        if manual.as_ref().is_some_and(|manual| manual.promise.max(page.promise) == Promise::NoMore) {
            let own = self.manuals.as_ref().filter(|manuals| !manuals.is_foreign);
            self.main_manual = own.and_then(|manuals| manuals.read(name)).unwrap_or_default();
        }
        if !page.is_help() {
            page = Page { has_only_letters: page.has_only_letters, ..Page::default() };
        }
        let sources = Sources { help: Some(page), manual, completions, ..Sources::default() };
        let mut found = self.finish(sources, &text);
        if self.style == Style::Getopt {
            read_code(self.program, &mut found.entries[0]);
        }
        Ok((found, version))
    }

    fn visit(&self, job: &Job, may_ask: bool) -> Result<Found, Error> {
        let manual = self.manual(&job.path);
        let mut sources = Sources { path: job.path.clone(), listed: job.listed.clone(), manual, ..Sources::default() };
        if !may_ask || job.listed.is_indirect || self.started.elapsed() > TOTAL_TIME {
            return Ok(self.finish(sources, ""));
        }
        // Where there is a man page, `--help` often just formats it, which is slow.
        let flags: &[&str] = match (self.has_short_help, &sources.manual) {
            (false, _) => &["--help"],
            (true, Some(_)) => &["-h"],
            (true, None) if self.style == Style::Git => &["-h", "--help"],
            (true, None) => &["--help", "-h"],
        };
        // With a man page to fall back on, a slow subcommand is not worth the wait.
        let time = if sources.manual.is_some() { self.call_time } else { (self.call_time * 3).min(CALL_TIME) };
        for flag in flags {
            let said = self.ask(&job.path.split(' ').chain([*flag]).collect::<Vec<_>>(), time)?;
            if said.text == *job.parent_text {
                return Ok(self.sharing(job));
            }
            let mut page = help::parse(&said.text, &self.program.name, &job.path, false);
            let first_line = said.text.lines().find(|line| !line.is_empty()).unwrap_or_default();
            if said.code != Some(0)
                && sources.manual.is_none()
                && words::occurs("unknown_command", first_line)
                && first_line.contains(&job.listed.name)
            {
                // The row was a help topic, or no command at all.
                return Ok(Found::default());
            } else if page.is_help() {
                self.follow_pointers(&mut page, &job.path)?;
                // `help` lists the others, and so does a command that repeats its parent's list.
                if job.listed.name == "help" || page.commands.iter().any(|row| row.name == job.listed.name) {
                    page.commands.clear();
                }
                sources.help = Some(page);
                return Ok(self.finish(sources, &said.text));
            } else if said.code.is_some_and(|code| code != 0) {
                continue;
            }
            break;
        }
        Ok(self.finish(sources, ""))
    }

    /// What is known of a subcommand until it is asked.
    fn postpone(&self, job: &Job) -> Result<Found, Error> {
        let mut found = self.visit(job, false)?;
        found.entries.truncate(1);
        found.entries.iter_mut().for_each(|entry| entry.is_unasked = true);
        Ok(found)
    }

    /// A subcommand that its parent's help describes.
    fn sharing(&self, job: &Job) -> Found {
        let manual = self.manual(&job.path);
        let sources = Sources {
            path: job.path.clone(),
            listed: job.listed.clone(),
            manual,
            shares_help: true,
            ..Sources::default()
        };
        Found { shares_help: true, ..self.finish(sources, "") }
    }

    fn follow_pointers(&self, page: &mut Page, path: &str) -> Result<(), Error> {
        for pointer in std::mem::take(&mut page.pointers) {
            let words: Vec<_> = pointer.iter().map(String::as_str).collect();
            let said = self.ask(&words, self.call_time)?;
            let lists_commands = path.is_empty() && (!page.commands.is_empty() || page.takes_command());
            let more = help::parse(&said.text, &self.program.name, path, lists_commands);
            page.is_partial |= !more.is_help();
            page.extend(more);
        }
        Ok(())
    }

    /// Where the options are another program's, its man page says which they may be.
    fn follow_references(&self, manual: &mut Page, help: &mut Page) {
        let Some(manuals) = self.manuals.as_ref().filter(|_| manual.promise.max(help.promise) == Promise::Borrowed)
        else {
            return;
        };
        let mut names = std::mem::take(&mut manual.references);
        names.dedup();
        let pages = names.iter().take(REFERENCE_LIMIT).filter_map(|name| Some(man::parse(&manuals.read(name)?, name)));
        for other in pages.filter(|other| !other.mentions.is_empty()) {
            manual.mentions.extend(other.mentions);
            (manual.promise, help.promise) = (Promise::NoMore, Promise::NoMore);
        }
    }

    fn manual(&self, path: &str) -> Option<Page> {
        let page = format!("{} {path}", self.program.name).trim_end().replace(' ', "-");
        Some(man::parse(&self.manuals.as_ref()?.read(&page)?, &self.program.name))
    }

    fn finish(&self, mut sources: Sources, text: &str) -> Found {
        sources.is_manual_foreign = self.manuals.as_ref().is_some_and(|manuals| manuals.is_foreign);
        sources.is_in_main_manual = !sources.path.is_empty() && self.main_manual.contains(&sources.listed.name);
        let parent_text: std::sync::Arc<str> = text.into();
        let mut rows = sources.help.as_ref().map(|page| page.commands.clone()).unwrap_or_default();
        fold_aliases(&mut rows);
        let is_partial = sources.help.as_ref().is_some_and(|page| page.is_partial) && !rows.is_empty();
        let job = |listed: Listed| Job {
            path: format!("{} {}", sources.path, listed.name).trim_start().to_owned(),
            listed,
            parent_text: parent_text.clone(),
        };
        let children = rows.into_iter().map(job).collect();
        let own_grammar = sources.help.as_ref().map(|page| prose::grammar(page.style));
        let mut entries = prose::assemble(&self.program.name, sources, self.style);
        if is_partial && !entries[0].gaps.contains(&Gap::Subcommands) {
            entries[0].gaps.push(Gap::Subcommands);
        }
        // A plug-in need not be written with its host's library.
        let is_plain = own_grammar.is_none_or(|grammar| grammar == prose::grammar(Style::Getopt));
        if is_plain && prose::grammar(self.style) != prose::grammar(Style::Getopt) {
            entries.iter_mut().for_each(|entry| entry.grammar = Some(prose::grammar(Style::Getopt)));
        }
        Found { entries, children, shares_help: false }
    }
}

/// Turns a row such as `b  alias: build` into an alias of that command.
fn fold_aliases(rows: &mut Vec<Listed>) {
    for row in rows.extract_if(.., |row| row.is_indirect).collect::<Vec<_>>() {
        let target = ["alias: ", "alias for ", "alias of "].iter().find_map(|mark| row.summary.strip_prefix(mark));
        match rows.iter_mut().find(|other| Some(other.name.as_str()) == target) {
            Some(other) if other.aliases.contains(&row.name) => {}
            Some(other) => other.aliases.push(row.name),
            None => rows.push(row),
        }
    }
}

/// Gives each command the paths that lead to it through its parent's aliases. Parents come before their children.
fn spread_aliases(commands: &mut [Command]) {
    for at in 0..commands.len() {
        let (earlier, [command, ..]) = commands.split_at_mut(at) else { continue };
        let Some((parent, _)) = command.path.rsplit_once(' ') else { continue };
        let Some(parent) = earlier.iter().find(|other| other.path == parent) else { continue };
        let names: Vec<_> = command.paths().filter_map(|path| path.rsplit(' ').next()).map(str::to_owned).collect();
        command.aliases.extend(
            parent.aliases.iter().flat_map(|alias| names.iter().map(move |name| format!("{alias} {name}"))).take(64),
        );
    }
}
