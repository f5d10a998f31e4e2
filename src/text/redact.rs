//! Finding secrets in text and masking them by value.
//!
//! Invariant: only the secret is replaced. A file called `secret.csv` is no secret.

use std::fmt;

/// What stands for a secret. It is also a placeholder, so running a masked command asks for the value.
pub(crate) const MASK: &str = "<secret>";

/// Below this length a value is masked only as a whole word, or it would riddle the text.
const DISTINCTIVE: usize = 6;
const SECRET_NAMES: &[&str] =
    &["password", "passwd", "passphrase", "pwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey"];
const SCHEMES: &[&str] = &["bearer", "basic"];
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "gsk_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "ya29.",
    "eyJ",
];

/// The secret values seen so far.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    /// Longest first, so that a secret inside another leaves no rest.
    values: Vec<String>,
}

impl Secrets {
    /// Masks `value` from now on, wherever it stands.
    pub(crate) fn add(&mut self, value: &str) {
        if is_literal(value) && !self.values.iter().any(|known| known == value) {
            let place = self.values.partition_point(|known| known.len() > value.len());
            self.values.insert(place, value.to_owned());
        }
    }

    /// Adds the secrets that `text` gives away by their shape or their label.
    pub(crate) fn learn(&mut self, text: &str) {
        find(text).into_iter().for_each(|value| self.add(value));
    }

    /// `text` without the known secrets, and without any that it gives away itself.
    pub(crate) fn mask(&self, text: &str) -> String {
        let mut all = self.clone();
        all.learn(text);
        if all.values.is_empty() {
            return text.to_owned();
        }
        let mut masked = String::with_capacity(text.len());
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let secret = all.values.iter().find(|value| stands_at(text, at, value));
            match secret {
                Some(_) => masked.push_str(MASK),
                None => masked.push(next),
            }
            at += secret.map_or(next.len_utf8(), String::len);
        }
        masked
    }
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

/// Whether an option, key or variable with this name holds a secret: `--api-key` does, `--token-file` does not.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    SECRET_NAMES.iter().any(|secret| letters.ends_with(secret)) && !matches!(name, "PWD" | "OLDPWD")
}

/// The secrets that `text` gives away by their shape or their label.
pub(crate) fn find(text: &str) -> Vec<&str> {
    let mut found = private_keys(text);
    let mut words =
        text.split_whitespace().map(|word| (word, word.as_ptr().addr() - text.as_ptr().addr() + word.len()));
    while let Some((word, end)) = words.next() {
        let bare = word.trim_matches(|c| "\"'`(),;{}[].".contains(c));
        found.extend(url_password(bare));
        found.extend(assigned(text, word, end));
        found.extend(bare.split(['=', ':', '"', '\'', '&']).filter(|part| has_token_shape(part)));

        let label = bare.trim_end_matches([':', '=', '"', '\'']);
        let is_scheme =
            SCHEMES.iter().any(|scheme| label.rsplit(':').next().is_some_and(|l| l.eq_ignore_ascii_case(scheme)));
        let is_label = is_scheme || is_secret_name(label) && !label.contains(['/', '=', ':']);
        if !is_label {
            continue;
        }
        let link = words.clone().next().filter(|(next, _)| matches!(*next, "is" | "=" | ":"));
        let rest = text[link.map_or(end, |link| link.1)..].trim_start_matches([' ', '\t']);
        let value = leading_value(rest);
        // After a flag anything is the secret; in prose, only what no ordinary word looks like.
        let labelled = label.starts_with('-') || (label.to_lowercase().starts_with("pass") && label != bare);
        if !value.starts_with('-') && (labelled || rest.starts_with(['"', '\'']) || looks_made_up(value, label)) {
            found.push(value);
        }
    }
    found.retain(|value| is_literal(value));
    found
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

fn stands_at(text: &str, at: usize, value: &str) -> bool {
    let apart = |neighbour: Option<char>| !neighbour.is_some_and(char::is_alphanumeric);
    text[at..].starts_with(value)
        && (value.len() >= DISTINCTIVE
            || apart(text[..at].chars().next_back()) && apart(text[at + value.len()..].chars().next()))
}

fn url_password(word: &str) -> Option<&str> {
    let authority = word.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}

/// The values of `token=…`, `bearer:…` and `basic:user:…` inside the word that ends at `end`.
fn assigned<'a>(text: &'a str, word: &'a str, end: usize) -> impl Iterator<Item = &'a str> {
    word.match_indices(['=', ':']).take(32).filter_map(move |(at, _)| {
        let name = word[..at].trim_end_matches(['"', '\'']).rsplit(['?', '&', '=', ':', '/', '"', '\'']).next()?;
        let rest = &text[end - word.len() + at + 1..];
        if rest.starts_with(':') {
            return None;
        }
        let value = leading_value(rest);
        let value = if word.contains('?') { value.split('&').next()? } else { value };
        match name.to_lowercase().as_str() {
            "basic" => value.split_once(':').map(|(_, password)| password),
            "bearer" => Some(value),
            _ => is_secret_name(name).then_some(value),
        }
    })
}

/// The quoted text, or else the word, that `text` starts with.
fn leading_value(text: &str) -> &str {
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    match quoted {
        Some((inside, _)) => inside,
        None => {
            text.split(char::is_whitespace).next().unwrap_or("").trim_end_matches(['"', '\'', '`', ',', ';', ')', '.'])
        }
    }
}

fn has_token_shape(word: &str) -> bool {
    word.len() >= 20
        && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn looks_made_up(value: &str, label: &str) -> bool {
    let is_file = value.contains('/') || value.rsplit_once('.').is_some_and(|(_, ending)| ending.len() <= 5);
    let is_odd = value.contains(|c: char| c.is_ascii_digit() || "!#%*+=^".contains(c));
    let follows_password = label.to_lowercase().starts_with("pass")
        && !include_str!("after_password.txt").split_whitespace().any(|word| word.eq_ignore_ascii_case(value));
    !is_file && value.len() >= 4 && (is_odd || follows_password && !super::terms::is_stop_word(&value.to_lowercase()))
}

fn private_keys(text: &str) -> Vec<&str> {
    let bodies = text.split("-----BEGIN ").skip(1).filter_map(|block| block.split_once("PRIVATE KEY-----"));
    bodies.filter_map(|(_, body)| body.split("-----END").next()).map(str::trim).collect()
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
            "https://host:8080/a@b",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn a_short_secret_does_not_riddle_other_words() {
        let mut secrets = Secrets::default();
        secrets.add("at");
        assert_eq!(secrets.mask("data at x"), "data <secret> x");
    }
}
