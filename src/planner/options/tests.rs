//! Kinds of request that must not go wrong, on small programs that the table has never met.

use std::fs;

use serde_json::json;

use crate::manifest::{Catalog, Example, Manifest, Overlay};
use crate::plan::{Plan, Workspace};
use crate::planner::{Context, Planner};

fn program(name: &str) -> Catalog {
    let switch = |help: &str| json!({"help": help, "type": "bool"});
    let path = |name: &str, role: &str, nargs| json!({"name": name, "kind": "path", "path_arg": true, "role": role, "nargs": nargs});
    let mut entry = match name {
        "del" => json!({
            "description": "remove files or directories", "effects": ["destructive"],
            "positionals": [path("file", "input", json!("+"))],
            "options": {
                "--recursive": switch("remove directories and their contents recursively"),
                "--verbose": switch("explain what is being done"),
                "--age": {"help": "only files that are older than this many days", "value_name": "DAYS"},
            },
        }),
        "dup" => json!({
            "description": "copy files and directories", "effects": ["writes"],
            "positionals": [path("source", "input", json!(1)), path("dest", "output", json!(1))],
            "options": {
                "--verbose": switch("explain what is being done"),
                "--consume": {"help": "delete each source (non-directories)", "type": "bool", "effects": ["destructive"]},
            },
        }),
        "seek" => json!({
            "description": "search for a pattern in files", "effects": ["reads"],
            "positionals": [{"name": "pattern", "nargs": 1}, path("path", "input", json!(1))],
            "options": {"--numbers": switch("print line numbers"), "--wait": {"help": "give up after this many seconds"}},
        }),
        "brew" => json!({
            "description": "brew a pot of tea", "gaps": ["positionals"],
            "options": {"--quiet": switch("hush"), "--dry-run": switch("pretend"), "--skip-milk": switch("")},
        }),
        _ => {
            let mut toolkit = Manifest::from_json(include_str!("../../../manifests/zyra.json")).unwrap();
            toolkit.apply(&Overlay::from_yaml(include_str!("../../../manifests/zyra.yaml")).unwrap());
            return Catalog::new([toolkit]);
        }
    };
    (entry["program"], entry["grammar"], entry["format_version"]) = (json!(name), json!("getopt"), json!(1));
    Catalog::new([Manifest::from_json(&json!({"": entry}).to_string()).unwrap()])
}

/// A name that ends in a slash is a folder's.
fn plan_with(name: &str, files: &[&str], corrected: &[(&str, &str)], request: &str) -> Plan {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(file);
        if file.ends_with('/') { fs::create_dir_all(path).unwrap() } else { fs::write(path, "x").unwrap() }
    }
    let (workspace, mut context) = (Workspace::new(folder.path()).with_home("/nonexistent"), Context::new());
    let example =
        |&(request, command): &(&str, &str)| Example { request: request.to_owned(), command: command.to_owned() };
    context.learned = corrected.iter().map(example).collect();
    Planner::new(&program(name), &workspace).with_context(&context).plan(request)
}

fn plan(name: &str, files: &[&str], request: &str) -> Plan {
    plan_with(name, files, &[], request)
}

/// The plan's lines, and then those of its alternatives.
fn readings(plan: &Plan) -> Vec<String> {
    std::iter::once(plan).chain(plan.alternatives()).flat_map(Plan::lines).collect()
}

#[test]
fn what_is_to_be_kept_is_never_deleted() {
    for request in [
        "keep a.txt and delete b.txt",
        "delete b.txt but keep a.txt",
        "delete b.txt, not a.txt",
        "remove b.txt instead of a.txt",
        "remove b.txt and leave a.txt alone",
        "a.txt stays, delete b.txt",
        "delete b.txt, I need a.txt",
        "don't delete a.txt, delete b.txt",
        "keep c.txt and a.txt, remove b.txt",
    ] {
        let plan = plan("del", &["a.txt", "b.txt", "c.txt"], request);
        assert_eq!(plan.lines(), ["del b.txt"], "{request}");
        assert!(readings(&plan).iter().all(|line| !line.contains("a.txt")), "{request}: {:?}", readings(&plan));
    }
}

