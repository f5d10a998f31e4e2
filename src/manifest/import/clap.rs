//! A manifest from a clap command tree.

use std::any::TypeId;

use clap::{ArgAction, ValueHint};

use crate::manifest::{Argument, Arity, Command, Exclusive, Gap, Grammar, Kind, Manifest, Need, ValueType};

impl Manifest {
    /// Describes a clap program. It needs no terminal and runs nothing, so a `build.rs` can call it.
    ///
    /// ```
    /// use zyra_wizard::manifest::Manifest;
    ///
    /// let cli = clap::Command::new("pack").arg(clap::arg!(<FILE> "The file to compress"));
    /// assert_eq!(Manifest::from_clap(cli).program(), "pack");
    /// ```
    pub fn from_clap(root: clap::Command) -> Self {
        let mut root = root.disable_help_subcommand(true);
        root.build();
        let mut commands = Vec::new();
        collect(&root, &[String::new()], false, &mut commands);
        let version = root.get_version().map(str::to_owned);
        Self { version, grammar: Grammar::Clap, commands: commands.into(), ..Self::blank(root.get_name()) }
    }
}

/// `paths` holds the command's own path, then every other way to reach it.
fn collect(source: &clap::Command, paths: &[String], hidden: bool, commands: &mut Vec<Command>) {
    let (positionals, options): (Vec<_>, Vec<_>) =
        source.get_arguments().map(argument).partition(|argument| !argument.is_option());
    let description = source.get_about().map(ToString::to_string).unwrap_or_default();
    let doc = source.get_long_about().map(ToString::to_string).unwrap_or_default();
    let hidden = hidden || source.is_hide_set();
    commands.push(Command {
        doc: doc.strip_prefix(&description).unwrap_or(&doc).trim_start_matches(['.', '\n', ' ']).to_owned(),
        description,
        aliases: paths[1..].to_vec(),
        options: options.into(),
        positionals,
        exclusive: exclusive(source),
        needs: required_groups(source),
        gaps: Vec::from_iter(source.is_allow_external_subcommands_set().then_some(Gap::Subcommands)),
        subcommand_required: source.is_subcommand_required_set(),
        hidden,
        ..Command::new(&paths[0])
    });
    for child in source.get_subcommands() {
        let words = || std::iter::once(child.get_name()).chain(child.get_all_aliases());
        let below =
            paths.iter().flat_map(|path| words().map(move |word| format!("{path} {word}").trim_start().to_owned()));
        collect(child, &below.collect::<Vec<_>>(), hidden, commands);
    }
}

fn spellings(source: &clap::Arg) -> Vec<String> {
    let long = source.get_long().into_iter().chain(source.get_all_aliases().unwrap_or_default());
    let short = source.get_short().into_iter().chain(source.get_all_short_aliases().unwrap_or_default());
    let mut spellings: Vec<_> =
        long.map(|long| format!("--{long}")).chain(short.map(|short| format!("-{short}"))).collect();
    if spellings.is_empty() {
        spellings.push(source.get_id().to_string());
    }
    spellings
}

fn name(source: &clap::Arg) -> String {
    spellings(source).swap_remove(0)
}

fn argument(source: &clap::Arg) -> Argument {
    let range = source.get_num_args().unwrap_or_default();
    let repeatable = matches!(source.get_action(), ArgAction::Append | ArgAction::Count);
    let mut arity = Arity { min: range.min_values(), max: range.max_values() };
    if source.is_positional() {
        arity.min = if source.is_required_set() { arity.min.max(1) } else { 0 };
        arity.max = if repeatable && arity.max == 1 { usize::MAX } else { arity.max };
    }
    let mut aliases = spellings(source);
    let mut argument = Argument {
        help: source.get_help().map(ToString::to_string).unwrap_or_default(),
        required: source.is_required_set(),
        repeatable,
        attached: source.is_require_equals_set(),
        trailing: source.is_positional() && (source.is_trailing_var_arg_set() || source.is_last_set()),
        exits: matches!(
            source.get_action(),
            ArgAction::Help | ArgAction::HelpShort | ArgAction::HelpLong | ArgAction::Version
        ),
        hidden: source.is_hide_set(),
        ..Argument::new(aliases.remove(0), arity)
    };
    argument.aliases = aliases;
    if argument.takes_value() {
        describe_value(source, &mut argument);
    }
    argument
}

fn describe_value(source: &clap::Arg, argument: &mut Argument) {
    argument.value_name = source.get_value_names().and_then(<[_]>::first).map(ToString::to_string);
    argument.default = source.get_default_values().first().map(|value| value.to_string_lossy().into());
    let parsed = source.get_value_parser().type_id();
    let is_any = |types: &[TypeId]| types.iter().any(|candidate| parsed == *candidate);
    macro_rules! types {
        ($($name:ty),*) => { &[$(TypeId::of::<$name>()),*] };
    }
    argument.kind = match source.get_value_hint() {
        ValueHint::FilePath | ValueHint::ExecutablePath => Some(Kind::File),
        ValueHint::DirPath => Some(Kind::Folder),
        ValueHint::Url => Some(Kind::Url),
        _ => None,
    };
    argument.path_arg =
        matches!(argument.kind, Some(Kind::File | Kind::Folder)) || source.get_value_hint() == ValueHint::AnyPath;
    argument.runs_program = matches!(
        source.get_value_hint(),
        ValueHint::CommandName | ValueHint::CommandString | ValueHint::CommandWithArguments
    );
    // A delimited or case-blind value can be right without being one listed word or one number.
    if source.get_value_delimiter().is_some() || source.is_ignore_case_set() {
        argument.values =
            source.get_possible_values().iter().map(|value| (value.get_name().to_owned(), Vec::new())).collect();
        return;
    }
    argument.choices =
        source.get_possible_values().iter().flat_map(|value| value.get_name_and_aliases()).map(str::to_owned).collect();
    argument.value_type = match () {
        () if argument.path_arg => ValueType::Path,
        () if is_any(types![u8, u16, u32, u64, usize, i8, i16, i32, i64, isize]) => ValueType::Int,
        () if is_any(types![f32, f64]) => ValueType::Float,
        () => ValueType::Str,
    };
}

fn members(source: &clap::Command, group: &clap::ArgGroup) -> Vec<String> {
    source.get_arguments().filter(|arg| group.get_args().any(|id| id == arg.get_id())).map(name).collect()
}

fn exclusive(source: &clap::Command) -> Vec<Exclusive> {
    let single = source.get_groups().filter(|&group| !group.clone().is_multiple());
    let groups = single.map(|group| Exclusive {
        arguments: members(source, group),
        required: group.is_required_set(),
        advised: false,
    });
    let conflicts = source.get_arguments().flat_map(|arg| {
        let others = source.get_arg_conflicts_with(arg).into_iter();
        others.map(|other| Exclusive { arguments: vec![name(arg), name(other)], ..Exclusive::default() })
    });
    groups.chain(conflicts).collect()
}

fn required_groups(source: &clap::Command) -> Vec<Need> {
    let groups = source.get_groups().filter(|&group| group.is_required_set() && group.clone().is_multiple());
    groups.map(|group| Need { any: members(source, group), ..Need::default() }).collect()
}
