//! Ranking, planning and validation, on the toolkit's manifest and on one a hundred times its size.

use criterion::Criterion;
use zyra_wizard::manifest::{Catalog, Manifest, Overlay};
use zyra_wizard::plan::{Draft, Workspace, validate};
use zyra_wizard::planner::Planner;

const REQUEST: &str = "draw a heatmap of t2m from run.grib2 in viridis, 1600x900, and upload it to s3://maps/t2m.png. ";
/// It has no values and no cuts, so nearly all of its time goes to ranking.
const WORDS_ONLY: &str = "draw contours";
const LINE: &str = "zyra visualize heatmap --input a.nc --var t2m --extent -109 -102 37 41 --colorbar --output a.png";

/// The toolkit's commands, and `copies` more of each under other first words.
fn catalog(copies: usize) -> Catalog {
    let mut manifest = Manifest::from_json(include_str!("../manifests/zyra.json")).expect("it is tested");
    manifest.apply(&Overlay::from_yaml(include_str!("../manifests/zyra.yaml")).expect("it is tested"));
    let mut entries: serde_json::Map<_, _> = serde_json::from_str(&manifest.to_json()).expect("it is JSON");
    for (path, entry) in entries.clone().iter().skip(1) {
        entries.extend((0..copies).map(|copy| (format!("copy{copy} {path}"), entry.clone())));
    }
    Catalog::new(Manifest::from_json(&serde_json::Value::from(entries).to_string()))
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let (workspace, long_request) = (Workspace::new("."), REQUEST.repeat(10));
    for (size, catalog) in [("43 commands", catalog(0)), ("5031 commands", catalog(116))] {
        let planner = Planner::new(&catalog, &workspace);
        let mut group = criterion.benchmark_group(size);
        for (name, request) in [("rank", WORDS_ONLY), ("plan", REQUEST), ("plan ten times the request", &long_request)]
        {
            group.bench_function(name, |bencher| bencher.iter(|| planner.plan(request)));
        }
        group.bench_function("validate", |bencher| bencher.iter(|| validate(Draft::parse(LINE), &catalog, &workspace)));
    }
    criterion.final_summary();
}
