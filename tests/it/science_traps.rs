//! Plans about data that would look right and be wrong: spans of files, units, gaps, and doubts after an edit.

use serde_json::Value;

use crate::science::{bare_netcdf, check, last_plan, lines, plan, world, world_with_toolkit};
use crate::support::World;

/// Gives a field with no coordinates its place.
const BOX: &str = "over 30N to 40N and 100W to 90W";

fn with_fields(world: World) -> World {
    for (name, units) in [("kelvin.nc", "K"), ("celsius.nc", "degC"), ("other.nc", "ppm")] {
        world.write(name, bare_netcdf("tas", &[("units", units), ("_FillValue", "-")]));
    }
    world
}

#[track_caller]
fn assert_unsure(plan: &Value, named: &str) {
    assert!(plan["sure"] == false && plan.to_string().contains(named), "wanted {named} in {plan:#}");
}

#[test]
fn from_one_numbered_file_to_another_reads_those_between() {
    let world = world();
    for number in [5, 6, 12, 18, 24] {
        world.write(format!("runs/f{number}.nc"), bare_netcdf("tas", &[("units", "K")]));
    }
    let files = "runs/f6.nc runs/f12.nc runs/f18.nc --var tas";
    for request in
        ["from runs/f6.nc to runs/f18.nc", "between runs/f6.nc and runs/f18.nc", "in runs/f6.nc through runs/f18.nc"]
    {
        let mean = plan(&world, &format!("the mean of tas {request}"));
        assert!(lines(&mean)[0].starts_with(&format!("zyra data subset {files} --time-mean")), "{mean:#}");
        assert!(mean["sure"] == true && !lines(&mean)[0].contains("--output runs"), "{mean:#}");
    }
    for job in ["animate", "time series of", "plot the mean of"] {
        assert!(lines(&plan(&world, &format!("{job} tas from runs/f6.nc to runs/f18.nc")))[0].contains(files), "{job}");
    }
    assert_unsure(&plan(&world, "the mean of tas from runs/f6.nc to runs/f30.nc"), "does not exist");
    assert_unsure(&plan(&world, "write the mean of tas from runs/f6.nc to runs/f18.nc"), "save as");
    assert_unsure(&plan(&world, "animate t2m from hrrr.grib2 to day2.grib2"), "only those are read");
    assert_unsure(&plan(&world, "animate tas from model.nc to new.nc"), "new.nc");
}

#[test]
fn a_data_file_is_replaced_only_by_a_request_that_says_so() {
    let world = world_with_toolkit();
    for request in
        ["subset tas from model.nc over Europe to groups.nc", "plot t2m from hrrr.grib2 the same as groups.nc"]
    {
        assert_unsure(&plan(&world, request), "groups.nc holds data");
    }
    assert_eq!(plan(&world, "subset tas from model.nc to groups.nc")["sure"], false);
    check([(plan(&world, "subset tas from model.nc and save it as groups.nc"), "--output groups.nc")]);
    world.write("gfs.f000", std::fs::read(world.work.join("hrrr.grib2")).unwrap());
    for (input, output) in [("model.nc", "hrrr.grib2"), ("model.nc", "gfs.f000"), ("obs.csv", "model.nc")] {
        let run = world.zyra(&["data", "subset", input, "--output", output]);
        assert!(run.code == 2 && run.stderr.contains("another format"), "{run}");
    }
}

