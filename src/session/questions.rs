//! Questions about the programs themselves, which their manifests answer.

use super::Session;
use crate::data::{listed, places};
use crate::manifest::{Argument, Command, Manifest};
use crate::text::terms;

/// Words that a question can hold without asking about anything more.
const FRAME: &str = "available supported exist list show tell use used choose pick try know possible all other kinds types \
    option options flag flags argument command mean means meaning explain take takes accept support names values set";
/// The most words in a question.
const LONGEST: usize = 14;

type Entry<'a> = (&'a Manifest, &'a Command);

impl Session {
    /// The answer to a question such as "what does --extent do?", "what colormaps are there?" or "what can you do?".
    /// Anything else has none, and is for [`Event::Request`](super::Event::Request).
    pub fn answer(&self, question: &str) -> Option<String> {
        let words: Vec<_> =
            question.split_whitespace().map(|word| word.trim_matches(['?', '!', '.', ',', '`', '"'])).collect();
        let first = words.first()?.to_lowercase();
        let asks = ["what", "what's", "whats", "which", "explain"].contains(&first.as_str());
        if words.len() > LONGEST || !asks && !["list", "show"].contains(&first.as_str()) {
            return None;
        }
        let is_frame = |word: &str| terms::is_stop_word(word) || FRAME.split_whitespace().any(|it| it == word);
        let topic: Vec<_> = words[1..].iter().copied().filter(|word| !is_frame(&word.to_lowercase())).collect();
        let says = |word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
        let (flags, nouns): (Vec<&str>, Vec<&str>) =
            topic.iter().partition(|word| word.starts_with('-') && word.len() > 1);
        match (&flags[..], &nouns[..]) {
            ([flag], _) if asks => self.about_option(flag, &nouns),
            ([], [] | ["else" | "help" | "commands"])
                if asks
                    && (says("can") && (says("do") || says("help")) || says("commands") && !self.catalog.is_open()) =>
            {
                Some(self.overview())
            }
            // Among all the installed programs, "list the users" is a job.
            ([], [_, ..]) if !self.catalog.is_open() || nouns.concat().to_lowercase().starts_with("colo") => {
                let is_about_command = asks && ["do", "options", "flags", "explain"].into_iter().any(says);
                is_about_command.then(|| self.about_command(&nouns)).flatten().or_else(|| self.about_values(&nouns))
            }
            _ => None,
        }
    }

