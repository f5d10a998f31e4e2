//! Requests whose steps are not spelled out as they are to run: "delete a.txt after copying it to old", and "move a.txt
//! to old and b.txt to new".

use std::ops::Range;

use super::restating::{Restated, Restatement};
use super::{Mention, Pause, Request, holds, mask};

/// An order, as its verb and the words after it.
struct Step<'r> {
    verb: &'r str,
    rest: Range<usize>,
}

impl Request<'_> {
    /// The same steps as they are to run, each with its verb, and with "it" written out.
    pub(super) fn in_running_order(&self) -> Option<Restatement> {
        let text =
            self.around_an_action().or_else(|| self.with_last_step_first()).or_else(|| self.with_verb_repeated());
        Some(Restatement { text: text?, kind: Restated::Wholly })
    }

    /// "A after doing B" and "before doing B, A".
    fn around_an_action(&self) -> Option<String> {
        let (actions, count) = (self.mentions("action"), self.words.len());
        let led_by = |phrase: &str| {
            let lead = |action: &Mention| {
                (0..action.words.start).find(|&at| self.phrase_end(phrase, at) == Some(action.words.start))
            };
            actions.iter().find_map(|action| Some((lead(action)?, action)))
        };
        let following = led_by("following");
        let (lead, action) = following.or_else(|| led_by("preceding"))?;
        let (main, rest) = if lead == 0 {
            let comma = (action.words.end..count - 1).find(|&at| self.words[at].pause >= Pause::Comma)? + 1;
            (comma..count, action.words.end..comma)
        } else {
            (0..lead, action.words.end..count)
        };
        let (main, other) = (self.step_in(main)?, Step { verb: action.text(), rest });
        let thing = self.object_of(if lead == 0 { &other } else { &main });
        Some(self.joined(if following.is_some() { [other, main] } else { [main, other] }, thing))
    }

    /// "delete old, but pack it into old.tar first"
    fn with_last_step_first(&self) -> Option<String> {
        let last = self.words.len() - 1;
        let but = (1..last).find(|&at| self.words[at].lower == "but" && holds(self.saying("beforehand"), last))?;
        let (main, other) = (self.step_in(0..but)?, self.step_in(but + 1..last)?);
        let thing = self.object_of(&main);
        Some(self.joined([other, main], thing))
    }

    fn with_verb_repeated(&self) -> Option<String> {
        let count = self.words.len();
        let first = self.step_in(0..count)?;
        let aims = self.saying("heading_to");
        let names = self.mentions("name");
        // A name, a "to" and another name, right after an earlier destination.
        let opens_pair = |&at: &usize| {
            let is_pair = |name: &Mention| name.words.start == at && holds(aims, name.words.end);
            self.is_clause_start(at) && aims & mask(first.rest.start..at) != 0 && names.iter().any(|it| is_pair(it))
        };
        let is_name = |&at: &usize| !holds(self.saying("verb") | self.saying("editing"), at);
        let starts: Vec<_> = first.rest.clone().filter(opens_pair).filter(is_name).collect();
        let mut text = self.between(0..*starts.first()?).to_owned();
        for (&start, end) in starts.iter().zip(starts[1..].iter().copied().chain([count])) {
            let joint = if holds(self.saying("joiner"), start - 1) { "" } else { ", then" };
            text += &format!("{joint} {} {}", first.verb, self.between(start..end));
        }
        Some(text)
    }

    /// Nothing, unless the words start with an order to change something.
    fn step_in(&self, words: Range<usize>) -> Option<Step<'_>> {
        let verb = words.clone().find(|&at| !holds(self.saying("opener"), at))?;
        let end = self.phrase_end("changing", verb).filter(|&end| end < words.end)?;
        Some(Step { verb: self.between(verb..end), rest: end..words.end })
    }

    /// What the step works on, up to where its destination starts.
    fn object_of(&self, step: &Step<'_>) -> &str {
        let end = step.rest.clone().skip(1).find(|&at| holds(self.saying("heading_to"), at));
        self.between(step.rest.start..end.unwrap_or(step.rest.end))
    }

    fn joined(&self, steps: [Step<'_>; 2], thing: &str) -> String {
        let spelled_out = |Step { verb, mut rest }: Step<'_>| {
            let is_pronoun = rest.clone().next().is_some_and(|at| ["it", "them"].contains(&&*self.words[at].lower));
            rest.start += usize::from(is_pronoun);
            match () {
                () if rest.is_empty() => format!("{verb} {thing}"),
                () if is_pronoun || holds(self.saying("heading_to"), rest.start) => {
                    format!("{verb} {thing} {}", self.between(rest))
                }
                () => format!("{verb} {}", self.between(rest)),
            }
        };
        steps.map(spelled_out).join(", then ")
    }
}