#[test]
fn a_script_reaches_the_wizard_where_zyra_is_the_toolkit() {
    let world = world_with_toolkit();
    world.write("m.csv", "year;co2\n2000;369\n2001;371\n");
    world.zyra_with_input(&["wizard", "-y"], "plot m.csv\nsave this as chart");
    world.zyra(&["recipe", "export", "chart", "--output", "chart.sh"]).success();
    world.program("zyra", r#"[ "$1" != data ] && exec toolkit "$@""#);
    assert!(world.command("bash").args(["chart.sh", "obs.csv"]).status().unwrap().success());
    assert!(world.exists("obs-co2-plain.csv") && world.exists("obs-co2.png"));
    world.program("zwiz", "touch reached");
    assert!(world.command("bash").arg("chart.sh").status().unwrap().success() && world.exists("reached"));
}

#[test]
fn pictures_that_share_a_label_share_their_units() {
    let world = with_fields(world());
    check([(
        plan(&world, &format!("plot tas from kelvin.nc celsius.nc {BOX} with a colorbar")),
        "subset kelvin.nc celsius.nc --var tas --units K … heatmap … --units K",
    )]);
    let run = world.zyra(&["wizard", "--dry-run", "--prompt", "plot tas from kelvin.nc other.nc with a colorbar"]);
    assert!(run.code == 1 && run.stderr.contains("other.nc has tas in ppm"), "{run}");
}

#[test]
fn a_range_is_never_applied_to_other_units() {
    let (world, first) = (with_fields(world_with_toolkit()), format!("plot tas from kelvin.nc {BOX} from 260 to 300"));
    let edited = |edit: &str| last_plan(&world, &[&first, edit]);
    check([
        (edited("same for celsius.nc"), "subset celsius.nc --var tas --units K … --vmin 260 --vmax 300"),
        (edited("same for celsius.nc in Celsius"), "--vmin -13.15 --vmax 26.85"),
        (edited("same for celsius.nc from 0 to 30"), "heatmap --input celsius.nc … --vmin 0 --vmax 30"),
    ]);
    assert!(!lines(&edited("same for other.nc")).concat().contains("--vmin"));

    world.zyra_with_input(&["wizard", "-y"], &format!("{first}\n:save map"));
    check([(plan(&world, "do map for celsius.nc"), "subset celsius.nc --var tas --units K … --vmin 260")]);
    std::fs::remove_file(world.work.join("kelvin.nc")).unwrap();
    assert!(!lines(&plan(&world, "do map for celsius.nc")).concat().contains("--vmin"));

    let pressure = "plot prmsl from hrrr.grib2 from 980 to 1040";
    assert_unsure(&plan(&world, pressure), "looks like hPa");
    assert_unsure(&plan(&world, "plot t2m from hrrr.grib2 from -10 to 30"), "looks like degC");
    check([
        (last_plan(&world, &[pressure, "in hPa"]), "--units hPa … --vmin 980 --vmax 1040"),
        (plan(&world, "plot prmsl from hrrr.grib2 every 20 hPa from 980 to 1020"), "contour … --levels 980,1000,1020"),
    ]);
}

#[test]
fn gaps_that_the_toolkit_would_draw_are_taken_out_first() {
    let world = world();
    let fill = ("_FillValue", "-");
    for (attributes, start) in [
        (&[fill][..], "zyra visualize heatmap"),
        (&[], "zyra data subset"),
        (&[fill, ("valid_range", "-")], "zyra data subset"),
        (&[fill, ("valid_min", "-")], "zyra data subset"),
    ] {
        world.write("a.nc", bare_netcdf("tas", &[fill]));
        world.write("b.nc", bare_netcdf("tas", attributes));
        for files in ["b.nc", "a.nc b.nc"] {
            let plan = plan(&world, &format!("plot tas from {files} {BOX}"));
            assert!(lines(&plan)[0].starts_with(start) && plan["sure"] == true, "{plan:#}");
        }
    }
}

#[test]
fn an_edit_keeps_the_doubts_that_it_does_not_settle() {
    let world = world();
    for (first, named, settling) in [
        ("plot the maximum temperature from model.nc", "any statistic but a mean", "plot tas"),
        ("plot tas from model.nc on a log scale", "log scale", "plot tas from model.nc"),
        ("plot tas and psl from model.nc", "one variable", "now do psl"),
        ("plot tas from modle.nc", "did you mean model.nc?", "same for model.nc"),
        ("plot t2m over Narnia from hrrr.grib2", "Narnia", "zoom to Colorado"),
        ("plot the rain from rain.grib2", "also has tp_6h", "use tp_6h instead"),
    ] {
        assert_unsure(&last_plan(&world, &[first, "add a colorbar", "in viridis"]), named);
        let settled = last_plan(&world, &[first, "add a colorbar", settling]);
        assert_eq!(settled["sure"], true, "{first}: {settled:#}");
    }
}

#[test]
fn a_folder_of_data_gives_the_times_of_all_its_files() {
    let world = world();
    for name in ["hrrr.grib2", "day2.grib2"] {
        world.write(format!("runs/{name}"), std::fs::read(world.work.join(name)).unwrap());
    }
    let run = world.zyra(&["data", "info", "runs"]).success();
    assert!(run.stderr.contains("holds 2 data files with 2 times, from 2024-"), "{run}");
}
