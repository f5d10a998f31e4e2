//! Edits of the last plan.

use super::{assert_unsure, check, last_plan, lines, world};
use crate::support::World;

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
fn an_edit_keeps_what_it_does_not_speak_of() {
    let world = world();
    let (aloft, july) = ("plot t at 250 hPa from forecast.grib2", "plot sst in July 2021 from seasons.nc");
    let (noon, series) =
        ("plot t2m on January 16 at 12Z from forecast.grib2", "time series of tas over Europe from model.nc");
    let summers = "plot the mean sst from June to August from seasons.nc";
    check(
        [
            ([aloft, "now do the wind"], "--var u --var v … --level 250hPa"),
            ([aloft, "now do wind speed"], "--var u --var v --speed … --level 250hPa"),
            ([aloft, "now the surface wind"], "--var u10 --var v10"),
            ([aloft, "now do prmsl"], "--var prmsl"),
            (["plot gh from forecast.grib2", "now do temperature"], "--var t … --level 500hPa"),
            ([july, "now August"], "--time 2021-08 "),
            ([july, "next month"], "--time 2021-08"),
            ([summers, "over all times"], "--var sst --time-mean"),
            ([july, "now 2022"], "--time 2022-07 "),
            ([noon, "now 18Z"], "--time jan-16T18:00"),
            ([noon, "now January 15"], "--time jan-15T12:00"),
            ([noon, "6 hours later"], "--time 2024-01-16T18:00"),
            ([noon, "the previous day"], "--time 2024-01-15T12:00"),
            (["plot the mean t2m from forecast.grib2", "on January 16"], "--time jan-16 --time-mean"),
            ([summers, "for 2022"], "--time 2022-06..2022-08 --time-mean"),
            (["plot the mean sst in July from seasons.nc", "animate it"], "data frames … --time jul"),
            ([series, "make it a map"], "--region Europe … heatmap"),
            (["animate tas from model.nc", "as a still"], "visualize heatmap"),
            (["plot t2m from hrrr.grib2", "add a colorbar and zoom to Colorado"], "--region Colorado … --colorbar"),
        ]
        .map(|(requests, pieces)| (last_plan(&world, &requests), pieces)),
    );
}

#[test]
fn an_edit_that_loses_something_or_does_nothing_is_not_sure() {
    let world = world();
    let (map, chart) = ("plot t2m over Colorado from hrrr.grib2 titled Cold", "plot temp_c from obs.csv");
    for (first, edit, named) in [
        (map, "add the wind", "one variable"),
        (map, "add contours of prmsl", "one variable"),
        (map, "add contours", "one kind of plot"),
        (map, "add Utah", "one place"),
        (map, "and Utah", "one place"),
        (map, "Utah too", "one place"),
        (map, "as arrows", "t2m of the last plan is left out"),
        (map, "now do prmsl", "the title of the last plan"),
        (map, "make it a graph", "names no change"),
        (chart, "add wind speed", "one variable"),
        (chart, "make it a heatmap", "no such picture"),
        ("plot t at 250 hPa from forecast.grib2", "now do humidity", "has no level 250hPa"),
        ("plot the mean sst from 2020 to 2021 from seasons.nc", "now July", "takes the place of 2020..2021"),
        ("plot sst in July from seasons.nc", "take the mean", "fits several times"),
    ] {
        assert_unsure(&last_plan(&world, &[first, edit]), named);
    }
}
