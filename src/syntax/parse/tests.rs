use super::*;
use crate::syntax::Word;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let statements = parse(text);
    assert_eq!(statements.iter().map(Statement::to_string).collect::<Vec<_>>(), expected);
    assert_eq!(statements.iter().find_map(|statement| statement.unsupported), None);
}

#[test]
fn hash_inside_a_word_is_not_a_comment() {
    check("cp h#1.csv out.csv # it's a copy", &["cp h#1.csv out.csv"]);
    assert_eq!(parse("# first\ncp a b # second")[0].comment, "first second");
}

#[test]
fn operators_are_never_arguments() {
    check("a 1&&b 2;c<in|d>>out\ne |\n f", &["a 1", "b 2", "c < in | d >> out", "e | f"]);
    check(r#"a '|' "&&" \; ''"#, &["a '|' '&&' ';' ''"]);
}

#[test]
fn a_backslash_continues_the_line() {
    check("a \\\r\n  b\\\nc", &["a bc"]);
}

#[test]
fn only_unquoted_parts_expand() {
    check(r#"a ~/x "~/x" *.nc '*.nc' "$A b" '$A' ${A}b x$"#, &["a ~/x '~/x' *.nc '*.nc' ${A}' b' '$A' ${A}b 'x$'"]);
}

#[test]
fn a_name_in_angle_brackets_is_a_placeholder_and_no_redirection() {
    let statements = parse("a --to <output file> u:<secret>@h <in >out");
    let command = &statements[0].commands[0];
    assert_eq!(command.words.iter().flat_map(Word::placeholders).collect::<Vec<_>>(), ["output file", "secret"]);
    assert_eq!(command.stdout, Some(Word::literal("out")));
}

#[test]
fn hidden_characters_are_spelled_out() {
    check("a 'x\u{202e}\x1b\ny'", &[r"a $'x\u202e\x1b\ny'"]);
}

#[test]
fn braces_expand_as_in_bash() {
    check(
        "a x{,.bak} {b,c{1,2}}/'{d,e}' {} {f} @{u}..",
        &["a x x.bak 'b/{d,e}' 'c1/{d,e}' 'c2/{d,e}' '{}' '{f}' '@{u}..'"],
    );
    check(r#"a {08..10} {3..-1..2} {a..c} {"x y",*.z} ${A},{,}"#, &["a 08 09 10 3 1 -1 a b c 'x y' *.z ${A}, ${A},"]);
}

#[test]
fn the_error_output_can_be_redirected() {
    check(
        "a 2>/dev/null | b 2>> e; c >o 2>&1; d &>o; e |& f x2 1>o <i",
        &["a 2> /dev/null | b 2>> e", "c > o 2>&1", "d > o 2>&1", "e 2>&1 | f x2 < i > o"],
    );
}

#[test]
fn nesting_and_expansion_end_at_a_named_limit() {
    for text in ["$(".repeat(20_000), "{a,b}".repeat(30), "{a,".repeat(20_000), "{1..99999999999}".to_owned()] {
        let statements = parse(&format!("a {text}"));
        assert!(statements[0].unsupported.is_some_and(|what| what.contains("the limit of")), "{}", &text[..9]);
    }
}

#[test]
fn other_syntax_is_recorded_on_one_statement() {
    for text in [
        "a $(b; c)",
        "a `b`",
        "a \"$(b)\"",
        "a <(b)",
        "X=1",
        "a || b",
        "a &",
        "a 3>x",
        "a 2>&1 >x",
        "a 2>x 2>y",
        "a >&2",
        "a 'b",
        "a \"b",
        "(a)",
        "a >{x,y}",
        "a ${X:-y}",
        "a $1",
        "a |",
        "a >",
        "a <<END\nb\nEND",
        "a \\",
    ] {
        let statements = parse(text);
        assert!(statements.len() == 1 && statements[0].unsupported.is_some(), "{text}: {statements:?}");
    }
}
