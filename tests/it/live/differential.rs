//! Our verdict on command lines against that of the toolkit's real parser.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;
use zyra_wizard::manifest::{Catalog, Manifest, Overlay};
use zyra_wizard::plan::{Draft, Status, Workspace, validate};

use crate::support::live;

const FACTS: &str = include_str!("../../../manifests/zyra.json");
const LINES_FOR_EACH_PATH: usize = 160;
const STRAYS: &[&str] = &[
    "extra",
    "--bogus",
    "-z",
    "--",
    "-",
    "",
    "-5",
    "-1.5",
    "-1e3",
    "1_0",
    "nan",
    "--v",
    "--o",
    "-x y",
    "--quiet",
    "--quiet=1",
    "a.grib2",
];

struct Generator(TestRng);

impl Generator {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.0.random_range(0..items.len())]
    }

    fn value(&mut self, argument: &Value) -> String {
        let pool: &[&str] = match (argument["choices"].as_array(), argument["type"].as_str()) {
            (Some(choices), _) => return self.pick(choices).as_str().unwrap().to_owned(),
            (_, Some("int")) => &["3", "-2", "+7", "1_000"],
            (_, Some("float")) => &["0.5", "-109.05", "1e3", "-.5", "inf"],
            _ => &["a.nc", "b.csv", "two words", "-", "https://example.org/x", "-4", "k=v"],
        };
        (*self.pick(pool)).to_owned()
    }

    fn values(&mut self, argument: &Value) -> Vec<String> {
        let count = match &argument["nargs"] {
            Value::Number(count) => count.as_u64().unwrap(),
            sign if sign == "+" => self.0.random_range(1..5),
            _ => self.0.random_range(0..2),
        };
        (0..count).map(|_| self.value(argument)).collect()
    }

    fn option(&mut self, name: &str, option: &Value) -> Vec<String> {
        let mut spellings =
            vec![name.to_owned(), name.to_owned(), name[..self.0.random_range(2..name.len()) + 1].to_owned()];
        spellings.extend(strings(&option["aliases"]));
        let (spelling, values) = (self.pick(&spellings).clone(), self.values(option));
        match &values[..] {
            [only] if self.0.random_bool(0.2) => {
                vec![format!("{spelling}{}{only}", if spelling.len() > 2 { "=" } else { "" })]
            }
            _ => [vec![spelling], values].concat(),
        }
    }

    /// A line that is meant to be right, and then half of the time spoiled.
    fn line(&mut self, path: &str, entry: &Value) -> Vec<String> {
        let options = entry["options"].as_object().unwrap();
        let groups = entry["exclusive"].as_array().into_iter().flatten().filter(|group| group["required"] == true);
        let chosen: Vec<_> = groups.map(|group| self.pick(&strings(&group["arguments"])).clone()).collect();
        let mut parts = Vec::new();
        for (name, option) in options.iter().filter(|(name, _)| *name != "--help") {
            if option["required"] == true
                || chosen.contains(name)
                || self.0.random_bool(3.0 / (options.len() + 3) as f64)
            {
                parts.push(self.option(name, option));
            }
        }
        let mut at = self.0.random_range(0..=parts.len());
        for positional in entry["positionals"].as_array().into_iter().flatten() {
            parts.insert(at, self.values(positional));
            at = if self.0.random_bool(0.8) { at + 1 } else { self.0.random_range(at + 1..=parts.len()) };
        }
        let mut words: Vec<_> = path.split(' ').map(str::to_owned).chain(parts.concat()).collect();
        let at = self.0.random_range(1..=words.len());
        match self.0.random_range(0..10) {
            0 if at < words.len() => drop(words.remove(at)),
            1 | 2 => words.insert(at, (*self.pick(STRAYS)).to_owned()),
            3 if at < words.len() => words[at] = (*self.pick(STRAYS)).to_owned(),
            4 => words[at - 1].push('x'),
            _ => {}
        }
        words
    }
}

fn strings(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap().to_owned()).collect()
}

fn real_verdicts(lines: &[Vec<String>]) -> Vec<bool> {
    let mut python = Command::new(format!("{}/python", live("ZYRA_LIVE_TOOLKIT")));
    let mut child = python
        .args(["-c", include_str!("toolkit_verdicts.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, text) = (
        child.stdin.take().unwrap(),
        lines.iter().map(|line| format!("{}\n", serde_json::json!(line))).collect::<String>(),
    );
    std::thread::spawn(move || stdin.write_all(text.as_bytes()));
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().lines().map(|verdict| verdict == "1").collect()
}

/// `Ok` if the line is ready as it stands; otherwise whether something was only lacking or unreadable.
fn our_verdict(words: &[String], catalog: &Catalog) -> Result<(), bool> {
    let quoted: Vec<_> = words.iter().map(|word| format!("'{word}'")).collect();
    match validate(Draft::parse(&format!("zyra {}", quoted.join(" "))), catalog, &Workspace::new("/nonexistent")) {
        Ok(plan) if plan.status() == Status::Ready && plan.steps()[0].argv().len() == words.len() + 1 => Ok(()),
        Ok(_) => Err(true),
        Err(invalid) => Err(invalid.diagnostics().iter().all(|fault| fault.message().contains("cannot read"))),
    }
}

#[test]
#[ignore = "needs the Python toolkit"]
fn validation_agrees_with_the_real_parser() {
    let entries: serde_json::Map<String, Value> = serde_json::from_str(FACTS).unwrap();
    let mut generator = Generator(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    let mut lines = Vec::new();
    for (path, entry) in entries.iter().filter(|(path, _)| !path.is_empty()) {
        for path in std::iter::once(path.clone()).chain(strings(&entry["aliases"])) {
            lines.extend((0..LINES_FOR_EACH_PATH).map(|_| generator.line(&path, entry)));
        }
    }
    let verdicts = real_verdicts(&lines);
    let accepted = verdicts.iter().filter(|&&accepted| accepted).count();
    assert!(
        verdicts.len() == lines.len() && accepted > 2500 && lines.len() - accepted > 2500,
        "{accepted} of {}",
        verdicts.len()
    );

    let mut manifest = Manifest::from_json(FACTS).unwrap();
    let facts = Catalog::new([manifest.clone()]);
    manifest.apply(&Overlay::from_yaml(include_str!("../../../manifests/zyra.yaml")).unwrap());
    let with_needs = Catalog::new([manifest]);
    let disagrees = |&(words, &accepted): &(&Vec<String>, &bool)| {
        // The overlay may ask for more than the parser does, and for nothing else.
        let is_explained = our_verdict(words, &with_needs).map_or_else(|is_need| is_need || !accepted, |()| accepted);
        our_verdict(words, &facts).is_ok() != accepted || !is_explained
    };
    let disagreements: Vec<_> = lines.iter().zip(&verdicts).filter(disagrees).collect();
    assert!(
        disagreements.is_empty(),
        "{} of {}: {:?}",
        disagreements.len(),
        lines.len(),
        &disagreements[..disagreements.len().min(12)]
    );
}
