//! Writes the manifest at each build, so that it cannot go stale. The program itself links nothing of the wizard.

use std::path::PathBuf;

use zyra_wizard::manifest::{Manifest, Overlay};

#[path = "src/cli.rs"]
mod cli;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/cli.rs");
    println!("cargo::rerun-if-changed=overlay.yaml");
    let mut manifest = Manifest::from_clap(cli::command());
    manifest.apply(&Overlay::load("overlay.yaml")?);
    Ok(manifest.save(PathBuf::from(std::env::var("OUT_DIR")?).join("pics.json"))?)
}
