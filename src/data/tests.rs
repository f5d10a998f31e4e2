use std::path::{Path, PathBuf};

use super::cut::{Region, Selection, Source, cut};
use super::time::Times;
use super::toolkit::Placement;
use super::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/data").join(name)
}

fn source(name: &str) -> Source {
    Source { name: name.to_owned(), dataset: dataset(&fixture(name), None).unwrap() }
}

fn global(step: f64) -> Grid {
    let line = |first: f64, step: f64, count: f64| (0..count as u32).map(|at| first + f64::from(at) * step).collect();
    Grid::Straight { latitudes: line(90.0, -step, 180.0 / step + 1.0), longitudes: line(0.0, step, 360.0 / step) }
}

#[test]
fn netcdf_3_and_4_read_alike() {
    for name in ["classic.nc", "model.nc"] {
        let dataset = source(name).dataset;
        let mut names: Vec<_> = dataset.names().collect();
        names.sort_unstable();
        assert_eq!(names, ["psl", "tas", "uas", "vas", "zg"]);
        let height = dataset.variable("ZG").unwrap();
        assert_eq!((height.title().as_str(), height.units.as_str()), ("Geopotential Height", "m"));
        assert_eq!(height.levels.as_ref().unwrap().labels(), ["850hPa", "500hPa"]);
        assert_eq!(height.times.as_ref().unwrap().span(), "2024-01-15T00:00 to 2024-01-15T12:00");
        assert_eq!(dataset.vectors().iter().map(|(u, v)| [&u.name, &v.name]).collect::<Vec<_>>(), [["uas", "vas"]]);
        assert_eq!(dataset.lacks("temperature").hint.unwrap(), "did you mean tas?");
    }
}

#[test]
fn grib_fields_get_cfgribs_names_and_their_projections_bounds() {
    let dataset = source("day2.grib2").dataset;
    assert_eq!(dataset.names().collect::<Vec<_>>(), ["t2m", "d2m", "u10", "v10", "t", "prmsl"]);
    let wind = dataset.variable("UGRD").unwrap();
    assert!(wind.is_grid_relative && dataset.is_mixed());
    assert_eq!(wind.times.as_ref().unwrap().span(), "2024-01-15T01:00");
    // ecCodes puts this grid's points from 134.0°W to 62.1°W and from 21.1°N to 52.4°N.
    let bounds = wind.grid.as_ref().unwrap().bounds().unwrap();
    assert_eq!(bounds.words(), ["-134", "-62", "21.1", "52.5"]);
}

#[test]
fn a_damaged_file_is_an_error_wherever_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["hrrr.grib2", "classic.nc", "model.nc"] {
        let whole = std::fs::read(fixture(name)).unwrap();
        for at in (0..1200).step_by(7) {
            let (mut flipped, path) = (whole.clone(), folder.path().join(format!("{at}{name}")));
            flipped[at] ^= 0xff;
            std::fs::write(&path, flipped).unwrap();
            if let Ok(dataset) = dataset(&path, None) {
                drop(cut(&[Source { name: name.to_owned(), dataset }], &Selection::default()));
            }
            std::fs::write(&path, &whole[..at]).unwrap();
            assert!(at > 300 && name == "classic.nc" || dataset(&path, None).is_err(), "{name} cut at {at}");
        }
    }
}

#[test]
fn a_large_grib_files_inventory_is_kept_until_the_file_changes() {
    let (folder, one) = (tempfile::tempdir().unwrap(), std::fs::read(fixture("hrrr.grib2")).unwrap());
    let (path, cache) = (folder.path().join("many.grib2"), folder.path().join("cache"));
    let fields = |scan: &dyn Fn() -> Result<grib::Inventory>| {
        cache::on_disk(&cache::Stamp::of(&path).unwrap(), Some(&cache), scan).map(|found| found.fields.len())
    };
    std::fs::write(&path, one.repeat(10)).unwrap();
    assert_eq!(fields(&|| grib::scan(&path)), Ok(70));
    assert_eq!(fields(&|| Err(Error::new("scanned again"))), Ok(70));
    std::fs::write(&path, one.repeat(11)).unwrap();
    assert_eq!(fields(&|| grib::scan(&path)), Ok(77));
}

#[test]
fn a_box_is_cut_the_same_from_0_to_360_and_over_the_date_line() {
    let ends = |west, east| {
        let window = global(1.0).window(Some(Bounds::new(west, east, -10.0, 10.0).unwrap())).unwrap();
        (window.centres().words().join(" "), Placement::of(&window, true).is_shifted)
    };
    assert_eq!(ends(-5.0, 5.0), ("-5 5 -10 10".to_owned(), false));
    assert_eq!(ends(355.0, 5.0), ends(-5.0, 5.0));
    assert_eq!(ends(170.0, -170.0), ("170 190 -10 10".to_owned(), true));
    assert_eq!(ends(170.0, 190.0), ends(170.0, -170.0));
    assert_eq!(ends(10.2, 10.2).0, "10 10 -10 10");
    assert_eq!(Placement::of(&global(0.25).window(None).unwrap(), true), Placement::default());
    assert_eq!(Bounds::new(-109.0, 37.0, -102.0, 41.0).unwrap_err().message, "-102 is not a latitude");
}

