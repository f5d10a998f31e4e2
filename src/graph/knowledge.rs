//! Markdown pages about the code: one a module, an index and an architecture page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use serde::Serialize;

use super::project::folder;
use super::{Answer, EdgeKind, Error, Graph, Node, NodeKind, Result, store};
use crate::sys::files::{self, Access};
use crate::text::display::{count, escape};

/// The most entries in one list of a page.
const LIMIT: usize = 100;

#[derive(Debug, Serialize)]
pub(crate) struct Page {
    /// Its path below the knowledge folder.
    pub name: String,
    pub markdown: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Written {
    pub folder: PathBuf,
    pub pages: usize,
}

fn code(text: &str) -> String {
    format!("`{}`", escape(text).replace('`', "'"))
}

/// Text from the code, which must not turn into markup.
fn prose(text: &str) -> String {
    let mut plain = String::new();
    for character in escape(text).chars() {
        plain.extend("\\<>[]*`#|".contains(character).then_some('\\').into_iter().chain([character]));
    }
    plain
}

fn entry(label: String, doc: &str) -> String {
    if doc.is_empty() { label } else { format!("{label}: {}", prose(doc)) }
}

/// A link to a file's page from the page called `from`.
fn link(from: &str, path: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte);
    let encode = |byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    format!(
        "[{}]({}{}.md)",
        code(path),
        "../".repeat(from.matches('/').count()),
        path.bytes().map(encode).collect::<String>()
    )
}

fn section(title: &str, entries: impl IntoIterator<Item = String>, limit: usize) -> String {
    let entries: Vec<_> = entries.into_iter().collect();
    let mut text = if entries.is_empty() { String::new() } else { format!("\n## {title}\n\n") };
    entries.iter().take(limit).for_each(|entry| text.extend(["- ", entry, "\n"]));
    if entries.len() > limit {
        text += &format!("- … and {} more\n", entries.len() - limit);
    }
    text
}

impl Graph {
    /// The page for `index`, `architecture`, a module, or the module that holds a symbol.
    pub(crate) fn page(&self, topic: &str) -> Result<Answer<Page>> {
        let topic = topic.strip_suffix(".md").unwrap_or(topic);
        self.answer(match topic.to_lowercase().as_str() {
            "index" => self.index_page()?,
            "architecture" => self.architecture_page()?,
            _ => {
                let file = self.resolve(topic)?.file.map(|path| self.file_at(&path)).transpose()?.flatten();
                self.module_page(file.ok_or_else(|| Error::Unknown { name: topic.to_owned(), similar: Vec::new() })?)?
            }
        })
    }

    /// Replaces the pages in `.zyra/graph/knowledge`.
    pub(crate) fn write_pages(&self) -> Result<Answer<Written>> {
        let mut pages = vec![self.index_page()?, self.architecture_page()?];
        for file in self.files("TRUE", [])? {
            pages.push(self.module_page(file)?);
        }
        let folder = store::folder(&self.root).join("knowledge");
        let staged = tempfile::tempdir_in(files::folder_of(&folder)).map_err(Error::file("write", &folder))?;
        // A graph may come with a checkout, so its paths are not trusted to stay inside.
        pages.retain(|page| {
            std::path::Path::new(&page.name).components().all(|part| matches!(part, std::path::Component::Normal(_)))
        });
        for page in &pages {
            let path = staged.path().join(&page.name);
            let written = files::create_folder(files::folder_of(&path), Access::Private)
                .and_then(|()| files::private_options().write(true).truncate(true).open(&path))
                .and_then(|mut file| std::io::Write::write_all(&mut file, page.markdown.as_bytes()));
            written.map_err(Error::file("write", &folder.join(&page.name)))?;
        }
        let replaced = files::if_present(fs::remove_dir_all(&folder)).and_then(|_| fs::rename(staged.path(), &folder));
        replaced.map_err(Error::file("replace", &folder))?;
        self.answer(Written { folder, pages: pages.len() })
    }

    fn index_page(&self) -> Result<Page> {
        let files = self.files("TRUE ORDER BY n.qualified", [])?;
        let modules = section("Modules", files.iter().map(|file| entry(link("", &file.name), &file.doc)), usize::MAX);
        let markdown = format!("# Index\n\nStart with the [architecture](architecture.md).\n{modules}");
        Ok(Page { name: "INDEX.md".to_owned(), markdown })
    }

