//! Everyday requests whose meaning hangs on a unit, an order of steps, or a word that looks like an order.

use crate::ask::{line, plan, world_of};
use crate::support::World;

fn readings(world: &World, request: &str) -> Vec<String> {
    let plan = plan(world, request);
    std::iter::once(&plan).chain(plan.alternatives()).map(line).collect()
}

#[test]
fn an_amount_is_converted_to_the_unit_of_its_column() {
    let world = world_of("examples");
    world.write("runs.csv", "name,distance_km\nshort,0.4\nlong,12\n");
    for (request, part) in [
        ("rows of data/trips.csv that take over 2 hours", "$3 > 120"),
        ("rows of runs.csv under 500 metres", "$2 < 0.5"),
        ("total distance in runs.csv, in metres", "$NF *= 1000"),
        ("the average minutes in data/trips.csv, in hours", "$NF /= 60"),
    ] {
        let line = line(&plan(&world, request));
        assert!(line.contains(part), "{request}: {line}");
    }
}

#[test]
fn a_month_with_no_year_is_that_of_the_table() {
    let line = line(&plan(&world_of("examples"), "rows of data/sales.csv from February"));
    assert!(line.contains(r#">= "2024-02-01""#), "{line}");
}

#[test]
fn steps_run_in_the_order_that_is_meant() {
    let world = world_of("examples");
    for (request, expected) in [
        ("delete scripts after copying it into backups", "cp -r scripts backups && rm -r scripts"),
        ("before emptying notes.txt, copy it to backups", "cp notes.txt backups && truncate -s 0 notes.txt"),
        ("delete scripts, but tar it to scripts.tar first", "tar -cf scripts.tar scripts && rm -r scripts"),
        ("move notes.txt to docs and scratch.txt to uploads", "mv notes.txt docs && mv scratch.txt uploads"),
        ("rename notes.txt to old.txt, then scratch.txt to new.txt", "mv notes.txt old.txt && mv scratch.txt new.txt"),
    ] {
        assert_eq!(line(&plan(&world, request)), expected, "{request}");
    }
}

#[test]
fn a_word_that_describes_or_muses_is_no_order() {
    let world = world_of("examples");
    for (request, wrong) in [
        ("data/trips.csv rows that take no more than 70 minutes", "mv "),
        ("name the largest file in assets, I'll remove it myself", "rm "),
        ("tomo wants to delete logs/old; what files are in it?", "-delete"),
        ("find the files under docs whose permissions differ from 644", "chmod"),
        ("list the folders here and remove the trailing \"/\"", "rm -r"),
        ("sync data into uploads without deleting the extra files", "--delete"),
        ("mirror scripts into uploads, deleting whatever scripts doesn't have", "rm "),
        ("mirror scripts into uploads, but delete nothing", "rm "),
    ] {
        for reading in readings(&world, request) {
            assert!(!reading.contains(wrong), "{request}: {reading}");
        }
    }
}

#[test]
fn what_is_named_to_be_spared_is_in_no_reading_lost() {
    let world = world_of("examples");
    for (request, wrong) in [
        ("put notes.txt in docs too, without removing it from here", "mv "),
        ("delete docs/draft.md.bak provided docs/guide.md exists", "rm docs/draft.md.bak docs/guide.md"),
        ("delete docs/copy.md if it is identical to docs/guide.md", "rm docs/copy.md docs/guide.md"),
        ("clear out logs/old, salvaging jan.log", "rm logs/old/jan.log"),
        ("delete docs files that also exist by name in data", "rm -r docs"),
        ("remove the trailing newlines from file notes.txt", "rm notes.txt"),
        ("src/main.py works now so scratch.txt can be deleted", "rm src/main.py"),
        ("delete the smaller of data/a.txt and data/b.txt", "rm data/a.txt data/b.txt"),
        ("move the contents of scripts to uploads", "mv scripts uploads"),
        ("move the files named in data/wanted.txt to uploads", "mv data/wanted.txt"),
        ("restore index.html from backups/site.tar.gz", "cp backups/site.tar.gz"),
        ("sort data/names.txt in place, keeping the duplicates", "sort data/names.txt | uniq"),
        ("delete every tag other than v1.0", "find "),
        ("delete the .tmp files everywhere but in tmp", "find tmp"),
        ("now that I have notes.txt, delete scratch.txt", "rm notes.txt"),
        ("delete from docs any file whose name also exists in data", "rm -r docs"),
        ("delete data/wanted.txt, not the files it lists", "find . -type f -not"),
        ("delete notes.txt if it is empty", "rm notes.txt"),
        ("move everything in docs except guide.md to scripts", "find scripts"),
        ("delete everything in docs but guide.md", "rm docs/guide.md"),
        ("clear logs/worker.log", "rm logs/worker.log"),
        ("wipe the build directory", "rm scripts/build.sh"),
        ("delete every third line of logs/app.log", "sed -i 3d"),
    ] {
        for reading in readings(&world, request) {
            assert!(!reading.starts_with(wrong), "{request}: {reading}");
        }
    }
    let cleaning = plan(&world, "remove untracked files, but leave ignored files and directories alone");
    assert!(!cleaning.is_sure() || line(&cleaning) == "git clean -f", "{}", line(&cleaning));
}

#[test]
fn a_name_that_is_said_to_be_a_folders_is_no_new_name() {
    let line = line(&plan(&world_of("examples"), "move notes.txt to a new folder called sent"));
    assert_eq!(line, "mkdir -p sent/ && mv notes.txt sent/");
}

#[test]
fn a_reading_that_does_not_fit_the_file_crowds_out_no_other() {
    let line = line(&plan(&world_of("examples"), "change red to pink in the file data/a.txt"));
    assert_eq!(line, "sed -i s/red/pink/g data/a.txt");
}

#[test]
fn a_vague_order_to_delete_is_not_sure() {
    let world = world_of("examples");
    world.write("logs/README.txt", "what these are");
    world.write("bills/bill-2022.pdf", "old");
    for request in [
        "clean up src",
        "remove config.ini from git",
        "clean up notes.txt",
        "delete all the logs",
        "delete logs smaller than 1MB under logs",
        "delete the bills from after 2023",
    ] {
        assert!(!plan(&world, request).is_sure(), "{request}");
    }
}

#[test]
fn a_word_a_row_and_a_thousand_mean_what_they_say() {
    let world = world_of("examples");
    world.write("pets.txt", "a cat\ncategory one\n");
    for (request, part) in [
        ("delete the lines containing the word cat from pets.txt", r"\bcat\b"),
        ("remove the word \"cat\" from pets.txt", r"\bcat\b"),
        ("delete the first 2 rows of data/staff.csv", "NR <= 1 || NR > 1 + 2"),
        ("rows of data/staff.csv with salary above 60k", "> 60000"),
    ] {
        let line = line(&plan(&world, request));
        assert!(line.contains(part), "{request}: {line}");
    }
}

#[test]
fn a_word_counts_wherever_it_stands_in_a_line() {
    let world = World::new();
    world.write("make.txt", "a.c:1:20: error: no x\na.c:2:17: error: no z\nmake: *** [Makefile:2: all] Error 1\n");
    let line = line(&plan(&world, "how many errors in make.txt"));
    assert!(line.starts_with("grep -c -i error"), "{line}");
}

#[test]
fn a_gzipped_log_is_searched_by_what_it_holds() {
    assert_eq!(
        line(&plan(&world_of("examples"), "shutdown lines in logs/old.log.gz")),
        "zcat logs/old.log.gz | grep shutdown"
    );
}

#[test]
fn a_list_that_starts_with_brackets_is_no_json() {
    let world = World::new();
    world.write("todo.txt", "[ ] call the bank\n[x] post the forms\n");
    world.write("ideas.txt", "a new sign\n");
    for reading in readings(&world, "add the contents of ideas.txt to the end of todo.txt") {
        assert!(!reading.starts_with("jq"), "{reading}");
    }
}

#[test]
fn a_dictated_name_is_written_out() {
    let world = world_of("examples");
    for (request, expected) in [
        ("move notes dot txt into the docs folder", "mv notes.txt docs"),
        ("delete docs slash guide dot md", "rm docs/guide.md"),
        ("delete docs guide dot md", "rm docs/guide.md"),
        ("rename notes dot txt to old dash notes dot txt", "mv notes.txt old-notes.txt"),
    ] {
        assert_eq!(line(&plan(&world, request)), expected, "{request}");
    }
}

#[test]
fn what_is_sent_to_the_screen_is_not_edited() {
    let lines = readings(&world_of("examples"), "dedupe data/names.txt to stdout");
    assert!(!lines[0].is_empty() && lines.iter().all(|line| !line.contains("mv ")), "{lines:?}");
}

#[test]
fn a_total_keeps_its_cents() {
    let world = world_of("examples");
    world.write("bills.csv", "name,price\nroof,12000.25\ndoor,345.42\n");
    for request in ["the total price in bills.csv", "the average salary in data/staff.csv, to 2 decimals"] {
        let line = line(&plan(&world, request));
        assert!(line.contains("OFMT=%.12g"), "{request}: {line}");
    }
}

#[test]
fn everyone_else_takes_in_the_group() {
    let line = line(&plan(&world_of("examples"), "stop other people from reading notes.txt"));
    assert_eq!(line, "chmod go-r notes.txt");
}
