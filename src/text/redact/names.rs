//! Names that say that their value is a secret.

/// What the letters of such a name end in.
const ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
];
/// As the last of several words, these mean a password.
const SHORT_FORMS: &[&str] = &["pass", "pw"];
/// Words that make a variable a secret wherever they stand in its name.
const WORDS: &[&str] = &[
    "key",
    "keys",
    "auth",
    "credential",
    "credentials",
    "creds",
    "secrets",
    "dsn",
    "pat",
    "cookie",
    "salt",
    "webhook",
];
/// With one of these at its end, a variable says where a secret is or how it is used.
const POINTERS: &[&str] =
    &["file", "path", "dir", "sock", "name", "user", "type", "method", "enabled", "length", "ttl"];

/// Whether an option, key or variable with this name holds a secret: `--api-key` does, `--token-file` does not.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let is_named_so = ENDINGS.iter().any(|ending| letters.ends_with(ending)) || name.ends_with("_PASS");
    is_named_so && !matches!(name, "PWD" | "OLDPWD")
}

/// Whether a variable, or a setting in a file of secrets, may hold one. It errs on the side of yes: `MAPS_KEY` does.
pub(crate) fn is_secret_variable(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let words = || lower.split(['_', '-']).filter(|word| !word.is_empty());
    // Git stops if one of these is missing, and they hold the names of its settings.
    let is_exempt = matches!(name, "PWD" | "OLDPWD") || name.starts_with("GIT_CONFIG_KEY_");
    let is_pointer = words().next_back().is_some_and(|last| POINTERS.contains(&last));
    // These unlock a password manager.
    let is_session = name == "BW_SESSION" || name.starts_with("OP_SESSION_");
    !is_exempt
        && !is_pointer
        && (is_session || is_secret_name(name) || words().any(|it| is_secret_word(it) || WORDS.contains(&it)))
}

/// Whether `name` is like `db_pass`.
pub(super) fn ends_like_password(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, last)| SHORT_FORMS.iter().any(|form| form.eq_ignore_ascii_case(last)))
}

/// Whether `word` is "password" or the like, as examples write in place of one.
pub(super) fn is_secret_word(word: &str) -> bool {
    ENDINGS.iter().chain(SHORT_FORMS).any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_judged_by_the_words_of_its_name() {
        let secret = "DB_PASS PGPASSWORD MAPS_KEY SECRET_KEY_BASE AWS_ACCESS_KEY_ID _auth authToken SENTRY_DSN GH_PAT BW_SESSION";
        let plain = "PATH PWD KEYMAP SSH_AUTH_SOCK TOKEN_FILE MAX_TOKENS TOKENIZERS_PARALLELISM BYPASS GIT_AUTHOR_NAME";
        assert_eq!(secret.split(' ').find(|name| !is_secret_variable(name)), None);
        assert_eq!(plain.split(' ').find(|name| is_secret_variable(name)), None);
    }
}