#[test]
fn uneven_rows_are_spaced_evenly() {
    let grid = Grid::Straight { latitudes: vec![0.0, 1.0, 2.0, 6.0], longitudes: vec![0.0, 1.0] };
    assert!(grid.obstacle().is_some());
    assert_eq!(grid.window(None).unwrap().latitudes, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]);
}

#[test]
fn what_a_file_cannot_give_is_named() {
    let fault = |files: &[&str], variable: &str, selection: Selection| {
        let sources: Vec<_> = files.iter().map(|name| source(name)).collect();
        cut(&sources, &Selection { variables: vec![variable.to_owned()], ..selection }).unwrap_err().message
    };
    let (all, france) = (Selection::default, Some(Region::Place(places::named("france").unwrap())));
    assert!(fault(&["hrrr.grib2"], "t2m", Selection { region: france, ..all() }).contains("do not reach"));
    assert!(fault(&["model.nc"], "zg", Selection { level: Some("700".into()), ..all() }).ends_with("no level 700"));
    assert_eq!(
        fault(&["model.nc"], "tas", Selection { units: Some("knots".into()), ..all() }),
        "tas: K cannot be changed to knots"
    );
    assert_eq!(fault(&["model.nc", "classic.nc"], "tas", all()), "model.nc and classic.nc both hold 2024-01-15T00:00");
}

#[test]
fn times_are_read_in_their_calendars() {
    let label = |units, calendar, value| Times::decode(units, calendar, &[value]).unwrap().label(0);
    assert_eq!(label("days since 2000-01-01", "standard", 59.5), "2000-02-29T12:00");
    assert_eq!(label("days since 2000-01-01", "noleap", 59.0), "2000-03-01T00:00");
    assert_eq!(label("days since 2000-01-01", "360_day", 59.0), "2000-02-30T00:00");
    assert_eq!(label("hours since 1-1-1 00:00:0.0", "", 17_067_072.0), "1948-01-01T00:00");
    assert_eq!(label("seconds since 2024-01-01T06:00:00-06:00", "", 30.0), "2024-01-01T12:00:30");
}

#[test]
fn times_are_chosen_by_their_start_their_hour_their_number_or_a_span() {
    let times = Times::decode("hours since 2024-01-31", "", &[0.0, 12.0, 24.0, 36.0]).unwrap();
    let cases: [(&str, &[usize]); 9] = [
        ("last", &[3]),
        ("2", &[1]),
        ("2024-02", &[2, 3]),
        ("2024-01-31T12", &[1]),
        ("12:00", &[1, 3]),
        ("feb-01T00:00", &[2]),
        ("2024-01-31T06..2024-02-01", &[1, 2, 3]),
        ("first..2", &[0, 1]),
        ("2024-0", &[]),
    ];
    for (wanted, steps) in cases {
        assert_eq!(times.select(wanted).unwrap_or_default(), steps, "{wanted}");
    }
}

/// The 15th of each month of 2020 to 2022, and each hour of July 1 to 3, 2024.
fn monthly_and_hourly() -> (Times, Times) {
    let days: Vec<_> = (0..36).map(|month| (f64::from(month) * 30.44 + 14.0).round()).collect();
    let hours: Vec<_> = (0..72).map(f64::from).collect();
    let times = |units, values: &[f64]| Times::decode(units, "", values).unwrap();
    (times("days since 2020-01-01", &days), times("hours since 2024-07-01", &hours))
}

#[test]
fn a_span_whose_ends_recur_recurs_and_an_end_that_says_less_stays_near_the_other() {
    let (monthly, hourly) = monthly_and_hourly();
    let cases: [(&Times, &str, &[usize]); 10] = [
        (&monthly, "jun..aug", &[5, 6, 7, 17, 18, 19, 29, 30, 31]),
        (&monthly, "dec..feb", &[0, 1, 11, 12, 13, 23, 24, 25, 35]),
        (&monthly, "dec..2021-02", &[11, 12, 13]),
        (&monthly, "2021-11..feb", &[22, 23, 24, 25]),
        (&monthly, "feb-01..feb-29", &[1, 13, 25]),
        (&monthly, "feb-30", &[]),
        (&hourly, "06:00..07:00", &[6, 7, 30, 31, 54, 55]),
        (&hourly, "23:00..00:00", &[0, 23, 24, 47, 48, 71]),
        (&hourly, "23:00..jul-02T01:00", &[23, 24, 25]),
        (&hourly, "2024-07-03T22..", &[70, 71]),
    ];
    for (times, wanted, steps) in cases {
        assert_eq!(times.select(wanted).unwrap_or_default(), steps, "{wanted}");
    }
}

