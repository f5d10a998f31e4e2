//! Finding secrets in text and masking them by value.
//!
//! Invariants: only the secret is replaced, so a file called `secret.csv` is no secret. Masking keeps every line break,
//! so a line has the same number afterwards.

pub(crate) mod held;
mod labels;
mod logins;
mod names;
mod shapes;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

pub(crate) use self::names::{is_secret_name, is_secret_variable};
pub(crate) use self::shapes::{holds_key, may_hold_piece_of_key};

/// What stands for a secret. It is also a placeholder, so running a masked command asks for the value.
pub(crate) const MASK: &str = "<secret>";
/// The name of the placeholder that the mask reads as.
pub(crate) const MASK_NAME: &str = "secret";

/// Below this length a value is masked only as a whole word, or it would riddle the text.
const DISTINCTIVE: usize = 6;
/// How many of a text's secrets are also looked for in the rest of it. Each costs a pass.
const REPEATED: usize = 1000;
/// Each word of an output costs a pass over the text of the private keys.
const KEY_BYTES: usize = 512 << 10;

/// The secret values seen so far.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    values: Vec<String>,
    /// Lines of files of secrets, each with the place of its value.
    lines: BTreeMap<String, Range<usize>>,
    /// The text of private keys, of which no piece may be printed.
    keys: String,
}

impl Secrets {
    /// Masks `value` from now on, wherever it stands.
    pub(crate) fn add(&mut self, value: &str) {
        if is_literal(value) && !self.values.iter().any(|known| known == value) {
            self.values.push(value.to_owned());
        }
    }

    /// Masks a line's value in a program's output, wherever the whole line stands there.
    pub(crate) fn add_line(&mut self, held: &held::HeldLine<'_>) {
        let start = offset(held.line, held.value);
        self.lines.insert(held.line.to_owned(), start..start + held.value.len());
    }

    /// Masks any piece of the private keys in `text` in a program's output.
    pub(crate) fn add_keys(&mut self, text: &str) {
        if self.keys.len() < KEY_BYTES {
            self.keys.extend(shapes::real_key_lines(text));
        }
    }

    /// Like [`Self::mask`], for what a program has printed.
    pub(crate) fn mask_output(&self, text: &str) -> String {
        let copies = self.values_of_lines(text, |_, _| true);
        let pieces = text.split(|c| !shapes::is_base64(c)).map(|run| run.trim_matches('+'));
        let pieces = pieces.filter(|run| run.len() >= DISTINCTIVE && self.keys.contains(run));
        self.mask(&replace(text, self.certain(text).chain(copies).chain(pieces).chain(logins::in_output(text))))
    }

    /// Adds the secrets that `text` gives away by their shape or their label.
    pub(crate) fn learn(&mut self, text: &str) {
        find(text).into_iter().for_each(|value| self.add(value));
    }

    /// `text` without the known secrets, and without any that it gives away itself.
    pub(crate) fn mask(&self, text: &str) -> String {
        let found = values(text);
        let distinct: BTreeSet<_> = found.iter().copied().collect();
        let repeats = distinct.into_iter().take(REPEATED).flat_map(|value| occurrences(text, value));
        replace(text, self.certain(text).chain(repeats).chain(found))
    }

    /// `text` without what is a secret wherever it stands: a known value, a private key or a token of a known shape.
    pub(crate) fn mask_known(&self, text: &str) -> String {
        replace(text, self.certain(text))
    }

    /// For a file that a model may have to edit, where guessing from a label alone would garble the code.
    pub(crate) fn mask_code(&self, text: &str) -> String {
        replace(text, self.in_code(text))
    }

    /// For an ordinary file of settings, such as `config.ini`.
    pub(crate) fn mask_settings(&self, text: &str) -> String {
        replace(text, self.in_code(text).chain(logins::in_settings(text)))
    }

    /// For a file that is meant to hold secrets.
    pub(crate) fn mask_secret_file(&self, text: &str) -> String {
        replace(text, self.certain(text).chain(find_in_secret_file(text)).chain(logins::in_code(text)))
    }

    fn in_code<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        // Plain settings such as `namespace: default` stand in many files.
        let copies = self.values_of_lines(text, |line, value| line != value && held::is_made_up(value));
        self.certain(text).chain(labels::in_code(text)).chain(logins::in_code(text)).chain(copies)
    }

    /// The value in each place where `text` repeats a `wanted` line of a file of secrets.
    fn values_of_lines<'a>(&'a self, text: &'a str, wanted: fn(&str, &str) -> bool) -> impl Iterator<Item = &'a str> {
        let lines = self.lines.iter().filter(move |(line, value)| wanted(line, &line[(*value).clone()]));
        lines.flat_map(move |(line, value)| occurrences(text, line).map(|copy| &copy[value.clone()]))
    }

    fn certain<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let known = self.values.iter().flat_map(move |value| occurrences(text, value));
        known.chain(shapes::key_lines(text)).chain(shapes::tokens(text))
    }
}