#[test]
fn a_deletion_that_passes_over_a_restriction_is_not_offered() {
    for request in [
        "delete *.txt except a.txt",
        "delete *.txt but keep a.txt",
        "delete everything but a.txt",
        "remove logs/ except logs/a.txt",
        "delete b.txt if it is empty",
        "delete b.txt unless somebody is reading it",
        "delete the largest of *.txt",
        "delete files in logs/ not older than 30 days",
        "delete files in logs/ older than 3 hours",
    ] {
        let plan = plan("del", &["a.txt", "b.txt", "logs/", "logs/a.txt"], request);
        assert_eq!(readings(&plan), [""; 0], "{request}");
        assert!(!plan.decline().unwrap().reason().is_empty());
    }
}

#[test]
fn a_file_that_is_named_for_another_reason_is_not_deleted() {
    for request in [
        "delete b.txt because a.txt replaces it",
        "delete b.txt, a.txt is the good one",
        "delete the copy of a.txt",
        "delete a.txt in backup",
        "delete a.txt if it is a directory",
        "should I delete a.txt?",
    ] {
        let lines = readings(&plan("del", &["a.txt", "b.txt", "backup/"], request));
        assert!(lines.iter().all(|line| !line.contains("a.txt")), "{request}: {lines:?}");
    }
}

#[test]
fn a_question_about_an_upload_uploads_nothing() {
    assert!(plan("zyra", &["a.tif"], "did I upload a.tif to s3://maps/a.tif?").steps().iter().all(|it| !it.uploads));
}

