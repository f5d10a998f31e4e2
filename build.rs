//! Embeds the overlays in `manifests/` as JSON, so that no YAML is parsed at start-up, and marks the importers' version.

use std::collections::BTreeSet;
use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    // A cached manifest is good only for the code that made it.
    let mut digest = DefaultHasher::new();
    for folder in ["src/manifest/import/prose", "src/probe"] {
        println!("cargo::rerun-if-changed={folder}");
        hash_files(Path::new(folder), &mut digest)?;
    }
    println!("cargo::rustc-env=IMPORTER_DIGEST={:016x}", digest.finish());

    println!("cargo::rerun-if-changed=manifests");
    let mut paths =
        fs::read_dir("manifests")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort_by_key(|path| path.with_extension(""));
    let (mut table, mut own) = (Vec::new(), Vec::new());
    for path in paths {
        // Bare `y`, `no` and `on` are words in a list of cues.
        let options = serde_saphyr::options! { strict_booleans: true };
        let overlay: Value = serde_saphyr::from_str_with_options(&fs::read_to_string(&path)?, options)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        match path.file_stem().unwrap_or_default().to_string_lossy().into_owned() {
            name if name.starts_with("_own") => {
                own.extend(overlay["commands"].as_object().cloned().unwrap_or_default())
            }
            name => {
                let twins = overlay["also"].as_array().into_iter().flatten().filter_map(Value::as_str);
                table.extend(twins.map(str::to_owned).chain([name]).map(|name| (name, overlay.to_string())));
            }
        }
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("overlays.rs"), format!("{table:?}"))?;
    fs::write(folder.join("own_patches.txt"), own.iter().map(patch_line).collect::<String>())?;
    Ok(fs::write(folder.join("own_triggers.txt"), trigger_lines(&own))?)
}

/// The first words of the commands that a key of an overlay selects; an empty one for `*` and the program itself.
fn families(key: &str) -> BTreeSet<&str> {
    key.split(',').map(|name| name.trim().split([' ', '*']).next().unwrap_or_default()).collect()
}

fn patch_line((key, patch): &(String, Value)) -> String {
    format!("{}\t{}\n", Vec::from_iter(families(key)).join(" "), json!({"commands": {key: patch}}))
}

/// For each family that has topics: its name, its topics and its phrases.
fn trigger_lines(patches: &[(String, Value)]) -> String {
    let with_topics = patches.iter().filter(|(_, patch)| patch["topics"].is_array());
    let line = |family: &str| {
        let own = patches.iter().filter(|(key, _)| families(key).contains(family));
        let lists = own.flat_map(|(_, patch)| [&patch["topics"], &patch["phrases"]]).filter_map(Value::as_array);
        let triggers = lists.flatten().filter_map(Value::as_str);
        format!("{}\n", [family].into_iter().chain(triggers).collect::<Vec<_>>().join("\t"))
    };
    with_topics.flat_map(|(key, _)| families(key)).collect::<BTreeSet<_>>().into_iter().map(line).collect()
}

fn hash_files(path: &Path, digest: &mut DefaultHasher) -> std::io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|content| digest.write(&content));
    }
    let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    inside.sort();
    inside.iter().try_for_each(|path| hash_files(path, digest))
}
