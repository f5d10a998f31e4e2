//! Which files are read and written, and what their headers give away.

use serde_json::json;

use super::{BOX, assert_unsure, bare_netcdf, check, lines, plan, world, world_with_toolkit};
use crate::support::World;

fn png(width: u32, height: u32) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(), &width.to_be_bytes(), &height.to_be_bytes(), &[8, 2, 0, 0, 0]]
        .concat()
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
fn a_folder_of_data_gives_the_times_of_all_its_files() {
    let world = world();
    for name in ["hrrr.grib2", "day2.grib2"] {
        world.write(format!("runs/{name}"), std::fs::read(world.work.join(name)).unwrap());
    }
    let run = world.zyra(&["data", "info", "runs"]).success();
    assert!(run.stderr.contains("holds 2 data files with 2 times, from 2024-"), "{run}");
}

#[test]
fn a_conversion_replaces_data_only_if_the_request_says_so() {
    let world = world();
    for source in ["hrrr.grib2", "absent.grib2"] {
        assert_unsure(&plan(&world, &format!("convert {source} to model.nc")), "model.nc holds data");
        check([
            (plan(&world, &format!("convert {source} to new.nc")), "--output new.nc"),
            (plan(&world, &format!("convert {source} to netcdf and save it as model.nc")), "--output model.nc"),
        ]);
    }
}

#[test]
fn a_further_file_is_read_only_if_it_is_listed_with_the_first() {
    let world = world();
    for link in ["like", "as", "onto", "using", "with", "in"] {
        let plan = plan(&world, &format!("extract t2m from hrrr.grib2 {link} day2.grib2"));
        assert_unsure(&plan, "day2.grib2 is not read");
        assert!(!lines(&plan)[0].contains("day2"), "{plan:#}");
    }
    for link in ["", ",", " and", " and from", " as well as"] {
        check([(
            plan(&world, &format!("extract t2m from hrrr.grib2{link} day2.grib2")),
            "hrrr.grib2 day2.grib2 --var",
        )]);
    }
}
