//! Credentials in scripts, notebooks and settings, in the forms in which a program is given them.
//!
//! Invariant: what could be a name in code is left alone, since a model may have to edit the text around it.

use super::labels::{Setting, is_template, settings};
use super::{is_literal, is_secret_name, is_secret_variable, names, offset};
use crate::text::display::tail;

const SHORTEST: usize = 6;
/// Where the name is only `SOME_KEY`, which could be a table's.
const SHORTEST_KEY: usize = 16;
/// How far before a value its label can start.
const REACH: usize = 100;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const SCHEMES: [&str; 2] = ["bearer", "basic"];
/// Their `-p` takes a password.
const PASSWORD_PROGRAMS: [&str; 5] = ["mysql", "mariadb", "sshpass", "mongo", " login "];
/// In a server's settings these stand before a password, with no sign between.
const DIRECTIVES: [&str; 6] = ["requirepass", "masterauth", "rootpw", "bindpw", "auth_pass", "auth-pass"];

/// A word, with the name and the signs that stand before it on its line.
struct Labelled<'a> {
    /// All before the name.
    lead: &'a str,
    name: &'a str,
    signs: &'a str,
    value: &'a str,
}

pub(super) fn in_code(text: &str) -> Vec<&str> {
    let ends_word = |c: char| c.is_whitespace() || "\"'`\\;,&()<>[]=:".contains(c);
    let mut found = Vec::new();
    for (above, line) in std::iter::once("").chain(text.lines()).zip(text.lines()) {
        for word in line.split(ends_word).filter(|word| word.len() >= SHORTEST) {
            let before = tail(&line[..offset(line, word)], REACH);
            let is_for_password = || PASSWORD_PROGRAMS.iter().any(|program| before.contains(program));
            match word.strip_prefix("-p") {
                Some(attached) if is_for_password() && !is_template(attached) => found.push(attached),
                _ if Labelled::new(before, word).is_secret(above) => found.push(word),
                _ => {}
            }
        }
    }
    found.extend(in_blocks(text));
    found.extend(word_passwords(text).filter(|setting| setting.is_quoted).map(|setting| setting.value));
    found
}

/// The lines of a YAML block under `password: |`.
fn in_blocks(text: &str) -> Vec<&str> {
    let (mut found, mut depth_of_name) = (Vec::new(), None);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let depth = line.len() - line.trim_start_matches([' ', '-']).len();
        if depth_of_name.is_some_and(|outer| depth > outer) {
            // A private key keeps its first and last line, by which it is known.
            found.extend(Some(line.trim()).filter(|value| is_plain_secret(value)));
            continue;
        }
        let opens = |(name, rest): (&str, &str)| {
            ["|", "|-", "|+", ">", ">-", ">+"].contains(&rest.trim()) && !name.contains(' ') && names_secret(name)
        };
        depth_of_name = line[depth..].split_once(':').is_some_and(opens).then_some(depth);
    }
    found
}

fn names_secret(name: &str) -> bool {
    is_secret_name(name) || is_password_name(name)
}

/// The name with which `text` ends, whatever signs follow it.
fn last_name(text: &str) -> Labelled<'_> {
    Labelled::new(text, "")
}

/// A program's output may quote code or settings.
pub(super) fn in_output(text: &str) -> impl Iterator<Item = &str> {
    in_code(text).into_iter().chain(word_passwords(text).map(|setting| setting.value))
}

/// In a file of settings no value is code, so a password may be any word.
pub(super) fn in_settings(text: &str) -> impl Iterator<Item = &str> {
    let named = settings(text).filter(|it| is_secret_name(it.name) || names::ends_like_password(it.name));
    named
        .map(|setting| setting.value)
        .filter(|value| is_plain_secret(value) && !value.starts_with(['!', '&', '[', '/', '~']))
}

impl<'a> Labelled<'a> {
    fn new(before: &'a str, value: &'a str) -> Self {
        let (rest, signs) = before.split_at(before.trim_end_matches(|c| " \t\"'`\\=:>],".contains(c)).len());
        let (lead, name) =
            rest.split_at(rest.trim_end_matches(|c: char| c.is_alphanumeric() || "_-.@".contains(c)).len());
        Self { lead, name, signs, value }
    }

    /// `above` is the line before its own.
    fn is_secret(&self, above: &str) -> bool {
        is_plain_secret(self.value)
            && !self.signs.contains("==")
            && (self.follows_user() || self.follows_label() || self.follows_keyword() || self.is_value_of_entry(above))
    }

