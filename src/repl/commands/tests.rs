use proptest::prelude::*;

use super::*;

const PLOT: &str = r#"{
  "": {"program": "viz", "subcommand_required": true},
  "plot map": {"description": "Draw a map", "options": {
    "--input": "A legacy entry", "-o": "Another",
    "--base": {"help": "Background", "path_arg": true, "nargs": 1},
    "--cmap": {"help": "Colours", "choices": ["viridis", "magma"], "default": "magma", "nargs": 1},
    "--login": {"help": "Who", "secret": true, "nargs": 1}}},
  "plot line": {"description": "Draw a line"}}"#;

fn commands_in(folder: &tempfile::TempDir) -> Commands {
    std::fs::write(folder.path().join("my data.nc"), "").unwrap();
    let find =
        Manifest::from_clap(clap::Command::new("find").arg(clap::arg!([paths]...)).arg(clap::arg!(--name <GLOB>)));
    let catalog = Catalog::new([Manifest::from_json(PLOT).unwrap(), find]);
    Commands { catalog: Arc::new(catalog), workspace: Workspace::new(folder.path()) }
}

fn mask(commands: &Commands, line: &str) -> String {
    typed::mask(line, &commands.catalog)
}

#[test]
fn each_place_in_a_line_gets_what_can_stand_there() {
    let folder = tempfile::tempdir().unwrap();
    let commands = commands_in(&folder);
    for (typed, expected) in [
        ("vi", &["viz"][..]),
        ("pl", &["viz plot"]),
        ("viz plot ", &["viz plot line", "viz plot map"]),
        ("viz plot map --c", &["viz plot map --cmap"]),
        ("viz plot map --cmap magma --c", &[]),
        ("viz plot map --cmap V", &["viz plot map --cmap viridis"]),
        ("viz plot map --cmap=m", &["viz plot map --cmap=magma"]),
        ("viz plot map --base 'my d", &["viz plot map --base 'my data.nc'"]),
        ("viz plot map --input ", &["viz plot map --input \"my data.nc\""]),
        ("viz plot map -o m", &["viz plot map -o \"my data.nc\""]),
        ("viz plot map --login m", &[]),
        ("viz plot line > m", &["viz plot line > \"my data.nc\""]),
        ("viz plot line | find --n", &["viz plot line | find --name"]),
        ("plot today's my", &["plot today's \"my data.nc\""]),
    ] {
        let lines: Vec<_> =
            commands.complete(typed).iter().map(|row| format!("{}{}", &typed[..row.start], row.text)).collect();
        assert_eq!(lines, expected, "{typed}");
    }
    let row = commands.complete("viz plot map --cm").remove(0);
    assert_eq!((row.help.as_str(), row.note.as_str()), ("Colours", "(default: magma)"));
}

#[test]
fn only_a_word_that_cannot_come_right_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let commands = commands_in(&folder);
    for (line, expected) in [
        ("viz plot map --colour red --cmap", &["--colour"][..]),
        ("viz plot map --cmap vir", &[]),
        ("viz plot map --cmap vir ", &["vir"]),
        ("viz pl", &[]),
        ("viz plot line | rm", &["rm"]),
        ("find large files", &[]),
    ] {
        let spans = commands.highlight(line, line.len());
        let marked: Vec<_> = spans
            .into_iter()
            .filter(|span| matches!(span.1, Tone::Danger | Tone::Warning))
            .map(|span| &line[span.0])
            .collect();
        assert_eq!(marked, expected, "{line}");
    }
}

#[test]
fn secrets_are_masked_in_faulty_lines_too() {
    let folder = tempfile::tempdir().unwrap();
    let commands = commands_in(&folder);
    for (line, expected) in [
        ("viz plot map --login a\\ b --nope", "viz plot map --login <secret> --nope"),
        ("viz polt map --login=ab", "viz polt map --login=<secret>"),
        ("viz plot map --login $WHO", "viz plot map --login $WHO"),
    ] {
        assert_eq!(mask(&commands, line), expected);
    }
}

#[test]
fn any_line_gives_spans_that_lie_between_its_characters() {
    let folder = tempfile::tempdir().unwrap();
    let commands = commands_in(&folder);
    let config = ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(line in r#"(viz plot map |find )?(--cmap|--login|--base|<a>|[ =内'"\\|><#\n~m-]){0,12}"#)| {
        prop_assert!(commands.complete(&line).iter().all(|row| line.is_char_boundary(row.start)));
        prop_assert!(commands.highlight(&line, line.len()).into_iter().all(|(span, _)| line.get(span).is_some()));
        mask(&commands, &line);
    });
}
