//! Whether a sed or awk script can do anything but print. jq needs no reader: its language can neither write nor run.
//!
//! Invariant: a script only prints if that is proved. What these readers do not know counts against it.

mod awk;
mod sed;

use crate::manifest::Holds;

/// Why a script is not known to only print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Doubt {
    /// It writes a file or runs a command, or may.
    Acts,
    /// The program would refuse it, if it reads scripts as we do.
    Malformed,
}

/// Whether a delimiter inside `[…]` ends a regular expression. Implementations differ.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brackets {
    Shield,
    Ignored,
}

pub(super) fn only_prints(language: Holds, script: &str) -> bool {
    let read = if language == Holds::SedScript { sed::read } else { awk::read };
    read(script, Brackets::Shield).is_ok() && read(script, Brackets::Ignored) != Err(Doubt::Acts)
}

/// What follows the next `delimiter` that is not escaped.
fn after_delimited(text: &str, delimiter: char, brackets: Brackets) -> Result<&str, Doubt> {
    let mut rest = text.chars();
    loop {
        match rest.next().ok_or(Doubt::Malformed)? {
            next if next == delimiter => return Ok(rest.as_str()),
            '\n' => return Err(Doubt::Malformed),
            '\\' => drop(rest.next()),
            '[' if brackets == Brackets::Shield => rest = after_bracket(rest.as_str())?.chars(),
            _ => {}
        }
    }
}

/// What follows a bracket expression whose `[` has been read.
fn after_bracket(text: &str) -> Result<&str, Doubt> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut rest = text.strip_prefix(']').unwrap_or(text);
    loop {
        let at = rest.find([']', '[', '\n']).ok_or(Doubt::Malformed)?;
        let (found, after) = rest[at..].split_at(1);
        rest = match found {
            "]" => return Ok(after),
            "[" if after.starts_with(':') => after.split_once(":]").ok_or(Doubt::Malformed)?.1,
            "[" if after.starts_with(['.', '=']) && after[1..].contains(&format!("{}]", &after[..1])) => {
                return Err(Doubt::Acts);
            }
            "[" => after,
            _ => return Err(Doubt::Malformed),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(language: Holds, printing: &[&str], others: &[&str]) {
        for script in printing {
            assert!(only_prints(language, script), "{script} only prints");
        }
        for script in others {
            assert!(!only_prints(language, script), "{script} is not proved");
        }
    }

    #[test]
    fn sed_prints_unless_it_has_w_or_e() {
        check(
            Holds::SedScript,
            &[
                "s/a/w e/gI",
                "5,8p;$=",
                r"/^\[x\]/,$ !{s|/|\||2;p}",
                "1i # new; w x",
                "s/[[:space:]]*$//",
                "s/[^/]*$//",
                r":a;N;$!ba;s/\n/,/g",
                "0~2d",
                "y/ab/we/",
                "$a\\\nthe end",
                r"\,x,Id",
                "3q",
            ],
            &[
                "w x",
                "s/a/b/w x",
                "s/a/b/ge",
                "1e id",
                "p;W x",
                "1{w x\n}",
                "1a x\nw y",
                "s/a/b",
                "bx;w y",
                "s/[/]/w x]/y/",
            ],
        );
    }

    #[test]
    fn awk_prints_unless_it_redirects_pipes_or_calls_out() {
        check(
            Holds::AwkScript,
            &[
                "NR>1&&$3>5{s+=$3}END{print s/NR}",
                r#"$1~/a|b/||$2=="x|y>z"{print $1">"$2}"#,
                "{print ($1>2), a[$1>2]; if ($2>3) n++}",
                "{print $1}\n$2>3",
                r#"{printf "%d\n", (a+b)/2; print "a/b"}"#,
                r#"{print "bad" > "/dev/stderr"}"#,
                r#"{sub(/[^/]*$/, ""); print} # a | b"#,
                "FILENAME==ARGV[1]{getline; print}",
            ],
            &[
                r#"{print > "x"}"#,
                r#"{print $1, $2 >> $3}"#,
                "{print $1,\n $2 > $3}",
                "{print $1 \\\n > $3}",
                r#"{printf("%s", $1) > $2}"#,
                r#"{print | "sh"}"#,
                r#"BEGIN{"id" | getline x}"#,
                r#"BEGIN{system("id")}"#,
                r#"BEGIN{x=1system("id")}"#,
                r#"BEGIN{x=1e5system("id")}"#,
                r#"BEGIN{f="sys" "tem"; @f("id")}"#,
                r#"{x = a /1; system("id"); y = b/ 2}"#,
                r#"{x = a++ /1; system("id"); y = b/ 2}"#,
                r#"{if (1) /"/; system("id"); /"/}"#,
                r#"{print > "/dev/stderr" "x"}"#,
                r#"BEGIN{getline x < "/inet/tcp/0/h/1"}"#,
                r#"{print "x}"#,
            ],
        );
    }
}
