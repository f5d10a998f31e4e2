//! A manifest in a binary form that needs no parsing, for what ships and for the cache of learned programs.
//!
//! Invariant: it is read only by the code that wrote it, and only whole. It has no version, and is no format to keep.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::commands::Family;
use super::{Grammar, Manifest};

/// What comes first. The families follow, so that each can be unpacked alone.
#[derive(BorshSerialize, BorshDeserialize)]
struct Head {
    program: String,
    version: Option<String>,
    grammar: Grammar,
    /// The first words of each family, and its size.
    families: Vec<(Vec<String>, usize)>,
}

impl Manifest {
    pub(crate) fn pack(&self) -> io::Result<Vec<u8>> {
        let (mut families, mut bodies) = (Vec::new(), Vec::new());
        for family in self.commands.chunk_by(|one, next| one.family() == next.family()) {
            let start = bodies.len();
            family.serialize(&mut bodies)?;
            families.push((Family::words_of(family), bodies.len() - start));
        }
        let head =
            Head { program: self.program.clone(), version: self.version.clone(), grammar: self.grammar, families };
        Ok([borsh::to_vec(&head)?, bodies].concat())
    }

    /// The manifest that was packed into `bytes` from `start` on.
    pub(crate) fn unpack(bytes: Cow<'static, [u8]>, start: usize) -> io::Result<Self> {
        let mut rest = &bytes[start..];
        let Head { program, version, grammar, families } = Head::deserialize(&mut rest)?;
        let (mut end, bytes) = (bytes.len() - rest.len(), Arc::new(bytes));
        let family = |(words, size): (Vec<String>, usize)| {
            let (bytes, range) = (Arc::clone(&bytes), end..end + size);
            end = range.end;
            Family::new(words, move || borsh::from_slice(&bytes[range.clone()]).expect("this code packed it"))
        };
        Ok(Self { program, version, grammar, commands: families.into_iter().map(family).collect() })
    }
}

/// A default can be any JSON value, and is packed as its text.
pub(super) fn put_json(value: &Option<serde_json::Value>, out: &mut impl io::Write) -> io::Result<()> {
    value.as_ref().map(serde_json::Value::to_string).serialize(out)
}

pub(super) fn take_json(input: &mut impl io::Read) -> io::Result<Option<serde_json::Value>> {
    Ok(Option::<String>::deserialize_reader(input)?.map(|text| serde_json::from_str(&text)).transpose()?)
}
