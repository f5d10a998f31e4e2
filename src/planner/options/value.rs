//! A typed value of the request as the value of an argument: what the words around it say.
//!
//! Invariants: what the request rules out or wants kept is no operand of a command that destroys. A file that is listed
//! together with an input is no output.

use std::ops::Range;

use super::cue;
use super::english::Class;
use super::form::{self, Fit};
use super::model::Evidence;
use super::offers::{Collector, Naming, Offer};
use super::request::{Mention, Pause, Presence, Value};
use super::{hint, phrasing};
use crate::manifest::{Effect, Kind, Role, formats};
use crate::text::terms;

/// How many tokens before a path may say whether it is read or written.
const DIRECTION_REACH: usize = 5;

pub(super) fn offers<'a>(naming: &Naming<'a>, collector: &Collector<'_, 'a>) -> Vec<Offer<'a>> {
    let (scene, kind) = (collector.scene, naming.argument.kind());
    let is_named = naming.is_usual || !naming.cues.is_empty() || !naming.hints.is_empty();
    let is_shaped = !naming.argument.shapes.is_empty() || !naming.argument.values.is_empty();
    let is_possible = |mention: &&Mention| {
        let is_plain = scene.is_plain_value[mention.tokens.clone()].contains(&true);
        let is_word = !is_plain && matches!(mention.value, Value::Word | Value::Identifier | Value::List(_));
        if is_word && !naming.is_usual && !is_shaped && naming.argument.members.is_empty() {
            !naming.cues.is_empty()
                || naming.hints.adjoin(&mention.tokens, scene)
                || kind == Kind::Folder
                || mention.text.starts_with('.')
        } else {
            let shows_kind = mention.value == Value::Separator || form::is_size(&mention.text);
            is_named
                || is_shaped
                || shows_kind
                || kind != Kind::Any
                || collector.ranked.command.options.len() <= FEW_OPTIONS
        }
    };
    let placing = |mention| Placing { naming, collector, mention, kind };
    scene.request.mentions.iter().filter(is_possible).filter_map(|mention| placing(mention).offer()).collect()
}

/// Among so few options, one may be meant although nothing names it and nothing is known about its value.
const FEW_OPTIONS: usize = 12;

/// One mention as the value of one argument.
struct Placing<'s, 'a> {
    naming: &'s Naming<'a>,
    collector: &'s Collector<'s, 'a>,
    mention: &'s Mention,
    kind: Kind,
}

