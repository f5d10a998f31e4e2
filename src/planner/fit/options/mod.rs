//! Fitting and scoring the candidates that are made from a program's options.

use super::Result;
use crate::manifest::{Catalog, Manifest};
use crate::plan::Workspace;
use crate::planner::Planner;

#[derive(clap::Subcommand)]
pub(super) enum Job {
    /// Print the readings of one request
    Show { manifest: std::path::PathBuf, request: String },
}

impl Job {
    pub(super) fn run(self) -> Result {
        let Self::Show { manifest, request } = self;
        let (catalog, workspace) = (Catalog::new([Manifest::load(manifest)?]), Workspace::new("."));
        for plan in Planner::new(&catalog, &workspace).readings(&request, usize::MAX) {
            println!("{}", plan.lines().join(" && "));
        }
        Ok(())
    }
}
