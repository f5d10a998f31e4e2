//! Everyday requests, planned from recipes.

use std::path::Path;
use std::sync::LazyLock;

use zyra_wizard::manifest::Catalog;
use zyra_wizard::plan::{Effect, Plan, Workspace};
use zyra_wizard::planner::{Context, Planner, Recipes};
use zyra_wizard::probe::Installed;

use crate::support::World;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let path = ("PATH".into(), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin".into());
    Catalog::default().with_installed(Installed::new([path]))
});

pub fn corpus(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/shell").join(name)
}

pub fn world_of(set: &str) -> World {
    let world = World::new();
    let built = world.command("bash").arg(corpus(&format!("{set}.sh"))).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    world
}

pub fn plan(world: &World, request: &str) -> Plan {
    Planner::new(&CATALOG, &Workspace::new(&world.work).with_home(&world.home)).plan(request)
}

pub fn line(plan: &Plan) -> String {
    plan.lines().join(" && ")
}

#[test]
fn a_period_a_count_and_a_folders_children_are_read_whole() {
    let world = world_of("examples");
    for (request, wanted) in [
        ("find files modified in 2019", "-newermt 2019-01-01 -not -newermt 2020-01-01"),
        ("find files modified in June 2019", "-newermt 2019-06-01 -not -newermt 2019-07-01"),
        ("commits on 2024-01-05", "--since=2024-01-05T00:00 --until=2024-01-06T00:00"),
        ("rows of data/sales.csv from February 2024", r#"$1 >= "2024-02-01" && $1 < "2024-03-01""#),
        ("count the lines, words and bytes of notes.txt", "wc notes.txt"),
        ("count the subfolders of src", "find src -mindepth 1 "),
    ] {
        let line = line(&plan(&world, request));
        assert!(line.contains(wanted) && !line.contains("grep"), "{request}: {line}");
    }
}

#[test]
fn operators_and_units_bind_what_they_stand_beside() {
    let world = world_of("examples");
    for (request, wanted) in [
        ("delete files under logs not older than 30 days", "find logs -type f -mtime -30 -delete"),
        ("delete the files under logs modified in the last 3 hours", "find logs -type f -mmin -180 -delete"),
        ("find files under assets smaller than 1MB", "find assets -type f -size -1048576c"),
        ("delete all files under logs except app.log", "find logs -type f -not -name app.log -delete"),
        ("keep notes.txt and delete scratch.txt", "rm scratch.txt"),
        (r"delete docs/release\ plan.md", "rm 'docs/release plan.md'"),
        ("rename src/utils.py to helpers.py", "mv src/utils.py src/helpers.py"),
    ] {
        assert_eq!(line(&plan(&world, request)), wanted, "{request}");
    }
}

#[test]
fn a_folder_is_the_same_however_it_is_written() {
    let world = world_of("examples");
    let whole = world.work.join("logs").display().to_string();
    for folder in ["logs/", "./logs", "./logs/", "'logs/'", &whole, &format!("{whole}/")] {
        let start = format!("find {} ", folder.trim_matches('\''));
        for request in ["delete the .log files under FOLDER", "move all *.log files under FOLDER to uploads/"] {
            let line = line(&plan(&world, &request.replace("FOLDER", folder)));
            assert!(line.starts_with(&start), "{folder}: {line}");
        }
    }
}

#[test]
fn an_exception_holds_however_its_path_and_the_folder_are_written() {
    for (folder, spared) in
        [("logs", "WORK/logs/old"), ("WORK/logs/", "logs/old"), ("./logs", "logs/old/"), (".", "WORK/logs/old")]
    {
        let world = world_of("examples");
        let request = format!("delete the .log files under {folder} except those in {spared}");
        let line = line(&plan(&world, &request.replace("WORK", world.work.to_str().unwrap())));
        assert!(world.command("sh").args(["-c", &line]).status().unwrap().success(), "{line}");
        let left = ["logs/app.log", "logs/old/jan.log"].map(|file| world.work.join(file).exists());
        assert_eq!(left, [false, true], "{request}: {line}");
    }
}

#[test]
fn a_value_stays_text_in_every_language() {
    let world = World::new();
    world.write("a.txt", "x a.c/[1]& abc\n");
    world.write("-rf", "");
    let replace = line(&plan(&world, r#"replace "a.c/[1]&" with "\1&/" in a.txt"#));
    assert!(world.command("sh").args(["-c", &replace]).status().unwrap().success(), "{replace}");
    assert_eq!(world.read("a.txt"), "x \\1&/ abc\n");
    assert_eq!(line(&plan(&world, "delete the file '-rf'")), "rm ./-rf");
}

#[test]
fn a_change_with_something_left_over_is_never_sure() {
    let world = world_of("examples");
    for request in [
        "delete the .tmp files in tmp",
        "delete the .log files under logs that Ana wrote",
        "delete the old logs",
        "delete notes.txt unless it is Friday",
        "delete the files",
        "move notes.txt to docs and email it to tomo",
    ] {
        let plan = plan(&world, request);
        assert!(!plan.is_sure(), "{request}: {}", line(&plan));
    }
}

#[test]
fn a_change_that_can_be_taken_in_two_ways_is_never_sure() {
    let world = world_of("examples");
    for path in ["old/a.txt", "empty/b.txt", "docs/api/guide.md", "assets/scan.JPEG"] {
        world.write(path, "text\n");
    }
    for request in [
        "delete the zip of docs",
        "delete line 2 from a copy of notes.txt",
        "delete the files under logs that are 30 days old",
        "delete the files under logs older than 6m",
        "delete the files in backups that are not in docs",
        "delete the .log files under logs except jna.log",
        "delete scratch.txt unless notes.txt exists",
        "delete either scratch.txt or notes.txt",
        "should I remove the tmp folder?",
        "delete old files",
        "delete all from tmp",
        "remove shop from notes.txt",
        "move notes.txt to the trash",
        "move all .md files under docs to uploads",
        "merge notes.txt and scratch.txt into notes.txt",
        "link notes.txt to scratch.txt",
        "undelete notes.txt",
        "delete notes.txt's backups",
        "delete the files in backups that also exist in the current folder",
        "delete the files under assets that are not .jpeg",
        "move the files in docs/api to docs",
        "remove the first row of data/sales.csv",
        "restore README.md from docs/api",
        "move docs/guide.md to docs/api",
        "write \"call the bank\" to notes.txt",
        "how do I delete the tmp folder?",
        "remove the duplicate data/names.txt",
        "delete the documents under assets",
        "replace port with socket in src/main.py",
        "comment out the ERROR lines in logs/app.log except the timeout one",
        "rename scratch.txt to notes.txt",
        "save the first 2 lines of notes.txt to scratch.txt",
        "delete the files in scripts, leave the binary alone",
        "delete the .log files older than 30 days and the .tmp files",
        "tar up src into src.tar.gz, exclude nonesuch",
        "tag me in the photo",
        "copy the .py files from src to uploads, api not needed",
        "delete the .log files under logs, I still need the recent ones",
        "replace the space in \"docs/release plan.md\" with a dash",
        "zip docs as docs.zip without the minified file",
        "delete the files in assets, the logo is the only good one",
        "remove the pictures in assets since the designer only likes the logo",
    ] {
        let plan = plan(&world, request);
        assert!(!plan.is_sure(), "{request}: {}", line(&plan));
    }
}

#[test]
fn a_reason_or_a_reassurance_asks_for_nothing() {
    let world = world_of("examples");
    for (request, wanted) in [
        ("the LAPTOP is moving to another desk, so count the lines of notes.txt", "wc -l notes.txt"),
        ("sort data/names.txt, the printer wants them that way", "sort data/names.txt"),
        ("delete scratch.txt, the other files stay", "rm scratch.txt"),
        ("delete scratch.txt and leave everything else alone", "rm scratch.txt"),
        ("make scripts/deploy.sh executable, but don't run it", "chmod +x scripts/deploy.sh"),
    ] {
        assert_eq!(line(&plan(&world, request)), wanted, "{request}");
    }
}

#[test]
fn a_second_thought_takes_the_place_of_the_first() {
    let world = world_of("examples");
    for (request, wanted) in [
        ("delete notes.txt, no wait, I mean scratch.txt", "rm scratch.txt"),
        ("move notes.txt into docs, sorry I mean uploads", "mv notes.txt uploads"),
        ("zip docs, oops, src, into all.zip", "zip -qr all.zip src"),
        ("show the first five, no, the last two lines of notes.txt", "tail -n 2 notes.txt"),
    ] {
        assert_eq!(line(&plan(&world, request)), wanted, "{request}");
    }
}

#[test]
fn no_reading_does_the_opposite_of_the_request() {
    let world = world_of("examples");
    world.write("logs/keep.txt", "k");
    world.write("empty/b.txt", "b");
    world.write("docs/a.tmp", "a");
    for (request, wrong) in [
        ("delete the .log files in logs but keep app.log", "rm logs/keep.txt"),
        ("back up notes.txt and then delete it", "rm notes.txt"),
        ("remove every a.tmp except the one in docs", "rm docs/a.tmp"),
        ("tomo needs jan.log, so delete the other logs in logs/old", "rm logs/old/jan.log"),
        ("the jan log is important so clear out logs/old", "find logs/old -name '*jan*' -name '*.log' -delete"),
        ("I already deleted scratch.txt, now delete notes.txt", "rm scratch.txt"),
        ("delete everything but notes.txt", "rm notes.txt"),
        ("delete everything in scripts but the binary", "find scripts -mindepth 1 -delete"),
        ("remove the empty folders", "rm -r empty"),
        ("empty the tmp folder, the sub folder is off limits", "find tmp -mindepth 1 -delete"),
        ("rows of data/sales.csv for north and south", r#"$2 == "north" && $2 == "south""#),
    ] {
        let plan = plan(&world, request);
        for reading in std::iter::once(&plan).chain(plan.alternatives()).map(line) {
            assert!(!reading.starts_with(wrong) && !reading.contains(&format!("1 && {wrong}")), "{request}: {reading}");
        }
    }
}

#[test]
fn what_one_clause_makes_is_there_for_the_next() {
    let world = world_of("examples");
    for (request, wanted) in [
        ("gzip install.log and move the result into backups", "gzip install.log && mv install.log.gz backups"),
        ("create the folders week1 to week3", "mkdir week1 week2 week3"),
    ] {
        assert_eq!(line(&plan(&world, request)), wanted, "{request}");
    }
}

#[test]
fn a_folder_may_be_called_out() {
    let world = world_of("examples");
    world.write("out/.keep", "");
    assert_eq!(line(&plan(&world, "copy notes.txt to out")), "cp notes.txt out");
    assert_eq!(line(&plan(&world, "move guide.md out of docs into uploads")), "mv docs/guide.md uploads");
}

#[test]
fn a_scripts_first_line_is_no_comment() {
    let world = world_of("examples");
    world.write("run.sh", "#!/bin/sh\n# old\necho hi\n");
    world.zyra(&["ask", "-y", "remove the comments from run.sh"]);
    assert_eq!(std::fs::read_to_string(world.work.join("run.sh")).unwrap(), "#!/bin/sh\necho hi\n");
}

#[test]
fn a_search_by_size_is_sure_though_it_finds_nothing() {
    let plan = plan(&world_of("examples"), "find files bigger than 10MB");
    assert!(plan.is_sure() && line(&plan).contains("-size +10M"), "{plan:?}");
}

#[test]
fn an_archive_that_is_there_can_be_made_again() {
    let plan = plan(&world_of("examples"), "pack docs into backups/site.tar.gz");
    assert_eq!((&*line(&plan), plan.is_sure()), ("tar -czf backups/site.tar.gz docs", false));
}

#[test]
fn an_edit_goes_through_a_link_and_past_a_leftover_draft() {
    let world = world_of("examples");
    world.write("data/names.txt.tmp", "mine");
    let past = line(&plan(&world, "remove the duplicate lines from data/names.txt in place"));
    assert!(past.ends_with("mv 'data/names.txt.tmp~' data/names.txt"), "{past}");
    let through = line(&plan(&world, "remove the duplicate lines from latest in place"));
    assert!(through.ends_with("cp latest.tmp latest && rm latest.tmp"), "{through}");
    assert_eq!(
        line(&plan(&world, "replace INFO with NOTE in latest")),
        "sed -i --follow-symlinks s/INFO/NOTE/g latest"
    );
}

#[test]
fn a_thing_that_is_named_before_its_order_is_what_the_order_is_about() {
    let world = world_of("examples");
    world.write("downloads/a.pdf", "a");
    world.write("downloads/b.png", "b");
    world.write("docs/contract.pdf", "c");
    for (request, action) in [
        ("I don't need the pdfs in downloads, delete them", "-delete"),
        ("I no longer need the pdfs in downloads any more, so get rid of them", "-delete"),
        ("the pdfs in downloads are junk. Please delete them", "-delete"),
        ("don't delete the pdfs, just move them from downloads to tmp", "-exec mv -t tmp '{}' +"),
    ] {
        assert_eq!(line(&plan(&world, request)), format!("find downloads -name '*.pdf' {action}"), "{request}");
    }
}

#[test]
fn a_file_is_not_deleted_for_something_in_it_or_about_it() {
    let world = world_of("examples");
    for request in [
        "delete the password in config.ini",
        "delete the backup of config.ini",
        "remove src/main.py from the commit",
        "remove scratch.txt from notes.txt",
        "remove the folder",
        "delete the scripts in src",
        "remove the python cache",
        "I don't need the TODO lines in src/main.py, delete them",
        "show the ERROR lines in logs/app.log, then delete them",
    ] {
        let line = line(&plan(&world, request));
        let deletes = line.contains("-delete") || line.starts_with("rm ") || line.contains(" rm ");
        assert!(!deletes || line == "rm <file>", "{request}: {line}");
    }
}

#[test]
fn an_edit_goes_by_what_the_file_holds() {
    let world = world_of("examples");
    let settings = "port: 80  # open\nadmin_port: 81\ntitle: \"A shop\"\nretries: 30\r\n";
    for (request, name, before, after) in [
        ("change retries to 5 in a.yaml", "a.yaml", settings, settings.replace("30", "5")),
        ("set port to 90 in b.yaml", "b.yaml", settings, settings.replace("80", "90")),
        ("change title to Teas in c.yaml", "c.yaml", settings, settings.replace("A shop", "Teas")),
        ("comment out the port line in d.yaml", "d.yaml", settings, format!("# {settings}")),
        ("comment out line 1 in e.js", "e.js", "go()\n", "// go()\n".into()),
        ("rename foo to bar in f.py", "f.py", "foo = foobar\n", "bar = foobar\n".into()),
        ("correct Mnday to Monday in h.txt", "h.txt", "Mnday: rain\n", "Monday: rain\n".into()),
        ("remove flask from g.txt", "g.txt", "flask==3\nflask-cors==4\n", "flask-cors==4\n".into()),
    ] {
        world.write(name, before);
        let line = line(&plan(&world, request));
        assert!(world.command("bash").args(["-c", &line]).status().unwrap().success(), "{request}: {line}");
        assert_eq!(world.read(name), after, "{request}: {line}");
    }
}

#[test]
fn an_exception_holds_for_all_that_it_lists() {
    let world = world_of("examples");
    for path in ["box/a.db", "box/b.txt", "box/c.png"] {
        world.write(path, "x");
    }
    let line = line(&plan(&world, "delete everything in box except a.db and the txt files"));
    assert!(world.command("bash").args(["-c", &line]).status().unwrap().success(), "{line}");
    assert_eq!(["a.db", "b.txt", "c.png"].map(|name| world.exists(format!("box/{name}"))), [true, true, false]);
}

#[test]
fn an_everyday_request_is_not_sure_to_mean_the_code_graph_or_the_toolkit() {
    let world = world_of("examples");
    for (request, program) in
        [("where is get_user used", "grep"), ("copy the first line of notes.txt to scratch.txt", "head")]
    {
        let plan = world.zyra(&["ask", "--dry-run", "--json", request]).json();
        assert!(plan["steps"][0]["line"].as_str().unwrap().contains(program), "{plan}");
    }
}

#[test]
fn a_word_is_found_in_each_case_that_the_file_has_it_in() {
    let world = world_of("examples");
    world.write("mixed.txt", "ERROR a\nError b\nerror c\nfine d\n");
    let line = line(&plan(&world, "count the errors in mixed.txt"));
    assert_eq!(world.command("bash").args(["-c", &line]).output().unwrap().stdout, b"3\n", "{line}");
}

#[test]
fn a_file_that_a_remark_is_about_is_not_deleted_with_the_one_before_it() {
    let line = line(&plan(&world_of("examples"), "delete scratch.txt, notes.txt is the one I need"));
    assert!(!line.contains("notes.txt") || !line.contains("rm "), "{line}");
}

#[test]
fn a_year_is_a_date_though_a_folder_has_its_name() {
    let world = world_of("examples");
    world.write("data/2024/a.csv", "a\n");
    let line = line(&plan(&world, "delete the .log files under logs from before 2024"));
    assert_eq!(line.replace("-type f ", ""), "find logs -name '*.log' -not -newermt 2024-01-01 -delete");
}

#[test]
fn unpacking_is_sure_only_where_it_replaces_nothing() {
    let world = world_of("examples");
    let request = "extract backups/site.tar.gz into uploads";
    assert!(plan(&world, request).is_sure());
    world.write("uploads/site/index.html", "edited\n");
    let plan = plan(&world, request);
    assert_eq!((&*line(&plan), plan.is_sure()), ("tar -xf backups/site.tar.gz -C uploads", false));
}

#[test]
fn tables_are_joined_only_on_a_column_that_both_have() {
    let plan = plan(&world_of("examples"), "join data/staff.csv and data/sales.csv on amount");
    assert!(!plan.is_sure(), "{}", line(&plan));
}

#[test]
fn a_pattern_with_a_folder_and_a_name_with_a_wildcard_mean_what_they_do_to_a_shell() {
    let world = World::new();
    for path in ["logs/a.log", "logs/old/b.log", "catalogs/c.log", "x[1].txt", "x1.txt"] {
        world.write(path, "text\n");
    }
    for (request, wanted) in [("delete logs/*.log", "rm logs/a.log"), (r#"delete "x[1].txt""#, "rm 'x[1].txt'")] {
        assert_eq!(plan(&world, request).steps()[0].argv().join(" "), wanted.replace('\'', ""), "{request}");
    }
}

#[test]
fn a_question_changes_nothing_and_small_talk_gets_no_plan() {
    let world = world_of("examples");
    for request in ["how much space would I free if I deleted assets?", "which files would git clean remove?"] {
        let plan = plan(&world, request);
        let mut steps = std::iter::once(&plan).chain(plan.alternatives()).flat_map(Plan::steps).peekable();
        assert!(
            steps.peek().is_some() && steps.all(|step| step.effect() == Effect::Reads),
            "{request}: {}",
            line(&plan)
        );
    }
    for request in ["order a pizza", "write me a song about rain"] {
        let plan = plan(&world, request);
        assert!(plan.steps().is_empty() && plan.decline().is_some(), "{request}: {}", line(&plan));
    }
}

#[test]
fn a_table_is_read_as_people_save_it() {
    for table in
        ["name,pay\nAna,5\nBo,7\n", "\u{feff}Name;Pay\r\nAna;5\r\n\r\nBo;7\r\n", "# staff\nname\tpay\nAna\t5\nBo\t7\n"]
    {
        let world = World::new();
        world.write("staff.csv", table);
        let sum = line(&plan(&world, "the average pay in staff.csv"));
        let printed = world.command("sh").args(["-c", &sum]).output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&printed), "6\n", "{table:?}: {sum}");
    }
}

#[test]
fn a_follow_up_builds_on_the_request_before() {
    let (world, mut context) = (world_of("examples"), Context::new());
    let workspace = Workspace::new(&world.work);
    for (request, wanted) in [
        ("find the files under logs", "find logs -type f"),
        ("only the .log ones", "find logs -type f -name '*.log'"),
        ("now delete them", "find logs -type f -name '*.log' -delete"),
    ] {
        assert_eq!(line(&Planner::new(&CATALOG, &workspace).with_context(&context).plan(request)), wanted);
        context.note_request(request);
    }
}

#[test]
fn a_follow_up_does_not_take_a_file_for_its_lines_or_everything_for_the_others() {
    let world = world_of("examples");
    let workspace = Workspace::new(&world.work);
    let after = |first: &str, second: &str| {
        let mut context = Context::new();
        context.note_request(first);
        Planner::new(&CATALOG, &workspace).with_context(&context).plan(second)
    };
    let alone = |request| line(&plan(&world, request));
    let biggest = after("show the 3 biggest files under logs", "now delete them");
    assert_eq!(line(&biggest), alone("delete the 3 biggest files under logs"));
    assert!(!after("show the ERROR lines in logs/app.log", "now delete them").is_sure());
    let others = line(&after("find the .log files under logs older than 30 days", "delete the others"));
    assert!(!others.contains("-delete") && !others.contains("rm "), "{others}");
}

#[test]
fn an_edit_by_way_of_a_new_file_keeps_the_mode_and_the_header() {
    let line = line(&plan(&world_of("examples"), "sort data/sales.csv by amount in place"));
    assert!(line.starts_with("head -n 1 data/sales.csv > data/sales.csv.tmp && "), "{line}");
    assert!(line.contains("chmod --reference data/sales.csv data/sales.csv.tmp && mv "), "{line}");
}

#[test]
fn a_users_recipe_combines_with_the_shipped_ones() {
    let world = world_of("examples");
    let recipe = "\u{feff}Recipe fingerprint: Sum files\r\n  is files -> lines, reads\r\n\r\n  says fingerprintize\r\n  run cksum {files}\r\n";
    let ask = || world.zyra(&["ask", "--dry-run", "fingerprintize the .py files under src"]);
    world.write(".zyra/recipes/mine.recipes", recipe);
    let untrusted = ask();
    assert!(untrusted.stderr.contains("zyra trust") && !untrusted.stdout.contains("cksum"), "{untrusted}");
    world.write(world.home.join(".zyra/recipes/mine.recipes"), recipe);
    let run = ask();
    assert!(run.stdout.contains("-name '*.py' -exec cksum"), "{run}");
}

#[test]
fn a_slip_in_a_recipe_is_named_with_its_line() {
    for (text, wanted) in [
        ("recipe a: A\n  says @nosuch\n", "line 2: there is no phrase @nosuch"),
        ("recipe a: A\n  says a {colour}\n", "line 2: there is no kind of value `colour`"),
        ("\nrecipe a: A\n  says a\n  run cat {flies}\n", "line 2: `a` has no slot or option `flies`"),
        ("phrase a: x\nphrase a: @a x\n", "line 2: @a can use only phrases that were begun before it"),
    ] {
        assert_eq!(Recipes::default().with(text).unwrap_err().to_string(), wanted);
    }
}

#[test]
fn an_absent_program_is_named() {
    let world = world_of("examples");
    let catalog = Catalog::default().with_installed(Installed::new([("PATH".into(), world.root.join("bin").into())]));
    for (request, program) in
        [("pretty print data/settings.json", "jq"), ("optimise assets/logo.png with optipng", "optipng")]
    {
        let plan = Planner::new(&catalog, &Workspace::new(&world.work)).plan(request);
        assert_eq!(plan.decline().unwrap().reason(), format!("this needs `{program}`, which is not installed"));
    }
}

/// The weights were fitted on this set, so this guards against breakage and measures nothing.
#[test]
fn the_corpus_stays_above_its_floor() {
    let world = world_of("studio");
    let (requests, right) =
        ["studio.tsv", "studio.right"].map(|name| std::fs::read_to_string(corpus(name)).unwrap()).into();
    let rows = (1..).zip(requests.lines().map(|row| row.split('\t').collect::<Vec<_>>()));
    let plain = rows.filter(|(_, row)| ["files", "find", "search", "text"].contains(&row[0])).step_by(3);
    let (mut cases, mut exact) = (0, 0);
    for (number, row) in plain {
        cases += 1;
        exact += usize::from(right.contains(&format!("{number}\tRight\t{}\n", line(&plan(&world, row[1])))));
    }
    assert!(cases > 40 && 100 * exact >= 70 * cases, "{exact} of {cases}");
}
