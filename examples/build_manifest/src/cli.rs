//! The command tree, which the program and its build script share.

use clap::{Command, ValueHint, arg};

pub fn command() -> Command {
    let size = Command::new("size")
        .about("Show how many bytes a picture takes")
        .arg(arg!(<FILE> "The picture").value_hint(ValueHint::FilePath));
    let manifest = Command::new("manifest").about("Print the manifest, for `zyra wizard --manifest`");
    Command::new("pics").subcommand_required(true).subcommands([size, manifest])
}
