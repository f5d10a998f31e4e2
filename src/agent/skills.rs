//! Skills: prompts in Markdown that the user starts with `/name`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::sys::files;
use crate::text::front_matter;

const SIZE_LIMIT: u64 = 256 << 10;
const PLACEHOLDER: &str = "{{{args}}}";

macro_rules! bundled {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../prompts/skills/", $name, ".md")))),*] };
}

const BUNDLED: [(&str, &str); 11] = bundled!(
    "advisor",
    "commit",
    "dream",
    "graph-review",
    "impact-report",
    "init",
    "learn-repo",
    "review",
    "safe-edit",
    "security-review",
    "trace-flow"
);

#[derive(Clone, Debug)]
pub(crate) struct Skill {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) aliases: Vec<String>,
    /// The only tools on offer while it runs. It grants nothing: the gate still decides.
    pub(crate) allowed_tools: Option<Vec<String>>,
    /// It switches the session to plan mode.
    pub(crate) is_read_only: bool,
    /// `None` for one of ours.
    pub(crate) path: Option<PathBuf>,
    level: usize,
    body: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "fields such as name and description")]
struct Front {
    name: Option<String>,
    description: Option<String>,
    aliases: Option<Names>,
    #[serde(alias = "allowed-tools", alias = "allowed_tools", alias = "allowedtools", alias = "AllowedTools")]
    allowed_tools: Option<Names>,
    read_only: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of names")]
enum Names {
    List(Vec<String>),
    Line(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Skills(BTreeMap<String, Skill>);

impl Names {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::List(names) => names,
            Self::Line(line) => line.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned).collect(),
        }
    }
}

impl Skill {
    fn parse(stem: &str, text: &str, path: Option<&Path>, level: usize) -> Result<Self, String> {
        let (front, body) = front_matter::split::<Front>(text)?;
        let tidy = |name: &str| name.trim().trim_start_matches('/').to_lowercase().replace(' ', "-");
        let allowed_tools = front.allowed_tools.map(Names::into_vec);
        if allowed_tools.iter().flatten().any(|name| name.contains('(')) {
            return Err("allowedTools takes names of tools; patterns belong in settings.json".to_owned());
        }
        Ok(Self {
            name: tidy(front.name.as_deref().unwrap_or(stem)),
            description: front.description.unwrap_or_default().trim().to_owned(),
            aliases: front.aliases.into_iter().flat_map(Names::into_vec).map(|alias| tidy(&alias)).collect(),
            allowed_tools,
            is_read_only: front.read_only,
            path: path.map(Path::to_owned),
            level,
            body,
        })
    }

    pub(crate) fn prompt(&self, arguments: &str) -> String {
        let has_place = self.body.contains(PLACEHOLDER);
        let text =
            if has_place { self.body.replace(PLACEHOLDER, arguments) } else { [&self.body, arguments].join("\n\n") };
        text.trim().to_owned()
    }
}

impl Skills {
    /// Ours, and then those in each folder, of which later ones win. Also returns why any file was left out.
    pub(crate) fn load(folders: &[PathBuf]) -> (Self, Vec<String>) {
        let mut found: Vec<_> = BUNDLED.iter().map(|(name, text)| Skill::parse(name, text, None, 0)).collect();
        for (level, folder) in (1..).zip(folders) {
            let mut entries: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
            entries.sort();
            for entry in entries {
                let stem = entry.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let path = if entry.is_dir() { entry.join("SKILL.md") } else { entry };
                if path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) {
                    let text = files::read_text(&path, SIZE_LIMIT).map_err(|error| error.to_string());
                    let skill = text.and_then(|text| Skill::parse(&stem, &text, Some(&path), level));
                    found.push(skill.map_err(|cause| format!("the skill {} is left out: {cause}", path.display())));
                }
            }
        }
        let faults = found.iter().filter_map(|skill| skill.as_ref().err().cloned()).collect();
        (Self(found.into_iter().flatten().map(|skill| (skill.name.clone(), skill)).collect()), faults)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Skill> {
        self.0.values()
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Skill> {
        let name = name.to_lowercase();
        let by_alias = || self.all().filter(|skill| skill.aliases.contains(&name)).max_by_key(|skill| skill.level);
        self.0.get(&name).or_else(by_alias)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bundled_skill_loads_and_places_its_arguments() {
        let (skills, faults) = Skills::load(&[]);
        assert_eq!((skills.all().count(), faults), (BUNDLED.len(), vec![]));
        assert!(skills.all().all(|skill| !skill.description.is_empty() && skill.body.contains(PLACEHOLDER)));
    }
}
