//! Lists that the build script packs, and whose items are unpacked one by one as a request needs them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Index;
use std::sync::OnceLock;

use borsh::{BorshDeserialize, BorshSerialize};

use super::cue::{Cue, Heard};
use crate::text::table;

const PACKED_HERE: &str = "the build script packed it with this code";

/// What can be told about an item without unpacking it.
pub(in crate::planner::tasks) trait Shelved: BorshSerialize + BorshDeserialize {
    fn label(&self) -> &str;
    fn cue(&self) -> Cue;
}

#[derive(Clone, Debug)]
pub(in crate::planner::tasks) struct Shelf<T>(Vec<Item<T>>);

#[derive(Clone, Debug)]
struct Item<T> {
    label: Cow<'static, [u8]>,
    cue: Cue,
    packed: &'static [u8],
    unpacked: OnceLock<Box<T>>,
}

/// A set of words.
#[derive(Clone, Debug, Default)]
pub(in crate::planner::tasks) struct Words {
    /// Sorted, one to a line.
    packed: &'static str,
    added: HashSet<String>,
}

fn put(out: &mut Vec<u8>, bytes: &[u8]) {
    bytes.serialize(out).expect("a vector takes any bytes");
}

fn take(rest: &mut &'static [u8]) -> &'static [u8] {
    let (length, after) = rest.split_first_chunk().expect(PACKED_HERE);
    let (bytes, after) = after.split_at(u32::from_le_bytes(*length) as usize);
    *rest = after;
    bytes
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Shelved> Item<T> {
    fn new(value: T) -> Self {
        let (label, cue) = (value.label().as_bytes().to_vec().into(), value.cue());
        Self { label, cue, packed: &[], unpacked: Box::new(value).into() }
    }

    fn get(&self) -> &T {
        self.unpacked.get_or_init(|| Box::new(borsh::from_slice(self.packed).expect(PACKED_HERE)))
    }

    fn is(&self, label: &str) -> bool {
        *self.label == *label.as_bytes()
    }
}

impl<T: Shelved> Shelf<T> {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn push(&mut self, value: T) {
        self.0.push(Item::new(value));
    }

    pub(super) fn set(&mut self, index: usize, value: T) {
        self.0[index] = Item::new(value);
    }

    /// Puts it last, and drops any other with its label.
    pub(super) fn supersede(&mut self, value: T) {
        self.0.retain(|item| !item.is(value.label()));
        self.push(value);
    }

    pub(in crate::planner::tasks) fn position(&self, label: &str) -> Option<usize> {
        self.0.iter().position(|item| item.is(label))
    }

    pub(in crate::planner::tasks) fn get(&self, label: &str) -> Option<&T> {
        self.position(label).map(|index| &self[index])
    }

    /// Unpacks them all.
    pub(in crate::planner::tasks) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(Item::get)
    }

    /// Those that a request's words do not rule out.
    pub(in crate::planner::tasks) fn cued(&self, heard: &Heard) -> impl Iterator<Item = &T> {
        self.0.iter().filter(|item| heard.allows(&item.cue)).map(Item::get)
    }

    pub(in crate::planner::tasks) fn cued_as(&self, label: &str, heard: &Heard) -> impl Iterator<Item = &T> {
        self.0.iter().filter(move |item| item.is(label) && heard.allows(&item.cue)).map(Item::get)
    }

    pub(super) fn cues(&self) -> impl Iterator<Item = &Cue> {
        self.0.iter().map(|item| &item.cue)
    }

    /// The labels and cues lie together, so that reading them touches few pages.
    pub(super) fn pack(&self, out: &mut Vec<u8>) {
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for item in &self.0 {
            put(&mut heads, &item.label);
            put(&mut heads, &item.cue.0);
            let start = bodies.len();
            item.get().serialize(&mut bodies).expect("a vector takes any bytes");
            put(&mut heads, &((bodies.len() - start) as u64).to_le_bytes());
        }
        put(out, &heads);
        put(out, &bodies);
    }

    pub(super) fn unpack(rest: &mut &'static [u8]) -> Self {
        let (mut heads, mut bodies, mut items) = (take(rest), take(rest), Vec::new());
        while !heads.is_empty() {
            let (label, cue) = (take(&mut heads).into(), Cue(take(&mut heads).into()));
            let length = u64::from_le_bytes(take(&mut heads).try_into().expect(PACKED_HERE));
            let packed = bodies.split_off(..length as usize).expect(PACKED_HERE);
            items.push(Item { label, cue, packed, unpacked: OnceLock::new() });
        }
        Self(items)
    }
}

impl<T: Shelved> Index<usize> for Shelf<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.0[index].get()
    }
}

impl Words {
    pub(in crate::planner::tasks) fn contains(&self, word: &str) -> bool {
        self.added.contains(word) || table::from_line(self.packed, word).lines().next() == Some(word)
    }

    pub(super) fn insert(&mut self, word: &str) {
        if !self.contains(word) {
            self.added.insert(word.to_owned());
        }
    }

    /// Those that start with `start`, in no order.
    pub(in crate::planner::tasks) fn starting<'a>(&'a self, start: &str) -> impl Iterator<Item = &'a str> {
        let packed = table::from_line(self.packed, start).lines().take_while(move |word| word.starts_with(start));
        packed.chain(self.added.iter().map(String::as_str).filter(move |word| word.starts_with(start)))
    }

    pub(super) fn pack(&self, out: &mut Vec<u8>) {
        let mut words: Vec<_> = self.starting("").collect();
        words.sort_unstable();
        put(out, words.iter().flat_map(|word| [word, "\n"]).collect::<String>().as_bytes());
    }

    pub(super) fn unpack(rest: &mut &'static [u8]) -> Self {
        Self { packed: str::from_utf8(take(rest)).expect(PACKED_HERE), added: HashSet::new() }
    }
}