    /// The commands of the last plan, and then the others. With `names`, only those that are called so.
    fn entries(&self, names: &[&str]) -> Vec<Entry<'_>> {
        let steps = self.last_plan.iter().flat_map(|plan| plan.steps().iter().rev());
        let recent = steps.filter_map(|step| Some((self.catalog.known(step.argv().first()?)?, step.command.as_str())));
        let recent = recent.filter_map(|(manifest, path)| Some((manifest, manifest.command(path)?)));
        let named =
            names.iter().filter(|name| self.catalog.offers(name)).filter_map(|name| self.catalog.manifest(name));
        let manifests = named.chain(&self.catalog.manifests);
        let all = manifests.flat_map(|manifest| manifest.commands.iter().map(move |command| (manifest, command)));
        let is_called = |(manifest, command): &Entry<'_>| {
            let title = manifest.title(&command.path);
            command.alias_of.is_none()
                && names.iter().all(|name| title.split(' ').any(|word| word.eq_ignore_ascii_case(name)))
        };
        let mut seen = std::collections::HashSet::new();
        recent
            .chain(all)
            .filter(is_called)
            .filter(|(manifest, command)| seen.insert(manifest.title(&command.path)))
            .collect()
    }

    fn about_option(&self, flag: &str, names: &[&str]) -> Option<String> {
        let entries = self.entries(names);
        let owners: Vec<_> = entries
            .iter()
            .filter_map(|(manifest, command)| Some((manifest.title(&command.path), command.argument(flag)?)))
            .collect();
        let Some((_, option)) = owners.first() else {
            let known = entries.iter().flat_map(|(_, command)| &command.options).map(|option| option.name.as_str());
            let near = terms::nearest(flag, known).map_or_else(String::new, |near| format!(" Did you mean {near}?"));
            return (!entries.is_empty() && !self.catalog.is_open())
                .then(|| format!("There is no option {flag}.{near}"));
        };
        let alike = owners.iter().filter(|(_, other)| other.help == option.help).map(|(title, _)| title);
        let mut lines = vec![format!("{}: {}", option.name, option.help)];
        lines.extend(values(option).map(|values| format!("  values: {values}")));
        lines.extend(
            option
                .default
                .as_ref()
                .filter(|it| option.takes_value() && !it.is_null() && !option.is_secret())
                .map(|it| format!("  default: {it}")),
        );
        lines.push(format!("  of: {}", listed(alike)));
        Some(lines.join("\n"))
    }

    fn about_command(&self, names: &[&str]) -> Option<String> {
        let (manifest, command) =
            self.entries(names).into_iter().min_by_key(|(_, command)| command.path.split(' ').count())?;
        let arguments: Vec<_> =
            command.positionals.iter().chain(&command.options).filter(|it| !it.hidden && !it.exits).collect();
        let width = arguments.iter().map(|it| it.name.len()).max().unwrap_or(0);
        let rows = arguments
            .iter()
            .map(|it| format!("\n  {:width$}  {}", it.name, it.help.lines().next().unwrap_or_default()));
        Some(format!("{}: {}{}", manifest.title(&command.path), command.description, rows.collect::<String>()))
    }

    fn about_values(&self, nouns: &[&str]) -> Option<String> {
        let stem = |text: &str| terms::stem(&terms::words(text).collect::<String>().to_lowercase());
        let (wanted, entries) = (stem(&nouns.concat()), self.entries(&[]));
        if ["places", "regions"].map(stem).contains(&wanted)
            && entries.iter().any(|(_, command)| command.path == "data places")
        {
            return Some(format!("{}.\n`zyra data places` lists them all, with their boxes.", listed(places::names())));
        }
        let is_called = |it: &&Argument| it.cues.iter().chain([&it.name]).any(|name| stem(name) == wanted);
        let options = entries.iter().flat_map(|(_, command)| command.arguments()).filter(is_called);
        let (option, values) = options.filter_map(|option| Some((option, values(option)?))).next()?;
        let rest =
            if option.choices.is_empty() { "These are the usual ones, and others may work too" } else { "It takes" };
        Some(format!(
            "{}: {}. {rest}:\n{}",
            option.name,
            option.help,
            textwrap::indent(&textwrap::fill(&values, 96), "  ")
        ))
    }

    fn overview(&self) -> String {
        let mut lines = vec![
            "Say what you want in plain language. You get commands that were checked, and they run once you agree."
                .to_owned(),
        ];
        if self.catalog.is_open() {
            lines.push(
                "Any installed program may be used: for files, text, tables, archives, git, processes and more."
                    .to_owned(),
            );
        }
        for manifest in &self.catalog.manifests {
            let groups = manifest.subcommands("").into_iter().filter_map(|group| {
                let is_shown = |command: &&Command| {
                    command.family() == group && command.alias_of.is_none() && !command.subcommand_required
                };
                let commands: Vec<_> =
                    manifest.commands.iter().filter(is_shown).filter(|it| !it.hidden || group == "data").collect();
                let text = match &commands[..] {
                    [] => return None,
                    [only] if only.path == group => only.description.clone(),
                    _ => listed(commands.iter().filter_map(|it| it.path.split_once(' ')).map(|(_, name)| name)),
                };
                Some(format!("  {}: {text}", manifest.title(group)))
            });
            let rows: Vec<_> = groups.collect();
            let whole =
                || format!("  {}: {}", manifest.program(), manifest.command("").map_or("", |it| &it.description));
            lines.extend(if rows.is_empty() { vec![whole()] } else { rows });
        }
        if self.catalog.known("zyra").is_some_and(|manifest| manifest.command("data subset").is_some()) {
            lines.push(
                "For example: \"what variables are in model.nc?\", \"plot the temperature over Colorado in Celsius\","
                    .to_owned(),
            );
            lines.push("then \"add a colorbar\", \"animate it\" or \"save this as daily\".".to_owned());
        }
        lines.join("\n")
    }
}

fn values(option: &Argument) -> Option<String> {
    let known: Vec<_> = if option.choices.is_empty() {
        option.values.keys().chain(&option.members).cloned().collect()
    } else {
        option.choices.clone()
    };
    (!known.is_empty()).then(|| known.join(", "))
}
