//! Lists of tools: names, groups, named sets and subtraction.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::Fault;
use crate::agent::policy::names_tool;
use crate::text::lists;

const MCP_PREFIX: &str = "mcp__";
const SANDBOX_GROUP: &str = "sandbox";
/// Other programs' files subtract this tool. We have none like it, so that is already so.
const ABSENT: &str = "delete_file";
const NESTING_LIMIT: usize = 16;

static GROUPS: LazyLock<IndexMap<&str, Vec<&str>>> = LazyLock::new(|| {
    lists::rows(include_str!("groups.txt"), ": ").map(|(group, tools)| (group, tools.collect())).collect()
});

/// What is subtracted is gone, wherever it stands in the list.
#[derive(Clone, Debug, Default)]
pub(crate) struct ToolSet {
    added: Vec<Part>,
    subtracted: Vec<Part>,
    /// It names the group `sandbox`, so its shell must not run on the host.
    pub(super) wants_sandbox: bool,
}

#[derive(Clone, Debug)]
enum Part {
    Pattern(String),
    Set(Arc<ToolSet>),
}

impl ToolSet {
    pub(super) fn everything() -> Self {
        Self { added: vec![Part::Pattern("*".to_owned())], ..Self::default() }
    }

    pub(crate) fn holds(&self, tool: &str) -> bool {
        self.holds_remembering(tool, &mut BTreeMap::new())
    }

    /// Sets that include one another many times over are still judged once each.
    fn holds_remembering(&self, tool: &str, known: &mut BTreeMap<*const Self, bool>) -> bool {
        if let Some(&answer) = known.get(&std::ptr::from_ref(self)) {
            return answer;
        }
        let mut any = |parts: &[Part]| {
            parts.iter().any(|part| match part {
                Part::Pattern(pattern) => names_tool(pattern, tool),
                Part::Set(set) => set.holds_remembering(tool, known),
            })
        };
        let answer = any(&self.added) && !any(&self.subtracted);
        known.insert(self, answer);
        answer
    }

    /// The names of our own tools in it.
    pub(crate) fn builtin(&self) -> Vec<&'static str> {
        let mut seen = std::collections::HashSet::new();
        builtin().filter(|tool| seen.insert(*tool) && self.holds(tool)).collect()
    }
}