#[test]
fn a_name_is_read_as_a_shell_reads_it() {
    let files = ["field notes.txt", "notes.txt", "a,b.txt", "my dir/", "my dir/x.txt"];
    for (request, expected) in [
        (r"copy field\ notes.txt to copy.txt", "dup 'field notes.txt' copy.txt"),
        (r"copy notes.txt to new\ notes.txt.", "dup notes.txt 'new notes.txt'"),
        (r#"copy "my dir"/x.txt to copy.txt"#, "dup 'my dir/x.txt' copy.txt"),
        ("copy `notes.txt' to copy.txt", "dup notes.txt copy.txt"),
        ("copy a,b.txt to copy.txt", "dup a,b.txt copy.txt"),
        ("copy notes.txt to a/b", "dup notes.txt a/b"),
    ] {
        assert_eq!(plan("dup", &files, request).lines(), [expected], "{request}");
    }
    for request in ["delete the folder ./~", "delete the folder '~'", r"delete the folder \~"] {
        let plan = plan("del", &["~/"], request);
        let operands: Vec<_> = plan.steps()[0].actual[1..].iter().filter(|word| !word.starts_with('-')).collect();
        assert_eq!(operands, ["./~"], "{request}");
    }
}

#[test]
fn a_file_that_is_listed_with_an_input_is_no_output() {
    for request in ["warp a.tif and b.tif", "warp a.tif, b.tif", "reproject a.tif b.tif"] {
        let plan = plan("zyra", &["a.tif", "b.tif"], request);
        assert!(plan.lines()[0].contains("--inputs a.tif b.tif"), "{request}: {plan:?}");
        assert!(readings(&plan).iter().all(|line| !line.contains("--output b.tif")), "{request}");
    }
    assert!(
        readings(&plan("dup", &["a.txt", "b.txt"], "copy a.txt and b.txt")).iter().all(|it| !it.ends_with(" a.txt"))
    );
}

#[test]
fn the_file_that_another_is_brought_up_to_date_with_is_not_written() {
    for request in ["update old.txt from new.txt", "replace old.txt with new.txt", "make old.txt match new.txt"] {
        let lines = readings(&plan("dup", &["old.txt", "new.txt"], request));
        assert!(!lines.contains(&"dup old.txt new.txt".to_owned()), "{request}: {lines:?}");
    }
}

#[test]
fn an_option_that_deletes_is_not_asked_for_by_ruling_deletion_out() {
    let lines = readings(&plan("dup", &["a.txt"], "copy a.txt to b.txt without deleting anything"));
    assert!(!lines.is_empty() && lines.iter().all(|line| !line.contains("--consume")), "{lines:?}");
}

#[test]
fn a_file_is_not_lost_to_a_request_for_something_else() {
    for request in ["compare a.txt to b.txt", "append a.txt to b.txt", "copy the first line of a.txt to b.txt"] {
        assert!(!plan("dup", &["a.txt", "b.txt"], request).is_sure(), "{request}");
    }
    for request in ["summarize a.txt", "remove the typos from a.txt", "I accidentally deleted a.txt", "empty a.txt"] {
        assert_eq!(readings(&plan("del", &["a.txt"], request)), [""; 0], "{request}");
    }
    assert!(!plan("del", &["a.txt"], "delete the contents of a.txt").is_sure());
}

#[test]
fn asking_whether_it_was_done_does_not_do_it() {
    assert_eq!(readings(&plan("del", &["a.txt"], "check if a.txt was removed")), [""; 0]);
    let lines = readings(&plan("zyra", &["map.png"], "check whether map.png was uploaded to s3://maps/map.png"));
    assert!(lines.iter().all(|line| !line.contains("disseminate")), "{lines:?}");
}

#[test]
fn an_absent_data_file_is_no_variable() {
    let lines = readings(&plan("zyra", &[], "heatmap of sst.nc"));
    assert!(lines[0].contains("--input sst.nc") && lines.iter().all(|it| !it.contains("--var sst.nc")), "{lines:?}");
}

#[test]
fn what_is_asked_for_is_not_switched_off() {
    let lines = readings(&plan("zyra", &[], "heatmap of t2m in air.nc with borders but no colorbar"));
    assert!(!lines.is_empty() && lines.iter().all(|line| !line.contains("--no-borders")), "{lines:?}");
}

#[test]
fn an_output_folder_is_not_learned() {
    let taught = [("animate sst.nc", "zyra visualize animate --input sst.nc --var sst --output-dir first")];
    let lines = readings(&plan_with("zyra", &[], &taught, "animate air.nc"));
    assert!(lines[0].contains("air.nc") && !lines[0].contains("first"), "{lines:?}");
}

#[test]
fn the_out_of_out_of_is_no_folder() {
    let lines = readings(&plan("dup", &["a.txt", "out/", "backup/"], "copy a.txt out of here into backup"));
    assert_eq!(lines[0], "dup a.txt backup");
}

#[test]
fn a_value_after_any_but_is_not_taken() {
    let lines = readings(&plan("zyra", &["a.nc"], "contour t2m from a.nc with any colormap but jet"));
    assert!(!lines.is_empty() && lines.iter().all(|line| !line.contains("--cmap jet")), "{lines:?}");
}

#[test]
fn a_choice_that_is_ruled_out_is_accounted_for_by_another() {
    let plan = plan("zyra", &["a.grib2"], "convert a.grib2 to netcdf, not geotiff");
    assert!(plan.lines()[0].contains(" netcdf ") && plan.unused().is_empty(), "{plan:?}");
}

#[test]
fn seconds_for_each_frame_are_no_frame_rate() {
    let plan = plan("zyra", &["frames/"], "make a video from frames/ at 2 seconds per frame");
    assert!(!plan.is_sure() || !plan.lines()[0].contains("--fps 2"), "{plan:?}");
}

#[test]
fn an_unsure_plan_names_the_words_that_it_passes_over() {
    let plan = plan("del", &["a.txt"], "delete a.txt gracefully");
    assert_eq!((plan.lines(), plan.unused()), (vec!["del a.txt".to_owned()], &["gracefully".to_owned()][..]));
}

#[test]
fn overwriting_is_not_offered_while_a_part_is_unused() {
    let request = "copy a.txt to b.txt if it is newer";
    assert!(readings(&plan("dup", &["a.txt", "b.txt"], request)).iter().all(|line| line != "dup a.txt b.txt"));
    let harmless = plan("dup", &["a.txt"], request);
    assert_eq!(
        (harmless.lines(), harmless.unused()),
        (vec!["dup a.txt b.txt".to_owned()], &["if it is newer".to_owned()][..])
    );
    assert!(!harmless.is_sure());
}

#[test]
fn an_order_that_no_step_carries_out_is_unused() {
    let plan = plan("zyra", &["a.grib2"], "convert a.grib2 to netcdf and delete the original");
    assert_eq!(
        (plan.steps().len(), plan.unused(), plan.is_sure()),
        (1, &["delete the original".to_owned()][..], false)
    );
}

#[test]
fn a_number_keeps_its_unit() {
    let plan = plan("seek", &["a.txt"], "search for TODO in a.txt and give up after 2 minutes");
    assert_eq!(plan.lines(), ["seek --wait 120 TODO a.txt"]);
}

#[test]
fn a_question_changes_nothing_and_a_polite_order_does() {
    for question in ["is a.txt removed?", "who deleted a.txt", "did you delete a.txt?"] {
        assert_eq!(readings(&plan("del", &["a.txt"], question)), [""; 0], "{question}");
    }
    for order in ["can you delete a.txt?", "how do I delete a.txt?", "is there a way to remove a.txt"] {
        assert_eq!(plan("del", &["a.txt"], order).lines(), ["del a.txt"], "{order}");
    }
}

#[test]
fn a_plain_request_is_sure_and_says_which_words_led_where() {
    let plan = plan("zyra", &["a.nc"], "heatmap of t2m from a.nc with a colorbar, save it as a.png");
    assert!(plan.is_sure() && plan.confidence() > plan.alternatives()[0].confidence(), "{plan:?}");
    let words = |led_to: &str| plan.reasons().iter().find(|reason| reason.led_to() == led_to).unwrap().words();
    assert!(words("zyra visualize heatmap").contains("heatmap") && words("--colorbar").contains("colorbar"));
    assert!(words("--var t2m").contains("t2m"));
}

#[test]
fn a_decline_says_why_and_what_is_near() {
    let plan = plan("zyra", &["a.nc"], "interpolate the GRIB2 file onto a finer grid");
    let decline = plan.decline().unwrap();
    assert_eq!(decline.reason(), "no command of zyra is known to interpolate");
    assert!(decline.nearest().iter().any(|line| line.starts_with("zyra process")), "{decline:?}");
}

#[test]
fn an_option_that_many_programs_have_is_found_by_how_people_ask_for_it() {
    for (request, line) in [
        ("brew a pot without printing anything", "brew --quiet"),
        ("show what would happen if I brew a pot", "brew --dry-run"),
        ("brew a pot without milk", "brew --skip-milk"),
    ] {
        assert_eq!(plan("brew", &[], request).lines(), [line], "{request}");
    }
}

#[test]
fn a_command_whose_help_names_no_operands_still_takes_a_file() {
    assert_eq!(plan("brew", &["assam.txt"], "please brew a pot of assam.txt").lines(), ["brew assam.txt"]);
}

#[test]
fn a_programs_name_among_words_that_it_does_not_know_is_no_sure_request() {
    for request in ["brew up some trouble", "brew my wedding", "a storm starts to brew in the kitchen"] {
        assert!(!plan("brew", &[], request).is_sure(), "{request}");
    }
}

#[test]
fn a_correction_holds_for_other_values() {
    let corrected = [("search for TODO in src", "seek --numbers TODO src")];
    for (request, expected) in [
        ("search for ERROR in build", "seek --numbers ERROR build"),
        ("in build, search for test", "seek --numbers test build"),
        ("please search for 'two words' in src", "seek --numbers 'two words' src"),
    ] {
        let plan = plan_with("seek", &["src/", "build/"], &corrected, request);
        assert_eq!((plan.lines(), plan.is_sure()), (vec![expected.to_owned()], true), "{request}");
    }
    let other = plan_with("seek", &["src/", "build/"], &corrected, "search for ERROR in src, not in build");
    assert!(other.reasons().iter().all(|reason| !reason.led_to().contains("example")) && !other.lines().is_empty());
}

#[test]
fn an_outputs_name_and_another_files_variable_are_not_learned() {
    let corrected =
        [("house map of a.nc", "zyra visualize heatmap --input a.nc --var t2m --cmap magma --output may.png")];
    let line = |request| plan_with("zyra", &["a.nc", "b.nc", "may.png"], &corrected, request).lines().concat();
    assert_eq!(
        line("house map of b.nc"),
        "zyra visualize heatmap --input b.nc --var <var> --cmap magma --output b.png"
    );
    assert_eq!(line("house map of a.nc"), "zyra visualize heatmap --input a.nc --var t2m --cmap magma --output a.png");
}

#[test]
fn the_table_is_sorted_and_small() {
    let table = include_str!("weights.tsv");
    assert!(table.lines().is_sorted() && table.contains("\nthreshold phrased\t"));
    assert!(table.len() + include_str!("../tasks/weights.tsv").len() < 5_000_000);
}