fn occurrences<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = &'a str> {
    let apart = |neighbour: Option<char>| !neighbour.is_some_and(char::is_alphanumeric);
    let is_whole_word =
        move |at: usize| apart(text[..at].chars().next_back()) && apart(text[at + value.len()..].chars().next());
    let found = text.match_indices(value).filter(move |&(at, _)| value.len() >= DISTINCTIVE || is_whole_word(at));
    found.map(|(_, part)| part)
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Secrets({})", self.values.len())
    }
}

/// `text` without the secrets that it gives away.
pub(crate) fn mask(text: &str) -> String {
    Secrets::default().mask(text)
}

/// The secrets that `text` gives away by their shape or their label.
pub(crate) fn find(text: &str) -> Vec<&str> {
    [shapes::key_lines(text), values(text)].concat()
}

/// Those of them that may stand elsewhere in the text too, with nothing to give them away.
fn values(text: &str) -> Vec<&str> {
    let mut found = [shapes::tokens(text), labels::in_code(text), labels::in_prose(text)].concat();
    found.retain(|value| is_literal(value));
    found
}

/// The secrets in source code, where a label alone gives nothing away.
pub(crate) fn find_in_code(text: &str) -> Vec<&str> {
    [shapes::key_lines(text), shapes::tokens(text), labels::in_code(text)].concat()
}

/// The secrets in a file that is meant to hold some, where a name alone gives its value away.
pub(crate) fn find_in_secret_file(text: &str) -> Vec<&str> {
    let named = labels::settings(text).filter(|setting| is_secret_variable(setting.name)).map(|setting| setting.value);
    let unnamed = held::lines(text).filter(|it| it.stands_alone).map(|it| it.value);
    find(text).into_iter().chain(named.filter(|value| is_literal(value))).chain(unnamed).collect()
}

/// Whether `value` names a variable, as `$TOKEN` and `@TOKEN` do.
pub(crate) fn is_reference(value: &str) -> bool {
    let is_part_of_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    value.strip_prefix(['$', '@']).is_some_and(|name| name.trim_matches(['{', '}']).chars().all(is_part_of_name))
}

/// References and placeholders name a secret without holding it.
fn is_literal(value: &str) -> bool {
    !(value.is_empty()
        || is_reference(value)
        || value.contains(MASK)
        || (value.starts_with('<') && value.ends_with('>')))
}

/// `text` with the mask in place of each of `parts`, which are slices of it. Its line breaks all stay.
fn replace<'a>(text: &'a str, parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut ranges: Vec<_> =
        parts.into_iter().map(|part| offset(text, part)..offset(text, part) + part.len()).collect();
    ranges.sort_unstable_by_key(|range| (range.start, Reverse(range.end)));
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        if range.start >= done {
            masked.extend([&text[done..range.start], MASK]);
        }
        let rest = text.get(range.start.max(done)..range.end).unwrap_or_default();
        rest.matches('\n').for_each(|line_break| masked.extend([line_break, MASK]));
        done = done.max(range.end);
    }
    masked + &text[done..]
}

