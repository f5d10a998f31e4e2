//! Every way in which a part of the request could become an argument of one command.

use std::ops::Range;
use std::sync::LazyLock;

use super::cue::{self, Claim, Cue, Slot, Source, Support};
use super::english::Class;
use super::hint::{self, Hints};
use super::lexicon::Likeness;
use super::model::{Evidence, Judge};
use super::rank::Ranked;
use super::request::{Mention, Pause, Value};
use super::{Scene, phrasing, renown, sentence, topic, value, wording};
use crate::manifest::{Argument, Arity, Command, Effect, Gap, Kind};

/// An argument with its values. One that needs a value and has none is asked for.
#[derive(Clone, Debug)]
pub(in crate::planner) struct Use<'a> {
    pub(in crate::planner) argument: &'a Argument,
    pub(in crate::planner) values: Vec<String>,
}

/// One possible use of an argument.
#[derive(Clone, Debug)]
pub(super) struct Offer<'a> {
    pub(super) argument: &'a Argument,
    pub(super) values: Vec<String>,
    /// A second argument that shares the value, as a height does with a width.
    pub(super) partner: Option<Use<'a>>,
    /// The tokens that become the value. No other offer may have them.
    pub(super) tokens: Range<usize>,
    /// The tokens that speak for it. A token counts once, for the offer that makes most of it.
    pub(super) claims: Vec<Claim>,
    /// What speaks for it besides the claims.
    pub(super) evidence: Evidence,
    pub(super) needs_bridge: bool,
    /// No cue speaks for it, and the command can do without it.
    pub(super) is_guess: bool,
}

/// How the request names one argument.
pub(super) struct Naming<'a> {
    pub(super) argument: &'a Argument,
    pub(super) cues: Vec<Cue<'a>>,
    pub(super) hints: Hints,
    pub(super) is_usual: bool,
    /// The stems by which help describes its value, where no overlay does.
    pub(super) labels: Vec<String>,
    /// How often the command has it when no word calls for it.
    habit: f32,
}

/// Makes the offers for one command.
pub(super) struct Collector<'s, 'a> {
    pub(super) ranked: &'s Ranked<'a>,
    pub(super) scene: &'s Scene<'a>,
    pub(super) judge: Judge<'a>,
    /// The tokens that name some argument or a topic, and so are seldom a value.
    pub(super) cue_tokens: Vec<usize>,
    examples: Vec<renown::Shown<'a>>,
}

impl<'a> Offer<'a> {
    pub(super) fn new(argument: &'a Argument, values: Vec<String>, evidence: Evidence) -> Self {
        let (partner, tokens, claims) = (None, 0..0, Vec::new());
        Self { argument, values, partner, tokens, claims, evidence, needs_bridge: false, is_guess: false }
    }

    /// Its score when nothing competes for its tokens.
    pub(super) fn score(&self) -> f32 {
        self.evidence.score + self.claims.iter().map(|claim| claim.evidence.score).sum::<f32>()
    }

