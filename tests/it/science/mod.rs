//! Plans that look inside data files, edits of them, and saved recipes. The toolkit is a stand-in here; `live::science`
//! runs the real one.

mod edits;
mod files;
mod recipes;
mod requests;
mod selections;
mod session;
mod tables;
mod units;

use serde_json::Value;

use crate::support::World;

/// Gives a field with no coordinates its place.
const BOX: &str = "over 30N to 40N and 100W to 90W";

fn world() -> World {
    let world = World::new();
    for name in ["hrrr.grib2", "day2.grib2", "model.nc", "rain.grib2", "groups.nc", "forecast.grib2", "seasons.nc"] {
        world.write(name, std::fs::read(format!("{}/tests/fixtures/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    world.write("obs.csv", "Date,temp_c,Wind Speed\n2024-01-01,1,5\n2024-01-02,3,6\n");
    world
}

/// With a toolkit that only writes a file for its `--output`.
fn world_with_toolkit() -> World {
    let mut world = world();
    let toolkit = world.program(
        "toolkit",
        r#"while [ $# -gt 0 ]; do [ "$1" = --output ] && printf '\211PNG' > "$2"; shift; done; true"#,
    );
    world.set("ZYRA_TOOLKIT", toolkit);
    world
}

fn plan(world: &World, request: &str) -> Value {
    world.zyra(&["wizard", "--json", "--prompt", request]).json()
}

fn lines(plan: &Value) -> Vec<&str> {
    plan["steps"].as_array().unwrap().iter().map(|step| step["line"].as_str().unwrap()).collect()
}

/// The plan for the last of `requests` in a session that runs nothing.
fn last_plan(world: &World, requests: &[&str]) -> Value {
    let run = world.zyra_with_input(&["wizard", "--json"], &requests.join("\n"));
    let plans: Vec<Value> = serde_json::Deserializer::from_str(&run.stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!(plans.len(), requests.len(), "{run}");
    plans.into_iter().next_back().unwrap()
}

/// Each plan is sure, and has its pieces in order.
#[track_caller]
fn check(cases: impl IntoIterator<Item = (Value, &'static str)>) {
    for (plan, pieces) in cases {
        let text = lines(&plan).join(" && ");
        let found = pieces.split(" … ").try_fold(text.as_str(), |rest, piece| Some(rest.split_once(piece)?.1));
        assert!(found.is_some() && plan["sure"] == true && plan["status"] == "ready", "wanted {pieces} in {plan:#}");
    }
}

/// A NetCDF-3 file with one variable of 2 by 2 zeros, these attributes, and no coordinates.
fn bare_netcdf(name: &str, attributes: &[(&str, &str)]) -> Vec<u8> {
    let numbers = |all: &[usize]| all.iter().flat_map(|it| (*it as u32).to_be_bytes()).collect::<Vec<_>>();
    let text = |it: &str| [numbers(&[it.len()]), it.into(), vec![0; it.len().next_multiple_of(4) - it.len()]].concat();
    let mut parts = vec![b"CDF\x01".to_vec(), numbers(&[0, 10, 2]), text("y"), numbers(&[2]), text("x")];
    parts.extend([numbers(&[2, 0, 0, 11, 1]), text(name), numbers(&[2, 0, 1, 12, attributes.len()])]);
    parts.extend(attributes.iter().flat_map(|(key, value)| [text(key), numbers(&[2]), text(value)]));
    let header = parts.concat();
    let start = header.len() + 12;
    [header, numbers(&[5, 16, start]), vec![0; 16]].concat()
}

#[track_caller]
fn assert_unsure(plan: &Value, named: &str) {
    assert!(plan["sure"] == false && plan.to_string().contains(named), "wanted {named} in {plan:#}");
}
