//! New requests, read against what their files hold.

use serde_json::json;

use super::{assert_unsure, check, last_plan, lines, plan, world};
use crate::support::World;

const COLORADO: &str = "--extent -109.1 -102 36.9 41.1";

#[test]
fn a_regional_map_is_a_subset_and_a_heatmap_of_it() {
    let plan = plan(&world(), "Cut the HRRR data down to Colorado and draw a heatmap.");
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
    let table =
        include_str!("../../../src/planner/science/english.txt").lines().filter_map(|line| line.split_once(": "));
    let values = "hrrr.grib2|model.nc|obs.csv|tas|t2m|temp_c|a.png|a.mp4|out/|-5|260|35N|110W|12Z|2024-01-15|Jan|6|6pm|2021|500 hPa|Texas|\"é\"|°|-|x-y|1-2|..|to|of|and|,";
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

#[test]
fn the_things_in_a_list_are_not_joined_into_one_name() {
    let world = world();
    for list in
        ["the temperature and dew point", "temperature, dew point", "temperature,dew point", "temperature & dewpoint"]
    {
        check([(plan(&world, &format!("extract {list} from hrrr.grib2")), "--var t2m --var d2m --output")]);
        assert_unsure(&plan(&world, &format!("plot {list} from hrrr.grib2")), "dew");
        assert_unsure(&last_plan(&world, &["plot prmsl from hrrr.grib2", &format!("now {list}")]), "dew");
    }
    assert_unsure(&plan(&world, "plot temperature/dewpoint from hrrr.grib2"), "temperature/dewpoint");
    assert_unsure(&plan(&world, "extract the temperature and temperature at 500 hPa from hrrr.grib2"), "two parts");
    world.write("m.csv", "date,temp,dew_point_temp\n2024-01-01,1,5\n2024-01-02,3,6\n");
    assert_eq!(plan(&world, "plot the temperature and dew point from m.csv")["sure"], false);
    check([
        (plan(&world, "plot the dew point temperature from hrrr.grib2"), "--var d2m"),
        (plan(&world, "plot the temperature, at the surface, from forecast.grib2"), "--var t_surface"),
        (plan(&world, "extract the u and v wind from model.nc"), "--var uas --var vas"),
        (plan(&world, "plot the v wind from hrrr.grib2"), "--var v10 … heatmap"),
        (plan(&world, "extract the temperature and pressure from model.nc"), "--var tas --var psl"),
    ]);
}

#[test]
fn the_axis_of_a_mean_is_no_variable() {
    let world = world();
    for requests in [
        &["zonal mean of tas from model.nc"][..],
        &["meridional average of tas in model.nc"],
        &["plot the zonal-mean wind from model.nc"],
        &["the column mean of tas in model.nc"],
        &["the mean of tas over height in model.nc"],
        &["plot tas from model.nc", "zonal mean"],
    ] {
        let plan = last_plan(&world, requests);
        assert_unsure(&plan, "cannot take a mean along one axis");
        assert!(requests[0].contains("wind") || lines(&plan)[0].contains("model.nc --var tas --time-mean"), "{plan:#}");
    }
    check([(plan(&world, "plot the mean zonal wind from model.nc"), "--var uas --time-mean")]);
}

#[test]
fn a_result_that_no_step_gives_is_named() {
    let world = world();
    for (request, named) in [
        ("save tas from model.nc as a csv", "cannot write the data as a table"),
        ("save a time series of tas over Europe from model.nc as CSV", "cannot write the data as a table"),
        ("give me tas at 40N 105W from model.nc in a spreadsheet", "cannot write the data as a table"),
        ("plot temp_c from obs.csv and save it as a csv", "cannot write the data as a table"),
        ("extract tas from model.nc as grib2", "cannot write GRIB"),
        ("what is the mean temperature over Europe in model.nc", "prints no number"),
        ("plot tas from model.nc centered on the Pacific", "cannot move a map's centre"),
    ] {
        assert_unsure(&plan(&world, request), named);
    }
    check([
        (plan(&world, "plot temp_c from the csv obs.csv"), "--y temp_c"),
        (plan(&world, "dew point over Texas in Fahrenheit from hrrr.grib2"), "--var d2m … visualize heatmap"),
    ]);
}
