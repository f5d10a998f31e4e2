//! Telling from a request's words alone that a pattern cannot fit, so that it need not be unpacked or tried.
//!
//! Invariant: a cue never rules out a pattern that would match. It may let through one that does not.

use std::borrow::Cow;

use borsh::{BorshDeserialize, BorshSerialize};

use super::pattern::Element;

/// A hash of a word or of a phrase's number.
type Key = [u8; 2];

/// Alternatives, of which one must hold. An alternative is a list of groups, and holds if a key of each group is heard.
/// Every list of keys or groups follows its length.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) struct Cue(pub(super) Cow<'static, [u8]>);

/// The words of one request, and the phrases that it may hold.
pub(in crate::planner::tasks) struct Heard(Box<[u64; 1 << 10]>);

/// Keys of which a match needs one.
struct Group {
    keys: Vec<Key>,
    /// The length of its shortest word: short words are in most requests.
    rarity: usize,
}

const RARITY_OF_A_PHRASE: usize = 4;

fn key(text: &[u8]) -> Key {
    (crate::text::table::hash(text) as u16).to_le_bytes()
}

fn phrase_key(phrase: usize) -> Key {
    key(&(phrase as u64).to_le_bytes())
}

fn groups(run: &[Element]) -> Vec<Group> {
    let of_element = |element: &Element| match element {
        Element::Word(word) | Element::Exact(word) | Element::Stem(word) => {
            vec![Group { keys: vec![key(word.as_bytes())], rarity: word.len() }]
        }
        Element::Phrase(phrase) => vec![Group { keys: vec![phrase_key(*phrase)], rarity: RARITY_OF_A_PHRASE }],
        Element::Peek(inner) => groups(std::slice::from_ref(inner)),
        Element::Any(choices) => Vec::from_iter(union(choices)),
        Element::Slot(_) | Element::Optional(_) | Element::Gap | Element::Start | Element::End => Vec::new(),
    };
    run.iter().flat_map(of_element).collect()
}

/// Nothing, if one of the choices needs no word.
fn union(choices: &[Vec<Element>]) -> Option<Group> {
    choices.iter().try_fold(Group { keys: Vec::new(), rarity: usize::MAX }, |mut all, choice| {
        let rarest = groups(choice).into_iter().max_by_key(|group| group.rarity)?;
        all.keys.extend(rarest.keys);
        Some(Group { rarity: all.rarity.min(rarest.rarity), ..all })
    })
}

fn with_length(list: Vec<Key>) -> Option<Vec<Key>> {
    Some([vec![u16::try_from(list.len()).ok()?.to_le_bytes()], list].concat())
}

fn lists(mut rest: &[Key]) -> impl Iterator<Item = &[Key]> {
    std::iter::from_fn(move || {
        let length = u16::from_le_bytes(*rest.split_off_first()?);
        rest.split_off(..usize::from(length))
    })
}

impl Cue {
    /// For a pattern that needs all these runs. With none, it always holds.
    pub(super) fn of<'a>(runs: impl IntoIterator<Item = &'a Vec<Element>>) -> Self {
        let mut groups: Vec<_> = runs.into_iter().flat_map(|run| groups(run)).collect();
        groups.sort_by_key(|group| group.keys.len());
        let groups = groups.into_iter().filter_map(|group| with_length(group.keys)).flatten().collect();
        // What is too long to write down asks for nothing.
        Self(with_length(groups).unwrap_or_else(|| vec![[0; 2]]).into_flattened().into())
    }

    pub(super) fn any(cues: impl IntoIterator<Item = Self>) -> Self {
        Self(cues.into_iter().flat_map(|cue| cue.0.into_owned()).collect())
    }
}

impl Heard {
    /// `phrases` has the cue of each phrase, in order: a phrase uses only earlier ones.
    pub(super) fn of<'a>(words: impl Iterator<Item = &'a str>, phrases: impl Iterator<Item = &'a Cue>) -> Self {
        let mut heard = Self(Box::new([0; 1 << 10]));
        words.for_each(|word| heard.add(key(word.as_bytes())));
        for (phrase, cue) in phrases.enumerate() {
            if heard.allows(cue) {
                heard.add(phrase_key(phrase));
            }
        }
        heard
    }

    /// Rules out nothing.
    #[cfg(test)]
    pub(in crate::planner::tasks) fn everything() -> Self {
        Self(Box::new([u64::MAX; 1 << 10]))
    }

    pub(in crate::planner::tasks) fn allows(&self, cue: &Cue) -> bool {
        let (keys, _) = cue.0.as_chunks();
        lists(keys).any(|groups| lists(groups).all(|group| group.iter().any(|key| self.has(*key))))
    }

    pub(in crate::planner::tasks) fn allows_phrase(&self, phrase: usize) -> bool {
        self.has(phrase_key(phrase))
    }

    fn add(&mut self, key: Key) {
        let key = usize::from(u16::from_le_bytes(key));
        self.0[key / 64] |= 1 << (key % 64);
    }

    fn has(&self, key: Key) -> bool {
        let key = usize::from(u16::from_le_bytes(key));
        self.0[key / 64] >> (key % 64) & 1 == 1
    }
}