    /// `requirepass …`, `IDENTIFIED BY '…'` and `PASSWORD '…'`.
    fn follows_keyword(&self) -> bool {
        let Self { lead, name, signs, .. } = *self;
        let starts_line =
            lead.trim_end().is_empty() || lead.trim_end().ends_with([':', '+', '-']) || lead.ends_with('\t');
        let says = |word: &str| lead.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let is_sql = name.eq_ignore_ascii_case("by") && says("identified")
            || name.eq_ignore_ascii_case("password") && ["user", "role", "with", "encrypted"].into_iter().any(says);
        DIRECTIVES.contains(&name) && starts_line || is_sql && signs == " '"
    }

    /// The name is itself data, as in `getenv("DB_PASSWORD", "…")` and `key="ApiKey" value="…"`.
    fn is_value_of_entry(&self, above: &str) -> bool {
        let Self { lead, name, signs, value } = *self;
        let is_first_argument = |lead: &str| {
            let function = lead.strip_suffix(QUOTES).and_then(|rest| rest.trim_end().strip_suffix('('));
            function.is_some_and(|it| it.ends_with(char::is_alphanumeric))
        };
        let entry = if ["value", "default"].iter().any(|it| name.eq_ignore_ascii_case(it)) {
            let is_given = |entry: &Labelled<'_>| {
                let label = last_name(entry.lead).name;
                is_first_argument(entry.lead) || ["name", "key"].iter().any(|it| label.eq_ignore_ascii_case(it))
            };
            [lead, tail(above, REACH)].into_iter().map(last_name).find(is_given).map(|entry| entry.name)
        } else {
            (signs.contains(',') && signs.ends_with(QUOTES) && is_first_argument(lead)).then_some(name)
        };
        entry.is_some_and(|name| {
            let is_constant = !name.contains(char::is_lowercase);
            let is_word = is_password_name(name) && is_constant && value.bytes().all(|byte| byte.is_ascii_lowercase());
            names_secret(name) && (is_random(value) || is_made_up(value) || is_word)
        })
    }

    /// `curl -u bob:…`, `login("bob", "…")` and `auth=("bob", "…")`.
    fn follows_user(&self) -> bool {
        let lead = self.lead.trim_end_matches([' ', '=', '"', '\'', '\\']).to_lowercase();
        let is_call = ["login(", "auth(", "auth=(", "auth = ("].iter().any(|start| lead.ends_with(start));
        let is_option = [" -u", " --user"].iter().any(|option| lead.ends_with(option));
        is_option
            && self.signs == ":"
            && !self.value.starts_with('/')
            && !self.value.bytes().all(|it| it.is_ascii_digit())
            || is_call && self.signs.contains(',') && self.signs.ends_with(QUOTES)
    }

    fn follows_label(&self) -> bool {
        let Self { lead, name, signs, value } = *self;
        let is_password = is_password_name(name) || name == "-p" && lead.ends_with("sshpass ");
        let is_scheme = SCHEMES.iter().any(|it| name.eq_ignore_ascii_case(it)) && signs == " ";
        let is_key = value.len() >= SHORTEST_KEY && !name.contains(char::is_lowercase) && is_secret_variable(name);
        if signs.contains(',') || !(is_password || is_scheme || is_key || is_secret_name(name)) {
            return false;
        }
        let is_quoted = signs.ends_with(QUOTES) && signs.contains(['=', ':']);
        let is_element = signs == ">" && lead.ends_with('<');
        let is_option = name.starts_with('-');
        let is_in_text = signs == "=" && lead.ends_with([';', '?', '&']);
        let is_data = is_quoted || is_element || is_option || is_in_text;
        let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
        is_random(value)
            || is_data && is_made_up(value)
            || is_password && is_word && is_data && signs != " " && !is_quoted
    }
}

fn is_password_name(name: &str) -> bool {
    let lower = name.to_lowercase();
    ["password", "passwd", "passphrase"].iter().any(|ending| lower.ends_with(ending)) || names::ends_like_password(name)
}

/// The settings that give a password of one plain word. In code, that may be a variable unless it is quoted.
fn word_passwords(text: &str) -> impl Iterator<Item = Setting<'_>> {
    let is_word = |value: &str| is_plain_secret(value) && value.bytes().all(|byte| byte.is_ascii_lowercase());
    settings(text).filter(move |setting| is_password_name(setting.name) && is_word(setting.value))
}

