//! Units, and the ranges and labels that hold only in them.

use super::{BOX, assert_unsure, bare_netcdf, check, last_plan, lines, plan, world, world_with_toolkit};
use crate::support::World;

fn with_fields(world: World) -> World {
    for (name, units) in [("kelvin.nc", "K"), ("celsius.nc", "degC"), ("other.nc", "ppm")] {
        world.write(name, bare_netcdf("tas", &[("units", units), ("_FillValue", "-")]));
    }
    world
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
    assert_unsure(&last_plan(&world, &["plot t2m from hrrr.grib2 in Celsius", "range 260 to 320"]), "looks like K");
    check([
        (plan(&world, "plot t2m from hrrr.grib2 from -10 to 10 C"), "--units degC … --vmin -10 --vmax 10"),
        (plan(&world, &format!("{pressure} hPa")), "--units hPa … --vmin 980 --vmax 1040"),
        (last_plan(&world, &[pressure, "in hPa"]), "--units hPa … --vmin 980 --vmax 1040"),
        (plan(&world, "plot prmsl from hrrr.grib2 every 20 hPa from 980 to 1020"), "contour … --levels 980,1000,1020"),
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
