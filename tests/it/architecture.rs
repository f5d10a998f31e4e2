//! The rules of docs/architecture.md that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// Each source file's path below `src`, and its code without comments and unit tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(root.to_str().unwrap()))).unwrap().flatten();
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned(), code.join("\n"))
    };
    files
        .map(read)
        .filter(|(path, _)| path.contains('/') && !path.starts_with("bin/") && !path.contains("tests"))
        .collect()
}

/// The manual's table of modules: what each may import, and what those may.
fn allowed() -> BTreeMap<String, BTreeSet<String>> {
    let (name, mut allowed) = (Regex::new("`([a-z]+)`").unwrap(), BTreeMap::<_, BTreeSet<_>>::new());
    let names = |cell: &str| name.captures_iter(cell).map(|found| found[1].to_owned()).collect::<Vec<_>>();
    let manual = include_str!("../../docs/architecture.md").split("\n## ").find(|part| part.starts_with("Modules"));
    for row in manual.unwrap().lines().filter(|line| line.starts_with('|')).skip(2) {
        let cells: Vec<_> = row.split('|').collect();
        // Looking only at earlier rows rules out a circle.
        let reach = names(cells[3]).into_iter().flat_map(|module| allowed[&module].iter().cloned().chain([module]));
        let reach: BTreeSet<_> = reach.collect();
        allowed.extend(names(cells[1]).into_iter().map(|module| (module, reach.clone())));
    }
    allowed
}

#[test]
fn modules_import_only_what_the_manual_allows() {
    let (allowed, import) = (allowed(), Regex::new(r"\bcrate::(\w+|\{[^;]*;)|((?:super::)+)").unwrap());
    let mut faults = BTreeSet::new();
    for (path, code) in sources() {
        let module = path.split('/').next().unwrap();
        let may = allowed.get(module).unwrap_or_else(|| panic!("the manual lacks the module {module}"));
        let depth = path.matches('/').count() + usize::from(!path.ends_with("/mod.rs"));
        for found in import.captures_iter(&code) {
            let mut named = found.get(1).into_iter().flat_map(|it| it.as_str().split(|c: char| !c.is_alphanumeric()));
            let climbs_out = found.get(2).is_some_and(|supers| supers.as_str().matches("super").count() >= depth);
            if climbs_out || named.any(|other| allowed.contains_key(other) && other != module && !may.contains(other)) {
                faults.insert(format!("{path}: {}", &found[0]));
            }
        }
    }
    assert_eq!(faults, BTreeSet::new());
}

/// A command is one part, with all its files.
#[test]
fn the_parts_of_cli_import_each_other_in_no_circle() {
    let part_of =
        |path: &[&str]| path[..path.len().min(if path.first() == Some(&"commands") { 2 } else { 1 })].join("::");
    let sources: Vec<_> = sources().into_iter().filter(|(path, _)| path.starts_with("cli/")).collect();
    let module_of = |path: &str| -> Vec<String> {
        let names = path.trim_end_matches(".rs").split('/').skip(1);
        names.filter(|name| *name != "mod").map(str::to_owned).collect()
    };
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mention = Regex::new(r"\b(crate::cli::|(?:super::)+)((?:\w+::)*)(\w+|\{[^}]*\})").unwrap();
    for (path, code) in &sources {
        let module = module_of(path);
        let module: Vec<_> = module.iter().map(String::as_str).collect();
        let targets = imports.entry(part_of(&module)).or_default();
        for found in mention.captures_iter(code) {
            let kept = if &found[1] == "crate::cli::" { 0 } else { module.len() - found[1].matches("super").count() };
            for last in found[3].trim_matches(['{', '}']).split(',').map(str::trim) {
                let last = if last == "Context" { "context" } else { last };
                let rest = found[2].split("::").chain(last.split("::")).filter(|name| !name.is_empty());
                targets.insert(part_of(&module[..kept].iter().copied().chain(rest).collect::<Vec<_>>()));
            }
        }
    }
    assert!(imports["catalog"].contains("context") && imports["commands::crew"].contains("commands::agent"));
    // What imports nothing that is left stands in no circle.
    while let Some(leaf) =
        imports.iter().find(|(part, its)| its.iter().all(|it| it == *part || !imports.contains_key(it)))
    {
        imports.remove(&leaf.0.clone());
    }
    assert_eq!(imports.keys().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn only_the_programs_read_the_environment_or_find_the_home_folder() {
    let reads = Regex::new(r"env::(vars?(_os)?|current_dir|home_dir|args(_os)?)\b|directories::|crossterm::").unwrap();
    let sources = sources();
    let may = |path: &str| path.starts_with("cli/") || path.starts_with("terminal/");
    let readers = sources.iter().filter(|(path, code)| !may(path) && reads.is_match(code));
    assert_eq!(readers.map(|(path, _)| path.as_str()).collect::<Vec<_>>(), [""; 0]);
}
