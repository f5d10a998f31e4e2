//! The offline planner, as sentences and the commands that they mean.

use std::sync::LazyLock;

use zyra_wizard::manifest::{Catalog, Manifest, Overlay};
use zyra_wizard::plan::{Draft, Workspace, validate};
use zyra_wizard::planner::{Context, Planner};

use crate::support::World;

pub fn toolkit() -> &'static Catalog {
    static TOOLKIT: LazyLock<Catalog> = LazyLock::new(|| {
        let mut manifest = Manifest::from_json(include_str!("../../manifests/zyra.json")).unwrap();
        manifest.apply(&Overlay::from_yaml(include_str!("../../manifests/zyra.yaml")).unwrap());
        Catalog::new([manifest])
    });
    &TOOLKIT
}

/// `expected` has the steps without their program, joined by ` ; `.
#[track_caller]
fn check_after(last: &str, files: &[&str], request: &str, expected: &str) {
    let world = World::new();
    files.iter().for_each(|file| drop(world.write(file, "")));
    let (workspace, mut context) = (Workspace::new(&world.work), Context::new());
    if !last.is_empty() {
        context.record(validate(Draft::parse(last), toolkit(), &workspace).unwrap().steps());
    }
    let plan = Planner::new(toolkit(), &workspace).with_context(&context).plan(request);
    assert_eq!(
        (plan.lines().join(" ; ").replace("zyra ", "").as_str(), plan.unused()),
        (expected, &[][..]),
        "{request}"
    );
}

#[track_caller]
fn check(files: &[&str], request: &str, expected: &str) {
    check_after("", files, request, expected);
}

#[test]
fn values_come_in_any_order_and_in_other_units() {
    check(
        &["z.npy"],
        "into z.png, 800x600, a heatmap of z.npy from -2 to 2",
        "visualize heatmap --input z.npy --width 800 --height 600 --vmin -2 --vmax 2 --output z.png",
    );
    check(
        &["z.npy"],
        "contour z.npy for 10W to 5E, 40N to 50N",
        "visualize contour --input z.npy --extent -10 5 40 50 --output z.png",
    );
    check(&["w.yml"], "watch w.yml every half hour", "run w.yml --watch --watch-interval 1800");
    check(
        &[],
        "list ftp://h/d/ between 2 June and 9 July 2023",
        "acquire ftp ftp://h/d/ --list --since 2023-06-02 --until 2023-07-09",
    );
}

#[test]
fn quotes_spaces_typos_and_negation() {
    check(
        &["my run.npy"],
        "heatmpa of my run.npy without borders or gridlines",
        "visualize heatmap --input 'my run.npy' --no-borders --no-gridlines --output 'my run.png'",
    );
    check(
        &["a.csv"],
        "chart rain against day from a.csv titled \"Wet, then dry\"",
        "visualize timeseries --input a.csv --x day --y rain --title 'Wet, then dry' --output a.png",
    );
}

#[test]
fn steps_are_chained_through_their_files() {
    check(
        &["f/1.png"],
        "make a video from the f folder, then upload it to s3://b/v/",
        "visualize compose-video --frames f --output f.mp4 ; disseminate s3 --input f.mp4 --url s3://b/v/f.mp4",
    );
}

#[test]
fn a_download_and_a_conversion_come_first_where_a_plot_needs_them() {
    let steps = "acquire http https://h/m.grib2 --output m.grib2 ; process convert-format m.grib2 netcdf --output m.nc ; visualize heatmap --input m.nc --var t2m --output m.png";
    check(&[], "heatmap of t2m from https://h/m.grib2", steps);
}

#[test]
fn files_in_the_folder_are_found_and_never_overwritten_unasked() {
    check(
        &["gfs.grib2", "gfs.nc"],
        "convert the grib file to netcdf",
        "process convert-format gfs.grib2 netcdf --output gfs-1.nc",
    );
    check(&["Gfs.grib2"], "decode gfs.GRIB2", "process decode-grib2 Gfs.grib2");
}

#[test]
fn what_the_tool_cannot_do_is_declined() {
    for request in
        ["Subset HRRR to Colorado", "delete s3://b/a.nc", "order a pizza", "convert \"a b.nc\" to geotiff", "", "?!"]
    {
        check(&[], request, "");
    }
}