impl<'a> Placing<'_, 'a> {
    fn offer(&self) -> Option<Offer<'a>> {
        let Self { naming, collector, mention, kind } = *self;
        let (argument, judge, scene, request) =
            (naming.argument, collector.judge, collector.scene, collector.scene.request);
        let Fit { mut evidence, mut values, needs_bridge, is_evident } = form::fit(argument, mention, request, judge)?;
        let first = &request.tokens[mention.tokens.start];
        let is_plain = scene.is_plain_value[mention.tokens.clone()].contains(&true);
        // The `S3` of "an S3 bucket" is the catalog's own word.
        let is_own_name = collector.ranked.command.path.split(' ').any(|word| word == first.lower);
        let is_identifier = mention.value == Value::Identifier && !is_plain && !is_evident;
        if needs_bridge && !naming.is_usual
            || is_identifier && is_own_name
            || first.is(Class::Particle) && !is_plain && !is_evident
            || self.is_ruled_out()
            || self.is_a_file_for_a_name()
            || !is_evident && self.is_of_the_commands_title()
            || self.loses_its_unit()
        {
            return None;
        }
        let is_left_out = first.is_negated && hint::denies(argument);
        // curl's `--data` takes a text, or a file after an `@`.
        let file_mark = argument.prefixes.iter().find(|(_, role)| **role == Role::Input).map(|(mark, _)| mark);
        if let Some(mark) = file_mark.filter(|_| mention.value == Value::Path(Presence::File) && !kind.is_place()) {
            values.iter_mut().filter(|value| !value.starts_with(mark)).for_each(|value| value.insert_str(0, mark));
        }
        let form = if is_plain { "plain" } else { "loose" };
        evidence += collector.taking(&mention.tokens)
            + judge.when(!naming.is_usual, "value of an optional argument")
            + judge.note(format_args!("{kind:?} from {form} {}", mention.value))
            + judge.word(format_args!("{} from {form} {}", argument.name, mention.value))
            + judge.when(first.is_negated, if is_left_out { "value is left out" } else { "value is negated" })
            + judge.when(first.is_spared, "value is to be kept")
            + judge.when(first.is_aside, "value is an aside")
            + judge.when(first.quote == Some('`') && scene.ranking.is_known[mention.tokens.start], "value is a term")
            + self.neighbours()
            + self.labels(form);
        let is_file = matches!(mention.value, Value::Path(_) | Value::Url);
        // Most files are the command's input or output, whatever else could take their format.
        evidence += judge.when(is_file && !naming.is_usual && kind.is_place(), "file for an optional argument")
            + judge.when(is_file && !kind.is_place() && !is_evident, "file for what is no file")
            // A file that was found by a part of its name, or by its format, may be a mere word.
            + judge.when(is_file && !is_plain && request.source(&mention.tokens) != mention.text, "file by a word");
        let is_misplaced = scene.is_shaped[mention.tokens.clone()].contains(&true)
            && !values.iter().any(|value| form::has_shape(argument, value));
        evidence += judge.when(is_misplaced, "place has another argument's shape");
        let introduction = if kind.is_place() { self.introduction() } else { None };
        if let Some(introduction) = introduction {
            evidence += judge.note(introduction) + judge.when(!is_plain, format_args!("{introduction}, as a word"));
        }
        if let Some(role) = argument.role().filter(|_| kind.is_place() && argument.output_with.is_empty()) {
            evidence += self.direction(role);
        }
        let is_any_word =
            !is_plain && matches!(mention.value, Value::Word | Value::Identifier | Value::Number(_) | Value::List(_));
        if is_any_word {
            evidence += self.as_word(is_evident);
        }
        let must_adjoin = is_any_word && introduction.is_none();
        let support = cue::support(&naming.cues, &mention.tokens, must_adjoin, judge, request);
        let is_cued = !support.claims.is_empty();
        // A stray number names nothing.
        if !is_cued && matches!((&mention.value, kind), (Value::Number(_), Kind::Name | Kind::Regex)) && !is_evident {
            return None;
        }
        // Where an overlay gives the words, an option that none of them names must not swallow a value.
        let is_unnamed = !is_cued && !naming.is_usual && !naming.hints.adjoin(&mention.tokens, scene);
        if is_unnamed && judge.family.has_phrases() && !is_evident && !kind.is_place() && argument.members.is_empty() {
            return None;
        }
        let offer = Offer::new(argument, values, evidence);
        let offer =
            Offer { tokens: mention.tokens.clone(), needs_bridge, is_guess: !is_cued && !naming.is_usual, ..offer };
        let mut offer =
            offer.supported(support).hinted(naming.hints.claims_for(&mention.tokens, collector.ranked, scene));
        let is_named = offer.claims.iter().any(|claim| !request.tokens[claim.token].is_stop);
        offer.evidence += judge
            .when(offer.is_guess, if is_named { "value by hints" } else { "value by its form alone" })
            + judge.when(offer.is_guess && !is_named && kind == Kind::Any, "value by nothing")
            + judge.when(is_any_word && !is_cued && naming.is_usual, "word with no cue");
        // What destroys data, or takes a value for a secret, must be asked for in so many words.
        let is_grave = argument.effects.contains(&Effect::Destructive)
            || argument.is_secret() && (!is_evident || kind == Kind::Pair);
        let needs_naming = argument.is_option() && is_grave;
        (is_named || !needs_naming).then_some(offer)
    }

    /// The 2 of "2 minutes" is no value for an argument that counts seconds.
    fn loses_its_unit(&self) -> bool {
        let is_number = matches!(self.mention.value, Value::Number(_));
        let amount = is_number.then(|| self.collector.scene.request.unit_of(self.mention)).flatten();
        let Some(&Value::Quantity(number, unit)) = amount.map(|amount| &amount.value) else { return false };
        form::in_stated_unit(self.naming.argument, number, unit).is_some_and(|stated| stated != self.mention.text)
    }

    /// "heatmap of sst.nc" names the input, and no variable, whether that file is there or not.
    fn is_a_file_for_a_name(&self) -> bool {
        let mut formats = self.collector.ranked.command.arguments().flat_map(|argument| &argument.formats);
        self.kind == Kind::Name && formats.any(|format| formats::is(&self.mention.text, format))
    }

    /// The capital of "for Science On a Sphere" makes no variable of the word.
    fn is_of_the_commands_title(&self) -> bool {
        let (Range { start, end }, request) = (self.mention.tokens.clone(), self.collector.scene.request);
        let is_capitalised = |at: usize| {
            let text = &request.tokens[at].text;
            text.starts_with(char::is_uppercase) && text.chars().skip(1).all(char::is_lowercase)
        };
        self.kind == Kind::Name
            && end < request.tokens.len()
            && (start..=end).all(is_capitalised)
            && self.collector.ranked.credit(start).is_some()
    }

    fn is_ruled_out(&self) -> bool {
        let (request, argument) = (self.collector.scene.request, self.naming.argument);
        let tokens = &request.tokens[self.mention.tokens.clone()];
        let is_excluded = || argument.is_option() && hint::denies(argument);
        let destroys = argument.effects.contains(&Effect::Destructive)
            || self.collector.ranked.command.effects.contains(&Effect::Destructive);
        let is_output = argument.role() == Some(Role::Output) && self.kind.is_place();
        tokens.iter().any(|token| token.is_forbidden || token.is_spared && destroys) && !is_excluded()
            || is_output && (self.is_source() || self.is_listed_with_inputs())
    }

    /// Whether the words around it say that it is read, even if the command cannot read it: "convert a.nc to …", "update
    /// a.txt from b.txt", "replace a.txt with b.txt".
    fn is_source(&self) -> bool {
        let (request, Range { start, end }) = (self.collector.scene.request, self.mention.tokens.clone());
        let (before, after) = (request.word_before(start), request.word_after(end));
        let says = |at: Option<usize>, words: &[&str]| at.is_some_and(|at| request.tokens[at].says(words));
        let opens_order = before.is_some_and(|at| request.opens_clause(at) && request.tokens[at].is(Class::FromInput));
        let is_there = matches!(self.mention.value, Value::Path(Presence::File | Presence::Folder));
        let is_replacement =
            says(before, &["with", "by"]) && request.tokens[..start].iter().any(|it| it.is(Class::Replacing));
        opens_order && says(after, &["to", "into"])
            || matches!(&request.tokens[..start], [.., out, of] if out.says(&["out"]) && of.says(&["of"]))
            || is_there && (says(before, &["from", "match"]) || is_replacement)
    }

    /// In "warp a.tif and b.tif", neither is the output.
    fn is_listed_with_inputs(&self) -> bool {
        let (request, start) = (self.collector.scene.request, self.mention.tokens.start);
        let is_there = self.mention.value == Value::Path(Presence::File);
        let is_list_of_it = |list: &&Mention| {
            matches!(list.value, Value::List(_)) && list.tokens.contains(&start) && request.is_value[list.tokens.start]
        };
        request.mentions.iter().filter(is_list_of_it).any(|list| {
            if list.tokens.start < start {
                request.tokens[start - 1].is(Class::Joiner) || is_there && self.naming.argument.is_option()
            } else {
                let is_aimed_at = request.word_before(start).is_some_and(|at| request.tokens[at].is(Class::ToOutput));
                is_there
                    && !is_aimed_at
                    && request.tokens.get(self.mention.tokens.end).is_some_and(|it| it.is(Class::Joiner))
            }
        })
    }

    /// The words on either side, which the table knows for each argument's name.
    fn neighbours(&self) -> Evidence {
        let (request, judge, name) = (self.collector.scene.request, self.collector.judge, &self.naming.argument.name);
        let before = request.word_before(self.mention.tokens.start).and_then(|at| request.stem(at));
        let after = request.word_after(self.mention.tokens.end).and_then(|at| request.stem(at));
        let before = before.map(|stem| judge.word(format_args!("{name} after {stem}")));
        let after = after.map(|stem| judge.word(format_args!("{name} before {stem}")));
        before.into_iter().chain(after).sum()
    }

    /// Which values go with the words that any program's help uses for this argument.
    fn labels(&self, form: &str) -> Evidence {
        let (request, judge) = (self.collector.scene.request, self.collector.judge);
        let before = request.word_before(self.mention.tokens.start).and_then(|at| request.stem(at)).unwrap_or("^");
        let place = if self.naming.argument.is_option() { "option" } else { "operand" };
        let (labels, value) = (&self.naming.labels, &self.mention.value);
        let each = labels.iter().map(|label| {
            judge.word(format_args!("{form} {value} for {place} {label}"))
                + judge.word(format_args!("{place} {label} after {before}"))
        });
        each.sum::<Evidence>().times((labels.len().max(1) as f32).sqrt().recip())
    }

    /// Whether an ordinary word looks like the user's own name for something.
    fn as_word(&self, is_evident: bool) -> Evidence {
        let (collector, at) = (self.collector, self.mention.tokens.start);
        let (judge, request) = (collector.judge, collector.scene.request);
        let token = &request.tokens[at];
        let is_common =
            token.is(Class::Generic) || token.is(Class::Action) || token.is(Class::Extension) || token.is_stop;
        let ends_phrase = request.word_after(self.mention.tokens.end).is_none_or(|next| request.tokens[next].is_stop);
        let is_called = at > 0 && request.tokens[at - 1].says(&["named", "called"]);
        let has_ending = terms::stem(&token.lower).len() + 1 < token.lower.len();
        let cue = if is_evident { "evident word is a cue" } else { "word is a cue" };
        let mut evidence = judge.when(collector.scene.ranking.is_known[at], "word is the catalog's")
            + judge.when(collector.cue_tokens.contains(&at), cue)
            + judge.when(is_common, "word is common")
            + judge.when(token.is(Class::FolderNoun) || token.is(Class::FileNoun), "word is a noun for a path")
            + judge.when(token.text.chars().skip(usize::from(at == 0)).any(char::is_uppercase), "word has capitals")
            + judge.weigh("word is common in requests", collector.scene.lexicon.commonness[at])
            + judge.when(collector.scene.lexicon.commonness[at] == 0.0, "word is in no request")
            + judge.when(at > 0 && collector.ranked.is_asked_by(at - 1), "word follows the command's")
            + judge.when(self.mention.tokens.end == request.tokens.len(), "word ends the request")
            + judge.when(token.text.contains('-'), "word has a hyphen")
            + judge.when(has_ending, "word has an English ending")
            + judge.when(is_called, "word is called so")
            + judge.when(ends_phrase, "word ends a phrase")
            + judge.when(at == 0, "word opens the request")
            + judge.when(at > 0 && request.tokens[at - 1].says(&["a", "an"]), "word is indefinite")
            + judge.when(!self.naming.is_usual, "word for an optional argument")
            + judge.note(format_args!("word in {}", phrasing::style(collector.scene)))
            + judge.when(request.pause_between(at, request.tokens.len() - 1) == Pause::Sentence, "word in an opening");
        if let Some(stem) = request.stem(at) {
            evidence += judge.word(format_args!("value is {stem}"));
        }
        if let Some(before) = request.word_before(at).and_then(|before| request.stem(before)) {
            evidence += judge.word(format_args!("value after {before}"));
        }
        evidence
    }

    /// What "the folder" or "a file" beside a name says about it.
    fn introduction(&self) -> Option<&'static str> {
        let request = self.collector.scene.request;
        let before = request.word_before(self.mention.tokens.start).map(|at| &request.tokens[at]);
        let after = request.word_after(self.mention.tokens.end).map(|at| &request.tokens[at]);
        let is_beside = |class| [before, after].into_iter().flatten().any(|token| token.is(class));
        let is_inside = before.is_some_and(|token| token.says(&["in", "into", "inside", "under", "to"]));
        match self.kind {
            Kind::Folder | Kind::Path if is_beside(Class::FolderNoun) => Some("called a folder"),
            Kind::File if is_beside(Class::FolderNoun) && formats::extension(&self.mention.text).is_none() => {
                Some("file is called a folder")
            }
            Kind::File | Kind::Path if is_beside(Class::FileNoun) => Some("called a file"),
            Kind::Folder if is_inside => Some("folder after in"),
            _ => None,
        }
    }

    /// What the words before a path, and its being there or not, say about its being read or written.
    fn direction(&self, role: Role) -> Evidence {
        let (request, judge, start) = (self.collector.scene.request, self.collector.judge, self.mention.tokens.start);
        let first = match &self.mention.value {
            Value::List(members) => &request.mentions[members[0]],
            _ => self.mention,
        };
        let role = match (role, self.naming.is_usual) {
            (Role::Input, true) => "input",
            (Role::Input, false) => "side input",
            (Role::Output, true) => "output",
            (Role::Output, false) => "side output",
        };
        let is_close = |&at: &usize| request.tokens[at].pause < Pause::Sentence && !request.is_value[at];
        let before = (start.saturating_sub(DIRECTION_REACH)..start).rev().take_while(is_close);
        let mut before = before.filter(|&at| !request.tokens[at].is(Class::Filler)).enumerate();
        let lead =
            before.find(|&(_, at)| request.tokens[at].is(Class::ToOutput) || request.tokens[at].is(Class::FromInput));
        let mut evidence = Evidence::default();
        let mut is_aimed_at = false;
        if let Some((distance, at)) = lead {
            let word = if request.tokens[at].is(Class::ToOutput) { "to" } else { "from" };
            // "to x" names the destination, even if x is there and the source is not.
            is_aimed_at = distance == 0 && request.tokens[at].says(&["to", "into", "as", "onto"]);
            evidence += judge.weigh(format_args!("{role} after {word}"), ((distance + 1) as f32).recip());
            evidence += judge.word(format_args!("{role} after {}", request.tokens[at].lower));
        }
        let is_path = |other: &&Mention| matches!(other.value, Value::Path(_) | Value::Url);
        let is_first = request.mentions.iter().filter(is_path).all(|other| other.tokens.end > start);
        let aim = if is_aimed_at { ", aimed at" } else { "" };
        evidence
            + judge.note(format_args!("{role} is {}{aim}", first.value))
            + judge.note(format_args!("{role} comes {}", if is_first { "first" } else { "later" }))
    }
}
