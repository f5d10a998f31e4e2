//! Every way in which a part of the request could become an argument of one command.

use std::ops::Range;

use super::cue::{self, Cue, Slot, Support};
use super::english::Class;
use super::fit::{self, Fit};
use super::rank::Ranked;
use super::request::{Mention, Pause, Value};
use super::{Scene, guess, sentence, topic, weights};
use crate::manifest::{Argument, Effect, Kind};

/// One possible use of an argument, or of two that share a value, as a width and a height do.
#[derive(Clone, Debug)]
pub(super) struct Offer<'a> {
    pub(super) uses: Vec<(&'a Argument, Vec<String>)>,
    /// The tokens that become the value. No other offer may have them.
    pub(super) value: Range<usize>,
    /// The tokens that speak for it, with how much. A token counts once, for the offer that makes most of it.
    pub(super) claims: Vec<(usize, f32)>,
    pub(super) base: f32,
    pub(super) needs_bridge: bool,
    /// It rests on help text alone.
    pub(super) is_guess: bool,
}

impl<'a> Offer<'a> {
    pub(super) fn plain(argument: &'a Argument, values: Vec<String>, base: f32) -> Self {
        Self {
            uses: vec![(argument, values)],
            value: 0..0,
            claims: Vec::new(),
            base,
            needs_bridge: false,
            is_guess: false,
        }
    }

    /// Its score when nothing competes for its tokens.
    pub(super) fn score(&self) -> f32 {
        self.base + self.claims.iter().map(|claim| claim.1).sum::<f32>()
    }

    pub(super) fn supported(mut self, support: Support) -> Self {
        self.base += support.shared;
        self.claims.extend(support.claims);
        self
    }
}

/// The offers for `ranked` over the whole request.
pub(super) fn collect<'a>(ranked: &Ranked<'a>, scene: &Scene<'_>) -> Vec<Offer<'a>> {
    let visible = ranked.command.arguments().filter(|argument| !argument.hidden && !argument.exits);
    let mut cued: Vec<_> =
        visible.map(|argument| (argument, cue::find(argument, scene.request, scene.lexicon))).collect();
    for (_, cues) in cued.iter_mut().filter(|(argument, _)| ranked.command.is_usual(argument)) {
        cues.iter_mut()
            .for_each(|cue| cue.is_borrowed = cue.found.tokens.len() == 1 && ranked.credit(cue.found.first()) >= 1.0);
    }
    let topics = if ranked.command.topics.is_empty() { Vec::new() } else { topic::find(ranked.command, scene.lexicon) };
    let naming =
        cued.iter().flat_map(|(_, cues)| cues).map(|cue| &cue.found).chain(topics.iter().map(|topic| &topic.0));
    let cue_tokens = naming.flat_map(|found| &found.tokens).map(|found| found.0).collect();
    let collector = Collector { ranked, scene, cue_tokens };
    let mut offers = Vec::new();
    for (argument, cues) in cued {
        // Unless an overlay covers the whole program, the help text has to say what an option is for.
        let guessed = (argument.is_option()
            && (!ranked.is_curated
                || argument.cues.is_empty()
                    && argument.values.is_empty()
                    && argument.choices.is_empty()
                    && !ranked.command.is_usual(argument)))
        .then(|| guess::offer(argument, ranked, scene))
        .flatten();
        if argument.arity().min == 0 && argument.is_option() {
            let trusted =
                cues.iter().filter(|cue| !argument.cues.is_empty() || cue.found.strength > 1.0 || ranked.is_curated);
            offers.extend(trusted.map(|cue| Offer {
                claims: cue.claims(weights::SWITCH_CUE),
                ..Offer::plain(argument, Vec::new(), -weights::SWITCH_COST)
            }));
        }
        if argument.takes_value() {
            let start = offers.len();
            collector.known_values(argument, &cues, &mut offers);
            // The name of an option with no cues speaks through its guessed offer.
            let cues: Vec<_> = cues
                .into_iter()
                .filter(|cue| {
                    ranked.is_curated || !argument.cues.is_empty() || cue.found.strength > 1.0 || guessed.is_some()
                })
                .collect();
            let mentions =
                scene.request.mentions.iter().filter(|mention| {
                    ranked.is_curated || !argument.cues.is_empty() || guess::is_value(mention, scene)
                });
            offers.extend(mentions.filter_map(|mention| collector.value(argument, mention, &cues)));
            offers.extend(match argument.kind() {
                Kind::Sentence => sentence::offers(argument, &cues, ranked, scene),
                _ => collector.free_text(argument, &cues),
            });
            if let Some(guessed) = &guessed {
                offers[start..].iter_mut().for_each(|offer| guess::strengthen(offer, guessed));
            }
        }
        let valueless = if argument.arity().min > 0 && scene.is_plain_value.contains(&true) {
            weights::VALUELESS_COST
        } else {
            0.0
        };
        let guessed = guessed.filter(|_| !ranked.is_curated || !argument.takes_value());
        offers.extend(guessed.map(|offer| Offer { base: offer.base - valueless, ..offer }));
    }
    offers.extend(scene.request.mentions.iter().flat_map(|mention| collector.pieces(mention)));
    offers.retain(|offer| offer.score() > weights::LAST_RESORT);
    offers.sort_by(|a, b| b.score().total_cmp(&a.score()));
    offers
}

