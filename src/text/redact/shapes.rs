//! Secrets that their own shape gives away: private keys, and tokens with a vendor's prefix.

const SHORTEST_TOKEN: usize = 20;
/// No ordinary name starts with one of these.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "gsk_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxs-",
    "AKIA",
    "AIza",
    "GOCSPX-",
    "ya29.",
    "eyJ",
    "pypi-AgE",
    "dckr_pat_",
    "dop_v1_",
    "shpat_",
    "AGE-SECRET-KEY-",
];
/// Names in code start with these too, so a long random part must follow.
const WEAK_PREFIXES: &[&str] =
    &["hf_", "npm_", "ASIA", "SG.", "xapp-", "xai-", "r8_", "hvs.", "tvly-", "pplx-", "nvapi-"];
const RANDOM_PART: usize = 16;
/// The widths at which PEM and OpenSSH wrap a key.
const KEY_WIDTHS: [usize; 2] = [64, 70];
/// A shorter piece of a key is not worth a search for the rest.
const TELLING_PIECE: usize = 12;
const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";

pub(super) fn tokens(text: &str) -> Vec<&str> {
    let words = runs(text, |c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    words.map(|word| word.trim_start_matches(['-', '.']).trim_end_matches('.')).filter(|word| is_token(word)).collect()
}

fn is_token(word: &str) -> bool {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    let has_random_part = || word.split(['-', '_', '.']).any(|part| part.len() >= RANDOM_PART);
    let is_mixed = || word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    word.len() >= SHORTEST_TOKEN
        && (starts_with(PREFIXES) && (is_mixed() || has_random_part())
            || starts_with(WEAK_PREFIXES) && has_random_part())
}

/// The lines of private keys, also where the text has only a part of one, as a diff or the end of a file does.
pub(super) fn key_lines(text: &str) -> Vec<&str> {
    let mut blocks = text.split(BEGIN);
    let mut found = stray_lines(blocks.next().unwrap_or_default());
    for block in blocks {
        let (kind, rest) = block.split_once(DASHES).unwrap_or(("", block));
        let (body, after) = rest.split_once(END).map_or((rest, None), |(body, after)| (body, Some(after)));
        if kind.contains("PRIVATE KEY") {
            // Code that only mentions the two markers has other things between them.
            let is_code = body.contains(['(', ')', '{', '}', ';']);
            let is_key = |run: &&str| match (is_code, after) {
                (false, Some(_)) => run.len() >= 4 && !run.bytes().all(|byte| byte.is_ascii_digit()),
                (false, None) => {
                    run.len() >= 12 && run.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                }
                (true, _) => run.len() >= 24 && is_random(run),
            };
            found.extend(runs(body, is_base64).filter(|run| *run != super::MASK_NAME).filter(is_key));
        }
        found.extend(stray_lines(after.unwrap_or_default()));
    }
    found
}

/// Like [`key_lines`], but nothing for an example that has only words between its markers.
pub(super) fn real_key_lines(text: &str) -> Vec<&str> {
    let lines = key_lines(text);
    if lines.iter().any(|line| may_hold_piece_of_key(line)) { lines } else { Vec::new() }
}

/// Whether `text` has the marker with which a private key begins or ends.
pub(crate) fn holds_key(text: &str) -> bool {
    text.contains("PRIVATE KEY-----") || text.contains("PRIVATE KEY BLOCK-----")
}

/// Whether `text` has a stretch in a key's alphabet that is unlike any word.
pub(crate) fn may_hold_piece_of_key(text: &str) -> bool {
    runs(text, is_base64).any(|run| run.len() >= TELLING_PIECE && is_unlike_word(run))
}

fn is_unlike_word(run: &str) -> bool {
    let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
    is_random(run) || (run.len() / 3..run.len()).contains(&capitals)
}

/// Lines that have a key's width and alphabet, and a key's shorter last line: after one of those, or before its end.
fn stray_lines(text: &str) -> Vec<&str> {
    let (mut found, mut lines) = (Vec::new(), text.lines().peekable());
    let mut follows_key = false;
    while let Some(line) = lines.next() {
        let bare = without_margin(line.trim());
        let is_whole = KEY_WIDTHS.contains(&bare.len()) && is_random(bare);
        let is_before_end = lines.peek().is_some_and(|next| next.contains(END) && next.contains("PRIVATE KEY"));
        let is_word = bare.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        let is_rest = follows_key && bare.len() <= KEY_WIDTHS[1] && !is_word;
        let is_key = (is_whole || is_before_end || is_rest) && !bare.is_empty() && bare.chars().all(is_base64);
        found.extend(is_key.then_some(bare));
        follows_key = is_key && is_whole;
    }
    found
}

/// A line without what a diff, `grep` or `cat -n` has put in front of it.
fn without_margin(line: &str) -> &str {
    let (margin, rest) = line.split_at(line.trim_end_matches(is_base64).len());
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_numbered =
        margin.strip_suffix(['-', '\t', ' ']).and_then(|it| it.rsplit(['-', ':']).next()).is_some_and(is_number);
    if is_numbered || margin.ends_with(':') || ["-", "<", ">", "+"].contains(&margin.trim_end()) {
        rest
    } else {
        // A diff's `+` is in the alphabet too.
        line.strip_prefix('+').filter(|_| !KEY_WIDTHS.contains(&line.len())).unwrap_or(line)
    }
}

pub(super) fn is_base64(character: char) -> bool {
    character.is_ascii_alphanumeric() || "+/=".contains(character)
}

fn is_random(run: &str) -> bool {
    [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase].iter().all(|is| run.as_bytes().iter().any(is))
}

/// The longest stretches of characters that `belong`. The letter of an escape such as `\n` is part of none.
fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let pieces = text.split('\\').enumerate();
    let pieces =
        pieces.map(|(index, piece)| piece.strip_prefix(['n', 'r', 't']).filter(|_| index > 0).unwrap_or(piece));
    pieces.flat_map(move |piece| piece.split(move |c| !belongs(c))).filter(|run| !run.is_empty())
}
