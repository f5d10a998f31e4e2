//! Knowledge that a parser cannot give, kept apart so that it survives regeneration.

use borsh::{BorshDeserialize, BorshSerialize};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use super::{
    Argument, Arity, Case, Command, Effect, Error, Example, Exclusive, Fate, Gap, Holds, Kind, Manifest, Need, Role,
    Upload, ValueType,
};

const FORMAT_VERSION: u32 = 1;

/// Descriptions, effects, secrets, run-time needs and everyday phrases for the commands of one program.
///
/// What an overlay says about a command or an argument that the manifest lacks is ignored, so one overlay serves
/// several versions of its program.
#[derive(Clone, Debug, Default, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overlay {
    format_version: Option<u32>,
    /// Other programs that a shipped overlay serves. The build script reads it.
    #[serde(rename = "also")]
    _also: Vec<String>,
    /// A key is a path, a pattern such as `remote *`, or several of them separated by commas. Later keys win.
    #[serde(deserialize_with = "entries")]
    commands: Vec<(String, CommandPatch)>,
}

fn entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, CommandPatch)>, D::Error> {
    <IndexMap<String, CommandPatch> as Deserialize>::deserialize(deserializer).map(Vec::from_iter)
}

#[derive(Clone, Debug, Default, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, deny_unknown_fields)]
struct CommandPatch {
    description: Option<String>,
    effects: Option<Vec<Effect>>,
    destroys_by_replacing: bool,
    /// `false` drops the effects and roles that were guessed from the help's wording.
    guesses: Option<bool>,
    /// Options that the help leaves out or garbles: the spellings of each, and how many values it takes.
    declares: IndexMap<String, Arity>,
    /// In place of those that the help shows.
    positionals: Option<IndexMap<String, Arity>>,
    dashed_operands: Vec<String>,
    cases: Vec<Case>,
    answers: Vec<i32>,
    uploads: Vec<Upload>,
    hidden: Option<bool>,
    runs_program: Option<bool>,
    bridge: Option<bool>,
    bare_options: Option<bool>,
    human_only: bool,
    /// The program's help leaves the command out, so a manifest may lack it.
    unlisted: bool,
    phrases: Vec<String>,
    topics: Vec<String>,
    intents: Vec<String>,
    examples: Vec<Example>,
    exclusive: Vec<Exclusive>,
    needs: Vec<Need>,
    /// A key is a spelling or a positional's name, or several of them separated by commas.
    arguments: IndexMap<String, Box<ArgumentPatch>>,
}

#[derive(Clone, Debug, Default, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, deny_unknown_fields)]
struct ArgumentPatch {
    help: Option<String>,
    nargs: Option<Arity>,
    #[serde(rename = "type")]
    value_type: Option<ValueType>,
    kind: Option<Kind>,
    role: Option<Role>,
    formats: Option<Vec<String>>,
    refuses: Option<Vec<String>>,
    path_arg: Option<bool>,
    members: Option<Vec<String>>,
    usual_values: Option<Vec<String>>,
    shapes: Option<Vec<String>>,
    template: Option<String>,
    templates: Option<IndexMap<String, Vec<String>>>,
    parts: Option<Vec<String>>,
    effects: Option<Vec<Effect>>,
    hidden: Option<bool>,
    runs_program: Option<bool>,
    trailing: Option<bool>,
    attached: Option<bool>,
    holds: Option<Holds>,
    fate: Option<Fate>,
    fate_with: Vec<String>,
    absent_with: Vec<String>,
    prefixes: IndexMap<String, Role>,
    secret: bool,
    human_only: bool,
    destructive_values: Vec<String>,
    output_with: Vec<String>,
    cues: Vec<String>,
    values: IndexMap<String, Vec<String>>,
}

impl Overlay {
    /// Reads an overlay from YAML text.
    pub fn from_yaml(text: &str) -> Result<Self, Error> {
        let overlay: Option<Self> = crate::text::yaml::parse(text).map_err(Error::new)?;
        let overlay = overlay.unwrap_or_default();
        match overlay.format_version.filter(|&version| version > FORMAT_VERSION) {
            Some(newer) => {
                Err(Error::new(format_args!("format version {newer} is newer than this program reads; upgrade it")))
            }
            None => Ok(overlay),
        }
    }

    fn patch(&self, commands: &mut [Command]) {
        for (key, patch) in &self.commands {
            let mut selected = commands.iter_mut().filter(|it| names(key).any(|path| selects(path, it))).peekable();
            if selected.peek().is_some() {
                let arguments: Vec<_> =
                    patch.arguments.iter().flat_map(|(key, patch)| names(key).map(|name| (name, &**patch))).collect();
                selected.for_each(|command| patch.apply(command, &arguments));
            }
        }
    }

