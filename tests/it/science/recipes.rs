//! Saved recipes, and the scripts that they are exported as.

use super::{bare_netcdf, check, plan, world, world_with_toolkit};
use crate::support::ZYRA;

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
