//! Choosing, among the offers for one command, the set that explains the most.

use std::collections::HashSet;
use std::ops::Range;

use super::offers::Offer;
use super::rank::Ranked;
use super::request::{Mention, Presence, Value};
use super::{Scene, english, fit, weights};
use crate::manifest::{Advice, Argument, Command, Kind, Need, Role, formats};
use crate::plan::grammar::Reading;
use crate::plan::{check, complete};

const BEAM_WIDTH: usize = 10;
/// Offers come best first, and those beyond this many never win.
const OFFER_LIMIT: usize = 120;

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

/// A path that earlier steps, or an earlier turn, have read or written.
#[derive(Clone, Debug)]
pub(super) struct Carried {
    pub(super) path: String,
    pub(super) is_folder: bool,
    /// What it is worth to use it without being told to.
    pub(super) pull: f32,
}

fn is_repeatable(argument: &Argument) -> bool {
    argument.arity().max == 1 && argument.repeatable && !matches!(argument.kind(), Kind::Any | Kind::Name)
        || !argument.is_option() && argument.arity().max > 1
}

fn conflict(one: &Offer<'_>, other: &Offer<'_>, command: &Command) -> bool {
    let overlaps = |a: &Offer<'_>, b: &Offer<'_>| b.claims.iter().any(|claim| a.value.contains(&claim.0));
    let shares_value = one.value.start < other.value.end && other.value.start < one.value.end;
    let clash = |a: &Argument, b: &Argument| match std::ptr::eq(a, b) {
        true => !is_repeatable(a) || one.value.is_empty() || other.value.is_empty(),
        false => command
            .exclusive
            .iter()
            .any(|group| [a, b].iter().all(|member| group.arguments.iter().any(|name| member.answers_to(name)))),
    };
    let is_same_word = !one.uses[0].1.is_empty()
        && one.uses[0].1 == other.uses[0].1
        && one.uses[0].0.role == other.uses[0].0.role
        && one.uses[0].1.iter().all(|value| value.parse::<f64>().is_err());
    let clashes = || one.uses.iter().any(|(a, _)| other.uses.iter().any(|(b, _)| clash(a, b)));
    shares_value || is_same_word || overlaps(one, other) || overlaps(other, one) || clashes()
}

/// What `offer` adds to `chosen`, unless they cannot stand together.
fn gain<'o, 'a: 'o>(
    offer: &Offer<'_>,
    chosen: impl Iterator<Item = &'o Offer<'a>> + Clone,
    command: &Command,
) -> Option<f32> {
    if chosen.clone().any(|other| conflict(offer, other, command)) {
        return None;
    }
    let held = |token: usize| {
        chosen
            .clone()
            .flat_map(|other| &other.claims)
            .filter(|claim| claim.0 == token)
            .map(|claim| claim.1)
            .fold(0.0, f32::max)
    };
    // Each further option that rests on help text alone must explain more than the one before.
    let crowding = if offer.is_guess {
        weights::CROWDING * chosen.clone().filter(|other| other.is_guess).count() as f32
    } else {
        0.0
    };
    Some(
        offer.base - crowding
            + offer.claims.iter().map(|&(token, amount)| (amount - held(token)).max(0.0)).sum::<f32>(),
    )
}

/// The best sets of offers that can stand together, by a beam search.
fn search<'o, 'a>(
    offers: &[&'o Offer<'a>],
    fixed: &'o [Offer<'a>],
    command: &Command,
) -> Vec<(f32, Vec<&'o Offer<'a>>)> {
    let mut beam = vec![(0.0, fixed.iter().collect::<Vec<_>>())];
    for &offer in offers.iter().filter(|offer| offer.score() > 0.0).take(OFFER_LIMIT) {
        for index in 0..beam.len() {
            let (score, chosen) = &beam[index];
            if let Some(gain) = gain(offer, chosen.iter().copied(), command).filter(|&gain| gain > 0.0) {
                let extended = (score + gain, [&chosen[..], &[offer]].concat());
                // A set without an offer is worth keeping only if something else could use its place.
                let is_contested = offers.iter().any(|&other| {
                    !std::ptr::eq(other, offer) && other.score() > 0.0 && conflict(offer, other, command)
                });
                if is_contested { beam.push(extended) } else { beam[index] = extended }
            }
        }
        beam.sort_by(|a, b| b.0.total_cmp(&a.0));
        beam.truncate(BEAM_WIDTH);
    }
    beam
}

