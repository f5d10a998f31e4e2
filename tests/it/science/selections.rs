//! A plan is sure only if its files bear out the times, the run, the level and the place that the request selects.

use super::{assert_unsure, check, last_plan, plan, world};

#[test]
fn times_are_read_as_people_say_them() {
    let world = world();
    check(
        [
            ("the mean sst from June to August in seasons.nc", "--time jun..aug --time-mean"),
            ("the mean sst from December to February 2021 in seasons.nc", "--time dec..2021-02"),
            ("the mean sst from 2020-06 to 2020-08 in seasons.nc", "--time 2020-06..2020-08"),
            ("plot the mean winter sst in seasons.nc", "--time dec..feb"),
            ("plot the JJA 2021 mean of sst in seasons.nc", "--time jun..2021-08"),
            ("plot the annual mean for 2021 of sst in seasons.nc", "--time 2021 --time-mean"),
            ("mean t2m in forecast.grib2 from 6 to 12 UTC", "--time 06:00..12:00"),
            ("animate t2m in forecast.grib2 on January 16 from 00Z to 12Z", "--time jan-16T00:00..12:00"),
            ("plot t2m in forecast.grib2 on January 16 at 6pm UTC", "--time jan-16T18:00"),
            ("plot t2m of the 06Z run in forecast.grib2 at forecast hour 12", "--time +12h"),
            ("plot tas from model.nc at the third time step", "--time 3 "),
            ("compute the mean tas over the first 2 time steps of model.nc", "--time 1..2 --time-mean"),
            ("the mean sst before 2022 in seasons.nc", "--time ..2021 "),
            ("the mean sst after 2020 in seasons.nc", "--time 2021.. "),
            ("plot t2m from the latest run in forecast.grib2", "--time first"),
        ]
        .map(|(request, pieces)| (plan(&world, request), pieces)),
    );
}

#[test]
fn a_variable_is_found_where_it_is_said_to_be() {
    let world = world();
    check(
        [
            ("plot the temperature at the surface from forecast.grib2", "--var t_surface"),
            ("plot TMP at surface from forecast.grib2", "--var t_surface"),
            ("plot the temperature on the ground from forecast.grib2", "--var t_surface"),
            ("plot the temperature near the ground from forecast.grib2", "--var t2m"),
            ("plot the surface air temperature from forecast.grib2", "--var t2m"),
            ("plot the surface wind from forecast.grib2", "--var u10 --var v10"),
            ("plot the surface temperature from model.nc", "--var tas"),
            ("plot 500 temperature from forecast.grib2", "--var t … --level 500"),
            ("plot tas north of 60N from model.nc", "--bbox -180 180 60 90"),
            ("plot tas west of 100W from model.nc", "--bbox -180 -100 -90 90"),
            ("plot tas from model.nc over 10-40S, 120-150E", "--bbox 120 150 -40 -10"),
            ("plot tas from model.nc over 100W-60W, 20 to 45N", "--bbox -100 -60 20 45"),
            ("plot tas from model.nc from 170E to 170W and 30S to 0", "--bbox 170 190 -30 0"),
            ("plot tas over the us from model.nc", "--region CONUS"),
            ("plot t2m over Washington state from hrrr.grib2", "--region Washington"),
        ]
        .map(|(request, pieces)| (plan(&world, request), pieces)),
    );
}

#[test]
fn what_the_files_bear_out_only_in_part_is_not_sure() {
    let world = world();
    for (request, named) in [
        ("plot the mean sst from 2015 to 2021 in seasons.nc", "covers only part of 2015..2021: it has 24 times"),
        ("plot the mean t2m for 2024 from forecast.grib2", "covers only part"),
        ("the mean t2m in January from forecast.grib2", "covers only part"),
        ("animate t2m from January 14 to 16 from forecast.grib2", "covers only part of jan-14..jan-16"),
        ("animate tp from rain.grib2 for forecast hours 6 to 48", "covers only part"),
        ("the mean sst since June in seasons.nc", "more than once"),
        ("plot the mean t2m from hrrr.grib2", "has one time"),
        ("plot the mean sst in the Pacific over time from seasons.nc", "time series"),
        ("plot the mean summer sst over Australia in seasons.nc", "northern hemisphere"),
        ("plot t2m from forecast.grib2 on January 16 at noon", "is taken in UTC"),
        ("plot t2m of the 00Z forecast from forecast.grib2", "for the forecast's start"),
        ("plot tas of the 00Z run from model.nc", "does not say when its forecast starts"),
        ("time series of t2m over Texas from forecast.grib2", "% of Texas"),
        ("plot t2m globally from hrrr.grib2", "a part of the globe"),
        ("plot tas from model.nc over Washington DC", "make no map"),
        ("plot the surface temperature from forecast.grib2", "could also be t2m"),
        ("plot the temperature on the ground from hrrr.grib2", "is taken for t2m"),
    ] {
        assert_unsure(&plan(&world, request), named);
    }
    for (request, reason) in [
        ("plot t2m of the 00Z run from forecast.grib2", "their forecasts start at 2024-01-15T06:00"),
        ("plot t2m from hrrr.grib2 over Alaska", "do not reach"),
    ] {
        let run = world.zyra(&["wizard", "--dry-run", "--prompt", request]);
        assert!(run.code == 1 && run.stderr.contains(reason), "{run}");
    }
}

#[test]
fn a_small_word_that_the_plan_does_not_bear_out_is_unused() {
    let world = world();
    for (request, word) in [
        ("plot tas from model.nc at 12:00 local time", "local"),
        ("plot the mean tas for each state from model.nc", "each"),
        ("plot how tas changes in model.nc", "changes"),
        ("plot everything in model.nc", "everything"),
        ("crop tas from model.nc and plot it", "crop"),
        ("time series of the time mean of tas from model.nc", "time mean"),
        ("plot tas from model.nc zoomed in", "zoomed"),
        ("heatmap of tas over time from model.nc", "over time"),
        ("plot tas from model.nc and save the data as obs.csv", "obs.csv"),
    ] {
        let plan = plan(&world, request);
        assert!(plan["sure"] == false && plan["unused"].as_array().unwrap().contains(&word.into()), "{plan:#}");
    }
}

#[test]
fn numbers_that_could_be_times_or_levels_make_no_sure_range() {
    let world = world();
    for (requests, others) in [
        (&["animate tp from 6 to 12 in rain.grib2"][..], "forecast hours"),
        (&["plot tp in rain.grib2 between 6 and 12", "add a colorbar"], "forecast hours"),
        (&["animate sst in seasons.nc from 6 to 12"], "time steps"),
        (&["plot zg from model.nc from 500 to 850"], "levels"),
        (&["animate tp in absent.nc from 6 to 12"], "times"),
    ] {
        assert_unsure(&last_plan(&world, requests), &format!("could be {others}"));
    }
    check(
        [
            (&["animate tp from 6 to 12 in rain.grib2", "make the range 6 to 12"][..], "--vmin 6 --vmax 12"),
            (&["animate tp in rain.grib2 from 0 to 50"], "--vmin 0 --vmax 50"),
            (&["plot tp in rain.grib2 from 0 to 50", "raise the max to 80"], "--vmin 0 --vmax 80"),
            (&["plot t2m from forecast.grib2 at forecast hour 6", "now 12"], "--time +12h"),
        ]
        .map(|(requests, pieces)| (last_plan(&world, requests), pieces)),
    );
}
