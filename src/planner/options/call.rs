//! One command with its arguments, and what follows from them.

use std::collections::HashSet;
use std::ops::Range;

use super::assign::gain;
use super::model::Evidence;
use super::offers::Offer;
use super::rank::Ranked;
use super::{Scene, english};
use crate::manifest::{Advice, Argument, Effect, Kind, Need, Role, formats};
use crate::plan::grammar::Reading;
use crate::plan::{check, complete};

/// A command with its arguments, made from a span of the request.
#[derive(Clone)]
pub(super) struct Call<'s, 'a> {
    pub(super) ranked: &'s Ranked<'a>,
    pub(super) offers: Vec<Offer<'a>>,
    pub(super) span: Range<usize>,
    pub(super) evidence: Evidence,
    /// The arguments that it needs and must ask for.
    lacking: Vec<&'a Argument>,
    /// It reads something that an earlier step has read or written.
    pub(super) is_linked: bool,
    /// It reads the output of the step before it.
    pub(super) is_piped: bool,
}

impl<'s, 'a> Call<'s, 'a> {
    pub(super) fn new(ranked: &'s Ranked<'a>, offers: Vec<Offer<'a>>, span: Range<usize>) -> Self {
        Self {
            ranked,
            offers,
            span,
            evidence: Evidence::default(),
            lacking: Vec::new(),
            is_linked: false,
            is_piped: false,
        }
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = (&'a Argument, &[String])> + Clone {
        self.offers.iter().flat_map(Offer::uses)
    }

    /// Whether the two have the same arguments and values.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let has =
            |offer: &Offer<'_>| other.offers.iter().any(|it| it.is_for(offer.argument) && it.values == offer.values);
        self.offers.len() == other.offers.len() && self.offers.iter().all(has)
    }

    /// The local paths that it reads or writes as a matter of course.
    pub(super) fn paths(&self, role: Role) -> impl Iterator<Item = (&'a Argument, &str)> {
        let with_role = self
            .uses()
            .filter(move |(argument, _)| argument.role() == Some(role) && self.ranked.command.is_usual(argument));
        let values =
            with_role.flat_map(|(argument, values)| values.iter().map(move |value| (argument, value.as_str())));
        values.filter(|(argument, value)| argument.kind() != Kind::Url && formats::scheme(value).is_none())
    }

