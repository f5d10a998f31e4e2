//! Pictures from the real toolkit, in which a planted hot spot must lie where it was planted.

use crate::support::{World, live};

/// Longitude and latitude, as science_data.py has them.
const DENVER: (f64, f64) = (-104.99, 39.74);
const COLORADO: [f64; 4] = [-109.1, -102.0, 36.9, 41.1];
const PLAIN: &str = "without coastlines or borders";
/// Prints the middle of the darkest pixels, as shares of the width and of the height from the bottom.
const FIND_SPOT: &str = "import sys, numpy, PIL.Image
light = numpy.asarray(PIL.Image.open(sys.argv[1]).convert('L'), float)[: int(sys.argv[2]) or None]
rows, columns = numpy.nonzero(light <= light.min() + 12)
print(columns.mean() / light.shape[1], 1 - rows.mean() / PIL.Image.open(sys.argv[1]).height)";

fn with_data() -> World {
    let mut world = World::new();
    world.set("PATH", format!("{}:{}:/usr/bin:/bin", live("ZYRA_LIVE_TOOLKIT"), live("ZYRA_LIVE_FFMPEG")));
    python(&world, include_str!("science_data.py"), &[]);
    world
}

fn python(world: &World, script: &str, arguments: &[&str]) -> String {
    let output = world.command("python").args(["-c", script]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn session(world: &World, turns: &[&str]) {
    let run = world.zyra_with_input(&["wizard", "-y"], &turns.join("\n"));
    assert!(!run.stderr.contains("error") && !run.stdout.contains("failed"), "{run}");
}

/// Looks at the first `rows` rows of the picture, or at all of it for 0.
#[track_caller]
fn assert_spot(world: &World, picture: &str, rows: u32, [west, east, south, north]: [f64; 4], planted: (f64, f64)) {
    let shares: Vec<f64> =
        python(world, FIND_SPOT, &[picture, &rows.to_string()]).split(' ').map(|it| it.parse().unwrap()).collect();
    let wanted = [(planted.0 - west) / (east - west), (planted.1 - south) / (north - south)];
    assert!(
        shares.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.015),
        "{picture}: {shares:?}, not {wanted:?}"
    );
}

/// A folder in which all the GRIB2 files have one grid.
fn with_two_days() -> World {
    let world = with_data();
    for name in ["rain.grib2", "forecast.grib2"] {
        std::fs::remove_file(world.work.join(name)).unwrap();
    }
    world
}

#[test]
#[ignore = "needs the Python toolkit"]
fn the_manuals_example_puts_the_spot_on_denver_and_a_recipe_repeats_it() {
    let world = with_data();
    session(&world, &[&format!("Subset HRRR to Colorado and make a heatmap {PLAIN}"), "save this as daily"]);
    assert_spot(&world, "hrrr-t2m-colorado.png", 0, COLORADO, DENVER);
    session(&world, &["do daily for day2.grib2"]);
    assert_spot(&world, "day2-t2m-colorado.png", 0, COLORADO, (DENVER.0 + 1.0, DENVER.1));
}

#[test]
#[ignore = "needs the Python toolkit"]
fn a_north_first_grid_from_0_to_360_is_drawn_where_it_lies() {
    let world = with_data();
    session(
        &world,
        &[
            &format!("plot the temperature from model.nc {PLAIN} to globe.png"),
            "zoom to CONUS as filled contours and save it as conus.png",
            "heatmap of tas from classic.nc, 40S to 0N and 160E to 150W, to fiji.png",
        ],
    );
    assert_spot(&world, "globe.png", 0, [-180.0, 180.0, -90.0, 90.0], DENVER);
    assert_spot(&world, "conus.png", 0, [-125.0, -66.5, 24.0, 50.0], DENVER);
    assert_spot(&world, "fiji.png", 0, [160.0, 210.0, -40.0, 0.0], (185.0, -17.0));
}

#[test]
#[ignore = "needs the Python toolkit"]
fn subsets_hold_the_right_numbers() {
    let world = with_data();
    for (arguments, variable, wanted) in [
        ("hrrr.grib2 --var t --level 500 --region Maine --units degC", "t", "() -28.15 -28.15"),
        // On the grid itself, this west wind has a northward part of 3 m/s.
        ("hrrr.grib2 --var v10 --region Maine", "v10", "() 0.0 0.0"),
        ("model.nc --var tas --region Europe --time-mean", "tas", "() 271.0 271.0"),
        ("model.nc --var tas --region Europe --time 2..last --area-mean", "tas", "('time',) 271.0 272.0"),
        ("classic.nc --var uas --var vas --speed --time last --units knots", "speed", "() 9.72 9.72"),
        ("rain.grib2 --var tp", "tp", "('time',) 6.0 18.0"),
        ("rain.grib2 --var tp_6h --time +18h", "tp_6h", "() 6.0 6.0"),
        ("groups.nc --var analysis_tas --region Colorado", "analysis_tas", "() 290.0 290.0"),
        ("groups.nc --var chlor", "chlor", "() 2.0 2.0"),
        ("day2.grib2 hrrr.grib2 --var t --region Maine", "t", "('time', 'level') 245.0 262.5"),
    ] {
        world
            .zyra(&[&["data", "subset", "-o", "out.nc"], &arguments.split(' ').collect::<Vec<_>>()[..]].concat())
            .success();
        let script = "import sys, xarray\nv = xarray.open_dataset('out.nc')[sys.argv[1]]\n\
            print(tuple(d for d in v.dims if d not in ('lat', 'lon')), *(round(float(x), 2) + 0 for x in (v.min(), v.max())))";
        assert_eq!(python(&world, script, &[variable]), wanted, "{arguments}");
    }
}

#[test]
#[ignore = "needs the Python toolkit and FFmpeg"]
fn the_spot_moves_in_a_video() {
    let world = with_two_days();
    session(&world, &[&format!("animate the temperature over Colorado from *.grib2 {PLAIN} to spot.mp4")]);
    assert!(world.command("ffmpeg").args(["-v", "error", "-i", "spot.mp4", "%d.png"]).status().unwrap().success());
    // The last rows hold the time.
    assert_spot(&world, "1.png", 450, COLORADO, DENVER);
    assert_spot(&world, "2.png", 450, COLORADO, (DENVER.0 + 1.0, DENVER.1));
}

#[test]
#[ignore = "needs the Python toolkit and FFmpeg"]
fn plots_with_an_odd_side_make_a_video() {
    let world = with_two_days();
    session(&world, &[&format!("heatmaps of t2m for *.grib2 over Utah with a colorbar {PLAIN} into maps/")]);
    python(
        &world,
        "import glob, PIL.Image\nfor f in glob.glob('maps/*'): PIL.Image.open(f).resize((1057, 525)).save(f)",
        &[],
    );
    session(&world, &["make a video from the frames in maps/ to maps.mp4"]);
    assert!(world.command("ffprobe").args(["-v", "error", "maps.mp4"]).status().unwrap().success());
}

#[test]
#[ignore = "needs the Python toolkit"]
fn the_toolkit_runs_an_exported_pipeline() {
    let mut world = with_data();
    world.zyra(&["data", "subset", "day2.grib2", "--var", "t2m", "--region", "Colorado", "-o", "two.nc"]).success();
    session(&world, &["subset t2m from HRRR to Colorado as one.nc"]);
    std::fs::rename(world.work.join("one.nc"), world.work.join("mine.nc")).unwrap();
    session(&world, &[&format!("heatmap of t2m from mine.nc {PLAIN} to map.png"), ":save map"]);
    world.zyra(&["recipe", "export", "map", "--output", "map.yaml"]).success();
    world.set("INPUT", "two.nc").zyra(&["run", "map.yaml"]).success();
    assert_spot(&world, "map.png", 0, COLORADO, (DENVER.0 + 1.0, DENVER.1));
}

#[test]
#[ignore = "needs the Python toolkit"]
fn differences_and_directions_have_their_own_arithmetic() {
    let world = with_data();
    let make = "import xarray\n\
        v = lambda values, units, name: (('time', 'lat', 'lon'), [[[x, x], [x, x]] for x in values], dict(units=units, long_name=name))\n\
        xarray.Dataset(dict(a=v([1., 3.], 'K', 'SST anomaly'), b=v([1., 3.], 'K', ''), c=v([350., 10.], 'degree', 'Wind direction'), \
        d=v([340., 0.], 'Degree true', 'Wave direction')), dict(lat=[0., 1.], lon=[0., 1.])).to_netcdf('in.nc')";
    python(&world, make, &[]);
    let subset =
        |flags: &str| world.zyra(&format!("data subset in.nc -o out.nc {flags}").split(' ').collect::<Vec<_>>());
    for (flags, wanted) in [
        ("--var a --time-mean --units degC", "2.0"),
        ("--var a --time-mean --units degF", "3.6"),
        ("--var c --time-mean", "0.0"),
        ("--var d --time-mean", "350.0"),
        ("--var c --area-mean", "350.0"),
    ] {
        subset(flags).success();
        let read = "import xarray\nprint(round(float(xarray.open_dataarray('out.nc').max()), 2))";
        assert_eq!(python(&world, read, &[]), wanted, "{flags}");
    }
    let unnamed = subset("--var b --units degC");
    assert!(unnamed.code != 0 && unnamed.stderr.contains("stays below 60 K"), "{unnamed}");
}

#[test]
#[ignore = "needs the Python toolkit"]
fn frames_replace_only_those_of_an_earlier_run() {
    let world = with_data();
    let draw = |time: &str| {
        let line = format!("data frames model.nc --var tas --time {time} --no-coastline --no-borders --output-dir out");
        world.zyra(&line.split(' ').collect::<Vec<_>>())
    };
    draw("1..2").success();
    draw("1").success();
    assert!(world.exists("out/frame_0000.png") && !world.exists("out/frame_0001.png"));
    python(&world, "import PIL.Image\nPIL.Image.new('RGB', (2, 2)).save('out/frame_0007.png')", &[]);
    let refused = draw("1");
    assert!(refused.code != 0 && refused.stderr.contains("frame_0007.png' was not made by"), "{refused}");
    assert!(world.exists("out/frame_0000.png") && world.exists("out/frame_0007.png"));
}

#[test]
#[ignore = "needs the Python toolkit"]
fn missing_values_do_not_hide_the_spot() {
    let mut world = World::new();
    world.set("PATH", format!("{}:/usr/bin:/bin", live("ZYRA_LIVE_TOOLKIT")));
    let script = "import netCDF4, numpy
with netCDF4.Dataset('gaps.nc', 'w') as file:
    for name, start in (('lat', 30.5), ('lon', -109.5)):
        file.createDimension(name, 20)
        file.createVariable(name, 'f8', (name,))[:] = start + numpy.arange(20)
    ranged, unwritten = (file.createVariable(name, 'f4', ('lat', 'lon')) for name in ('ranged', 'unwritten'))
    ranged[:] = 999
    ranged.valid_range = numpy.array([150, 350], 'f4')
    for variable in (ranged, unwritten):
        variable[3:] = 280
        variable[14, 4] = 300";
    python(&world, script, &[]);
    for name in ["ranged", "unwritten"] {
        session(&world, &[&format!("plot {name} from gaps.nc {PLAIN} to {name}.png")]);
        assert_spot(&world, &format!("{name}.png"), 0, [-110.0, -90.0, 30.0, 50.0], (-105.5, 44.5));
    }
}

#[test]
#[ignore = "needs the Python toolkit"]
fn a_mean_of_some_months_takes_them_from_every_year_and_nothing_between() {
    let world = with_data();
    session(&world, &["the mean sst from June to August in seasons.nc to summer.nc"]);
    let mean = python(&world, "import netCDF4; print(netCDF4.Dataset('summer.nc')['sst'][:].mean())", &[]);
    assert_eq!(mean, "30.0");
}
