//! A manifest in a binary form that needs no parsing, for what ships and for the cache of learned programs.
//!
//! Invariant: it is read only by the code that wrote it, and only whole. It has no version, and is no format to keep.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::commands::Family;
use super::json::is_default;
use super::{Argument, Grammar, Growth, Manifest};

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
        Ok(Self {
            program,
            version,
            grammar,
            commands: families.into_iter().map(family).collect(),
            growth: Growth::default(),
        })
    }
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
    runs_program hidden kind formats refuses cues members shapes template templates parts values
}
