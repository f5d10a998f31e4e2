//! A command's options. In a packed manifest they stay packed until something reads them.
//!
//! Ranking needs to know which of every command's options have a request's words, and then reads few commands in full.
//! So the packed form has a list of their distinct words, each with the options that use it.
//!
//! Invariant: packing cannot be seen. Each method gives what it would for the plain list.

use std::fmt;
use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use borsh::{BorshDeserialize, BorshSerialize};
use indexmap::IndexMap;

use super::Argument;
use super::packed::{Bytes, PACKED_HERE};
use crate::text::terms;

#[derive(Clone, Default)]
pub(crate) struct Options {
    list: OnceLock<Vec<Argument>>,
    /// Dropped once the list is changed.
    packed: Option<Box<Packed>>,
}

#[derive(Clone)]
struct Packed {
    head: Head,
    /// The distinct words, each followed by a space. Those of [`names`] come first.
    words: Bytes,
    /// For each word, its length with the space, and how many uses it has.
    sizes: Bytes,
    /// For each use, the option's place and whether [`Use::is_spare`].
    uses: Bytes,
    list: Bytes,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct Head {
    count: usize,
    visible: usize,
    /// How many bytes of the words are those of names.
    names: usize,
    /// Copies of the options that state file formats.
    with_formats: Vec<Argument>,
}

/// A word in an argument's texts.
#[derive(Clone, Copy, PartialEq)]
struct Use {
    argument: usize,
    /// It is in help for which cues can stand.
    is_spare: bool,
}

/// Which help texts to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Help {
    All,
    WhereNoCues,
}

/// The texts by which an argument is asked for.
pub(super) fn names(argument: &Argument) -> impl Iterator<Item = &str> {
    let listed = argument.cues.iter().chain(&argument.choices).chain(argument.values.keys());
    std::iter::once(&argument.name).chain(listed).map(String::as_str)
}

fn for_each_use<'a>(arguments: &'a [Argument], help: Help, mut visit: impl FnMut(&'a str, Use)) {
    for (place, argument) in arguments.iter().enumerate().filter(|(_, argument)| !argument.hidden) {
        let mut read = |text, is_spare| terms::words(text).for_each(|it| visit(it, Use { argument: place, is_spare }));
        names(argument).for_each(|text| read(text, false));
        argument.values.values().flatten().for_each(|text| read(text, false));
        if help == Help::All || argument.cues.is_empty() {
            read(&argument.help, !argument.cues.is_empty());
        }
    }
}

/// What `look_up` gives for the words of the arguments that are not hidden, each with its argument's place.
pub(super) fn scan(arguments: &[Argument], help: Help, look_up: impl Fn(&str) -> Option<usize>) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for_each_use(arguments, help, |word, used| found.extend(look_up(word).map(|term| (term, used.argument))));
    found
}

fn number(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}

impl Options {
    pub(crate) fn len(&self) -> usize {
        self.packed.as_ref().map_or_else(|| self.deref().len(), |packed| packed.head.count)
    }

    /// How many are not hidden.
    pub(super) fn visible(&self) -> usize {
        self.packed.as_ref().map_or_else(|| self.iter().filter(|it| !it.hidden).count(), |packed| packed.head.visible)
    }

    /// At least those that state file formats.
    pub(super) fn with_formats(&self) -> &[Argument] {
        self.packed.as_ref().map_or_else(|| self.deref(), |packed| &packed.head.with_formats)
    }

