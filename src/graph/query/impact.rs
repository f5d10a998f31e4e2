//! What a change can break.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::diff::Change;
use super::unresolved::Unresolved;
use super::{Answer, Edge, Graph, Listed, MAX_DEPTH, Node, Reach};
use crate::graph::outline::{Item, Report};
use crate::graph::{EdgeKind, NodeKind, Result};
use crate::text::display::count;

#[derive(Debug, Serialize)]
pub(crate) struct Impact {
    changed: Listed<Node>,
    /// Changed source files that are not in the graph.
    unknown_files: Listed<String>,
    risk: Risk,
    reason: String,
    dependents: Listed<Dependent>,
    routes: Listed<Dependent>,
    tests: Listed<Dependent>,
    files: Listed<String>,
    /// The search stopped at this depth with more to find.
    cut_at_depth: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Risk {
    Low,
    Medium,
    High,
}

#[derive(Debug, Serialize)]
struct Dependent {
    symbol: Node,
    depth: usize,
    /// How it depends on `via`, and on which line.
    kind: EdgeKind,
    via: String,
    line: u32,
    /// The path to it holds a guess.
    guess: bool,
}

#[derive(Clone, Copy)]
struct Reached {
    edge: Edge,
    depth: usize,
    kind: NodeKind,
    is_test: bool,
    /// Test code that is no test: a fixture or a helper that has users, or a line that only imports.
    is_support: bool,
}

impl Report for Impact {
    fn outline(&self) -> Vec<Item> {
        let dependent = |dependent: &Dependent| {
            let Dependent { symbol, kind, via, line, .. } = dependent;
            let place = format!("{}:{line}", symbol.file.as_deref().unwrap_or(""));
            let item = Item::new(&symbol.name).detail(format_args!("{kind} {via}")).detail(place);
            item.flag(dependent.depth > 1, &format!("depth {}", dependent.depth)).flag(dependent.guess, "guess")
        };
        let risk = format!("{:?}", self.risk).to_lowercase();
        let items = [
            Some(Item::new(format_args!("Risk: {risk}")).detail(&self.reason)),
            self.changed.section("Changed", Item::node),
            self.unknown_files.section("Not in the graph", |path| Item::new(path)),
            self.dependents.section("Dependents", dependent),
            self.routes.section("Routes", dependent),
            self.tests.section("Tests", dependent),
            self.files.section("Files", |path| Item::new(path)),
            self.cut_at_depth.map(|depth| Item::new(format_args!("More lies beyond depth {depth}."))),
        ];
        items.into_iter().flatten().collect()
    }
}

impl Graph {
    /// What depends on a symbol, a file or a folder.
    pub(crate) fn impact(&self, name: &str, reach: Reach) -> Result<Answer<Impact>> {
        let nodes = self.resolve_many(name)?;
        let seeds = nodes.iter().map(|node| self.family(node)).collect::<Result<Vec<_>>>()?.concat();
        self.impact_of(seeds, Change { nodes, ..Change::default() }, reach)
    }

    /// What depends on the lines in the output of `git diff --unified=0 --no-prefix --no-renames --relative`.
    pub(crate) fn impact_of_diff(&self, diff: &str, reach: Reach) -> Result<Answer<Impact>> {
        let change = self.change(diff)?;
        self.impact_of(change.nodes.iter().map(|node| node.id).collect(), change, reach)
    }

    fn impact_of(&self, seeds: Vec<u32>, change: Change, reach: Reach) -> Result<Answer<Impact>> {
        let Change { nodes: changed, unknown_files: unknown, broken } = change;
        let certain = broken.iter().filter(|edge| !edge.guess);
        let broken_lines = certain.map(|edge| (edge.file, edge.line)).collect::<FxHashSet<_>>().len();
        let unresolved = self.unresolved_uses(&seeds, if reach.guesses { reach.limit } else { 0 })?;
        let (reached, is_cut) = self.spread(seeds, &changed, broken, reach)?;
        let group = |keep: fn(&Reached) -> bool| reached.iter().copied().filter(keep).collect::<Vec<_>>();
        let code = group(|found| !found.is_test && found.kind != NodeKind::Route);
        let routes = group(|found| !found.is_test && found.kind == NodeKind::Route);
        let tests = group(|found| found.is_test && !found.is_support);
        let (risk, reason) =
            judge(&code, routes.len(), tests.len(), changed.iter().any(|node| node.kind == NodeKind::Model));
        let (risk, reason) = match broken_lines {
            0 if changed.is_empty() => (risk, "no code in the graph has changed".to_owned()),
            0 => (risk, reason),
            lines => (Risk::High, format!("removed code is still used on {}; {reason}", count(lines, "line"))),
        };

        let reason = match unresolved.as_ref().map_or(0, Unresolved::total) {
            0 => reason,
            uses => format!("{reason}; not counting {}", count(uses, "unresolved use")),
        };

        let mut seen = FxHashSet::default();
        let files = reached.iter().map(|found| found.edge.file).filter(|&file| seen.insert(file)).collect();
        let show = |found| {
            Listed::of(found, reach.limit).try_map(|Reached { edge, depth, .. }| {
                let via = changed.iter().find(|node| node.id == edge.target).cloned();
                let (symbol, via) = (self.node(edge.source)?, via.map_or_else(|| self.node(edge.target), Ok)?.name);
                Ok(Dependent { symbol, depth, kind: edge.kind, via, line: edge.line, guess: edge.guess })
            })
        };
        let (dependents, routes, tests) = (show(code)?, show(routes)?, show(tests)?);
        let answer = self.answer(Impact {
            changed: Listed::of(changed, reach.limit),
            unknown_files: Listed::of(unknown, reach.limit),
            risk,
            reason,
            dependents,
            routes,
            tests,
            files: Listed::of(files, reach.limit).try_map(|file| Ok(self.node(file)?.name))?,
            cut_at_depth: is_cut.then_some(reach.depth),
        })?;
        Ok(Answer { unresolved, ..answer })
    }

