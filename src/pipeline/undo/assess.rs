//! Saying, before anything runs, what could not be undone.

use super::Store;
use super::reach::{Extent, Ground, Line, Reach, Touch};
use super::survey::{Obstacle, Survey, with_prefix};
use crate::plan::{Plan, Undoability};

impl Store {
    /// Finds out for each step whether it could be undone, as the files are now. This only looks.
    ///
    /// A step that could not gets a [warning](crate::plan::Step::warnings) that says why. If it could lose something
    /// for good, no rule approves it unless it allows destructive steps.
    pub fn assess(&self, mut plan: Plan) -> Plan {
        self.assess_with(&mut plan, &mut Vec::new());
        plan
    }

    /// What a shell line could lose for good.
    pub(crate) fn losses(&self, line: &Line) -> Vec<String> {
        let obstacles = Survey::of(&Reach::of(line), self).obstacles;
        obstacles.into_iter().filter(Obstacle::could_lose).map(|obstacle| obstacle.what).collect()
    }

    /// `known` saves walking a large folder once for each line and alternative.
    fn assess_with(&self, plan: &mut Plan, known: &mut Vec<(Reach, Vec<Obstacle>)>) {
        let (folder, secrets) = (crate::sys::paths::real(&super::absolute(plan.folder())), plan.secrets().clone());
        for steps in plan.pipelines_mut() {
            let reach = Reach::without_precautions(&Line::of_steps(steps, &folder));
            if let (Some(name), Some(step)) = (first_piece(&reach), steps.last_mut()) {
                step.warn(secrets.mask(&format!("may overwrite {name} and the files after it")));
            }
            let index = known.iter().position(|(other, _)| *other == reach).unwrap_or_else(|| {
                let obstacles = Survey::of(&reach, self).obstacles;
                known.push((reach, obstacles));
                known.len() - 1
            });
            let obstacles = &known[index].1;
            let reasons: Vec<_> = obstacles.iter().map(|obstacle| secrets.mask(&obstacle.what)).collect();
            let mut is_said = false;
            for step in steps.iter_mut().rev() {
                let is_idle = Line::of_steps(std::slice::from_ref(step), &folder).is_idle();
                let undoability = match obstacles.iter().any(Obstacle::could_lose) {
                    _ if is_idle || obstacles.is_empty() => Undoability::Whole,
                    true => Undoability::Lossy,
                    false => Undoability::LocalPart,
                };
                let says = !is_idle && !std::mem::replace(&mut is_said, true);
                step.set_undoability(undoability, if says { &reasons } else { &[] });
            }
        }
        plan.alternatives_mut().iter_mut().for_each(|other| self.assess_with(other, known));
    }
}

/// A file that has the name of the first of the numbered or lettered pieces that the line writes, as `split` does.
fn first_piece(reach: &Reach) -> Option<String> {
    let mut series = reach
        .roots
        .iter()
        .filter(|it| (it.extent, it.touch, it.ground) == (Extent::Prefixed, Touch::Writes, Ground::Told));
    series.find_map(|root| {
        let starts = ["aa", "00"].map(|suffix| format!("{}{suffix}", root.path.display()));
        let first = starts.iter().flat_map(|start| with_prefix(start.as_ref())).filter(|path| path.is_file()).min()?;
        Some(reach.shown(&first))
    })
}