/// Whether `value` holds a secret, and neither names one nor stands in for one.
fn is_plain_secret(value: &str) -> bool {
    let lower = value.to_lowercase();
    let is_label = ["password", "secret", "token", "example", "changeme"].iter().any(|word| lower.contains(word));
    let is_variable = value.contains('_') && !value.contains(char::is_lowercase);
    let is_stand_in = is_label && !is_random(value) || is_variable || is_template(value) || value.starts_with('-');
    value.len() >= SHORTEST && is_literal(value) && !is_stand_in
}

/// Letters with a digit or a sign, and no dotted or joined name.
fn is_made_up(value: &str) -> bool {
    let is_odd = value.contains(|c: char| c.is_ascii_digit() || "!#%*+^".contains(c));
    is_odd && value.contains(char::is_alphabetic) && !value.contains(['_', '.', '/'])
}

/// A name has digits in one place, as `Base64Token` does, and a generated secret in several.
fn is_random(value: &str) -> bool {
    let digit_runs = |part: &str| part.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    value
        .split(['_', '.', '/'])
        .any(|part| part.len() > SHORTEST && digit_runs(part) > 1 && part.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use crate::text::redact::{MASK, Secrets};

    #[test]
    fn each_form_of_login_loses_its_secret() {
        for (form, secret) in [
            (r#""API_KEY = \"@\"\n","#, "af86d081884c7d659a2feaa0"),
            (r#"curl -H "Authorization: Bearer @" https://h"#, "8f3kQ9zLm2Xv"),
            (r#"curl -H "X-API-Key: @" https://h"#, "7g3kQ9zLm2Xv"),
            (r#"curl "https://h/?api_key=@&page=2""#, "7g3kQ9zLm2Xv"),
            ("curl -u bob:@ https://h", "swordfish"),
            ("wget --password=@ x", "swordfish"),
            ("wget --password @ x", "Summer2024!"),
            ("mysql -uroot -p@ db", "Summer2024"),
            ("sshpass -p @ ssh h", "Summer2024"),
            (r#"<add to="Server=h;Password=@;" />"#, "Summer2024!"),
            ("<password>@</password>", "swordfish"),
            (r#"ftp.login("bob", "@")"#, "swordfish"),
            (r#"get(url, auth=("bob", "@"))"#, "Summer2024"),
            ("define( 'DB_PASSWORD', '@' );", "Summer2024!"),
            ("os.getenv('DB_PASSWORD','@')", "swordfish"),
            ("env('API_TOKEN', default='@')", "Summer2024"),
            ("- name: DB_PASSWORD\r\n  value: @\r\n", "Summer2024"),
            (r#"<add key="ApiKey" value="@"/>"#, "Summer2024"),
            (r#"{"name": "db.password", "value": "@"}"#, "Summer2024"),
            ("db:\n  password: |\n    @\n  host: database1\n", "correct horse"),
            (r#""AccountName=a;AccountKey=@==""#, "7g3kQ9zL/m2Xv"),
            ("CREATE USER a IDENTIFIED BY '@';", "swordfish"),
            ("alter role a with password '@';", "swordfish"),
            ("requirepass @", "swordfish"),
            (r#"connect(host="h", password="@")"#, "correcthorse"),
        ] {
            assert_eq!(Secrets::default().mask_code(&form.replace('@', secret)), form.replace('@', MASK));
        }
    }

    #[test]
    fn names_and_stand_ins_stay() {
        for text in [
            r#"curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" --password-file secrets1"#,
            r#"{"Authorization": f"Bearer {token}"}"#,
            "ftp.login(user, password2); Pass the --password option to it",
            "docker run -u node:100100 -p 8080:80; mkdir -p build2024",
            r#"{"password": "Enter it again", "token": "identifier"}"#,
            r#"check("password", "required"); fields = ("token", "address2")"#,
            "- name: LOG_LEVEL\n  value: level2024\n- name: DB_PASSWORD\n  value: ${DB_PASSWORD}\nrun: |\n  make all1",
            r#"fields = ["password", "address2"]; password = getpass"#,
        ] {
            assert_eq!(Secrets::default().mask_code(text), text);
        }
    }

    #[test]
    fn in_settings_a_password_may_be_any_word() {
        let masked = Secrets::default().mask_settings("user = robert\npassword = correct horse\ntoken: ${TOKEN}\n");
        assert_eq!(masked, "user = robert\npassword = <secret>\ntoken: ${TOKEN}\n");
    }
}