    fn architecture_page(&self) -> Result<Page> {
        let summary = store::summary(&self.connection)?;
        let paths: BTreeMap<_, _> = self.files("TRUE", [])?.into_iter().map(|file| (file.id, file.name)).collect();
        let area = |path| Some(folder(path)).filter(|area| !area.is_empty()).unwrap_or(".");
        let mut areas = BTreeMap::<_, (usize, BTreeSet<_>)>::new();
        paths.values().for_each(|path| areas.entry(area(path)).or_default().0 += 1);
        let mut packages = BTreeMap::<_, usize>::new();
        for edge in self.edges("kind = ?", [EdgeKind::DependsOn as u32])? {
            match (paths.get(&edge.source), paths.get(&edge.target)) {
                (Some(from), Some(to)) if area(from) != area(to) => {
                    _ = areas.entry(area(from)).or_default().1.insert(area(to))
                }
                (_, None) => *packages.entry(self.node(edge.target)?.name).or_default() += 1,
                _ => {}
            }
        }
        let mut areas: Vec<_> = areas.into_iter().collect();
        areas.sort_by_key(|(_, (files, _))| std::cmp::Reverse(*files));
        let areas = areas.into_iter().map(|(area, (files, needs))| {
            let needs: Vec<_> = needs.into_iter().take(12).map(code).collect();
            format!(
                "{}: {}{}{}",
                code(area),
                count(files, "file"),
                if needs.is_empty() { "" } else { "; needs " },
                needs.join(", ")
            )
        });
        let mut packages: Vec<_> = packages.into_iter().collect();
        packages.sort_by_key(|(_, files)| std::cmp::Reverse(*files));
        let listed = |kind: NodeKind| -> Result<Vec<_>> {
            let nodes = self.nodes("n.kind = ? AND NOT n.is_test", [kind as u32])?;
            Ok(nodes
                .iter()
                .map(|node| format!("{} in {}", code(&node.name), link("", node.file.as_deref().unwrap_or(""))))
                .collect())
        };
        let core = self.map(15)?.result.files.items.into_iter().map(|file| entry(link("", &file.file), &file.doc));
        let languages =
            summary.languages.iter().map(|(language, files)| format!("{language}: {}", count(*files, "file")));
        let sections = [
            section("Languages", languages, LIMIT),
            section("Frameworks", summary.frameworks.iter().map(|name| code(name)), LIMIT),
            section("Core modules", core, LIMIT),
            section("Folders", areas, LIMIT),
            section("Routes", listed(NodeKind::Route)?, LIMIT),
            section("Models", listed(NodeKind::Model)?, LIMIT),
            section(
                "Outside packages",
                packages.iter().map(|(name, files)| format!("{}: {}", code(name), count(*files, "file"))),
                30,
            ),
        ];
        Ok(Page { name: "architecture.md".to_owned(), markdown: format!("# Architecture\n{}", sections.concat()) })
    }

    fn module_page(&self, file: Node) -> Result<Page> {
        let name = format!("{}.md", file.name);
        let mut members = self.members(file.id)?;
        members.sort_by_key(|member| member.kind.is_variable());
        let mut components = Vec::new();
        for member in &members {
            let label = |node: &Node| {
                entry(code(if node.signature.is_empty() { &node.name } else { &node.signature }), &node.doc)
            };
            let methods = if member.kind.is_class() { self.members(member.id)? } else { Vec::new() };
            components.push(
                methods.iter().take(LIMIT).fold(label(member), |text, method| format!("{text}\n  - {}", label(method))),
            );
        }
        let others = |condition: &str| {
            self.nodes(
                &format!("n.id IN (SELECT {condition} AND kind = ?) ORDER BY n.id"),
                (file.id, EdgeKind::DependsOn as u32),
            )
        };
        let (needs, users) =
            (others("target FROM edges WHERE source = ?")?, others("source FROM edges WHERE target = ?")?);
        let show = |node: &Node| if node.file.is_some() { link(&name, &node.name) } else { code(&node.name) };

        let mut risks = Vec::new();
        if !file.test
            && !members.is_empty()
            && !users.iter().any(|user| user.test)
            && !members.iter().any(|member| member.test)
        {
            risks.push("No test refers to this module.".to_owned());
        }
        let cycles = needs.iter().filter(|needed| users.iter().any(|user| user.id == needed.id));
        risks.extend(cycles.map(|other| format!("This module and {} depend on each other.", show(other))));
        members.retain(|member| member.references >= 10);
        risks.extend(
            members.iter().map(|member| format!("{} has {} references.", code(&member.name), member.references)),
        );

        let purpose = if file.doc.is_empty() { String::new() } else { format!("\n{}\n", prose(&file.doc)) };
        let sections = [
            section("Key components", components, LIMIT),
            section("Dependencies", needs.iter().map(show), LIMIT),
            section("Used by", users.iter().map(show), LIMIT),
            section("Risks", risks, LIMIT),
        ];
        Ok(Page { markdown: format!("# {}\n{purpose}{}", code(&file.name), sections.concat()), name })
    }
}
