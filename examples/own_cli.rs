//! Plans a request for a clap program of your own: `cargo run --example own_cli -- "shrink cat.png to 200 wide"`.

use std::io::Write;

use clap::{Command, arg, value_parser};
use zyra_wizard::manifest::{Catalog, Manifest};
use zyra_wizard::plan::Workspace;
use zyra_wizard::planner::Planner;

fn main() -> std::io::Result<()> {
    let resize = Command::new("resize")
        .about("Shrink or enlarge a picture")
        .arg(arg!(<FILE> "The picture").value_hint(clap::ValueHint::FilePath))
        .arg(arg!(--width <N> "How wide to make it, in pixels").value_parser(value_parser!(u32)));
    let inspect = Command::new("inspect").about("Show a picture's size and format").arg(arg!(<FILE> "The picture"));
    let cli = Command::new("pics").subcommand_required(true).subcommands([resize, inspect]);

    let (catalog, workspace) = (Catalog::new([Manifest::from_clap(cli)]), Workspace::new("."));
    let request = std::env::args().nth(1).unwrap_or_else(|| "shrink cat.png to 200 wide".to_owned());
    let plan = Planner::new(&catalog, &workspace).plan(&request);
    writeln!(std::io::stdout(), "{:?}: {}", plan.status(), plan.lines().join(" && "))
}
