//! One command with its arguments, and what follows from them.

use std::collections::HashSet;
use std::ops::Range;

use super::assign::gain;
use super::offers::Offer;
use super::rank::Ranked;
use super::{Scene, english, weights};
use crate::manifest::{Advice, Argument, Kind, Need, Role, formats};
use crate::plan::grammar::Reading;
use crate::plan::{check, complete};

/// A command with its arguments, made from a span of the request.
#[derive(Clone)]
pub(super) struct Call<'s, 'a> {
    pub(super) ranked: &'s Ranked<'a>,
    pub(super) offers: Vec<Offer<'a>>,
    pub(super) span: Range<usize>,
    pub(super) score: f32,
    /// The part of the score that comes from asking for this command in so many words.
    pub(super) direct: f32,
    /// It reads something that an earlier step has read or written.
    pub(super) is_linked: bool,
    /// It reads the output of the step before it.
    pub(super) is_piped: bool,
}

impl<'a> Call<'_, 'a> {
    pub(super) fn uses(&self) -> impl Iterator<Item = &(&'a Argument, Vec<String>)> + Clone {
        self.offers.iter().flat_map(|offer| &offer.uses)
    }

    /// The local paths that it reads or writes as a matter of course.
    pub(super) fn paths(&self, role: Role) -> impl Iterator<Item = (&'a Argument, &str)> {
        let with_role = self
            .uses()
            .filter(move |(argument, _)| argument.role() == Some(role) && self.ranked.command.is_usual(argument));
        let values =
            with_role.flat_map(|(argument, values)| values.iter().map(move |value| (*argument, value.as_str())));
        values.filter(|(argument, value)| argument.kind() != Kind::Url && formats::scheme(value).is_none())
    }

    pub(super) fn reading(&self) -> Reading<'a> {
        Reading::of(
            self.ranked.manifest,
            self.ranked.command,
            self.uses().map(|(argument, values)| (*argument, &values[..])),
        )
    }

    /// How many pairs of positionals the request has the other way round, where no roles tell them apart.
    pub(super) fn disorder(&self) -> usize {
        let start = |positional: &Argument| {
            self.offers
                .iter()
                .find(|offer| std::ptr::eq(offer.uses[0].0, positional) && !offer.value.is_empty())
                .map(|offer| offer.value.start)
        };
        let starts: Vec<_> = self.ranked.command.positionals.iter().filter_map(start).collect();
        if self.ranked.is_curated { 0 } else { starts.windows(2).filter(|pair| pair[0] > pair[1]).count() }
    }

    /// An output that takes any format gets the input's bytes as they are.
    pub(super) fn changes_format_by_copying(&self) -> bool {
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

    pub(super) fn lacks_input(&self) -> bool {
        check::lacking(&self.reading()).iter().any(|argument| argument.role() == Some(Role::Input))
    }

    /// An argument that the command needs only in some cases, of which this is none: a variable's name for a CSV file.
    pub(super) fn pointless(&self) -> Option<&'a Argument> {
        let reading = self.reading();
        let lacking = check::lacking(&reading);
        let is_open = |name: &String| {
            let is_bridged = self.offers.iter().any(|offer| offer.needs_bridge && offer.uses[0].0.answers_to(name));
            is_bridged || lacking.iter().any(|argument| argument.answers_to(name))
        };
        let may_apply = |need: &&Need| {
            need.advice.is_some() && need.is.is_empty()
                || check::applies(need, &reading)
                || need.when.as_ref().is_none_or(is_open)
        };
        self.uses().map(|used| used.0).find(|argument| {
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
        self.uses().any(|(used, _)| std::ptr::eq(*used, argument))
    }

    pub(super) fn add(&mut self, offer: Offer<'a>) -> bool {
        gain(&offer, self.offers.iter(), self.ranked.command).map(|_| self.offers.push(offer)).is_some()
    }

    /// Adds what follows from the chosen arguments, and takes weaker readings for what is still needed.
    pub(super) fn complete(&mut self, offers: &[&Offer<'a>]) {
        let command = self.ranked.command;
        self.add_output_format();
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
            let candidates = offers.iter().filter(|offer| std::ptr::eq(offer.uses[0].0, argument));
            let best = candidates
                .filter_map(|offer| Some((gain(offer, self.offers.iter(), command)?, *offer)))
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            let repeated = |need: &Need| Some(reading.uses(need.when.as_ref()?).next()?.values.first()?.1.clone());
            let preset = advice
                .and_then(|need| if need.advice == Some(Advice::Repeat) { repeated(need) } else { need.value.clone() });
            if preset.is_some() || !argument.takes_value() {
                self.add(Offer::plain(argument, Vec::from_iter(preset), 0.0));
            } else if complete::is_nameable(argument)
                && (argument.is_option() || self.ranked.is_curated)
                && !best.is_some_and(|best| best.0 > weights::LAST_RESORT / 2.0 && !best.1.needs_bridge)
            {
                self.add(Offer::plain(argument, Vec::new(), 0.0));
            } else if let Some((gain, offer)) = best.filter(|best| best.0 > weights::LAST_RESORT) {
                self.score += gain.max(-weights::LACKING / 2.0);
                self.offers.push(offer.clone());
            } else if advice.is_none_or(|need| need.advice == Some(Advice::Ask)) {
                // A request that names no value at all lacks them for every command alike.
                self.score -= if self.ranked.is_curated || argument.role == Some(Role::Output) {
                    weights::LACKING
                } else {
                    weights::LACKING / 10.0
                };
                self.offers.extend(advice.map(|_| Offer::plain(argument, Vec::new(), 0.0)));
            }
        }
    }

    /// `out.tif` says which format to choose.
    fn add_output_format(&mut self) {
        let is_output = |(argument, _): &&(&Argument, _)| {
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
            self.offers.retain(|offer| !std::ptr::eq(offer.uses[0].0, argument) || offer.uses[0].1 == [choice.clone()]);
            if !is_default && !self.has(argument) {
                self.add(Offer::plain(argument, vec![choice.clone()], 0.0));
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
            self.add(Offer::plain(output, Vec::new(), 0.0));
        }
        let unnamed = |offer: &Offer<'_>| offer.uses[0].1.is_empty() && complete::is_nameable(offer.uses[0].0);
        while let Some(index) = self.offers.iter().position(unnamed) {
            let output = self.offers[index].uses[0].0;
            let names_format = |argument: &&Argument| {
                argument
                    .choices
                    .first()
                    .is_some_and(|choice| output.formats.iter().any(|format| formats::are_same(format, choice)))
            };
            if let Some(format) =
                check::lacking(&self.reading()).into_iter().find(names_format).filter(|_| is_read_later)
            {
                self.add(Offer::plain(format, vec![format.choices[0].clone()], 0.0));
            }
            self.offers[index].uses[0].1 = vec![complete::output_name(&self.reading(), output, scene.workspace, taken)];
        }
    }
}
