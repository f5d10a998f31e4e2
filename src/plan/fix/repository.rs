//! Mending a branch's or a remote's name, and a push with no upstream.

use super::{Change, Mender, is_listed, knowledge, slip};
use crate::plan::grammar::Reading;
use crate::plan::repository::Repository;
use crate::syntax::quote;
use crate::syntax::words::Piece;

impl Mender<'_> {
    pub(super) fn repository(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let is_elsewhere = reading.bindings.iter().any(|binding| binding.level == 0 && !binding.values.is_empty());
        let is_naming = words.iter().any(|word| knowledge("naming").any(|option| option == word.text));
        let is_selecting = words.iter().any(|word| knowledge("selecting").any(|option| option == word.text));
        let takes_refs = is_listed("takes_refs", reading) || is_selecting && is_listed("takes_refs_with", reading);
        if is_listed("takes_tracked", reading) && !is_elsewhere && !words.iter().any(|it| it.text == "--ignore-unmatch")
        {
            return self.tracked_path(reading, words);
        } else if !takes_refs || is_elsewhere || is_naming {
            return None;
        }
        let repository = Repository::around(self.workspace.folder())?;
        let rest = &words[reading.levels.last()?.at + 1..];
        if rest.is_empty() && is_listed("needs_upstream", reading) {
            return upstream(&repository, words.last()?);
        }
        let names = repository.names();
        let operands = reading.bindings.iter().filter(|it| !it.argument.is_option()).flat_map(|it| &it.values);
        let mut absent = operands.filter(|(_, name)| !names.contains(name) && !self.workspace.has(name));
        absent.find_map(|(at, name)| {
            let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
            let alike = names.iter().filter(|other| digits(other) == digits(name));
            let is_plain =
                !self.is_open(&words[*at]) && !name.contains(['~', '^', ':', '@', '+']) && !name.contains("..");
            Change::to_nearest(&words[*at], name, &slip::near(name, alike), "branch or remote").filter(|_| is_plain)
        })
    }

    fn tracked_path(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let repository = Repository::around(self.workspace.folder())?;
        let operands = reading.bindings.iter().filter(|it| !it.argument.is_option()).flat_map(|it| &it.values);
        let mut plain = operands.filter(|(at, path)| !self.is_open(&words[*at]) && !path.contains(':'));
        plain.find_map(|(at, path)| {
            let change = self.near_path(&words[*at], path, false)?;
            (!repository.may_track(path.trim_end_matches('/').rsplit('/').next()?)).then_some(change)
        })
    }
}

fn upstream(repository: &Repository, last: &Piece) -> Option<Change> {
    let (branch, remotes) = (repository.branch()?, repository.sections("remote"));
    let remote = remotes.iter().find(|remote| *remote == "origin" || remotes.len() == 1)?;
    let words = format!("--set-upstream {} {}", quote(remote), quote(&branch));
    let has_upstream = repository.sections("branch").contains(&branch);
    (!has_upstream).then(|| Change::after(last, &words, format!("the branch `{branch}` has no upstream")))
}