    /// Texts that have the words of each option's [`names`], in the order in which each first comes.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let packed = self.packed.as_ref().map(|packed| &packed.words()[..packed.head.names]);
        let plain = if packed.is_some() { &[][..] } else { self };
        plain.iter().flat_map(names).chain(packed)
    }

    /// Like [`scan`], but for the order and for repeats.
    pub(super) fn scan(&self, help: Help, look_up: impl Fn(&str) -> Option<usize>) -> Vec<(usize, usize)> {
        let Some(packed) = &self.packed else { return scan(self, help, look_up) };
        let (mut words, mut uses, mut found) = (packed.words(), packed.uses.as_chunks().0, Vec::new());
        for &[length, count] in packed.sizes.as_chunks::<4>().0.as_chunks().0 {
            let ((word, later_words), (own, later_uses)) =
                (words.split_at(number(length)), uses.split_at(number(count)));
            (words, uses) = (later_words, later_uses);
            if let Some(term) = look_up(&word[..word.len() - 1]) {
                let own = own.iter().map(|&bytes| Use::from_number(number(bytes)));
                found.extend(own.filter(|used| help == Help::All || !used.is_spare).map(|used| (term, used.argument)));
            }
        }
        found
    }

    pub(super) fn pack(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let named = self.iter().flat_map(names).flat_map(terms::words);
        let mut index: IndexMap<&str, Vec<Use>> = named.map(|word| (word, Vec::new())).collect();
        let head = Head {
            count: self.len(),
            visible: self.visible(),
            names: index.keys().map(|word| word.len() + 1).sum(),
            with_formats: self.iter().filter(|option| !option.formats.is_empty()).cloned().collect(),
        };
        for_each_use(self, Help::All, |word, used| {
            let uses = index.entry(word).or_default();
            if uses.last().is_none_or(|last| last.argument != used.argument) {
                uses.push(used);
            }
        });
        let bytes = |number: usize| (number as u32).to_le_bytes();
        let words: String = index.keys().flat_map(|word| [word, " "]).collect();
        let sizes: Vec<_> =
            index.iter().flat_map(|(word, uses)| [word.len() + 1, uses.len()]).flat_map(bytes).collect();
        let uses: Vec<_> = index.values().flatten().map(|used| used.to_number()).flat_map(bytes).collect();
        (head, words, sizes, uses, borsh::to_vec(self.deref())?).serialize(out)
    }

    /// Takes them off the start of `rest`.
    pub(super) fn unpack(rest: &mut Bytes) -> Self {
        let head = rest.take_value();
        let [words, sizes, uses, list] = std::array::from_fn(|_| rest.take_bytes());
        Self { list: OnceLock::new(), packed: Some(Box::new(Packed { head, words, sizes, uses, list })) }
    }

    #[cfg(test)]
    pub(crate) fn is_unpacked(&self) -> bool {
        self.list.get().is_some()
    }
}

impl Packed {
    fn words(&self) -> &str {
        str::from_utf8(&self.words).expect(PACKED_HERE)
    }
}

impl Use {
    fn to_number(self) -> usize {
        self.argument << 1 | usize::from(self.is_spare)
    }

    fn from_number(number: usize) -> Self {
        Self { argument: number >> 1, is_spare: number & 1 == 1 }
    }
}

impl Deref for Options {
    type Target = Vec<Argument>;

    fn deref(&self) -> &Vec<Argument> {
        let unpack = |packed: &Packed| borsh::from_slice(&packed.list).expect(PACKED_HERE);
        self.list.get_or_init(|| self.packed.as_deref().map(unpack).unwrap_or_default())
    }
}

impl DerefMut for Options {
    fn deref_mut(&mut self) -> &mut Vec<Argument> {
        let _: &Vec<_> = self;
        self.packed = None;
        self.list.get_mut().expect("reading it has just set it")
    }
}

impl From<Vec<Argument>> for Options {
    fn from(list: Vec<Argument>) -> Self {
        Self { list: list.into(), packed: None }
    }
}

impl<'a> IntoIterator for &'a Options {
    type Item = &'a Argument;
    type IntoIter = std::slice::Iter<'a, Argument>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Options {
    type Item = &'a mut Argument;
    type IntoIter = std::slice::IterMut<'a, Argument>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use indexmap::IndexSet;

    use super::*;
    use crate::manifest::Manifest;

    fn summary(options: &Options) -> impl PartialEq + fmt::Debug + use<> {
        let look_up = |word: &str| Some(crate::text::table::hash(word.as_bytes()) as usize);
        let found = [Help::All, Help::WhereNoCues].map(|help| BTreeSet::from_iter(options.scan(help, look_up)));
        let names: IndexSet<_> = options.names().flat_map(terms::words).map(str::to_owned).collect();
        let with_formats: Vec<_> = options.with_formats().iter().filter(|it| !it.formats.is_empty()).cloned().collect();
        (options.len(), options.visible(), found, Vec::from_iter(names), with_formats)
    }

    #[test]
    fn packed_options_answer_as_their_list_does_and_stay_packed() {
        for command in Manifest::toolkit().commands.iter() {
            let packed = summary(&command.options);
            assert!(!command.options.is_unpacked());
            assert_eq!(packed, summary(&command.options.to_vec().into()), "{}", command.path);
        }
    }

    #[test]
    fn a_change_is_seen_by_every_way_of_reading() {
        let mut options = Manifest::toolkit().command("visualize heatmap").unwrap().options.clone();
        options.clear();
        assert_eq!(summary(&options), summary(&Options::default()));
    }
}