    /// The descriptions and phrases of its commands.
    pub(crate) fn summary(&self) -> String {
        let texts = self.commands.iter().flat_map(|(_, patch)| patch.description.iter().chain(&patch.phrases));
        texts.map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// The commands that the program's help leaves out.
    pub(crate) fn unlisted(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter(|(_, patch)| patch.unlisted).flat_map(|(key, _)| names(key))
    }

    /// The commands and arguments that this overlay names and `manifest` lacks.
    pub(crate) fn strays(&self, manifest: &Manifest) -> Vec<String> {
        let mut strays = Vec::new();
        for (key, patch) in &self.commands {
            let matched: Vec<_> =
                manifest.commands.iter().filter(|command| names(key).any(|name| selects(name, command))).collect();
            strays.extend(
                names(key).filter(|name| !matched.iter().any(|command| selects(name, command))).map(str::to_owned),
            );
            let arguments = patch.arguments.keys().flat_map(|key| names(key));
            let lacking = arguments
                .filter(|name| !matched.is_empty() && matched.iter().all(|command| command.argument(name).is_none()));
            strays.extend(lacking.map(|name| format!("{key} {name}")));
        }
        strays
    }
}

/// How the build script cuts up the overlays of our own commands.
#[cfg(not(compiled))]
impl Overlay {
    /// This overlay, and `later` on top of it.
    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        self.commands.extend(later.commands);
        self
    }

    /// The first words of the commands that it names, with an empty one for `*` and the program itself.
    pub(crate) fn families(&self) -> std::collections::BTreeSet<&str> {
        self.commands.iter().flat_map(|(key, _)| families(key)).collect()
    }

    /// The part of it that can select a command with this first word.
    pub(crate) fn for_family(&self, family: &str) -> Self {
        let patches = self.commands.iter().filter(|(key, _)| families(key).any(|it| it.is_empty() || it == family));
        Self { commands: patches.cloned().collect(), ..Self::default() }
    }

    /// All that can ask for the commands of a family, if they all have topics.
    pub(crate) fn triggers<'a>(&'a self, family: &'a str) -> Vec<&'a str> {
        let is_for_all =
            |key: &str| names(key).any(|name| name.strip_suffix('*').is_some_and(|it| it.trim() == family));
        if !self.commands.iter().any(|(key, patch)| is_for_all(key) && !patch.topics.is_empty()) {
            return Vec::new();
        }
        let triggers = self.commands.iter().flat_map(|(_, patch)| patch.topics.iter().chain(&patch.phrases));
        [family].into_iter().chain(triggers.map(String::as_str)).collect()
    }
}

#[cfg(not(compiled))]
fn families(key: &str) -> impl Iterator<Item = &str> {
    names(key).map(|name| name.split([' ', '*']).next().unwrap_or_default())
}

impl Manifest {
    /// Adds what `overlay` knows. Phrases, cues and needs are added to the manifest's, and other fields replace them;
    /// nothing can take back `secret` or `human_only`.
    pub fn apply(&mut self, overlay: &Overlay) {
        if self.commands.has_families() {
            let overlay = overlay.clone();
            self.commands.change(move |commands| overlay.patch(commands));
        } else {
            overlay.patch(&mut self.commands);
        }
        for path in overlay.unlisted() {
            if self.command(path).is_none() && self.commands.iter().any(|command| !command.gaps.is_empty()) {
                self.commands.push(Command {
                    gaps: vec![Gap::Options, Gap::Positionals],
                    hidden: true,
                    ..Command::new(path)
                });
            }
        }
    }
}

fn names(key: &str) -> impl Iterator<Item = &str> {
    key.split(',').map(str::trim)
}

fn selects(name: &str, command: &Command) -> bool {
    command.paths().any(|path| name.strip_suffix('*').map_or(name == path, |start| path.starts_with(start)))
}

fn replace<T: Clone>(field: &mut T, patch: &Option<T>) {
    if let Some(value) = patch {
        field.clone_from(value);
    }
}

/// Applying an overlay twice must change nothing the second time.
fn add<'a, T: Clone + PartialEq + 'a>(list: &mut Vec<T>, items: impl IntoIterator<Item = &'a T>) {
    let (known, items) = (list.len(), items.into_iter());
    list.reserve_exact(items.size_hint().0);
    for item in items {
        if !list[..known].contains(item) {
            list.push(item.clone());
        }
    }
}

fn drop_guesses(command: &mut Command) {
    command.runs_program = false;
    for argument in command.positionals.iter_mut().chain(&mut command.options) {
        (argument.effects, argument.runs_program, argument.role) = (Vec::new(), false, None);
    }
}

/// `spellings` are those of one option, between spaces.
fn declare(command: &mut Command, spellings: &str, arity: Arity) {
    let spellings: Vec<_> = spellings.split_whitespace().collect();
    let Some(name) = spellings.first() else { return };
    // Poor help runs different options together as if they were one.
    for other in command.options.iter_mut().filter(|it| it.nargs != Some(arity) && !spellings.contains(&&*it.name)) {
        other.aliases.retain(|alias| !spellings.contains(&alias.as_str()));
    }
    let known = command.options.iter().position(|option| spellings.iter().any(|it| option.answers_to(it)));
    let at = known.unwrap_or_else(|| {
        // With no help text, a request could only hit on it by chance.
        command.options.push(Argument { hidden: true, ..Argument::new(*name, arity) });
        command.options.len() - 1
    });
    let new: Vec<_> = spellings.iter().filter(|it| command.argument(it).is_none()).map(|it| (*it).to_owned()).collect();
    let option = &mut command.options[at];
    option.aliases.extend(new);
    if option.nargs != Some(arity) {
        let value_type = Argument::new("", arity).value_type;
        (option.nargs, option.value_type, option.attached) = (Some(arity), value_type, false);
        option.choices.clear();
    }
}