struct Collector<'s, 'a> {
    ranked: &'s Ranked<'a>,
    scene: &'s Scene<'s>,
    /// The tokens that name some argument or a topic, and so are seldom a value.
    cue_tokens: Vec<usize>,
}

impl<'a> Collector<'_, 'a> {
    /// What it is worth to use these tokens as a value: they are placed, and no longer speak for the command.
    fn taking(&self, tokens: &Range<usize>) -> f32 {
        tokens.clone().map(|token| if self.scene.is_plain_value[token] { weights::PLACED } else { 0.0 } - self.ranked.sole_credit(token)).sum()
    }

    fn cost(&self, argument: &Argument) -> f32 {
        if self.ranked.command.is_usual(argument) { 0.0 } else { weights::OPTIONAL_COST }
    }

    fn value(&self, argument: &'a Argument, mention: &Mention, cues: &[Cue]) -> Option<Offer<'a>> {
        let request = self.scene.request;
        let Fit { score, values, needs_bridge } = fit::fit(argument, mention, request)?;
        let is_plain = self.scene.is_plain_value[mention.tokens.clone()].contains(&true);
        let is_any_word =
            !is_plain && matches!(mention.value, Value::Word | Value::Identifier | Value::Number(_) | Value::List(_));
        let is_place = argument.kind().is_place();
        if needs_bridge && !self.ranked.command.is_usual(argument) {
            return None;
        }
        let mut base = score + self.taking(&mention.tokens) - self.cost(argument);
        if let Some(role) = argument.role().filter(|_| is_place && argument.output_with.is_empty()) {
            let direction = fit::direction(role, mention, request);
            // Being read or written is no reason to prefer a rare argument.
            base += if self.cost(argument) > 0.0 { direction.min(0.6) } else { direction };
        }
        let introduction = if is_place { fit::introduction(argument.kind(), mention, request) } else { 0.0 };
        let is_file = matches!(mention.value, Value::Path(_) | Value::Url);
        // Most files are the command's input or output, whatever else could take their format.
        let is_long_shot =
            is_file && if is_place { self.cost(argument) > 0.0 } else { self.ranked.is_curated && score <= 0.0 };
        base += introduction - if is_long_shot { 0.6 } else { 0.0 };
        if introduction > 0.0 {
            // The folder in "into converted" is no word for a command or an option.
            base += 0.7 * self.ranked.sole_credit(mention.tokens.start) + 0.2;
        } else if mention.value == Value::Word && self.cue_tokens.contains(&mention.tokens.start) {
            base -= if score > 1.0 { 1.0 } else { 2.5 };
        }
        // The `S3` of "an S3 bucket" is the catalog's own word.
        if mention.value == Value::Identifier
            && !is_plain
            && score < 1.0
            && self.ranked.command.path.split(' ').any(|word| word == request.tokens[mention.tokens.start].lower)
        {
            return None;
        }
        // A name that the catalog has never heard of is more likely the user's own.
        if matches!(mention.value, Value::Word | Value::Identifier)
            && !is_plain
            && !self.scene.ranking.is_known[mention.tokens.start]
        {
            base += 0.3;
        }
        // A file found by a part of its name, or by its format, may be a mere word.
        if matches!(mention.value, Value::Path(_)) && request.source(&mention.tokens) != mention.text && !is_plain {
            base -= 1.8;
        }
        let offer = Offer { value: mention.tokens.clone(), needs_bridge, ..Offer::plain(argument, values, base) };
        let support = cue::support(cues, &mention.tokens, is_any_word && !(is_place && base > 0.0), request);
        let is_forbidden = request.tokens[mention.tokens.clone()].iter().any(|token| token.is_forbidden);
        // What was ruled out, and what destroys data, must be asked for in so many words.
        let is_named = support.claims.iter().any(|claim| !request.tokens[claim.0].is_stop);
        let needs_naming = is_forbidden || argument.effects.contains(&Effect::Destructive) && argument.is_option();
        (is_named && (argument.is_option() || !is_forbidden) || !needs_naming).then(|| offer.supported(support))
    }

    /// Choices and other known values, asked for by name or by one of their phrases.
    fn known_values(&self, argument: &'a Argument, cues: &[Cue], offers: &mut Vec<Offer<'a>>) {
        let request = self.scene.request;
        let unlisted = argument.choices.iter().filter(|_| argument.values.is_empty()).map(|choice| (choice, &[][..]));
        let mut found = Vec::new();
        for (value, phrases) in argument.values.iter().map(|(value, phrases)| (value, &phrases[..])).chain(unlisted) {
            for phrase in phrases.iter().chain(phrases.is_empty().then_some(value)) {
                for place in self.scene.lexicon.find(phrase) {
                    let (first, tokens) = (&request.tokens[place.first()], place.first()..place.last() + 1);
                    // A bare choice such as `all` or `text` is more often just a word.
                    let is_vague = phrases.is_empty()
                        && (first.is_stop || first.is(Class::Generic) || place.strength < weights::TYPO);
                    let total = if is_vague {
                        0.0
                    } else {
                        weights::SWITCH_CUE + weights::LONGER_CUE * (place.tokens.len() - 1) as f32
                    };
                    let share = total * place.strength / place.tokens.len() as f32;
                    let mut claims: Vec<_> = place.tokens.iter().map(|&(token, _)| (token, share)).collect();
                    claims.dedup_by(|next, kept| {
                        next.0 == kept.0 && {
                            kept.1 += next.1;
                            true
                        }
                    });
                    let base =
                        self.cost(argument).min(weights::SWITCH_COST).mul_add(-1.0, if is_vague { -0.5 } else { 0.0 });
                    let offer = Offer { claims, ..Offer::plain(argument, vec![value.clone()], base) };
                    found.push(offer.supported(cue::support(cues, &tokens, is_vague, request)));
                }
            }
        }
        offers.append(&mut found);
    }

    /// Unquoted text that runs on from a cue, or up to one.
    fn free_text(&self, argument: &'a Argument, cues: &[Cue]) -> Vec<Offer<'a>> {
        let (request, kind) = (self.scene.request, argument.kind());
        let tokens = &request.tokens;
        let is_keyword = |at: usize| {
            !tokens[at].is_stop
                && !tokens[at].is(Class::Generic)
                && tokens[at].quote.is_none()
                && self.ranked.credit(at)
                    < if self.ranked.command.topics.is_empty() { 1.0 } else { weights::PART_OF_PHRASE / 2.0 }
        };
        let is_text = |at: usize| {
            let leads_on = tokens[at].is(Class::Sequence)
                || (tokens[at].is_stop || tokens[at].is(Class::ToOutput))
                    && !tokens.get(at + 1).is_some_and(|next| {
                        next.text.starts_with(char::is_uppercase) || tokens[at].says(&["of", "the"])
                    });
            !leads_on && tokens[at].quote.is_none() && !(request.is_value[at] && tokens[at].text.contains(['.', '/']))
        };
        let goes_on = |at: usize| match kind {
            Kind::Keywords => is_keyword(at) && !tokens[at].text.contains('/'),
            Kind::Text => is_text(at),
            _ => false,
        };
        let run = |cue: &Cue| {
            if cue.slot == Slot::Previous {
                let end = cue.found.first();
                return (0..end)
                    .rev()
                    .take_while(|&at| kind == Kind::Keywords && goes_on(at) && tokens[at].pause == Pause::None)
                    .last()
                    .map(|start| start..end);
            }
            let start = (cue.found.last() + 1..tokens.len()).find(|&at| !tokens[at].is(Class::Filler))?;
            let is_joined = |at: usize| at == start || tokens[at - 1].pause == Pause::None;
            (start..tokens.len()).take_while(|&at| goes_on(at) && is_joined(at)).last().map(|last| start..last + 1)
        };
        let offer = |value: Range<usize>| {
            let base = self.taking(&value) - self.cost(argument) + 0.2 * value.len().min(4) as f32 - 0.4;
            let support = cue::support(cues, &value, true, request);
            Offer { value: value.clone(), ..Offer::plain(argument, vec![request.source(&value).to_owned()], base) }
                .supported(support)
        };
        cues.iter().filter(|cue| cue.slot != Slot::Anywhere || kind == Kind::Text).filter_map(run).map(offer).collect()
    }

    /// A size or a range, shared between two arguments that take one piece each.
    fn pieces(&self, mention: &Mention) -> Vec<Offer<'a>> {
        let Value::Parts(kind, parts) = &mention.value else { return Vec::new() };
        let taking = |(name, text): &(&str, String)| -> Vec<(&'a Argument, Vec<String>)> {
            let suits = |argument: &Argument| {
                (argument.kind() == Kind::Date) == (*kind == Kind::Date)
                    && (argument.kind() != Kind::Int || text.parse::<i64>().is_ok())
            };
            self.ranked
                .command
                .arguments()
                .filter(|argument| argument.parts == [*name] && suits(argument))
                .map(|argument| (argument, vec![text.clone()]))
                .collect()
        };
        let [first, second] = &parts[..] else { return Vec::new() };
        let offer = |(first, second): ((&'a Argument, _), (&'a Argument, _))| {
            let cues: Vec<_> = [first.0, second.0]
                .iter()
                .flat_map(|argument| cue::find(argument, self.scene.request, self.scene.lexicon))
                .collect();
            let support = cue::support(&cues, &mention.tokens, false, self.scene.request);
            // Two values at once must beat two cued values taken singly.
            let base = self.taking(&mention.tokens) + 0.6;
            Offer {
                uses: vec![first, second],
                value: mention.tokens.clone(),
                claims: Vec::new(),
                base,
                needs_bridge: false,
                is_guess: false,
            }
            .supported(support)
        };
        taking(first).into_iter().zip(taking(second)).map(offer).collect()
    }
}
