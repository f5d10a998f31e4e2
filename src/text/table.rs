//! Sorted lines, each a name and perhaps a tab and a value. They are searched where they lie, so loading costs nothing.

/// The same on every machine, since the build script stores it.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15;
    // With the low half of the product alone, the next word can cancel a difference in a word's last byte.
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * ODD;
        product as u64 ^ (product >> 64) as u64
    };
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

/// A name up to and with this mark is a heading, under which the rows can be listed quickly.
const HEADING_END: &str = " > ";
const KEYS_PER_BUCKET: usize = 4;

/// The weights of a table, by the hashes of their names. A look-up reads none of the table's text, and so few pages.
///
/// Names are told apart by 32 bits within a bucket, so one unknown name in a billion passes for a known one.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    /// Where each bucket starts among the entries, and where the last one ends.
    starts: &'a [[u8; 4]],
    /// The low half of a hash, and then a weight or the offset of a heading's first row.
    entries: &'a [[u8; 8]],
}

fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

fn heading_hash(heading: &str) -> u64 {
    !hash(heading.as_bytes())
}

/// What [`Index::new`] reads.
pub(crate) fn index(table: &str) -> Vec<u8> {
    let (mut entries, mut offset, mut previous) = (Vec::new(), 0, "");
    for line in table.split_inclusive('\n') {
        if let Some((name, weight)) = line.split_once('\t') {
            entries.push((hash(name.as_bytes()), weight.trim().parse::<f32>().unwrap_or_default().to_bits()));
            let starts = name.match_indices(' ').map(|(at, _)| &name[..=at]);
            let headings = starts.filter(|start| start.ends_with(HEADING_END) && !previous.starts_with(start));
            entries.extend(headings.map(|heading| (heading_hash(heading), offset)));
            previous = name;
        }
        offset += line.len() as u32;
    }
    entries.sort_unstable();
    let buckets = entries.len() / KEYS_PER_BUCKET + 1;
    let start = |bucket| entries.partition_point(|&(hash, _)| bucket_of(hash, buckets) < bucket) as u32;
    let head = [buckets as u32].into_iter().chain((0..=buckets).map(start));
    head.chain(entries.iter().flat_map(|&(hash, value)| [hash as u32, value])).flat_map(u32::to_le_bytes).collect()
}

impl<'a> Index<'a> {
    pub(crate) fn new(packed: &'a [u8]) -> Self {
        let (buckets, rest) = packed.split_first_chunk().expect("`index` made it");
        let (starts, entries) = rest.split_at((u32::from_le_bytes(*buckets) as usize + 1) * size_of::<u32>());
        Self { starts: starts.as_chunks().0, entries: entries.as_chunks().0 }
    }

    fn value(self, hash: u64) -> Option<u32> {
        let bucket = bucket_of(hash, self.starts.len() - 1);
        let start = |bucket: usize| u32::from_le_bytes(self.starts[bucket]) as usize;
        let mut entries = self.entries[start(bucket)..start(bucket + 1)].iter().map(|it| u64::from_le_bytes(*it));
        entries.find(|&entry| entry as u32 == hash as u32).map(|entry| (entry >> 32) as u32)
    }

    pub(crate) fn weight(self, name: &str) -> Option<f32> {
        self.value(hash(name.as_bytes())).map(f32::from_bits)
    }

    /// `table` from the first row whose name begins with `start`. If none does, it begins with another or is empty.
    pub(crate) fn rows<'t>(self, table: &'t str, start: &str) -> &'t str {
        if !start.ends_with(HEADING_END) {
            return from_line(table, start);
        }
        self.value(heading_hash(start)).and_then(|offset| table.get(offset as usize..)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_each_line_and_nothing_else() {
        let table: String = (1000..3000).map(|number| format!("name {number}\t{}\n", 2 * number)).collect();
        let packed = index(&table);
        for number in 0..4000 {
            let wanted = (1000..3000).contains(&number).then_some(2.0 * number as f32);
            assert_eq!(Index::new(&packed).weight(&format!("name {number}")), wanted);
        }
        assert_eq!(Index::new(&index("")).weight(""), None);
    }

    #[test]
    fn a_heading_leads_to_its_first_row_and_has_no_weight() {
        let table = "a\t1\na > > x\t2\na > b\t3\nb > c\t4\n";
        let packed = index(table);
        let first = |start| Index::new(&packed).rows(table, start).lines().next();
        let found = ["a > ", "a > > ", "b > ", "b", "c > "].map(first);
        assert_eq!(found, [Some("a > > x\t2"), Some("a > > x\t2"), Some("b > c\t4"), Some("b > c\t4"), None]);
        assert_eq!(Index::new(&packed).weight("a > "), None);
    }
}