/// Turns lists into sets, and collects what is wrong with them.
pub(super) struct Resolver<'a> {
    lists: &'a IndexMap<String, Vec<String>>,
    /// `None` while that set is being resolved.
    done: BTreeMap<&'a str, Option<Arc<ToolSet>>>,
    pub(super) faults: Vec<Fault>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(lists: &'a IndexMap<String, Vec<String>>) -> Self {
        let mut resolver = Self { lists, done: BTreeMap::new(), faults: Vec::new() };
        for name in lists.keys() {
            if GROUPS.contains_key(name.to_lowercase().as_str()) || builtin().any(|tool| names_tool(name, tool)) {
                resolver.faults.push(Fault::error(format!("toolsets.{name}"), "a tool or group has this name"));
            }
            let _ = resolver.named(name, 0);
        }
        resolver
    }

    pub(super) fn is_used(&self, name: &str, by: impl IntoIterator<Item = &'a String>) -> bool {
        let mut words = by.into_iter().chain(self.lists.values().flatten());
        words.any(|word| bare(word.trim().trim_start_matches('-')).eq_ignore_ascii_case(name))
    }

    pub(super) fn list(&mut self, key: &str, words: &[String], depth: usize) -> ToolSet {
        let mut set = ToolSet::default();
        for (index, word) in words.iter().map(|word| word.trim()).enumerate() {
            let name = word.trim_start_matches('-').trim_start();
            let name = self.own_name(name);
            match self.parts(name, depth) {
                Err(_) if word.starts_with('-') && name == ABSENT => {
                    set.subtracted.push(Part::Pattern(name.to_owned()))
                }
                Ok(parts) if word.starts_with('-') => set.subtracted.extend(parts),
                Ok(parts) => {
                    set.wants_sandbox |= bare(name).eq_ignore_ascii_case(SANDBOX_GROUP)
                        || parts.iter().any(|part| matches!(part, Part::Set(inner) if inner.wants_sandbox));
                    set.added.extend(parts);
                }
                Err(message) => self.faults.push(Fault::error(format!("{key}[{index}]"), message)),
            }
        }
        if set.added.is_empty() && !set.subtracted.is_empty() {
            set.added = ToolSet::everything().added;
        }
        set
    }

    /// Our name for what other programs call `word`, unless a tool set is called so.
    fn own_name<'w>(&self, word: &'w str) -> &'w str {
        let is_meant = |name: &str| name.eq_ignore_ascii_case(bare(word));
        let mut aliases = lists::named(include_str!("aliases.txt"), ": ");
        let alias = aliases.find(|(_, other)| is_meant(other) && !self.lists.keys().any(|set| is_meant(set)));
        alias.map_or(word, |(own, _)| own)
    }

    fn parts(&mut self, word: &str, depth: usize) -> Result<Vec<Part>, String> {
        let (name, lists) = (bare(word).to_lowercase(), self.lists);
        if let Some(tools) = GROUPS.get(name.as_str()) {
            Ok(tools.iter().map(|tool| Part::Pattern((*tool).to_owned())).collect())
        } else if let Some(set) = lists.keys().find(|set| set.eq_ignore_ascii_case(&name)) {
            Ok(vec![Part::Set(self.named(set, depth + 1)?)])
        } else if name.starts_with(MCP_PREFIX) || builtin().any(|tool| names_tool(word, tool)) {
            Ok(vec![Part::Pattern(name)])
        } else {
            let groups: Vec<_> = GROUPS.keys().map(|group| format!("{group}:*")).collect();
            let mut known: Vec<&str> = builtin().collect();
            known.extend(groups.iter().chain(lists.keys()).map(String::as_str));
            let advice = super::nearest(word, known.into_iter())
                .unwrap_or_else(|| format!("the groups are {}", groups.join(", ")));
            Err(format!("there is no tool, group or tool set `{word}`; {advice}"))
        }
    }

    fn named(&mut self, name: &'a str, depth: usize) -> Result<Arc<ToolSet>, String> {
        if let Some(known) = self.done.get(name) {
            return known.clone().ok_or_else(|| format!("the tool set `{name}` includes itself"));
        } else if depth > NESTING_LIMIT {
            return Err(format!("tool sets are nested deeper than the limit of {NESTING_LIMIT}"));
        }
        self.done.insert(name, None);
        let set = Arc::new(self.list(&format!("toolsets.{name}"), &self.lists[name], depth));
        self.done.insert(name, Some(set.clone()));
        Ok(set)
    }
}

fn builtin() -> impl Iterator<Item = &'static str> {
    GROUPS.values().flatten().copied().filter(|tool| !tool.starts_with(MCP_PREFIX))
}

fn bare(word: &str) -> &str {
    word.strip_suffix(":*").unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(sets: &str, list: &str) -> Result<String, String> {
        let lists = serde_saphyr::from_str(sets).unwrap();
        let mut resolver = Resolver::new(&lists);
        let set = resolver.list("tools", &serde_saphyr::from_str::<Vec<String>>(list).unwrap(), 0);
        resolver.faults.first().map_or_else(|| Ok(set.builtin().join(" ")), |fault| Err(fault.to_string()))
    }

    #[test]
    fn subtraction_wins_wherever_it_stands_and_stays_inside_its_set() {
        assert_eq!(check("{}", "[-write_file, 'workspace:*', -edit_file]").unwrap(), "read_file glob grep");
        let sets = "{look: ['workspace:*', -edit]}";
        assert_eq!(check(sets, "[look, write_file]").unwrap(), "read_file write_file glob grep");
        assert_eq!(check(sets, "['workspace:*', -look]").unwrap(), "write_file edit_file");
        assert!(check("{}", "[-bash]").unwrap().starts_with("read_file"));
        assert_eq!(check("{}", "[]").unwrap(), "");
    }

    #[test]
    fn zens_names_for_tools_are_understood() {
        let list = "[workspace:*, exa:*, run_command, -delete_file, -apply_patch]";
        assert_eq!(check("{}", list).unwrap(), "read_file write_file glob grep bash web_fetch web_search");
        assert_eq!(check("{exa: [grep]}", "[exa]").unwrap(), "grep");
        assert!(check("{}", "[delete_file]").is_err());
    }

    #[test]
    fn a_fault_names_its_key() {
        assert_eq!(
            check("{}", "[grep, read_fil]").unwrap_err(),
            "tools[1]: there is no tool, group or tool set `read_fil`; did you mean `read_file`?"
        );
        assert_eq!(check("{a: [b], b: [a]}", "[]").unwrap_err(), "toolsets.b[0]: the tool set `a` includes itself");
    }
}
