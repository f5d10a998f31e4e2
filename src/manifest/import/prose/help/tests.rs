//! The ways in which a help text lists its subcommands.

use super::parse;

#[track_caller]
fn lists(text: &str, names: &[&str]) {
    let page = parse(text, "gem", "", false);
    assert_eq!(page.commands.iter().map(|row| &*row.name).collect::<Vec<_>>(), names);
    assert!(page.commands.iter().all(|row| !row.summary.is_empty()));
}

#[test]
fn a_table_needs_no_heading_where_the_usage_wants_a_command() {
    let rows = "  cut      Cut a stone\n  polish   Polish a stone\n  weigh    Weigh a stone\n  sell     Sell a stone\n";
    let all = ["cut", "polish", "weigh", "sell"];
    lists(&format!("Usage: gem <CMD> [arguments]\n\nWhere <CMD> is one of:\n\n{rows}"), &all);
    lists(&format!("Usage: gem [ options ] [ action ] file\n\nWork on stones:\n{rows}"), &all);
    lists(&format!("usage: gem <command> [options]\n{}", rows.replace("  ", "\t")), &all);
    lists(&format!("Usage: gem [options] FILE\n\nWork on stones:\n{rows}"), &[]);
    lists(&format!("Usage: gem [options] COMMAND\n\nRun a command in a mine.\n\nStones:\n{rows}"), &[]);
    lists(&format!("Usage: gem <command>\n\nOutput formats:\n{rows}"), &[]);
}

#[test]
fn rows_are_found_under_titles_at_the_margin_and_flush_right() {
    lists("Commands:\n -- Shaping\n    cut      cut a stone\n    polish   make it shine\n", &["cut", "polish"]);
    lists("Shaping commands\ncut      Cut a stone\npolish   Make it shine\n", &["cut", "polish"]);
    lists("Commands:\n  po, polish   Make it shine\n      weigh    Weigh a stone\n", &["polish", "weigh"]);
    lists("Commands:\n  cut   Cut a stone\n\nFormat conversion:\n  melt  Melt it down\n", &["cut", "melt"]);
}

#[test]
fn a_row_may_hold_a_path_or_a_whole_line() {
    lists(
        "COMMANDS:\n  stone add    Add a stone\n  stone list   List the stones\n  cut   Cut one\n",
        &["stone", "cut"],
    );
    lists("Commands:\n  Cut a stone\n      gem cut STONE\n  Weigh them\n      gem weigh\n", &["cut", "weigh"]);
    lists("Commands:\n  cut   Cut one\n\nFormat syntax:\n  carriage return   ends a row\n", &["cut"]);
    lists("Commands:\n  command   See its own help\n    cut     Cut a stone\n", &["cut"]);
}

#[test]
fn long_options_in_a_column_of_their_own_are_entries() {
    let page = parse("gem [OPTIONS] [FILES]\n  -o FILE  --output=FILE\n           --grit=N\n", "gem", "", false);
    assert_eq!(page.usages, ["gem [OPTIONS] [FILES]"]);
    assert!(page.option("--grit").is_some_and(|grit| grit.takes_value()));
}
