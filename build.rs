//! Packs what ships into forms that need no parsing: the manifests, the overlays, the recipes and the weights.
//!
//! It reads them with the library's own code. The parts of that code which need what is packed here, or more of the
//! library, are under `cfg(compiled)`.

#![expect(dead_code, unused_imports, reason = "it uses only a part of the library's modules")]

#[path = "build/linking.rs"]
mod linking;
#[path = "src/manifest/mod.rs"]
mod manifest;
#[path = "src/planner"]
mod planner {
    pub(crate) mod tasks {
        pub(crate) mod book;
    }
}
#[path = "src/text/mod.rs"]
mod text;

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::Value;

use self::manifest::{Manifest, Overlay};
use self::planner::tasks::book::Recipes;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    println!("cargo::rustc-cfg=compiled");
    linking::configure();
    if let Err(error) = mark_importers().and_then(|()| pack_manifests()).and_then(|()| pack_planner()) {
        println!("cargo::error={}", text::display::squeeze(&error.to_string()));
    }
}

fn write(name: &str, content: impl AsRef<[u8]>) -> Result {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), content)?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort_by_key(|path| path.with_extension(""));
    Ok(paths)
}

/// A cached manifest is good only for the code that made it.
fn mark_importers() -> Result {
    fn hash(path: &Path, digest: &mut DefaultHasher) -> io::Result<()> {
        match path.is_dir() {
            true => entries(path)?.iter().try_for_each(|path| hash(path, digest)),
            false => fs::read(path).map(|content| digest.write(&content)),
        }
    }
    let mut digest = DefaultHasher::new();
    for folder in ["src/manifest", "src/probe"] {
        println!("cargo::rerun-if-changed={folder}");
        hash(Path::new(folder), &mut digest)?;
    }
    println!("cargo::rustc-env=IMPORTER_DIGEST={:016x}", digest.finish());
    Ok(())
}

fn pack_planner() -> Result {
    println!("cargo::rerun-if-changed=recipes");
    write("recipes.bin", Recipes::from_source()?.pack())?;
    write("recipe_programs.rs", format!("{:?}", Recipes::programs_in_source()?))?;
    for planner in ["options", "tasks"] {
        let path = format!("src/planner/{planner}/weights.tsv");
        println!("cargo::rerun-if-changed={path}");
        write(&format!("{planner}.index"), text::table::index(&fs::read_to_string(path)?))?;
    }
    Ok(())
}

fn pack_manifests() -> Result {
    println!("cargo::rerun-if-changed=manifests");
    let mut packed = Vec::new();
    let mut pack = |overlay: &Overlay| -> Result<(usize, usize)> {
        let start = packed.len();
        borsh::to_writer(&mut packed, overlay)?;
        Ok((start, packed.len()))
    };
    let (mut places, mut own) = (BTreeMap::new(), Vec::new());
    for path in entries(Path::new("manifests"))?.iter().filter(|path| path.extension().is_some_and(|it| it == "yaml")) {
        let in_file = |error: &dyn Error| format!("{}: {error}", path.display());
        // Bare `y`, `no` and `on` are words in a list of cues.
        let options = serde_saphyr::options! { strict_booleans: true };
        let source: Value = serde_saphyr::from_str_with_options(&fs::read_to_string(path)?, options)
            .map_err(|error| in_file(&error))?;
        let overlay: Overlay = serde_path_to_error::deserialize(&source).map_err(|error| in_file(&error))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if name.starts_with("_own") {
            own.push(overlay);
            continue;
        } else if name == manifest::TOOLKIT_NAME {
            let mut toolkit = Manifest::from_json(&fs::read_to_string(path.with_extension("json"))?)?;
            toolkit.apply(&overlay);
            write("toolkit.bin", toolkit.pack()?)?;
        }
        let (twins, place) =
            (source["also"].as_array().into_iter().flatten().filter_map(Value::as_str), pack(&overlay)?);
        places.extend(twins.chain([&*name]).map(|name| (name.to_owned(), place)));
    }
    let own = own.into_iter().fold(Overlay::default(), Overlay::followed_by);
    let mut families = Vec::new();
    for family in own.families() {
        let part = own.for_family(family);
        families.push(format!("({family:?}, {:?}, &{:?})", pack(&part)?, part.triggers(family)));
    }
    write("own.rs", format!("[{}]", families.join(", ")))?;
    write("overlays.rs", format!("{:?}", Vec::from_iter(places)))?;
    write("overlays.bin", packed)
}