    /// Walks edges backwards, the nearest first. Also says whether the depth cut the walk short.
    fn spread(
        &self,
        seeds: Vec<u32>,
        changed: &[Node],
        mut broken: Vec<Edge>,
        reach: Reach,
    ) -> Result<(Vec<Reached>, bool)> {
        let mut seen: FxHashSet<_> = seeds.iter().copied().collect();
        let mut level: Vec<_> = seeds.into_iter().map(|id| (id, false)).collect();
        let mut classes: Vec<_> = changed.iter().filter_map(|node| Some((self.constructed(node)?, false))).collect();
        // A broken use is listed even where its user has changed too.
        broken.iter().filter(|edge| !edge.guess).for_each(|edge| _ = seen.remove(&edge.source));
        let (mut reached, mut support, mut is_cut) = (Vec::new(), FxHashSet::default(), false);
        for depth in 1.. {
            let mut edges = self.arriving(&level, &std::mem::take(&mut classes))?;
            edges.splice(0..0, broken.drain(..));
            edges.retain(|edge| (reach.guesses || !edge.guess) && !seen.contains(&edge.source));
            if depth > reach.depth.min(MAX_DEPTH) {
                // A fixture is followed to its tests however deep it lies.
                is_cut |= edges.extract_if(.., |edge| !support.contains(&edge.target)).count() > 0;
            }
            if edges.is_empty() {
                break;
            }
            edges.sort_by_key(|edge| (edge.guess, matches!(edge.kind, EdgeKind::Imports | EdgeKind::DependsOn)));
            level.clear();
            for edge in edges.into_iter().filter(|edge| seen.insert(edge.source)) {
                let user = self.node(edge.source)?;
                let (kind, is_test, name) = (user.kind, user.test, user.name.rsplit('.').next().unwrap_or_default());
                let is_support = is_test
                    && match kind {
                        NodeKind::File => matches!(edge.kind, EdgeKind::Imports | EdgeKind::DependsOn),
                        NodeKind::Constant | NodeKind::Variable => true,
                        _ => !name.to_lowercase().starts_with("test") && !self.edges_to(edge.source)?.is_empty(),
                    };
                support.extend(is_support.then_some(edge.source));
                reached.push(Reached { edge, depth, kind, is_test, is_support });
                // That a file mentions a changed thing does not change all that the file offers.
                if kind != NodeKind::File {
                    level.push((edge.source, edge.guess));
                    classes.extend(self.constructed(&user).map(|class| (class, edge.guess)));
                }
            }
        }
        Ok((reached, is_cut))
    }

    /// The edges by which a change passes on from some nodes, and from the constructors of some classes.
    fn arriving(&self, nodes: &[(u32, bool)], classes: &[(u32, bool)]) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut callers = classes.to_vec();
        for &(id, guess) in nodes {
            edges.extend(self.edges_to(id)?.into_iter().map(|edge| Edge { guess: guess || edge.guess, ..edge }));
            // A call of the method that it overrides may end up in it.
            callers.extend(
                self.edges("source = ? AND kind = ?", (id, EdgeKind::Implements as u32))?
                    .iter()
                    .map(|edge| (edge.target, guess || edge.guess)),
            );
        }
        callers.sort_unstable();
        callers.dedup_by_key(|(id, _)| *id);
        for (id, guess) in callers {
            let calls = self.edges_to(id)?.into_iter().filter(|edge| edge.kind == EdgeKind::Calls);
            edges.extend(calls.map(|edge| Edge { guess: guess || edge.guess, ..edge }));
        }
        Ok(edges)
    }
}

fn judge(code: &[Reached], routes: usize, tests: usize, is_model: bool) -> (Risk, String) {
    let files = code.iter().map(|found| found.edge.file).collect::<FxHashSet<_>>().len();
    let direct = code.iter().filter(|found| found.depth == 1).count();
    let is_used = !code.is_empty() || routes > 0;
    let risk = match () {
        () if files >= 10 || code.len() >= 30 || routes >= 5 || (is_model && is_used && tests == 0) => Risk::High,
        () if files >= 3 || code.len() >= 8 || routes > 0 || is_model || (is_used && tests == 0) => Risk::Medium,
        () => Risk::Low,
    };
    let mut reasons = vec![match code.len() {
        0 => "no other code depends on it".to_owned(),
        all => format!("{} in {}, {direct} of them direct", count(all, "dependent"), count(files, "file")),
    }];
    reasons.extend(is_model.then(|| "a database model changes".to_owned()));
    reasons.extend((routes > 0).then(|| format!("it is behind {}", count(routes, "route"))));
    reasons.push(if tests == 0 {
        "no test reaches it".to_owned()
    } else {
        format!("reached by {}", count(tests, "test"))
    });
    (risk, reasons.join("; "))
}