#[test]
fn a_request_can_build_on_the_last_command() {
    let (convert, plot) = (
        "zyra process convert-format h.grib2 netcdf -o h.nc",
        "zyra visualize heatmap --input h.npy --colorbar --output h.png",
    );
    check_after(convert, &["h.nc"], "make a heatmap of t2m", "visualize heatmap --input h.nc --var t2m --output h.png");
    check_after(
        plot,
        &["h.npy"],
        "same but with the viridis colormap",
        "visualize heatmap --input h.npy --cmap viridis --colorbar --output h.png",
    );
    check_after(
        plot,
        &["h.npy"],
        "now with plasma",
        "visualize heatmap --input h.npy --cmap plasma --colorbar --output h.png",
    );
    check_after(
        plot,
        &["h.npy", "h.png"],
        "same but as a contour plot",
        "visualize contour --input h.npy --colorbar --output h-1.png",
    );
    check_after(plot, &["h.npy"], "again without the colorbar", "visualize heatmap --input h.npy --output h.png");
}

#[test]
fn an_example_answers_the_same_request_with_other_values() {
    let mut manifest = Manifest::from_json(include_str!("../../manifests/zyra.json")).unwrap();
    let overlay = "commands: {run: {examples: [{request: do the nightly for a.yaml, command: zyra run a.yaml --log-file a.log}]}}";
    manifest.apply(&Overlay::from_yaml(overlay).unwrap());
    let (catalog, workspace) = (Catalog::new([manifest]), Workspace::new("/nonexistent"));
    assert_eq!(
        Planner::new(&catalog, &workspace).plan("do the nightly for sst.yml").lines(),
        ["zyra run sst.yml --log-file sst.log"]
    );
}

/// Each request with its one step, without the program; an empty one for none.
#[track_caller]
fn check_own(cases: &[(&str, &str)]) {
    let world = World::new();
    for (request, expected) in cases {
        let plan = world.zyra(&["wizard", "--json", "--prompt", request]).json();
        let lines: Vec<_> =
            plan["steps"].as_array().unwrap().iter().map(|step| step["line"].as_str().unwrap()).collect();
        assert_eq!(lines.join(" ; ").trim_start_matches("zyra "), *expected, "{request}");
    }
}

#[test]
fn our_own_commands_are_planned_too() {
    check_own(&[
        ("what calls run_agent?", "graph refs run_agent"),
        ("what breaks if I change User?", "graph impact User"),
        ("check my installation", "doctor"),
        ("how is the sandbox configured", "sandbox status"),
        ("is agents.yaml valid", "agent check"),
        ("list the wrokers", "crew ls"),
    ]);
}

#[test]
fn the_form_of_a_value_says_what_a_request_is_about() {
    check_own(&[
        ("delete m-0a1b", "memory forget m-0a1b"),
        ("delete 0a1b and 2e7d", "crew rm 0a1b 2e7d"),
        ("describe TileCache", "graph explain TileCache"),
        ("stop the worker now", "crew kill <ids>"),
        ("stop the music", ""),
        ("make a PowerPoint deck about tides", ""),
    ]);
}

#[test]
fn a_sentence_ends_where_other_arguments_start() {
    check_own(&[
        ("start a worker to fix the docs in the background", "crew spawn 'fix the docs' --async"),
        ("new rule: pin versions, please", "memory add 'pin versions' --kind rule"),
        ("remember \"vpn is down\" for 2 weeks", "memory add 'vpn is down' --ttl 14d"),
        ("don't forget that maps go to the archive", "memory add 'maps go to the archive'"),
    ]);
}

#[test]
fn a_duration_is_not_checked_as_a_number() {
    let checked = World::new().zyra(&["wizard", "--check", "zyra memory add x --ttl 12h"]);
    assert_eq!(checked.code, 0, "{checked}");
}

#[test]
fn a_clap_program_needs_no_overlay() {
    let resize = clap::Command::new("resize")
        .about("Shrink a picture")
        .arg(clap::arg!(<FILE>))
        .arg(clap::arg!(--width <N> "How wide to make it"));
    let cli =
        clap::Command::new("pics").subcommands([resize, clap::Command::new("inspect").about("Show a picture's size")]);
    let (catalog, workspace) = (Catalog::new([Manifest::from_clap(cli)]), Workspace::new("/nonexistent"));
    assert_eq!(
        Planner::new(&catalog, &workspace).plan("shrink cat.png to 200 wide").lines(),
        ["pics resize cat.png --width 200"]
    );
}