#[test]
fn a_period_is_covered_if_no_step_is_lacking_at_the_datas_own_pace() {
    let (monthly, hourly) = monthly_and_hourly();
    let holed = Times::decode("hours since 2024-07-01", "", &[0.0, 3.0, 6.0, 15.0, 18.0, 21.0]).unwrap();
    let forecast = source("rain.grib2").dataset.variables[0].times.clone().unwrap();
    for (times, covered, short) in [
        (&monthly, "2021 2020..2022 dec..feb jul 2021-06.. 1..36", "2015..2021 2022-06..2023-01 2019.. 30..40"),
        (&hourly, "jul-02 06:00..12:00 2024-07-01..2024-07-03", "2024 jul jul-01..jul-04"),
        (&holed, "00:00..06:00", "jul-01"),
        (&forecast, "+6h..+18h +1h..+20h", "+0h..+18h +6h..+24h"),
    ] {
        let cover = |wanted: &str| times.cover(when::When::parse(wanted).unwrap());
        covered.split(' ').for_each(|wanted| assert!(cover(wanted), "{wanted}"));
        short.split(' ').for_each(|wanted| assert!(!cover(wanted), "{wanted}"));
    }
}

#[test]
fn a_projected_grid_covers_only_what_is_inside_its_edge() {
    let grid = source("hrrr.grib2").dataset.variables[0].grid.clone().unwrap();
    let coverage = |place| grid.coverage(places::named(place).unwrap().bounds);
    assert_eq!((coverage("Colorado"), coverage("Alaska")), (1.0, 0.0));
    assert!((0.3..0.7).contains(&coverage("Mexico")), "{}", coverage("Mexico"));
    assert!(grid.window(Some(places::named("Alaska").unwrap().bounds)).is_err());

    let arctic: Vec<_> = (0..36).map(|at| (60.0, f64::from(at) * 10.0)).collect();
    let coverage =
        |south, north| outline::Outline::through(&arctic).unwrap().coverage(Bounds { south, north, ..Bounds::GLOBE });
    assert_eq!((coverage(70.0, 90.0), coverage(50.0, 70.0), coverage(0.0, 50.0)), (1.0, 0.5, 0.0));
}

#[test]
fn a_single_point_keeps_the_size_of_its_cell() {
    let window = global(2.0).window(Some(Bounds::new(-77.2, -77.1, 38.8, 38.9).unwrap())).unwrap();
    assert_eq!(window.edges().words().join(" "), "-79 -77 37 39");
}

#[test]
fn units_change_by_a_factor_and_an_offset() {
    let changed = |value, from, to| number(units::change(from, to).unwrap().apply(value));
    assert_eq!(changed(273.15, "K", "Fahrenheit"), "32");
    assert_eq!(changed(100.0, "degrees_C", "degF"), "212");
    assert_eq!(changed(10.0, "m s**-1", "knots"), "19.4384");
    assert_eq!(changed(0.001, "kg m-2 s-1", "mm/day"), "86.4");
}

#[test]
fn every_place_is_a_box_that_its_own_name_finds() {
    for name in places::names() {
        let place = places::named(name).unwrap();
        let Bounds { west, east, south, north } = place.bounds;
        assert!(
            place.name == name && west < east && south < north && Bounds::new(west, east, south, north).is_ok(),
            "{name}"
        );
    }
    assert_eq!(places::find("us"), None);
    assert_eq!(places::named("Colorodo").unwrap_err().hint.unwrap(), "did you mean Colorado?");
}

#[test]
fn a_table_reads_the_same_as_people_save_it() {
    let folder = tempfile::tempdir().unwrap();
    for text in ["day,\"temp, C\"\n2024-01-01,3\n", "\u{feff}\r\nday,\"temp, C\"\r\n\r\n2024-01-01,3\r\n2024-01-02,NA"]
    {
        std::fs::write(folder.path().join("a.CSV"), text).unwrap();
        let Ok(Contents::Table(table)) = read(&folder.path().join("a.CSV"), None) else { panic!("{text}") };
        let columns: Vec<_> = table.columns.iter().map(|it| (it.name.as_str(), it.holds)).collect();
        assert_eq!(columns, [("day", Cells::Times), ("temp, C", Cells::Numbers)]);
    }
}

#[test]
fn a_running_total_and_its_shares_are_told_apart_in_any_order() {
    let dataset = source("rain.grib2").dataset;
    let described: Vec<_> = dataset.variables.iter().map(|it| (it.with_period(&it.name), it.time_count())).collect();
    assert_eq!(described, [("tp from the forecast's start".to_owned(), 3), ("tp_6h over 6 hours".to_owned(), 3)]);
}

#[test]
fn a_groups_variables_are_found_and_placed() {
    let dataset = source("groups.nc").dataset;
    let mut names: Vec<_> = dataset.names().collect();
    names.sort_unstable();
    assert_eq!(names, ["analysis_tas", "chlor", "forecast_tas", "psl"]);
    assert_eq!(dataset.variable("psl").unwrap().path.as_deref(), Some("forecast/deep/psl"));
    let south = |name| dataset.variable(name).unwrap().grid.as_ref().unwrap().bounds().unwrap().south.round();
    assert_eq!((south("psl"), south("chlor")), (30.0, 10.0));
}