fn set_positionals(command: &mut Command, positionals: &IndexMap<String, Arity>) {
    let old = std::mem::take(&mut command.positionals);
    for (name, arity) in positionals {
        let known = old.iter().find(|it| it.name == *name).cloned().unwrap_or_else(|| Argument::new(name, *arity));
        command.positionals.push(Argument {
            nargs: Some(*arity),
            required: arity.min > 0,
            choices: Vec::new(),
            ..known
        });
    }
    command.gaps.retain(|gap| *gap != Gap::Positionals);
    command.needs.retain(|need| need.advice.is_some() || !old.iter().any(|it| need.any.contains(&it.name)));
}

impl CommandPatch {
    /// `arguments` are this patch's own, one for each name.
    fn apply(&self, command: &mut Command, arguments: &[(&str, &ArgumentPatch)]) {
        if self.guesses == Some(false) {
            drop_guesses(command);
        }
        for (options, arity) in &self.declares {
            names(options).for_each(|spellings| declare(command, spellings, *arity));
        }
        self.positionals.iter().for_each(|positionals| set_positionals(command, positionals));
        command.is_sketch &= self.effects.is_none() && self.positionals.is_none();
        add(&mut command.dashed_operands, &self.dashed_operands);
        add(&mut command.cases, &self.cases);
        add(&mut command.answers, &self.answers);
        add(&mut command.uploads, &self.uploads);
        replace(&mut command.description, &self.description);
        replace(&mut command.effects, &self.effects);
        // An overlay that calls it destructive, and names no condition, means always.
        let mut stated = arguments.iter().flat_map(|(_, patch)| &patch.effects).chain(&self.effects).flatten();
        if self.destroys_by_replacing || stated.any(|effect| *effect == Effect::Destructive) {
            command.destroys_by_replacing = self.destroys_by_replacing;
        }
        replace(&mut command.hidden, &self.hidden);
        replace(&mut command.bridge, &self.bridge);
        replace(&mut command.bare_options, &self.bare_options);
        replace(&mut command.runs_program, &self.runs_program);
        command.human_only |= self.human_only;
        add(&mut command.phrases, &self.phrases);
        add(&mut command.topics, &self.topics);
        add(&mut command.intents, &self.intents);
        add(&mut command.examples, &self.examples);
        add(&mut command.exclusive, &self.exclusive);
        let can_be_met = |need: &&Need| need.any.first().is_some_and(|name| command.argument(name).is_some());
        let needs: Vec<_> = self.needs.iter().filter(can_be_met).collect();
        add(&mut command.needs, needs);
        for (name, patch) in arguments {
            let mut declared = command.positionals.iter_mut().chain(&mut command.options);
            declared.find(|argument| argument.answers_to(name)).into_iter().for_each(|argument| patch.apply(argument));
        }
    }
}

impl ArgumentPatch {
    fn apply(&self, argument: &mut Argument) {
        replace(&mut argument.help, &self.help);
        replace(&mut argument.value_type, &self.value_type);
        replace(&mut argument.formats, &self.formats);
        replace(&mut argument.refuses, &self.refuses);
        replace(&mut argument.shapes, &self.shapes);
        replace(&mut argument.parts, &self.parts);
        argument.template = self.template.clone().or(argument.template.take());
        replace(&mut argument.templates, &self.templates.clone().map(Vec::from_iter));
        replace(&mut argument.effects, &self.effects);
        replace(&mut argument.hidden, &self.hidden);
        replace(&mut argument.runs_program, &self.runs_program);
        replace(&mut argument.trailing, &self.trailing);
        replace(&mut argument.attached, &self.attached);
        argument.holds = self.holds.or(argument.holds);
        argument.fate = self.fate.or(argument.fate);
        add(&mut argument.fate_with, &self.fate_with);
        add(&mut argument.absent_with, &self.absent_with);
        argument.prefixes.extend(self.prefixes.clone());
        argument.nargs = self.nargs.or(argument.nargs);
        argument.kind = self.kind.or(argument.kind);
        argument.role = self.role.or(argument.role);
        let is_path = self.kind.map(|kind| matches!(kind, Kind::File | Kind::Folder | Kind::Path));
        replace(&mut argument.path_arg, &self.path_arg.or(is_path));
        replace(&mut argument.members, &self.members);
        replace(&mut argument.usual_values, &self.usual_values);
        argument.secret |= self.secret;
        argument.human_only |= self.human_only;
        add(&mut argument.destructive_values, &self.destructive_values);
        add(&mut argument.output_with, &self.output_with);
        add(&mut argument.cues, &self.cues);
        for (value, phrases) in &self.values {
            add(argument.values.entry(value.clone()).or_default(), phrases);
        }
    }
}
