//! Sorted lines, each a name and perhaps a tab and a value. They are searched where they lie, so loading costs nothing.

/// The same on every machine, since the build script stores it.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(ODD).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let start = words.iter().fold(bytes.len() as u64, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    mix(mix(start, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))), 0)
}

/// `table` from the first line on that does not sort before `name`.
pub(crate) fn from_line<'a>(table: &'a str, name: &str) -> &'a str {
    let bytes = table.as_bytes();
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let middle = low.midpoint(high);
        let start = bytes[low..middle].iter().rposition(|&byte| byte == b'\n').map_or(low, |at| low + at + 1);
        // A tab and a line end sort before whatever a name holds, so a line compares as its name does.
        if bytes[start..] < *name.as_bytes() {
            low = bytes[middle..].iter().position(|&byte| byte == b'\n').map_or(high, |at| middle + at + 1);
        } else {
            high = start;
        }
    }
    &table[low..]
}

/// The bits of a slot that hold a line's offset plus one. The others hold a part of the hash of its name.
fn offset_bits(table: &str) -> u32 {
    u32::try_from(table.len() + 1).ok().and_then(u32::checked_next_power_of_two).map_or(u32::MAX, |limit| limit - 1)
}

/// The slots in which a name may stand, in the order in which they are tried.
fn probes(hash: u64, slots: usize) -> impl Iterator<Item = usize> {
    let first = (((hash >> 32) * slots as u64) >> 32) as usize;
    (first..slots).chain(0..first)
}

/// A hash table of the lines that have a value, for [`value`].
pub(crate) fn index(table: &str) -> Vec<u8> {
    let (mut slots, mut offset) = (vec![0_u32; table.lines().count() * 3 / 2 + 1], 0);
    for line in table.split_inclusive('\n') {
        if let Some((name, _)) = line.split_once('\t') {
            let hash = hash(name.as_bytes());
            let free =
                probes(hash, slots.len()).find(|&slot| slots[slot] == 0).expect("there are more slots than lines");
            slots[free] = hash as u32 & !offset_bits(table) | (offset + 1);
        }
        offset += line.len() as u32;
    }
    slots.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// What follows the tab after `name`.
pub(crate) fn value<'a>(table: &'a str, index: &[u8], name: &str) -> Option<&'a str> {
    let (hash, (slots, _), offset_bits) = (hash(name.as_bytes()), index.as_chunks(), offset_bits(table));
    for slot in probes(hash, slots.len()) {
        let entry = u32::from_le_bytes(slots[slot]);
        if entry == 0 {
            break;
        } else if (entry ^ hash as u32) & !offset_bits == 0
            && let Some(rest) = table[(entry & offset_bits) as usize - 1..].strip_prefix(name)
            && let Some(rest) = rest.strip_prefix('\t')
        {
            return Some(&rest[..rest.bytes().position(|byte| byte == b'\n').unwrap_or(rest.len())]);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_each_line_and_nothing_else() {
        let table: String = (1000..3000).map(|number| format!("name {number}\t{}\n", 2 * number)).collect();
        let index = index(&table);
        for number in 0..4000 {
            let wanted = (1000..3000).contains(&number).then(|| (2 * number).to_string());
            assert_eq!(value(&table, &index, &format!("name {number}")), wanted.as_deref());
        }
        assert_eq!(value("", &super::index(""), ""), None);
    }
}
