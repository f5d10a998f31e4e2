//! Plans that look inside data files, edits of them, and saved recipes. The toolkit is a stand-in here; `live::science`
//! runs the real one.

use serde_json::{Value, json};

use crate::support::{World, ZYRA};

const COLORADO: &str = "--extent -109.1 -102 36.9 41.1";

pub fn world() -> World {
    let world = World::new();
    for name in ["hrrr.grib2", "day2.grib2", "model.nc", "rain.grib2", "groups.nc"] {
        world.write(name, std::fs::read(format!("{}/tests/fixtures/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    world.write("obs.csv", "Date,temp_c,Wind Speed\n2024-01-01,1,5\n2024-01-02,3,6\n");
    world
}

/// With a toolkit that only writes a file for its `--output`.
pub fn world_with_toolkit() -> World {
    let mut world = world();
    let toolkit = world.program(
        "toolkit",
        r#"while [ $# -gt 0 ]; do [ "$1" = --output ] && printf '\211PNG' > "$2"; shift; done; true"#,
    );
    world.set("ZYRA_TOOLKIT", toolkit);
    world
}

pub fn plan(world: &World, request: &str) -> Value {
    world.zyra(&["wizard", "--json", "--prompt", request]).json()
}

pub fn lines(plan: &Value) -> Vec<&str> {
    plan["steps"].as_array().unwrap().iter().map(|step| step["line"].as_str().unwrap()).collect()
}

/// The plan for the last of `requests` in a session that runs nothing.
pub fn last_plan(world: &World, requests: &[&str]) -> Value {
    let run = world.zyra_with_input(&["wizard", "--json"], &requests.join("\n"));
    let plans: Vec<Value> = serde_json::Deserializer::from_str(&run.stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!(plans.len(), requests.len(), "{run}");
    plans.into_iter().next_back().unwrap()
}

/// Each plan is sure, and has its pieces in order.
#[track_caller]
pub fn check(cases: impl IntoIterator<Item = (Value, &'static str)>) {
    for (plan, pieces) in cases {
        let text = lines(&plan).join(" && ");
        let found = pieces.split(" … ").try_fold(text.as_str(), |rest, piece| Some(rest.split_once(piece)?.1));
        assert!(found.is_some() && plan["sure"] == true && plan["status"] == "ready", "wanted {pieces} in {plan:#}");
    }
}

fn png(width: u32, height: u32) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(), &width.to_be_bytes(), &height.to_be_bytes(), &[8, 2, 0, 0, 0]]
        .concat()
}

#[test]
fn the_manuals_example_is_a_subset_and_a_heatmap_of_it() {
    let plan = plan(&world(), "Subset HRRR to Colorado and make a heatmap.");
    assert_eq!(
        lines(&plan),
        [
            "zyra data subset hrrr.grib2 --var t2m --region Colorado --output hrrr-t2m-colorado.nc".to_owned(),
            format!(
                "zyra visualize heatmap --input hrrr-t2m-colorado.nc --var t2m {COLORADO} --output hrrr-t2m-colorado.png"
            ),
        ]
    );
    assert_eq!(plan["sure"], true);
}

#[test]
fn requests_are_read_against_what_the_file_holds() {
    let world = world();
    world.write("runs/a.grib2", std::fs::read(world.work.join("hrrr.grib2")).unwrap());
    world.write("runs/b.grib2", std::fs::read(world.work.join("day2.grib2")).unwrap());
    check(
        [
            ("plot the temperature from model.nc", "--var tas --time first … heatmap … --var tas"),
            ("the mean of tas in model.nc", "data subset model.nc --var tas --time-mean --output"),
            (
                "map the dew point in hrrr.grib2 over New Mexico in Fahrenheit",
                "--var d2m --region 'New Mexico' --units degF … --colorbar",
            ),
            ("contour the temperature at 500 mb from hrrr.grib2", "--var t --level 500hPa … visualize contour"),
            ("plot mean sea level pressure from model.nc at 06Z in hPa", "--var psl --time 06:00 --units hPa --output"),
            ("plot the pressure from hrrr.grib2", "--var prmsl"),
            ("plot the 6-hour precipitation from rain.grib2 at f012", "--var tp_6h --time +12h"),
            ("map the storm total rain in rain.grib2, 18 hour forecast", "--var tp --time +18h"),
            ("animate 6 hourly rain from rain.grib2 for forecast hours 6 to 12", "--var tp_6h --time +6h..+12h"),
            ("plot psl from groups.nc", "data subset groups.nc --var psl … heatmap … --var psl"),
            ("plot the wind from hrrr.grib2", "--var u10 --var v10 … visualize vector … --uvar u10 --vvar v10"),
            ("heatmap of wind speed in knots from model.nc", "--var uas --var vas --speed … --var speed"),
            (
                "heatmap of tas from model.nc, 20S to 20N and 170E to 170W",
                "--bbox 170 190 -20 20 … --extent -15 15 -25 25 --no-coastline",
            ),
            ("time series of tas over Europe from model.nc", "--region Europe --area-mean … visualize timeseries"),
            ("heatmap of t2m from hrrr.grib2 titled \"Cold snap\"", "--timestamp 'Cold snap'"),
            ("heatmap of t2m from hrrr.grib2 at 200 dpi", "--dpi 200"),
            ("plot the temperature in obs.csv", "timeseries --input obs.csv --x Date --y temp_c"),
            ("chart wind speed against temp_c from obs.csv", "--x temp_c --y 'Wind Speed'"),
            ("what variables are in model.nc?", "zyra data info model.nc"),
            ("animate t2m over Colorado from runs", "data frames runs --var t2m --region Colorado … compose-video"),
            (
                "heatmaps of t2m for runs/*.grib2",
                "--output-dir runs-t2m-data … --inputs runs-t2m-data/a.nc runs-t2m-data/b.nc",
            ),
            ("convert runs/ to netcdf", "runs/a.grib2 runs/b.grib2 … --output-dir"),
            ("convert hrrr.grib2 to NetCDF", "zyra data subset hrrr.grib2 --output hrrr.nc"),
            (
                "plot t2m from hrrr.grib2 to m.png and upload it to s3://maps/m.png",
                "--output m.png … disseminate s3 --input m.png",
            ),
        ]
        .map(|(request, pieces)| (plan(&world, request), pieces)),
    );
}

#[test]
fn what_cannot_be_done_or_is_not_there_is_named_and_never_sure() {
    let world = world();
    for (request, named) in [
        ("heatmap of tas from model.nc on a log scale", "the toolkit cannot draw on a log scale"),
        ("plot the maximum of tas from model.nc", "any statistic but a mean"),
        ("plot tas and psl from model.nc", "a picture shows one variable"),
        ("plot tas from modle.nc", "did you mean model.nc?"),
        ("plot t2m over Narnia from hrrr.grib2", "Narnia"),
        ("plot humidity from model.nc", "humidity"),
        ("plot the rain from rain.grib2", "also has tp_6h over 6 hours"),
        ("plot the 24 hour rain from rain.grib2", "does not cover that period"),
        ("contour psl every 4 hPa from model.nc", "need a range"),
        ("animate tas from model.nc to a.gif", "cannot write a GIF"),
    ] {
        let plan = plan(&world, request);
        assert!(plan["sure"] == false && plan.to_string().contains(named), "{request}: {plan:#}");
    }
    let outside = world.zyra(&["wizard", "--dry-run", "--prompt", "plot t2m over France from hrrr.grib2"]);
    assert!(outside.code == 1 && outside.stderr.contains("the data do not reach"), "{outside}");
    assert_eq!(plan(&world, "plot zg from model.nc")["steps"][0]["missing"], json!(["--level"]));
}

#[test]
fn a_file_that_cannot_be_read_is_planned_by_its_name() {
    let world = World::new();
    let request = "heatmap of t2m from a.grib2";
    let absent = plan(&world, request);
    assert!(lines(&absent)[0].starts_with("zyra process convert-format"));
    for content in ["", "no data", "GRIB\0\0\0\x02 cut short"] {
        world.write("a.grib2", content);
        assert_eq!(lines(&plan(&world, request)), lines(&absent));
    }
}

#[test]
fn a_typed_command_is_checked_against_its_file() {
    let world = world();
    let typed = |line: &str| world.zyra(&["wizard", "--check", &format!("zyra visualize {line} --output a.png")]);
    let wrong = typed("heatmap --input model.nc --var temperature");
    assert!(wrong.code == 1 && wrong.stderr.contains("did you mean tas?"), "{wrong}");
    assert!(typed("timeseries --input obs.csv --x date --y temp_c").stderr.contains("did you mean Date?"));
    assert!(typed("heatmap --input model.nc --var tas").success().to_string().contains("has a time axis"));
}

#[test]
fn a_folder_of_frames_gives_its_size_names_and_period() {
    let world = World::new();
    for hour in ["00", "06", "18"] {
        world.write(format!("frames/sst_20240115T{hour}.png"), png(1057, 525));
    }
    check([
        (plan(&world, "make a video from the frames in frames/"), "compose-video … --size 1058x526"),
        (plan(&world, "which frames are missing in frames/"), "--datetime-format %Y%m%dT%H --period-seconds 21600"),
    ]);
    let frames = &world.zyra(&["data", "info", "frames", "--json"]).success().json()["frames"];
    assert_eq!((&frames["pattern"], &frames["missing"]), (&json!("sst_%Y%m%dT%H.png"), &json!(1)));
}

#[test]
fn a_short_edit_reaches_every_step_of_the_last_plan() {
    let (world, first) = (world(), "heatmap of t2m from hrrr.grib2 in viridis");
    check(
        [
            (vec!["add a colorbar"], "--cmap viridis --colorbar"),
            (vec!["make the range 260 to 320"], "--vmin 260 --vmax 320"),
            (vec!["make the range 260 to 320", "now do prmsl"], "--var prmsl … --cmap viridis --output hrrr-prmsl.png"),
            (vec!["zoom to Colorado", "in Celsius"], "--region Colorado --units degC … --extent -109.1 -102 36.9 41.1"),
            (vec!["zoom to Colorado", "zoom out"], "--var t2m --output hrrr-t2m.nc"),
            (vec!["use prmsl instead of t2m, 800 pixels wide"], "--var prmsl … --width 800"),
            (vec!["plot tas from model.nc on Jan 15 at 06Z", "next time step"], "--var tas --time 3"),
            (vec!["zoom to Colorado", "zoom in"], "--bbox -107.3"),
            (vec!["now 850"], "--var t --level 850 … --var t "),
            (vec!["at 500 hPa", "what about 850?"], "--var t --level 850 "),
            (vec!["same for *2.grib2", "forecast hour 1"], "--time +1h"),
            (vec!["animate tas from model.nc", "slower"], "compose-video … --fps 2"),
            (vec!["from 260 to 300", "in Celsius"], "--units degC … --vmin -13.15 --vmax 26.85"),
            (vec!["contour prmsl every 4 hPa from 1000 to 1012"], "--units hPa … --levels 1000,1004,1008,1012"),
            (vec!["save it as final.png"], "--cmap viridis --output final.png"),
            (vec!["same for day2.grib2"], "subset day2.grib2 … --input day2-t2m.nc … --output day2-t2m.png"),
            (vec!["what variables are in hrrr.grib2?", "as contours"], "visualize contour … --cmap viridis"),
        ]
        .map(|(edits, pieces)| (last_plan(&world, &[vec![first], edits].concat()), pieces)),
    );
    assert_eq!(last_plan(&world, &[first, "faster"])["sure"], false, "a still has no pace");
    let failed = "zyra visualize heatmap --input model.nc --var temperature --output t.png";
    check([(last_plan(&world, &[failed, "use tas instead"]), "--var tas … --output t.png")]);
    let unread = last_plan(&World::new(), &["heatmap of t2m from a.grib2", "add a colorbar", "same for b.grib2"]);
    check([(
        unread,
        "convert-format b.grib2 netcdf --output b.nc … --input b.nc --var t2m --colorbar --output b-t2m.png",
    )]);
    for other in ["order a pizza", "now convert day2.grib2 to netcdf", "delete it", "what is the weather in Colorado"] {
        assert!(!lines(&last_plan(&world, &[first, other])).concat().contains("heatmap"), "{other}");
    }
}

#[test]
fn questions_are_answered_from_the_manifest() {
    for (question, answer) in [
        ("what colormaps are there?", "viridis, plasma"),
        ("what does --extent do?", "west east south north"),
        ("what options does contour take?", "--filled"),
        ("what can you do?", "zyra visualize: "),
    ] {
        let run = World::new().zyra(&["wizard", "--prompt", question]).success();
        assert!(run.stdout.contains(answer), "{run}");
    }
}

#[test]
fn a_failure_shows_its_cause_and_no_traceback() {
    let mut world = World::new();
    let script = "printf 'Traceback (most recent call last):\\n  File \"a.py\", line 1\\nKeyError: no such thing\\n' >&2; exit 1";
    world.set("ZYRA_TOOLKIT", world.program("toolkit", script));
    let run = world.zyra(&["wizard", "-y", "--prompt", "heatmap of t2m from a.nc"]);
    assert!(
        run.code == 1 && run.stderr.contains("error: KeyError: no such thing") && !run.stderr.contains("a.py"),
        "{run}"
    );
}

#[test]
fn a_finished_picture_is_shown_or_offered() {
    for (variable, value, flag, shown) in [
        ("TERM", "xterm-kitty", "-y", "_Ga=T,f=100"),
        ("TERM_PROGRAM", "WezTerm", "-y", "]1337;File=inline=1"),
        ("DISPLAY", ":unused", "--no-edit", "Open a.png?"),
    ] {
        let mut world = world_with_toolkit();
        let mut terminal =
            world.set(variable, value).terminal(&["wizard", flag, "--prompt", "heatmap of t2m from a.nc"]);
        if flag != "-y" {
            terminal.exp_string("[y/N]").unwrap();
            terminal.send_line("y").unwrap();
        }
        terminal.exp_string(shown).unwrap();
    }
}

#[test]
fn a_recipe_keeps_only_the_steps_of_the_last_result_and_runs_on_other_files() {
    let world = world_with_toolkit();
    ["mon.grib2", "tue day.grib2"].iter().for_each(|name| drop(world.write(name, "")));
    let turns = "convert mon.grib2 to netcdf\nplot temp_c from obs.csv\nheatmap of t2m from mon.nc\nsave it as final.png\nsave this as daily";
    world.zyra_with_input(&["wizard", "-y"], turns);
    assert_eq!(
        world.zyra(&["recipe", "show", "daily"]).success().stdout,
        "zyra process convert-format mon.grib2 netcdf --output mon.nc\nzyra visualize heatmap --input mon.nc --var t2m --output final.png\n"
    );
    check([(
        plan(&world, "do daily for wed.grib2"),
        "wed.grib2 netcdf --output wed.nc … --input wed.nc … final-wed.png",
    )]);
    assert_eq!(plan(&world, "do daily for wed.grib2 in viridis")["sure"], false);
    assert_eq!(world.zyra(&["recipe", "run", "daily", "tue day.grib2"]).code, 2, "nobody has agreed");
    assert!(!world.exists("tue day.nc"));
    world.zyra(&["recipe", "run", "daily", "tue day.grib2", "-y"]).success();
    assert!(world.exists("final-tue day.png"));
    assert!(world.zyra(&["recipe", "save", "daily"]).stderr.contains("already"));
    assert_eq!(world.zyra(&["recipe", "save", "../x"]).code, 2);

    world.zyra(&["recipe", "export", "daily", "--output", "daily.sh"]).success();
    world.program("zyra", &format!("exec {ZYRA} \"$@\""));
    assert!(world.command("bash").args(["daily.sh", "in/thu day.grib2"]).status().unwrap().success());
    assert!(world.exists("thu day-in.nc") && world.exists("final-thu day-in.png"));
    assert!(
        world
            .zyra(&["recipe", "export", "daily", "--format", "pipeline"])
            .success()
            .stdout
            .contains("${INPUT:-mon.grib2}")
    );
}

#[test]
fn a_recipe_keeps_its_patterns_and_no_secret() {
    let world = world_with_toolkit();
    world.write("in/a.nc", "");
    let turns = "zyra visualize heatmap --inputs in/*.nc --var t --output-dir in\n:save batch\n\
        zyra acquire ftp ftp://me:hunter22@example.invalid/a.nc --output a.nc\n:save fetch";
    world.zyra_with_input(&["wizard", "-y"], turns);
    let all = world.zyra(&["recipe", "list", "--json"]).success();
    assert_eq!(all.json()["recipes"][0]["steps"][0], "zyra visualize heatmap --inputs in/*.nc --var t --output-dir in");
    assert!(all.stdout.contains("ftp://me:") && !all.stdout.contains("hunter22"));
    assert_eq!(world.zyra(&["recipe", "run", "fetch", "--json"]).json()["status"], "needs_input");
    assert!(
        world.zyra(&["recipe", "export", "batch", "--format", "pipeline"]).stderr.contains("step 1 cannot be a stage")
    );
}

#[test]
fn the_samples_of_a_recipe_and_a_trail_open() {
    let world = world();
    let sample =
        |name: &str| std::fs::read(format!("{}/tests/fixtures/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    world.write(world.home.join(".zyra/saved/daily.json"), sample("saved-recipe-1.json"));
    check([(plan(&world, "do daily for day2.grib2"), "subset day2.grib2 … --output day2-t2m-colorado.png")]);

    let digest = <sha2::Sha256 as sha2::Digest>::digest(world.work.as_os_str().as_encoded_bytes());
    let name: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    world.write(world.home.join(format!(".zyra/trails/{name}.json")), sample("trail-1.json"));
    world.write("hrrr-t2m-colorado.png", "");
    world.zyra(&["recipe", "save", "again"]).success();
    assert_eq!(world.zyra(&["recipe", "show", "again"]).stdout, world.zyra(&["recipe", "show", "daily"]).stdout);
}

#[test]
fn a_model_is_told_what_the_file_holds() {
    let run = world().zyra(&["wizard", "--show-prompt", "--prompt", "plot the temperature from model.nc"]).success();
    assert!(
        run.stdout.contains("tas (Near-Surface Air Temperature)") && run.stdout.contains("zyra data subset model.nc"),
        "{run}"
    );
}

/// The words of the planner's own tables, shuffled, reach far more of its reading than sentences would.
#[test]
fn no_order_of_words_makes_the_planner_panic() {
    let table = include_str!("../../src/planner/science/english.txt").lines().filter_map(|line| line.split_once(": "));
    let values = "hrrr.grib2|model.nc|obs.csv|tas|t2m|temp_c|a.png|a.mp4|out/|-5|260|35N|110W|12Z|2024-01-15|Jan|500 hPa|Texas|\"é\"|°|-|x-y|1-2|..|to|of|and|,";
    let values = values.split('|').cycle().take(700);
    let words: Vec<_> = table.flat_map(|(_, phrases)| phrases.split(" | ")).chain(values).collect();
    let mut seed = 1_u64;
    let mut word = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        words[(seed >> 33) as usize % words.len()]
    };
    let openings = ["plot tas from model.nc", "now", "chart obs.csv", "use"].iter().cycle().take(160);
    let requests: Vec<_> =
        openings.map(|opening| format!("{opening} {} {} {} {}", word(), word(), word(), word())).collect();
    let run = world().zyra_with_input(&["wizard", "--dry-run"], &requests.join("\n"));
    assert!(
        run.code == 0 && run.stdout.contains("data subset"),
        "{}",
        run.stderr.lines().find(|it| it.contains("panicked")).unwrap_or("")
    );
}

/// A NetCDF-3 file with one variable of 2 by 2 zeros, these attributes, and no coordinates.
pub fn bare_netcdf(name: &str, attributes: &[(&str, &str)]) -> Vec<u8> {
    let numbers = |all: &[usize]| all.iter().flat_map(|it| (*it as u32).to_be_bytes()).collect::<Vec<_>>();
    let text = |it: &str| [numbers(&[it.len()]), it.into(), vec![0; it.len().next_multiple_of(4) - it.len()]].concat();
    let mut parts = vec![b"CDF\x01".to_vec(), numbers(&[0, 10, 2]), text("y"), numbers(&[2]), text("x")];
    parts.extend([numbers(&[2, 0, 0, 11, 1]), text(name), numbers(&[2, 0, 1, 12, attributes.len()])]);
    parts.extend(attributes.iter().flat_map(|(key, value)| [text(key), numbers(&[2]), text(value)]));
    let header = parts.concat();
    let start = header.len() + 12;
    [header, numbers(&[5, 16, start]), vec![0; 16]].concat()
}

#[test]
fn a_netcdf_file_that_is_cut_short_is_refused() {
    let world = world_with_toolkit();
    let classic = std::fs::read(format!("{}/tests/fixtures/data/classic.nc", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for whole in [classic, bare_netcdf("tas", &[("units", "K")])] {
        world.write("part.nc", &whole);
        world.zyra(&["data", "info", "part.nc"]).success();
        world.write("part.nc", &whole[..whole.len() - 5]);
        for arguments in [
            &["data", "info", "part.nc"][..],
            &["data", "subset", "part.nc", "--output", "out.nc"],
            &["wizard", "-y", "--prompt", "plot the mean of tas from part.nc in Celsius"],
            &["wizard", "--check", "zyra visualize heatmap --input part.nc --var tas --output a.png"],
        ] {
            let run = world.zyra(arguments);
            assert!(run.code != 0 && run.stderr.contains("it is cut short"), "{run}");
        }
    }
}

#[test]
fn no_result_of_a_recipe_or_of_its_script_replaces_another() {
    let world = world_with_toolkit();
    let inputs = ["a/gfs.grib2", "b/gfs.grib2", "old/b/gfs.grib2", "gfs.t00z.f000", "gfs.t00z.f024"];
    inputs.iter().chain(&["mon.grib2"]).for_each(|name| drop(world.write(name, "")));
    world.zyra_with_input(&["wizard", "-y"], "convert mon.grib2 to netcdf\nsave this as daily");
    let take_results = || {
        for name in ["gfs-a.nc", "gfs-b.nc", "gfs-b-2.nc", "gfs.t00z.f000.nc", "gfs.t00z.f024.nc"] {
            std::fs::remove_file(world.work.join(name)).expect(name);
        }
    };
    world.zyra(&[&["recipe", "run", "daily", "-y"], &inputs[..]].concat()).success();
    take_results();
    world.zyra(&["recipe", "export", "daily", "--output", "daily.sh"]).success();
    world.program("zyra", &format!("exec {ZYRA} \"$@\""));
    assert!(world.command("bash").arg("daily.sh").args(inputs).status().unwrap().success());
    take_results();
    // Nor does a later run, whose input differs only in what the name leaves out.
    for (inputs, result) in [(["a/b/gfs.grib2", "old/b/gfs.grib2"], "gfs-b"), (["x.grib2", "x.grb2"], "x")] {
        inputs.iter().for_each(|name| drop(world.write(name, "")));
        world.write(format!("{result}.nc"), "earlier");
        world.zyra(&["recipe", "run", "daily", "-y", inputs[0]]).success();
        assert!(world.command("bash").args(["daily.sh", inputs[1]]).status().unwrap().success());
        assert!(world.exists(format!("{result}-2.nc")) && world.exists(format!("{result}-3.nc")));
        assert_eq!(std::fs::read(world.work.join(format!("{result}.nc"))).unwrap(), b"earlier");
    }
}

#[test]
fn a_field_with_no_latitudes_gets_no_coastlines_and_no_sure_plan() {
    let world = world();
    world.write("xy.nc", bare_netcdf("tas", &[("units", "K"), ("grid_mapping", "lambert")]));
    for request in ["plot xy.nc", "contour tas from xy.nc in Celsius"] {
        let plan = plan(&world, request);
        assert!(plan["sure"] == false && plan.to_string().contains("no latitudes and longitudes"), "{plan:#}");
        assert!(lines(&plan).concat().contains("--no-coastline --no-borders"), "{plan:#}");
    }
    let typed = world.zyra(&["wizard", "--check", "zyra visualize heatmap --input xy.nc --var tas --output a.png"]);
    assert!(typed.to_string().contains("stretched over the globe"), "{typed}");
}

#[test]
fn a_chart_that_would_be_drawn_as_labels_is_not_sure() {
    let world = world();
    let late: String = (0..200).map(|step| format!("{step},1\n")).chain(["200,trace\n".to_owned()]).collect();
    for (rows, named) in [
        ("2024-01-01,10\n2024-01-02,M\n2024-01-03,9\n", "drawn as labels"),
        ("UTC,degree_C\n2024-01-01T00:00:00Z,10\n", "degree_C"),
        (&late, "trace"),
        ("2024-01-01,1\n2024-01-02,2\n2024-06-01,4\n", "do not rise evenly"),
    ] {
        world.write("m.csv", format!("\u{feff}date,temp\n{rows}"));
        let plan = plan(&world, "plot temp from m.csv");
        assert!(plan["sure"] == false && plan.to_string().contains(named), "{plan:#}");
    }
    world.write("m.csv", "date,temp\r\n2024-01-01,1\r\n2024-02-01,NA\r\n\r\n2024-03-01, 4\r\n2024-04-01,NaN\r\n");
    check([(plan(&world, "plot temp from m.csv"), "--x date --y temp")]);
}

#[test]
fn a_recipes_units_label_is_true_of_the_new_file() {
    let world = world_with_toolkit();
    for (name, units) in [("kelvin.nc", "K"), ("celsius.nc", "degC"), ("other.nc", "ppm")] {
        world.write(name, bare_netcdf("tas", &[("units", units)]));
    }
    let step =
        "zyra visualize heatmap --input kelvin.nc --var tas --extent 0 9 0 9 --colorbar --units K --output a.png";
    world.zyra_with_input(&["wizard", "-y"], &format!("{step}\n:save map"));
    check([
        (plan(&world, "do map for celsius.nc"), "subset celsius.nc --var tas --units K … heatmap … --units K"),
        (plan(&world, "do map for other.nc"), "subset other.nc … heatmap … --units ppm"),
    ]);
}

#[test]
fn a_difference_is_told_from_a_temperature_by_what_the_file_calls_it() {
    let world = world();
    for (attribute, is_difference) in [
        (("long_name", "Sea surface temperature anomaly"), true),
        (("long_name", "Dew point depression"), true),
        (("cell_methods", "time: standard_deviation"), true),
        (("units_metadata", "temperature: difference"), true),
        (("long_name", "Bias-corrected air temperature"), false),
        (("cell_methods", "time: mean"), false),
    ] {
        world.write("a.nc", bare_netcdf("tas", &[("units", "K"), attribute]));
        let plan = plan(&world, "plot tas from a.nc in Celsius");
        assert!(lines(&plan)[0].contains("--units degC"), "{plan:#}");
        assert_eq!(plan.to_string().contains("its zero stays zero"), is_difference, "{attribute:?}");
    }
}

#[test]
fn asking_for_one_kind_of_line_alone_leaves_the_other_out() {
    let world = world();
    for (words, denied) in [
        ("with country borders only", &["--no-coastline"][..]),
        ("with just the coastlines", &["--no-borders"]),
        ("with borders instead of coastlines", &["--no-coastline"]),
        ("with only coastlines and borders", &[]),
        ("over Texas only, with borders", &[]),
    ] {
        let plan = plan(&world, &format!("plot t2m from hrrr.grib2 {words}"));
        let found: Vec<_> = lines(&plan)[1].split(' ').filter(|word| word.starts_with("--no-")).collect();
        assert!(found == denied && plan["sure"] == true, "{words}: {plan:#}");
    }
}

#[test]
fn a_table_with_comments_or_another_separator_is_charted_from_a_plain_copy() {
    let world = world_with_toolkit();
    for text in [
        "\u{feff}# Mauna Loa, \"ppm\r\n\r\nyear,co2\r\n2000,369\r\n# a gap\r\n2001,371\r\n",
        "# Mauna Loa\n# year,co2\n2000,369\n2001,371\n",
        "year;co2\n2000;369\n2001;371\n",
    ] {
        world.write("m.csv", text);
        world.zyra(&["wizard", "-y", "--prompt", "plot m.csv"]).success();
        let copy = world.work.join("m-co2-plain.csv");
        assert_eq!(std::fs::read_to_string(&copy).unwrap(), "year,co2\n2000,369\n2001,371\n");
        std::fs::remove_file(copy).unwrap();
    }
    check([(
        last_plan(&world, &["plot m.csv", "at 200 dpi"]),
        "subset m.csv … --input m-co2-plain.csv --x year … --dpi 200",
    )]);
    world.write("m.csv", "# made by hand\nyear,co2\n2000,369\n2001,M\n");
    assert_eq!(plan(&world, "plot co2 from m.csv")["sure"], false);
    assert_eq!(world.zyra(&["data", "subset", "m.csv", "--output", "./m.csv"]).code, 2);
}

#[test]
fn what_the_file_rules_out_gets_no_plan_and_the_reason() {
    let world = world();
    for (request, reason) in [
        ("subset tas from model.nc to Europe and save as model.nc", "would replace the data"),
        ("plot t2m at 700 hPa from hrrr.grib2", "t has 500hPa, 850hPa"),
        ("plot tp from rain.grib2 at forecast hour 9", "the forecast hours 6, 12, 18"),
        ("plot tas from model.nc at forecast hour 6", "does not say when its forecast starts"),
    ] {
        let run = world.zyra(&["wizard", "--dry-run", "--prompt", request]);
        assert!(run.code == 1 && run.stderr.contains(reason), "{run}");
    }
}