    pub(super) fn is_for(&self, argument: &Argument) -> bool {
        std::ptr::eq(self.argument, argument)
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = (&'a Argument, &[String])> + Clone {
        let partner = self.partner.iter().map(|partner| (partner.argument, &partner.values[..]));
        std::iter::once((self.argument, &self.values[..])).chain(partner)
    }

    pub(super) fn claims(&self, token: usize) -> bool {
        self.claims.iter().any(|claim| claim.token == token)
    }

    /// Whether the token is its value or speaks for it.
    pub(super) fn rests_on(&self, token: usize) -> bool {
        self.tokens.contains(&token) || self.claims(token)
    }

    pub(super) fn supported(mut self, support: Support) -> Self {
        self.evidence += support.shared;
        self.hinted(support.claims)
    }

    /// Adds to what a token says already, and takes a new token only if it speaks in favour.
    pub(super) fn hinted(mut self, claims: impl IntoIterator<Item = Claim>) -> Self {
        for claim in claims {
            match self.claims.iter_mut().find(|own| own.token == claim.token) {
                Some(own) => own.evidence += claim.evidence,
                None if claim.evidence.score >= 0.0 => self.claims.push(claim),
                None => {}
            }
        }
        self
    }
}

/// The command's arguments. Where its help does not say which operands it takes, one stands for any.
pub(super) fn arguments(command: &Command) -> impl Iterator<Item = &Argument> {
    static ANY: LazyLock<Argument> = LazyLock::new(|| Argument::new("unlisted operand", Arity::ANY));
    let is_open = command.positionals.is_empty() && command.gaps.contains(&Gap::Positionals);
    command.arguments().chain(is_open.then(|| &*ANY))
}

/// The offers for `ranked` over the whole request, best first.
pub(super) fn collect<'a>(ranked: &Ranked<'a>, scene: &Scene<'a>) -> Vec<Offer<'a>> {
    let (command, judge) = (ranked.command, ranked.judge);
    let habits = wording::habits(ranked.manifest.program(), &wording::any_request_for(command), judge.model);
    let naming = |argument: &'a Argument| {
        let (is_usual, mut cues) = (command.is_usual(argument), cue::find(argument, scene.request, scene.lexicon));
        for cue in cues.iter_mut().filter(|cue| is_usual && cue.found.words.len() == 1) {
            cue.is_borrowed = ranked.is_asked_by(cue.found.first());
        }
        let hints =
            if is_usual && argument.takes_value() { Hints::default() } else { Hints::find(argument, ranked, scene) };
        Naming {
            argument,
            cues,
            hints,
            is_usual,
            labels: if judge.family.has_phrases() { Vec::new() } else { hint::labels(argument) },
            habit: habits.get(argument.name.as_str()).copied().unwrap_or_default(),
        }
    };
    let namings: Vec<_> =
        arguments(command).filter(|argument| !argument.hidden && !argument.exits).map(naming).collect();
    let topics = topic::find(command, scene.lexicon);
    let cued = namings.iter().flat_map(|naming| &naming.cues).map(|cue| &cue.found);
    let cue_tokens = cued.chain(topics.iter().map(|topic| &topic.found)).flat_map(|found| found.tokens()).collect();
    let collector = Collector { ranked, scene, judge, cue_tokens, examples: renown::examples(ranked, scene) };
    let mut offers = Vec::new();
    for naming in &namings {
        let mut own = if naming.argument.is_option() { collector.valueless(naming) } else { Vec::new() };
        if naming.argument.takes_value() {
            own.extend(collector.known_values(naming));
            own.extend(value::offers(naming, &collector));
            own.extend(match naming.argument.kind() {
                Kind::Sentence => sentence::offers(naming, ranked, scene),
                _ => collector.free_text(naming),
            });
        }
        if !own.is_empty() {
            let evidence = collector.of_argument(naming);
            own.iter_mut().for_each(|offer| offer.evidence += &evidence);
            offers.append(&mut own);
        }
    }
    offers.extend(scene.request.mentions.iter().flat_map(|mention| collector.pieces(mention, &namings)));
    offers.sort_by(|a, b| b.score().total_cmp(&a.score()));
    offers
}

