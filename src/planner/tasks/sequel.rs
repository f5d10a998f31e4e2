//! Requests that go on from the one before: "only the .log ones", "same but recursive", "now delete them".

use super::Reading;
use super::compose::Carry;
use super::confidence::confidences;
use super::look::Look;
use super::read::Request;
use crate::planner::Planner;
use crate::planner::score::Weights;

/// With less confidence than this in a request, what builds on it is not sure either.
const PLAUSIBLE: f32 = 0.7;

/// The request in full, and what its "it" and "them" mean.
pub(super) fn resolve(planner: &Planner<'_>, text: &str, look: &Look<'_>, weights: &Weights) -> (String, Carry) {
    let mut carry = planner.context.last_file().map(Carry::of_file).unwrap_or_default();
    let earlier = planner.context.requests();
    let looks_back = |text: &str| {
        Request::read(text, planner.recipes(), look)
            .is_some_and(|it| amendment(&it).is_some() || it.saying("them") != 0)
    };
    if !looks_back(text) {
        return (text.to_owned(), carry);
    }
    let first = earlier.iter().rposition(|text| !looks_back(text)).unwrap_or(0);
    let (mut whole, mut left, mut picked) = (String::new(), None, None);
    for (index, next) in earlier[first..].iter().map(String::as_str).chain([text]).enumerate() {
        let added = Request::read(next, planner.recipes(), look).and_then(|it| amendment(&it).map(str::to_owned));
        match added.filter(|_| !whole.is_empty()) {
            Some(added) => whole = format!("{}, {added}", whole.trim_end_matches(['.', '?', '!', ' '])),
            None => {
                whole = picked.take().map_or_else(|| next.to_owned(), |files| format!("{files}, {next}"));
                carry = left.take().unwrap_or(carry);
            }
        }
        if first + index < earlier.len() {
            let with_object = |request: &Request<'_>, readings| (object(request).map(str::to_owned), readings);
            let (object, readings) =
                super::understand(planner, &whole, look, weights, carry.clone(), with_object).unwrap_or_default();
            let is_confident = confidences(&readings, weights).first() >= Some(&PLAUSIBLE);
            // What was not understood whole cannot say what "them" is.
            let best = readings.all.into_iter().next().filter(|best| best.unused == 0);
            let is_clear = |best: &Reading| is_confident && best.loose == 0 && best.carry.has_picked_files();
            picked = object.filter(|_| best.as_ref().is_some_and(is_clear));
            let remote = |best: Reading| best.carry.remote(!is_confident || best.loose != 0 || best.is_doubtful);
            left = Some(best.map(remote).unwrap_or_default());
        }
    }
    (whole, carry)
}

/// The "the 3 biggest files" of "show the 3 biggest files".
fn object<'r>(request: &'r Request<'_>) -> Option<&'r str> {
    let start = request.phrase_end("show", 0).or(request.phrase_end("find", 0)).unwrap_or(0);
    let start = start + usize::from(request.words.get(start)?.lower == "me");
    (start < request.words.len() && !request.is_in_question(0)).then(|| request.text_from(start))
}

/// What the request adds to the one before it, if that is what it does.
fn amendment<'r>(request: &'r Request<'_>) -> Option<&'r str> {
    let count = request.words.len();
    let start = request.phrase_end("again", 0).or_else(|| request.phrase_end("amending", 0).map(|_| 0))?;
    let gives_order = (start..count).any(|at| {
        request.is_clause_start(at)
            && request.class(at) == super::read::Class::Verb
            && request.phrase_end("amending", at).is_none()
    });
    (start < count && (start > 0 || !gives_order)).then(|| request.source(start..count))
}
