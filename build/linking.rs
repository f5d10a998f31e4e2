//! Linker options that make the program start faster. Each is used only if a trial program links and runs with it.

use std::env;
use std::path::Path;
use std::process::Command;

const LAYOUT: &str = "build/layout.ld";

pub(crate) fn configure() {
    println!("cargo::rerun-if-changed={LAYOUT}");
    let is = |name, value: &str| env::var(name).is_ok_and(|found| found == value);
    let is_native = env::var("HOST").is_ok_and(|host| is("TARGET", &host));
    if !is_native || !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_FEATURE_CLI", "1") {
        return;
    }
    // The loader reads every relocation at each start, and packed they take a fiftieth of the room. It needs glibc 2.36.
    let packing = Some("-Wl,-z,pack-relative-relocs".to_owned());
    // gold and mold do not read this kind of script.
    let layout = std::path::absolute(LAYOUT).ok().filter(|_| is("PROFILE", "release"));
    for option in packing.into_iter().chain(layout.map(|path| format!("-T{}", path.display()))) {
        if works(&option) == Some(true) {
            println!("cargo::rustc-link-arg-bin=zyra={option}");
        }
    }
}

fn works(option: &str) -> Option<bool> {
    let program = Path::new(&env::var_os("OUT_DIR")?).join("trial");
    let source = program.with_extension("rs");
    std::fs::write(&source, "fn main() { println!(); }").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(&source).arg("-o").arg(&program).arg(format!("-Clink-arg={option}"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split('\x1f').filter(|flag| !flag.is_empty()));
    Some(rustc.output().ok()?.status.success() && Command::new(&program).output().ok()?.status.success())
}