impl<'a> Collector<'_, 'a> {
    /// What it is worth to use these tokens as a value: they are placed, and no longer speak for the command.
    pub(super) fn taking(&self, tokens: &Range<usize>) -> Evidence {
        let lost = tokens.clone().filter_map(|token| self.ranked.sole_credit(token)).map(|credit| credit.times(-1.0));
        let placed = tokens.clone().filter(|&token| self.scene.is_plain_value[token]).count();
        self.judge.count("value is placed", placed) + lost.sum()
    }

    /// What holds for the argument, whatever its value.
    fn of_argument(&self, naming: &Naming<'_>) -> Evidence {
        let (judge, argument, command) = (self.judge, naming.argument, self.ranked.command);
        let mut evidence = judge.own(format_args!("argument {}", argument.name));
        if naming.is_usual {
            return evidence + judge.when(argument.arity().min == 0, "optional positional");
        }
        let place = command.options.iter().position(|option| std::ptr::eq(option, argument));
        let lateness = place.map_or(0.0, |place| place as f32 / command.options.len() as f32);
        let is_short = |spelling: &str| !spelling.starts_with("--") && spelling.len() <= 2;
        evidence += judge.word(format_args!("option {}", argument.name))
            + judge.weigh("option is a habit", naming.habit)
            + judge.weigh("option is a habit, root", naming.habit.sqrt())
            + judge.when(argument.spellings().any(is_short), "option has a letter")
            + judge.when(!argument.cues.is_empty(), "option has cues")
            + judge.when(argument.effects.contains(&Effect::Destructive), "option is destructive")
            + judge.weigh("option is listed late", lateness)
            + judge.when(argument.help.is_empty(), "option has no help")
            + self.renown(argument)
            + judge.count("words in the option's name", argument.name.trim_start_matches('-').matches('-').count())
            // The more options there are, the likelier one matches by chance.
            + judge.weigh("option is one of many", (command.options.len() as f32).ln_1p().sqrt());
        evidence + naming.hints.shared.clone()
    }

    /// What the rest of the help says of how much an option is used, and for what.
    fn renown(&self, option: &Argument) -> Evidence {
        let (judge, command) = (self.judge, self.ranked.command);
        if judge.family.has_phrases() {
            return Evidence::default();
        }
        let examples = self.examples.iter().filter(|example| example.uses(option));
        let is_other = |other: &&Argument| !std::ptr::eq(*other, option);
        let referrals = command.options.iter().filter(is_other).filter(|it| renown::mentions(&it.help, option));
        judge.weigh("option is in the examples", examples.clone().count() as f32 / (self.examples.len() + 1) as f32)
            + judge.when(examples.clone().next().is_some(), "option is in an example")
            + judge.weigh("option is in a like example", examples.map(|it| it.likeness).fold(0.0, f32::max))
            + judge.weigh("option is referred to", (referrals.count() as f32).ln_1p())
            + judge.weigh("option has long help", (option.help.len() as f32).ln_1p().sqrt())
    }

    /// A switch, or an option whose value must be asked for.
    fn valueless(&self, naming: &Naming<'a>) -> Vec<Offer<'a>> {
        let (judge, argument) = (self.judge, naming.argument);
        let is_switch = argument.arity().min == 0;
        if naming.is_usual && !is_switch {
            return Vec::new();
        }
        let kind = match (is_switch, self.scene.is_plain_value.contains(&true)) {
            (true, _) => "switch",
            (false, true) => "option lacks a value, among values",
            (false, false) => "option lacks a value",
        };
        let style = judge.when(!is_switch, format_args!("option lacks a value in {}", phrasing::style(self.scene)));
        let offer =
            |support: &str| Offer::new(argument, Vec::new(), judge.note(kind) + judge.note(support) + style.clone());
        let cued = |cue: &Cue<'_>| {
            let evidence =
                judge.note(if is_switch { "cue for a switch" } else { "cue with no value" }) + cue.worth(judge);
            let claims = cue::shared_among(&cue.found, &evidence);
            Offer {
                claims,
                is_guess: matches!(cue.source, Source::Name | Source::Convention),
                ..offer("option by cue")
            }
        };
        let mut offers: Vec<_> =
            naming.cues.iter().filter(|cue| is_switch || cue.slot == Slot::Anywhere).map(cued).collect();
        if offers.is_empty() {
            let mut guess = Offer { is_guess: true, ..offer("option by hints") }.hinted(naming.hints.claims());
            let is_echo = guess.claims.iter().all(|claim| self.ranked.is_asked_by(claim.token));
            guess.evidence += judge.when(is_echo, "option echoes the command");
            // "delete" asks for a command that destroys, and not for each of its options that say "remove".
            if is_echo && self.ranked.command.effects.contains(&Effect::Destructive) && !judge.family.has_phrases() {
                guess.claims.clear();
            }
            // What destroys data must be asked for.
            let may_be_habit = is_switch && !argument.effects.contains(&Effect::Destructive);
            let is_habit = may_be_habit && (naming.habit > 0.0 || naming.hints.has_form);
            return match (guess.claims.is_empty(), is_habit) {
                (false, _) => vec![guess],
                (true, true) => vec![Offer { is_guess: true, ..offer("option by habit") }],
                (true, false) => Vec::new(),
            };
        }
        offers = offers.into_iter().map(|offer| offer.hinted(naming.hints.claims())).collect();
        offers
    }

    /// Choices and other known values: asked for by name, by one of their phrases, or in learned words.
    fn known_values(&self, naming: &Naming<'a>) -> Vec<Offer<'a>> {
        let (judge, request, argument) = (self.judge, self.scene.request, naming.argument);
        let unlisted = argument.choices.iter().filter(|choice| !argument.values.contains_key(*choice));
        let listed = argument.values.iter().map(|(value, phrases)| (value, &phrases[..]));
        let mut offers = Vec::new();
        for (value, phrases) in listed.chain(unlisted.map(|choice| (choice, &[][..]))) {
            let target = wording::value_target(argument, value);
            let mut learned = Hints::default();
            learned.learn(self.ranked.wording.pulls(&target), "known value", self.ranked);
            let is_default = argument.default.as_ref().is_some_and(|default| default == value);
            let offer = |support: &str| {
                let evidence = judge.note(support)
                    + judge.when(!naming.is_usual, "known value of an optional argument")
                    + judge.when(is_default, "known value is the default")
                    + judge.own(format_args!("argument {target}"))
                    + learned.shared.clone();
                Offer::new(argument, vec![value.clone()], evidence)
            };
            let before = offers.len();
            let spellings = phrases.iter().chain(phrases.is_empty().then_some(value));
            for found in spellings.flat_map(|phrase| self.scene.lexicon.find(phrase)) {
                let (first, tokens) = (&request.tokens[found.first()], found.first()..found.last() + 1);
                // A bare choice such as `all` or `text` is more often just a word.
                let is_vague = phrases.is_empty() && (first.is_stop || first.is(Class::Generic))
                    || !argument.values.is_empty() && !argument.values.contains_key(value);
                let evidence = judge.note(if is_vague { "word for a vague value" } else { "word for a known value" })
                    + judge.count("cue is longer", found.words.len() - 1)
                    + judge.when(found.likeness != Likeness::Word, "cue is misspelt")
                    + judge.when(self.ranked.is_asked_by(found.first()), "known value asks for the command");
                let support = if is_vague { "vague value" } else { "known value" };
                let named = Offer { claims: cue::shared_among(&found, &evidence), ..offer(support) };
                let hints = learned.claims().chain(naming.hints.claims_for(&tokens, self.ranked, self.scene));
                offers
                    .push(named.supported(cue::support(&naming.cues, &tokens, is_vague, judge, request)).hinted(hints));
            }
            if offers.len() == before && !learned.is_empty() {
                let guess = Offer { is_guess: true, ..offer("known value by hints") }.hinted(learned.claims());
                offers.extend((!guess.claims.is_empty()).then_some(guess));
            }
        }
        offers
    }

    /// Unquoted text that runs on from a cue, or up to one.
    fn free_text(&self, naming: &Naming<'a>) -> Vec<Offer<'a>> {
        let (judge, request, kind) = (self.judge, self.scene.request, naming.argument.kind());
        let tokens = &request.tokens;
        let is_keyword = |at: usize| {
            let is_commands = |field: super::rank::Field| field.names() || field == super::rank::Field::Topic;
            !tokens[at].is_stop
                && !tokens[at].is(Class::Generic)
                && tokens[at].quote.is_none()
                && !self.ranked.credit(at).is_some_and(|credit| is_commands(credit.field))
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
        let run = |cue: &Cue<'_>| {
            if cue.slot == Slot::Previous {
                let end = cue.found.first();
                let is_part = |&at: &usize| kind == Kind::Keywords && goes_on(at) && tokens[at].pause == Pause::None;
                return (0..end).rev().take_while(is_part).last().map(|start| start..end);
            }
            let start = (cue.found.last() + 1..tokens.len()).find(|&at| !tokens[at].is(Class::Filler))?;
            let is_joined = |at: usize| at == start || tokens[at - 1].pause == Pause::None;
            (start..tokens.len()).take_while(|&at| goes_on(at) && is_joined(at)).last().map(|last| start..last + 1)
        };
        let offer = |run: Range<usize>| {
            let evidence = self.taking(&run)
                + judge.note(format_args!("free {kind:?}"))
                + judge.when(!naming.is_usual, "value of an optional argument")
                + judge.weigh("free text is long", (run.len() as f32).ln());
            let support = cue::support(&naming.cues, &run, true, judge, request);
            let text = request.source(&run).to_owned();
            Offer { tokens: run, ..Offer::new(naming.argument, vec![text], evidence) }.supported(support)
        };
        let leads = naming.cues.iter().filter(|cue| cue.slot != Slot::Anywhere || kind == Kind::Text);
        leads.filter_map(run).map(offer).collect()
    }

    /// A size or a range, shared between two arguments that take one piece each.
    fn pieces(&self, mention: &Mention, namings: &[Naming<'a>]) -> Vec<Offer<'a>> {
        let Value::Parts(kind, parts) = &mention.value else { return Vec::new() };
        let [(first_name, first_text), (second_name, second_text)] = &parts[..] else { return Vec::new() };
        let takers = |name: &str, text: &str| -> Vec<_> {
            let suits = |argument: &Argument| {
                argument.parts == [name]
                    && (argument.kind() == Kind::Date) == (*kind == Kind::Date)
                    && (argument.kind() != Kind::Int || text.parse::<i64>().is_ok())
            };
            namings.iter().filter(|naming| suits(naming.argument)).collect()
        };
        let offer = |(first, second): (&Naming<'a>, &Naming<'a>)| {
            let cues = [&first.cues[..], &second.cues].concat();
            let support = cue::support(&cues, &mention.tokens, false, self.judge, self.scene.request);
            let evidence = self.taking(&mention.tokens)
                + self.judge.note("two values at once")
                + self.judge.own(format_args!("pieces {}", first.argument.name));
            let partner = Some(Use { argument: second.argument, values: vec![second_text.clone()] });
            let offer = Offer::new(first.argument, vec![first_text.clone()], evidence);
            Offer { partner, tokens: mention.tokens.clone(), ..offer }.supported(support)
        };
        takers(first_name, first_text).into_iter().zip(takers(second_name, second_text)).map(offer).collect()
    }
}
