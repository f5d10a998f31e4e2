//! Whole jobs on the real Python toolkit.

use crate::support::{World, live};

const MAKE_GRIB: &str = "import eccodes
message = eccodes.codes_grib_new_from_samples('regular_ll_sfc_grib2')
eccodes.codes_set(message, 'shortName', '2t')
with open('hrrr.grib2', 'wb') as file:
    eccodes.codes_write(message, file)";

fn with_toolkit() -> World {
    let mut world = World::new();
    world.set("PATH", format!("{}:/usr/bin:/bin", live("ZYRA_LIVE_TOOLKIT")));
    world
}

#[test]
#[ignore = "needs the Python toolkit"]
fn requests_take_a_grib_file_to_a_published_plot() {
    let world = with_toolkit();
    assert!(world.command("python").args(["-c", MAKE_GRIB]).status().unwrap().success());
    world.write("obs.csv", "time,value\n2024-01-01,1\n2024-01-02,3\n");
    for request in [
        "decode hrrr.grib2",
        "convert hrrr.grib2 to NetCDF",
        "heatmap of t2m from hrrr.nc with no coastline and no borders, to heat.png",
        "plot a time series of value against time from obs.csv to ts.png",
        "copy heat.png to out/heat.png",
    ] {
        let output =
            world.command(env!("CARGO_BIN_EXE_zwiz")).args(["wizard", "-y", "--prompt", request]).output().unwrap();
        assert!(output.status.success(), "{request}: {output:?}");
    }
    for picture in ["ts.png", "out/heat.png"] {
        assert!(std::fs::read(world.work.join(picture)).unwrap().starts_with(b"\x89PNG"));
    }
    // The sample grid starts in the north, so the heatmap takes two steps.
    assert_eq!(world.read(world.home.join(".zyra/wizard_history")).lines().count(), 6);
}

#[test]
#[ignore = "needs the Python toolkit"]
fn the_bundled_manifest_is_that_of_the_installed_toolkit() {
    let bundled = concat!(env!("CARGO_MANIFEST_DIR"), "/manifests/zyra.json");
    with_toolkit().zyra(&["generate-manifest", "--facts-only", "--check", "-o", bundled]).success();
}

#[test]
#[ignore = "needs the Python toolkit"]
fn doctor_notices_another_version_and_one_command_mends_it() {
    let world = with_toolkit();
    world.write(
        world.home.join(".zyra/manifests/zyra.json"),
        include_str!("../../../manifests/zyra.json").replace("0.1.56", "0.1.1"),
    );
    assert!(world.zyra(&["doctor"]).stdout.contains("but the manifest describes 0.1.1"));
    world.zyra(&["generate-manifest"]).success();
    assert!(!world.zyra(&["doctor"]).stdout.contains("but the manifest"));
}

#[test]
#[ignore = "needs the Python toolkit"]
fn the_python_wizards_own_manifests_load() {
    let world = with_toolkit();
    let found = world.command("python").args(["-c", "import zyra; print(zyra.__path__[0], end='')"]).output().unwrap();
    for form in ["zyra_capabilities", "zyra_capabilities.json"] {
        let manifest = format!("{}/wizard/{form}", String::from_utf8_lossy(&found.stdout));
        for line in [
            "zyra export local -i a b",
            "zyra render heatmap --input a.npy --extent -9 9 0 5 --output a.png",
            "zyra swarm --plan p.yaml",
            "zyra search --query x",
        ] {
            assert_eq!(
                world.zyra(&["wizard", "--manifest", &manifest, "--json", "--prompt", line]).json()["steps"][0]["line"],
                line
            );
        }
    }
}