/// Where `part`, which is a slice of `text`, starts in it.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_secret_is_masked() {
        for (text, masked) in [
            ("get ftp://u:PASS@host/a.nc", "get ftp://u:<secret>@host/a.nc"),
            ("ftp --password 'two words' --user me", "ftp --password '<secret>' --user me"),
            ("--vimeo-token=abc x", "--vimeo-token=<secret> x"),
            ("--auth basic:me:pw1 --auth bearer:t0k", "--auth basic:me:<secret> --auth bearer:<secret>"),
            ("'Authorization: Bearer abc123'", "'Authorization: Bearer <secret>'"),
            ("https://h/x?api_key=k9&page=2", "https://h/x?api_key=<secret>&page=2"),
            ("the password is hunter2, twice hunter2", "the password is <secret>, twice <secret>"),
            ("log in with password swordfish", "log in with password <secret>"),
            (r#"{"token": "abc"}"#, r#"{"token": "<secret>"}"#),
            (
                "ftp://bob:pa/ss1@h/a --auth mytok -u al:pw --passw abc",
                "ftp://bob:<secret>@h/a --auth <secret> -u al:<secret> --passw <secret>",
            ),
            ("the password for the server is Tr0ub4dor", "the password for the server is <secret>"),
            ("secret access key a1b2/c3d4e5f6g7h8i9/j0k1l2m3n4o5p6q7", "secret access key <secret>"),
            ("cp it to the server with password swordfish", "cp it to the server with password <secret>"),
            ("user bob passwd hunter2", "user bob passwd <secret>"),
            ("origin https://a1b2c3d4e5f6a7b8c9d0@h/r (push)", "origin https://<secret>@h/r (push)"),
            ("https://a1b2c3d4e5f6a7b8c9d0:x-oauth-basic@h/r", "https://<secret>:<secret>@h/r"),
            ("use sk-proj-A1b2C3d4E5f6G7h8I9", "use <secret>"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn talk_about_secrets_is_left_alone() {
        for text in [
            "copy secret.csv to token.txt",
            "--credential token=$API_TOKEN --password <secret>",
            "the token expires; a password manager helps",
            "read the token from creds.env",
            "--token-file creds --max-tokens 500",
            "The password is never logged. Password policy: twelve characters",
            "def f(token=None, password=pw): use(api_key=cfg.api_key, secret=load())",
            "https://host:8080/a@b",
            "getent passwd root",
            "sudo passwd alice",
            "passwd user1",
            "grep -ri password config",
            "grep token log2 | wc -l",
            "mv secret old1",
            "kubectl get secret db-login1",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    const KEY_LINE: &str = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtz";

    #[test]
    fn a_private_key_is_masked_however_it_is_laid_out_or_cut() {
        let (begin, end) = ("-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----");
        for text in [
            format!("{begin}\n{KEY_LINE}\nQx9w==\n{end}\n"),
            format!("{begin}\r\n{KEY_LINE}\r\nQx9w==\r\n{end}"),
            format!("+{begin}\n+{KEY_LINE}\n+Qx9w==\n+{end}\n"),
            format!("1\t{begin}\n2\t{KEY_LINE}\n3\tQx9w==\n4\t{end}\n"),
            format!(r#"{{"private_key": "{begin}\n{KEY_LINE}\nQx9w==\n{end}\n"}}"#),
            format!("{begin} {KEY_LINE} Qx9w== {end}"),
            format!("{begin}\n{}", &KEY_LINE[..30]),
            format!("@@ -3,3 +3,3 @@\n {KEY_LINE}\n-{KEY_LINE}\n Qx9w==\n {end}\n"),
            format!("{KEY_LINE}\nQx9w==\n"),
            format!("old key.txt:2:{KEY_LINE}\nold key.txt-3-Qx9w\n"),
            format!("     2\t{KEY_LINE}\n     3\tQx9w==\n"),
            format!("< {KEY_LINE}\n< Qx9w==\n"),
            format!("-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n{KEY_LINE}\nQx9w\n-----END PGP PRIVATE KEY BLOCK-----"),
        ] {
            let masked = Secrets::default().mask_known(&text);
            assert!(!masked.contains(&KEY_LINE[4..20]) && !masked.contains("Qx9w"), "{masked}");
            assert_eq!(masked.lines().count(), text.lines().count());
            assert!(!Secrets::default().mask_known(&masked).contains("<<"), "{masked}");
        }
    }

    #[test]
    fn code_loses_its_secrets_and_nothing_else() {
        for (text, masked) in [
            ("DB_PASSWORD = 'Tr0ub4dor&3'", "DB_PASSWORD = '<secret>'"),
            ("  db_pass: hunter2hunter2 # old", "  db_pass: <secret> # old"),
            ("url = \"pg://app:s3cr3t@db/x\"", "url = \"pg://app:<secret>@db/x\""),
            ("get(\"https://ghp_A1b2C3d4E5f6G7h8I9j0@h/r\")", "get(\"https://<secret>@h/r\")"),
            ("-npm_A1b2C3d4E5f6G7h8I9j0K1", "-<secret>"),
        ] {
            assert_eq!(Secrets::default().mask_code(text), masked);
        }
        let certificate = format!("-----BEGIN CERTIFICATE-----\n{KEY_LINE}\n-----END CERTIFICATE-----");
        for text in [
            "token = next(tokens)\npassword = args.password\nsecret = base64_secret",
            "token: Base64Token,\nif token == 'abcd1234x': pass",
            "SORT_KEY = 'column_1'\nTOKEN = 'API_TOKEN_2'\nASIA_PACIFIC_REGION_2 = hf_hub_download_with_Retry",
            "f'pg://{user}:{password}@db' or 'pg://user:password@db'",
            "if text.startswith('-----BEGIN PRIVATE KEY-----'):\n    return LoadUnencryptedKey(text)",
            &certificate,
            &format!("integrity sha384-{KEY_LINE}"),
        ] {
            assert_eq!(Secrets::default().mask_code(text), text);
        }
    }

    #[test]
    fn in_a_file_of_secrets_the_name_is_enough() {
        let masked = Secrets::default().mask_secret_file("PORT=80\r\nexport DB_PASS=open sesame\r\nMAPS_KEY='abc'\r\n");
        assert_eq!(masked, "PORT=80\r\nexport DB_PASS=<secret>\r\nMAPS_KEY='<secret>'\r\n");
    }

    #[test]
    fn a_short_secret_does_not_riddle_other_words() {
        let mut secrets = Secrets::default();
        secrets.add("at");
        assert_eq!(secrets.mask("data at x"), "data <secret> x");
    }
}