#[test]
fn what_is_ruled_out_is_not_done() {
    let world = World::new();
    world.write("a.npy", "");
    let workspace = Workspace::new(&world.work);
    let lines = |request| Planner::new(toolkit(), &workspace).plan(request).lines();
    assert_eq!(
        lines("heatmap of a.npy but don't upload it to s3://b/a.png"),
        ["zyra visualize heatmap --input a.npy --output a.png"]
    );
    assert_eq!(lines("upload a.npy to s3://b/a.npy"), ["zyra disseminate s3 --input a.npy --url s3://b/a.npy"]);
    assert_eq!(lines("do not upload a.npy to s3://b/a.npy"), [""; 0]);
    assert_eq!(lines("mirror ftp://h/d/ into ./frames"), ["zyra acquire ftp ftp://h/d/ --sync-dir ./frames"]);
    let download = lines("download ftp://h/d into frames").concat();
    assert!(download.starts_with("zyra acquire ftp ftp://h/d") && !download.contains("--sync-dir"), "{download}");
}

#[test]
fn the_words_decide_what_is_read_and_not_which_file_exists() {
    check(&["old.csv"], "copy new.csv to old.csv", "disseminate local old.csv --input new.csv");
}

#[test]
fn a_stray_number_is_reported_and_names_nothing() {
    let workspace = Workspace::new("/nonexistent");
    let plan = Planner::new(toolkit(), &workspace).plan("plot value against time from o.csv for station 42");
    assert!(plan.lines()[0].contains("--y value") && plan.unused() == ["42"], "{plan:?}");
}

#[test]
fn a_missing_choice_is_asked_for() {
    check(&["a.grib2"], "convert a.grib2", "process convert-format a.grib2 <format> --output a.nc");
}

#[test]
fn a_dry_run_plans_our_own_commands_as_a_real_run_does() {
    let world = World::new();
    for request in ["who calls run_agent?", "remember that we deploy on Tuesdays", "zyra key ls", "crew status"] {
        let (dry, real) =
            (world.zyra(&["wizard", "--dry-run", "--prompt", request]), world.zyra(&["wizard", "--prompt", request]));
        assert!(dry.code == 0 && real.stdout.starts_with(&dry.stdout), "{dry}\n{real}");
    }
}

#[test]
fn a_denial_covers_a_whole_list() {
    let request = "heatmap of t2m from a.nc without coastlines, borders or gridlines";
    let run = World::new().zyra(&["wizard", "--dry-run", "--prompt", request]);
    assert!(run.stdout.contains("--no-coastline --no-borders --no-gridlines"), "{run}");
}

#[test]
fn it_means_a_file_that_was_only_looked_at() {
    let world = World::new();
    world.program("zyra", "true");
    world.write("hrrr.grib2", "");
    let run = world.zyra_with_input(&["wizard", "-y"], "decode hrrr.grib2\nconvert it to NetCDF\n");
    assert!(run.stdout.contains("convert-format hrrr.grib2 netcdf"), "{run}");
}

#[test]
fn the_toolkits_overlay_does_not_describe_our_flags() {
    let run = World::new()
        .zyra(&["wizard", "--check", "zwiz memory policy allow git --credential me --type a --scope b"])
        .success();
    assert!(!run.stdout.contains("SLOT"), "{run}");
}

#[test]
fn saving_a_file_is_not_remembering() {
    for request in ["save this as out.nc", "save it as notes.png", "store that as rule.json", "save it as final"] {
        let plan = World::new().zyra(&["wizard", "--json", "--prompt", request]).json();
        assert!(plan["sure"] == false && !plan["steps"].to_string().contains("memory"), "{request}: {plan}");
    }
    check_own(&[("save this for later: maps are due on Friday", "memory add 'maps are due on Friday'")]);
}

#[test]
fn a_program_that_moves_is_not_sure_to_copy_and_english_is_no_command_line() {
    let world = World::new();
    world.write("a.txt", "2\n10\n");
    world.write("out/b.txt", "b");
    let planned = |tool, request| world.zyra(&["wizard", "--json", "--dry-run", "--tool", tool, "-p", request]).json();
    for request in ["copy a.txt to out", "back up a.txt to out", "move to Canada"] {
        assert_eq!(planned("mv", request)["sure"], false, "{request}");
    }
    assert_eq!(planned("mv", "move a.txt to out")["sure"], true);
    let sorting = planned("sort", "sort a.txt numerically");
    assert!(sorting["steps"][0]["line"].as_str().unwrap().contains("-n"), "{sorting}");
}
