//! The system prompt. Each part is bounded, so a large project cannot crowd out the conversation.

use std::path::Path;

use super::Workspace;
use super::policy::Mode;
use super::project::{Profile, Project};
use crate::graph::Graph;
use crate::sys::files;
use crate::text::display::head;

/// A folder's instructions are the first of these that it has.
const INSTRUCTIONS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const INSTRUCTIONS_LIMIT: usize = 32 << 10;
const MAP_FILES: usize = 20;
const MAP_LIMIT: usize = 6 << 10;

/// The prompt, and warnings about what is missing from it. `extra` is the user's own addition.
pub(crate) fn system(workspace: &Workspace, mode: Mode, memories: &str, extra: &str) -> (String, Vec<String>) {
    let (mut text, mut warnings) = (include_str!("../../prompts/agent.md").to_owned(), Vec::new());
    let mut add = |title: &str, body: &str| text.push_str(&section(title, body));
    let (root, today) = (&workspace.root, chrono::Local::now().format("%Y-%m-%d"));
    add("Setting", &format!("Workspace: {}\nSystem: {}\nDate: {today}", root.display(), std::env::consts::OS));
    if mode == Mode::Plan {
        add("Plan mode", "You can only read. Investigate, then answer with a plan that the user can have carried out.");
    }
    for folder in instruction_folders(root) {
        let Some(path) = INSTRUCTIONS.iter().map(|name| folder.join(name)).find(|path| path.is_file()) else {
            continue;
        };
        // A link in a cloned project could otherwise send any file of the user's to the model.
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { continue };
        match files::read_text(&real, super::workspace::FILE_LIMIT) {
            Ok(_) if !real.starts_with(folder) => warnings.push(format!("{} leads out of its folder", path.display())),
            Ok(_) if workspace.holds_secrets(&real) => {
                warnings.push(format!("{} leads to a file of secrets", path.display()))
            }
            Ok(body) => {
                if body.len() > INSTRUCTIONS_LIMIT {
                    warnings.push(format!(
                        "only the first {} KiB of {} are used",
                        INSTRUCTIONS_LIMIT >> 10,
                        path.display()
                    ));
                }
                add(&format!("Instructions from {}", path.display()), head(&body, INSTRUCTIONS_LIMIT));
            }
            Err(error) => warnings.push(format!("{} is left out: {error}", path.display())),
        }
    }
    // The graph tools report a graph that is absent or broken.
    if let Ok(map) = Graph::find(root).and_then(|graph| graph.map(MAP_FILES)) {
        add("Map of the code", &map.text(MAP_LIMIT));
    }
    add("What the user has asked to be remembered", memories);
    add("Further instructions from the user", extra);
    (text, warnings)
}

/// What one agent of a project is told besides.
pub(crate) fn role(project: &Project, agent: &Profile, is_sandboxed: bool) -> String {
    let assets = project.assets.as_ref().map_or("", |_| "Reference material is under /assets. You cannot change it.");
    [
        section("Instructions of the project", &project.instructions),
        section(&format!("You are the agent {}", agent.name), &[&agent.description, "\n\n", &agent.prompt].concat()),
        section("Assets", assets),
        sandbox(is_sandboxed),
    ]
    .concat()
}

pub(crate) fn sandbox(is_sandboxed: bool) -> String {
    let body = "Shell commands run in a sandbox, where only the workspace can be changed and the network may be off. \
                Use paths relative to the workspace.";
    section("Sandbox", if is_sandboxed { body } else { "" })
}

fn section(title: &str, body: &str) -> String {
    if body.trim().is_empty() { String::new() } else { format!("\n# {title}\n\n{}\n", body.trim()) }
}

/// From the top of the repository down to the workspace, so that the nearest instructions come last.
fn instruction_folders(root: &Path) -> impl Iterator<Item = &Path> {
    let depth = root.ancestors().position(crate::sys::git::is_top).unwrap_or(0);
    root.ancestors().take(depth + 1).collect::<Vec<_>>().into_iter().rev()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_git_folder_hides_no_instructions() {
        let top = tempfile::tempdir().unwrap();
        let inner = top.path().join("inner");
        std::fs::create_dir_all(inner.join(".git")).unwrap();
        std::fs::write(top.path().join(".git"), "gitdir: elsewhere").unwrap();
        assert_eq!(instruction_folders(&inner).collect::<Vec<_>>(), [top.path(), &inner]);
    }
}