    pub(super) fn reading(&self) -> Reading<'a> {
        Reading::of(self.ranked.manifest, self.ranked.command, self.uses())
    }

    pub(super) fn destroys(&self) -> bool {
        let of_arguments = self.uses().flat_map(|(argument, _)| &argument.effects);
        self.ranked.command.effects.iter().chain(of_arguments).any(|effect| *effect == Effect::Destructive)
    }

    /// Whether an operand is a file or folder here that it deletes, or a file that it writes over.
    pub(super) fn loses_a_file(&self, scene: &Scene<'_>) -> bool {
        let is_lost = |offer: &Offer<'_>| match offer.argument.role() {
            Some(Role::Output) => offer.values.iter().any(|path| scene.workspace.resolve(path).is_file()),
            _ => self.deletes_operands() && offer.values.iter().any(|path| scene.workspace.has(path)),
        };
        !self.ranked.judge.family.has_phrases() && self.offers.iter().any(|it| !it.argument.is_option() && is_lost(it))
    }

    fn deletes_operands(&self) -> bool {
        self.destroys() && self.ranked.command.positionals.iter().all(|operand| operand.role() != Some(Role::Output))
    }

    /// A program that copies or searches, and that has `--recursive`, does nothing with a folder without it.
    fn add_recursion(&mut self, offers: &[&Offer<'a>], scene: &Scene<'_>) {
        let command = self.ranked.command;
        let goes_deep = |argument: &Argument| argument.spellings().any(|it| it.contains("recurs") || it == "--archive");
        let copies_or_searches =
            command.positionals.iter().any(|it| it.role() == Some(Role::Output) || it.kind() == Kind::Regex);
        let has_folder = self.paths(Role::Input).any(|(_, path)| scene.workspace.resolve(path).is_dir());
        let Some(recursive) = command.argument("--recursive").filter(|_| copies_or_searches && has_folder) else {
            return;
        };
        if !self.uses().any(|(argument, _)| goes_deep(argument)) {
            let usual = offers.iter().find(|offer| goes_deep(offer.argument) && offer.values.is_empty());
            self.imply(usual.map_or(recursive, |offer| offer.argument), Vec::new());
        }
    }

    /// The tokens that ask for the command in so many words.
    pub(super) fn asking_tokens(&self) -> impl Iterator<Item = usize> {
        let is_value = |token| self.offers.iter().any(|offer| offer.tokens.contains(&token));
        let asking =
            self.ranked.credits.iter().filter(|credit| credit.field.asks() && self.span.contains(&credit.token));
        asking.filter(move |credit| credit.is_form || !is_value(credit.token)).map(|credit| credit.token)
    }

    /// Sums up the evidence for the command, its arguments, and their standing together.
    pub(super) fn weigh(&mut self, scene: &Scene<'_>) {
        let (ranked, judge) = (self.ranked, self.ranked.judge);
        let values: Vec<_> = self.offers.iter().map(|offer| offer.tokens.clone()).collect();
        for offer in &mut self.offers {
            offer.claims.retain(|claim| !values.iter().any(|value| value.contains(&claim.token)));
        }
        let mut evidence = ranked.prior.clone();
        let prose: Vec<_> = self
            .offers
            .iter()
            .filter(|offer| offer.tokens.len() > 1 && offer.argument.kind() == Kind::Sentence)
            .collect();
        let counts = |token| self.span.contains(&token) && !prose.iter().any(|offer| offer.tokens.contains(&token));
        ranked.evidence(counts).for_each(|credit| evidence += &credit.evidence);
        self.offers.iter().for_each(|offer| evidence += &offer.evidence);
        let mut claims: Vec<_> = self.offers.iter().flat_map(|offer| &offer.claims).collect();
        claims.sort_by(|a, b| a.token.cmp(&b.token).then(b.evidence.score.total_cmp(&a.evidence.score)));
        let claimed = claims.len();
        claims.dedup_by_key(|claim| claim.token);
        claims.iter().for_each(|claim| evidence += &claim.evidence);
        self.lacking.iter().for_each(|argument| evidence += self.lack(argument, scene));

        let is_optional = |argument: &&Argument| !ranked.command.is_usual(argument);
        let mut options: Vec<_> =
            self.uses().map(|(argument, _)| argument).filter(is_optional).map(|it| &it.name).collect();
        options.sort();
        for (index, first) in options.iter().enumerate() {
            evidence += judge.own(format_args!("command {} with {first}", ranked.command.path));
            evidence += options[index + 1..]
                .iter()
                .map(|second| judge.own(format_args!("{first} with {second}")))
                .sum::<Evidence>();
        }
        let guesses = self.offers.iter().filter(|offer| offer.is_guess).count();
        self.evidence = evidence
            + judge.count("further guesses", guesses.saturating_sub(1))
            + judge.when(options.is_empty(), "no options")
            + judge.when(self.offers.is_empty(), "no arguments")
            + judge.count("word speaks for two arguments", claimed - claims.len())
            + judge.count("positionals are out of order", self.disorder())
            + judge.when(self.skips_a_positional(), "positional is skipped")
            + judge.when(self.writes_over_input(), "output is the input")
            + judge.when(self.changes_format_by_copying(), "copy has another format");
    }

    /// What it costs to ask for an argument. A request that names no value at all lacks them for every command alike.
    fn lack(&self, argument: &Argument, scene: &Scene<'_>) -> Evidence {
        let what = if argument.role == Some(Role::Output) { "an output" } else { "a value" };
        let judge = self.ranked.judge;
        judge.note(format_args!("lacks {what}"))
            + judge.when(scene.is_plain_value.contains(&true), "lacks one, among values")
    }

    /// How many pairs of positionals the request has the other way round.
    fn disorder(&self) -> usize {
        let start = |positional: &Argument| {
            let offer = self.offers.iter().find(|offer| offer.is_for(positional) && !offer.tokens.is_empty());
            offer.map(|offer| offer.tokens.start)
        };
        let starts: Vec<_> = self.ranked.command.positionals.iter().filter_map(start).collect();
        starts.windows(2).filter(|pair| pair[0] > pair[1]).count()
    }

    /// Whether one place must be asked for, while another has a value that it can do without.
    fn skips_a_positional(&self) -> bool {
        let is_lacking = |positional: &Argument| self.lacking.iter().any(|it| std::ptr::eq(*it, positional));
        let mut later = self.ranked.command.positionals.iter().skip_while(|it| !is_lacking(it));
        let has_spare = |positional: &Argument| {
            self.uses().filter(|(used, _)| std::ptr::eq(*used, positional)).flat_map(|(_, values)| values).count() > 1
        };
        let mut earlier = self.ranked.command.positionals.iter().rev().skip_while(|it| !is_lacking(it));
        later.any(|positional| positional.arity().min == 0 && self.has(positional)) || earlier.any(has_spare)
    }

    fn writes_over_input(&self) -> bool {
        let mut files = self.paths(Role::Output).filter(|(argument, _)| argument.kind() != Kind::Folder);
        files.any(|(_, output)| self.paths(Role::Input).any(|(_, input)| input == output))
    }

    /// An output that takes any format gets the input's bytes as they are.
    fn changes_format_by_copying(&self) -> bool {
        let format = |role: Role| {
            let (argument, values) = self
                .uses()
                .find(|(argument, _)| argument.role == Some(role) && self.ranked.command.is_usual(argument))?;
            let is_open = role == Role::Input || argument.formats.iter().all(|format| format.ends_with(':'));
            english::known_extension(values.first()?).filter(|_| is_open)
        };
        format(Role::Input).zip(format(Role::Output)).is_some_and(|(input, output)| !formats::are_same(input, output))
    }

    /// Whether the request names an output in a format that only few commands write, and that its input does not have.
    pub(super) fn fixes_format(&self) -> bool {
        let format =
            |role| self.paths(role).next().map(|(argument, path)| (argument.formats.len(), formats::extension(path)));
        matches!((format(Role::Input), format(Role::Output)), (Some((_, input)), Some((1..=3, output @ Some(_)))) if input != output)
    }

    /// Whether the format of the offer's value calls for a switch that could not be added.
    pub(super) fn fails_format_of(&self, offer: &Offer<'_>) -> bool {
        let is_about_it = |need: &&Need| {
            need.advice == Some(Advice::Add)
                && !need.is.is_empty()
                && need.when.as_ref().is_some_and(|name| offer.argument.answers_to(name))
        };
        let is_unmet = |need: &Need| {
            let (reading, wanted) = (self.reading(), need.any.first().and_then(|it| self.ranked.command.argument(it)));
            wanted.is_some_and(|it| !it.takes_value()) && check::applies(need, &reading) && !reading.uses_any(&need.any)
        };
        self.ranked.command.needs.iter().filter(is_about_it).any(is_unmet)
    }

    pub(super) fn lacks_input(&self) -> bool {
        check::lacking(&self.reading()).iter().any(|argument| argument.role() == Some(Role::Input))
    }

    /// An argument that the command needs only in some cases, of which this is none: a variable's name for a CSV file.
    pub(super) fn pointless(&self) -> Option<&'a Argument> {
        let reading = self.reading();
        let lacking = check::lacking(&reading);
        let is_open = |name: &String| {
            let is_bridged = self.offers.iter().any(|offer| offer.needs_bridge && offer.argument.answers_to(name));
            is_bridged || lacking.iter().any(|argument| argument.answers_to(name))
        };
        let may_apply = |need: &&Need| {
            need.advice.is_some() && need.is.is_empty()
                || check::applies(need, &reading)
                || need.when.as_ref().is_none_or(is_open)
        };
        self.uses().map(|(argument, _)| argument).find(|argument| {
            let mut needs = self
                .ranked
                .command
                .needs
                .iter()
                .filter(|need| need.value.is_none() && need.any.contains(&argument.name))
                .peekable();
            !argument.required
                && argument.is_option()
                && argument.takes_value()
                && needs.peek().is_some()
                && !needs.any(|need| may_apply(&need))
                && !self.is_in_required_group(argument)
        })
    }

    fn is_in_required_group(&self, argument: &Argument) -> bool {
        self.ranked.command.exclusive.iter().any(|group| group.required && group.arguments.contains(&argument.name))
    }

    fn has(&self, argument: &Argument) -> bool {
        self.uses().any(|(used, _)| std::ptr::eq(used, argument))
    }

    /// Adds an argument that follows from the others.
    fn imply(&mut self, argument: &'a Argument, values: Vec<String>) {
        self.add(Offer::new(argument, values, Evidence::default()));
    }

    pub(super) fn add(&mut self, offer: Offer<'a>) -> bool {
        gain(&offer, &self.offers, self.ranked.command).map(|_| self.offers.push(offer)).is_some()
    }

    /// Adds what follows from the chosen arguments, and takes weaker readings for what is still needed.
    pub(super) fn complete(&mut self, offers: &[&Offer<'a>], scene: &Scene<'_>) {
        let (command, judge) = (self.ranked.command, self.ranked.judge);
        self.lacking.clear();
        self.add_output_format();
        self.add_recursion(offers, scene);
        let mut tried = HashSet::new();
        loop {
            let reading = self.reading();
            let unmet = command.needs.iter().filter(|need| {
                !matches!(need.advice, None | Some(Advice::Allow))
                    && check::applies(need, &reading)
                    && need.any.iter().all(|name| reading.uses(name).next().is_none())
            });
            let advised = unmet.filter_map(|need| Some((command.argument(need.any.first()?)?, Some(need))));
            let mut wanted = advised.chain(check::lacking(&reading).into_iter().map(|argument| (argument, None)));
            let Some((argument, advice)) = wanted.find(|(argument, _)| tried.insert(&argument.name)) else { return };
            let gains = offers.iter().filter(|offer| offer.is_for(argument));
            let gains = gains.filter_map(|&offer| Some((offer, gain(offer, &self.offers, command)?)));
            let best = gains.reduce(|best, next| if next.1 > best.1 { next } else { best });
            let better_than =
                |evidence: &Evidence| best.filter(|&(_, gain)| gain > evidence.score).map(|(offer, _)| offer);
            let repeated =
                |need: &Need| reading.uses(need.when.as_ref()?).next()?.values.first().map(|(_, value)| value.clone());
            let preset = advice
                .and_then(|need| if need.advice == Some(Advice::Repeat) { repeated(need) } else { need.value.clone() });
            let naming = judge.note("output is named for the user");
            if preset.is_some() || !argument.takes_value() {
                self.add(Offer::new(argument, Vec::from_iter(preset), judge.note("argument is implied")));
            } else if complete::is_nameable(argument)
                && (argument.is_option() || judge.family.has_phrases())
                && better_than(&naming).is_none_or(|offer| offer.needs_bridge)
            {
                self.add(Offer::new(argument, Vec::new(), naming));
            } else if let Some(offer) = better_than(&self.lack(argument, scene)) {
                self.offers.push(offer.clone());
                self.add_output_format();
            } else if advice.is_none_or(|need| need.advice == Some(Advice::Ask)) {
                self.lacking.push(argument);
                self.offers.extend(advice.map(|_| Offer::new(argument, Vec::new(), Evidence::default())));
            }
        }
    }

    /// Takes what it would have to ask for from a step that read the same file: the variable, for a second picture.
    pub(super) fn borrow_from(&mut self, earlier: &Self, scene: &Scene<'_>) {
        if !self.paths(Role::Input).any(|(_, own)| earlier.paths(Role::Input).any(|(_, path)| path == own)) {
            return;
        }
        for argument in std::mem::take(&mut self.lacking) {
            match earlier.uses().find(|(used, values)| used.name == argument.name && !values.is_empty()) {
                Some((_, values)) if argument.role().is_none() => {
                    self.offers.push(Offer::new(
                        argument,
                        values.to_vec(),
                        self.ranked.judge.note("value is borrowed"),
                    ));
                }
                _ => self.lacking.push(argument),
            }
        }
        self.weigh(scene);
    }

    /// `out.tif` says which format to choose.
    fn add_output_format(&mut self) {
        let is_output = |(argument, _): &(&Argument, _)| {
            argument.role() == Some(Role::Output) && self.ranked.command.is_usual(argument)
        };
        let Some(extension) = self
            .uses()
            .filter(is_output)
            .find_map(|(_, values)| formats::extension(values.first()?))
            .map(str::to_owned)
        else {
            return;
        };
        for argument in self.ranked.command.arguments() {
            let Some(choice) = argument.choices.iter().find(|choice| formats::are_same(choice, &extension)) else {
                continue;
            };
            let is_default = argument.default.as_ref().is_some_and(|default| default == choice);
            self.offers.retain(|offer| !offer.is_for(argument) || offer.values == [choice.clone()]);
            if !is_default && !self.has(argument) {
                self.imply(argument, vec![choice.clone()]);
            }
        }
    }

    /// Names the outputs that the request left unnamed. Where a later step reads one, its format is chosen too.
    pub(super) fn name_outputs(&mut self, is_read_later: bool, taken: &HashSet<String>, scene: &Scene<'_>) {
        let command = self.ranked.command;
        let allowed = command
            .needs
            .iter()
            .filter(|need| need.advice == Some(Advice::Allow))
            .filter_map(|need| command.argument(need.any.first()?));
        for output in allowed.filter(|argument| is_read_later && complete::is_nameable(argument)) {
            self.imply(output, Vec::new());
        }
        // With no one input to name it after and no format, it would be called after the program.
        let has_namesake = self.paths(Role::Input).count() == 1 || self.ranked.judge.family.has_phrases();
        let unnamed = |offer: &Offer<'_>| {
            offer.values.is_empty()
                && complete::is_nameable(offer.argument)
                && (has_namesake || !offer.argument.formats.is_empty())
        };
        while let Some(index) = self.offers.iter().position(unnamed) {
            let output = self.offers[index].argument;
            let names_format = |argument: &&Argument| {
                argument
                    .choices
                    .first()
                    .is_some_and(|choice| output.formats.iter().any(|format| formats::are_same(format, choice)))
            };
            if let Some(format) =
                check::lacking(&self.reading()).into_iter().find(names_format).filter(|_| is_read_later)
            {
                self.imply(format, vec![format.choices[0].clone()]);
            }
            self.offers[index].values = vec![complete::output_name(&self.reading(), output, scene.workspace, taken)];
        }
    }
}