/// The best call of `ranked` on the tokens of `span`. It starts from the `fixed` offers.
pub(super) fn solve<'s, 'a>(
    ranked: &'s Ranked<'a>,
    offers: &[Offer<'a>],
    fixed: &[Offer<'a>],
    span: &Range<usize>,
    carried: &[Carried],
) -> Call<'s, 'a> {
    let is_inside =
        |offer: &&Offer<'_>| offer.value.is_empty() || span.contains(&offer.value.start) && offer.value.end <= span.end;
    let mut usable: Vec<_> = offers.iter().filter(is_inside).map(|offer| within(offer, span, carried)).collect();
    usable
        .retain(|offer| offer.score() > weights::LAST_RESORT && (!offer.value.is_empty() || !offer.claims.is_empty()));
    usable.extend(carried.iter().flat_map(|carried| implied(ranked.command, carried, true)));
    usable.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut usable: Vec<_> = usable.iter().collect();
    loop {
        let call = best_call(ranked, &usable, fixed, span, carried);
        let before = usable.len();
        if let Some(pointless) = call.pointless() {
            usable.retain(|offer| !std::ptr::eq(offer.uses[0].0, pointless));
        }
        if usable.len() == before {
            return call;
        }
    }
}

fn best_call<'s, 'a>(
    ranked: &'s Ranked<'a>,
    usable: &[&Offer<'a>],
    fixed: &[Offer<'a>],
    span: &Range<usize>,
    carried: &[Carried],
) -> Call<'s, 'a> {
    let finish = |(score, chosen): (f32, Vec<&Offer<'a>>)| {
        let score = if ranked.is_curated { score } else { score * weights::GUESSED_SHARE };
        let mut call = Call {
            ranked,
            offers: chosen.into_iter().cloned().collect(),
            span: span.clone(),
            score,
            direct: 0.0,
            is_linked: false,
            is_piped: false,
        };
        call.complete(usable);
        let is_value = |token: usize| {
            call.offers.iter().any(|offer| offer.value.contains(&token) && offer.uses[0].0.kind() == Kind::Sentence)
        };
        for credit in ranked.evidence(|token| span.contains(&token) && !is_value(token)) {
            call.score += credit.amount;
            let is_kept = call.offers.iter().all(|offer| !offer.value.contains(&credit.token));
            call.direct += if credit.is_direct && is_kept { credit.amount } else { 0.0 };
        }
        call.score += ranked.prior
            - weights::DISORDER * call.disorder() as f32
            - if call.changes_format_by_copying() { weights::CHANGED_FORMAT } else { 0.0 };
        let is_linked = call.paths(Role::Input).any(|(_, path)| carried.iter().any(|carried| carried.path == path));
        // Why else would an earlier step have written it?
        let aside = carried
            .first()
            .filter(|last| !is_linked && last.pull > 0.0)
            .and_then(|last| implied(ranked.command, last, false).next());
        let is_linked = is_linked || aside.is_some_and(|offer| call.add(offer));
        Call { is_linked, ..call }
    };
    let finished = search(usable, fixed, ranked.command).into_iter().take(4).map(finish);
    finished
        .reduce(|best, next| if next.score > best.score { next } else { best })
        .unwrap_or_else(|| finish((0.0, Vec::new())))
}

/// The offer without the cues that belong to other steps. A file that an earlier step writes is as good as there.
fn within<'a>(offer: &Offer<'a>, span: &Range<usize>, carried: &[Carried]) -> Offer<'a> {
    let mut offer = offer.clone();
    offer.claims.retain(|claim| span.contains(&claim.0));
    let (argument, values) = &offer.uses[0];
    if carried.iter().any(|carried| values.contains(&carried.path)) && argument.role() == Some(Role::Input) {
        offer.base += 2.0;
    }
    offer
}

/// The uses of a path that the request does not repeat: by the command's usual arguments, or by the others.
fn implied<'a>(command: &'a Command, carried: &Carried, as_usual: bool) -> impl Iterator<Item = Offer<'a>> {
    let presence = if carried.is_folder { Presence::Folder } else { Presence::File };
    let mention = Mention { tokens: 0..0, text: carried.path.clone(), value: Value::Path(presence) };
    // A step that must be given a folder to write in may be meant to work in place.
    let can_take = |argument: &&Argument| {
        argument.role() == Some(Role::Input) || argument.required && argument.kind() == Kind::Folder
    };
    let takers = command.arguments().filter(can_take).filter(move |argument| {
        command.is_usual(argument) == as_usual && (argument.arity().max == 1 || !argument.is_option())
    });
    takers.filter_map(move |argument| {
        let fit = fit::place(argument, &mention).filter(|fit| as_usual || fit.score > 1.0)?;
        let pull = if argument.role() == Some(Role::Input) { carried.pull + 0.3 * fit.score } else { 0.3 };
        Some(Offer { needs_bridge: fit.needs_bridge, ..Offer::plain(argument, fit.values, pull) })
    })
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
    fn disorder(&self) -> usize {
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

    pub(super) fn lacks_input(&self) -> bool {
        check::lacking(&self.reading()).iter().any(|argument| argument.role() == Some(Role::Input))
    }

    /// An argument that the command needs only in some cases, of which this is none: a variable's name for a CSV file.
    fn pointless(&self) -> Option<&'a Argument> {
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
                && !self.is_given_for_sure(argument)
        })
    }

    fn is_given_for_sure(&self, argument: &Argument) -> bool {
        self.ranked.command.exclusive.iter().any(|group| group.required && group.arguments.contains(&argument.name))
    }

    fn has(&self, argument: &Argument) -> bool {
        self.uses().any(|(used, _)| std::ptr::eq(*used, argument))
    }

    fn add(&mut self, offer: Offer<'a>) -> bool {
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
