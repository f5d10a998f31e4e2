//! A manifest in a binary form that needs no parsing, for what ships and for the cache of learned programs.
//!
//! Invariant: it is read only by the code that wrote it, and only whole. It has no version, and is no format to keep.

use std::borrow::Cow;
use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::commands::Family;
use super::json::is_default;
use super::{Argument, Command, Grammar, Growth, Manifest, Options};

pub(super) const PACKED_HERE: &str = "this code packed it";

/// A part of a packed manifest.
#[derive(Clone)]
pub(super) struct Bytes {
    whole: Arc<Cow<'static, [u8]>>,
    range: Range<usize>,
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }
}

impl Bytes {
    fn take(&mut self, length: usize) -> Self {
        let start = self.range.start;
        self.range.start += length;
        Self { whole: Arc::clone(&self.whole), range: start..start + length }
    }

    pub(super) fn take_value<T: BorshDeserialize>(&mut self) -> T {
        let mut rest = &**self;
        let value = T::deserialize(&mut rest).expect(PACKED_HERE);
        self.range.start = self.range.end - rest.len();
        value
    }

    /// What was packed as a string or a vector of bytes, without copying it.
    pub(super) fn take_bytes(&mut self) -> Self {
        let length: u32 = self.take_value();
        self.take(length as usize)
    }
}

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
            for command in family {
                command.serialize(&mut bodies)?;
                command.options.pack(&mut bodies)?;
            }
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
        let range = bytes.len() - rest.len()..bytes.len();
        let mut bodies = Bytes { whole: Arc::new(bytes), range };
        let family = |(words, size): (Vec<String>, usize)| {
            let body = bodies.take(size);
            Family::new(words, move || unpack_family(body.clone()))
        };
        Ok(Self {
            program,
            version,
            grammar,
            commands: families.into_iter().map(family).collect(),
            growth: Growth::default(),
        })
    }
}

fn unpack_family(mut rest: Bytes) -> Vec<Command> {
    let mut commands = Vec::new();
    while !rest.is_empty() {
        let command = rest.take_value();
        commands.push(Command { options: Options::unpack(&mut rest), ..command });
    }
    commands
}

/// An argument has few of its many fields, so it is packed as a bit for each field and then those that it has.
macro_rules! pack_argument {
    ($($field:ident)*) => {
        impl BorshSerialize for Argument {
            fn serialize<W: io::Write>(&self, out: &mut W) -> io::Result<()> {
                let Self { default, $($field),* } = self;
                let present = [$(!is_default($field)),*].iter().rfold(0_u64, |bits, &has| bits << 1 | u64::from(has));
                (present, default.as_ref().map(serde_json::Value::to_string)).serialize(out)?;
                $(if !is_default($field) {
                    $field.serialize(out)?;
                })*
                Ok(())
            }
        }

        impl BorshDeserialize for Argument {
            fn deserialize_reader<R: io::Read>(input: &mut R) -> io::Result<Self> {
                let (mut present, default) = <(u64, Option<String>)>::deserialize_reader(input)?;
                let default = default.map(|text| serde_json::from_str(&text)).transpose()?;
                let mut argument = Self { default, ..Self::default() };
                $(if present & 1 == 1 {
                    argument.$field = BorshDeserialize::deserialize_reader(input)?;
                }
                present >>= 1;)*
                debug_assert_eq!(present, 0);
                Ok(argument)
            }
        }
    };
}

pack_argument! {
    name help aliases value_name nargs value_type choices required repeatable inherited attached trailing exits
    path_arg role output_with prefixes fate fate_with holds absent_with secret effects destructive_values human_only
    runs_program hidden kind formats refuses cues members shapes template templates parts values usual_values
}
