//! Offering a mended line, and saying why a line failed.

use super::Console;
use crate::plan::fix::{self, Mended};
use crate::plan::{Draft, Plan, Step, validate};
use crate::session::{Event, OFFLINE, Session};
use crate::terminal::{Error, Result};
use crate::text::display::{escape, shorten, tail};
use crate::text::{redact, terms};

const ERRORS_SENT: usize = 4 << 10;
/// Words that ask for a fix, and those that may stand around them.
const ASKING: [&str; 9] = ["fix", "mend", "correct", "repair", "fail", "failed", "wrong", "work", "happened"];
const AROUND: [&str; 19] = [
    "it", "that", "this", "the", "last", "line", "command", "please", "why", "did", "didn", "does", "t", "not", "what",
    "went", "was", "can", "you",
];

/// Whether `line` is "fix it", "why did that fail?" or the like.
pub(super) fn is_asked_for(line: &str) -> bool {
    let line = line.to_lowercase();
    terms::words(&line).any(|word| ASKING.contains(&word))
        && terms::words(&line).all(|word| ASKING.contains(&word) || AROUND.contains(&word))
}

impl Console<'_> {
    /// `line` as it was probably meant. `errors` is what it wrote when it failed.
    pub(crate) fn mended(&self, line: &str, errors: &str) -> Option<Mended> {
        fix::mend(line, errors, self.session.catalog(), self.session.workspace())
    }

    /// Whether `typed` is a command with a slip in it, rather than a request that starts like one.
    pub(crate) fn is_slip(&self, typed: &str, mended: &Mended) -> bool {
        let mut words = mended.line.split_whitespace();
        let (program, second) = (words.next().unwrap_or_default(), words.next());
        let manifest = self.session.catalog().known(program);
        let has_subcommand = manifest.zip(second).is_some_and(|(manifest, word)| manifest.command(word).is_some());
        // "count notes.txt" is no slip for `mount`.
        let is_telling = typed.split_whitespace().next() == Some(program)
            || !typed.trim().contains(' ')
            || has_subcommand
            || mended.line.contains(" -");
        is_telling && self.session.is_command(&mended.line)
    }

    pub(crate) fn show_changes(&self, mended: &Mended) {
        let secrets = mended.draft().secrets;
        // A slip may stand between a secret and the option that marks it.
        let masked = self.session.mask(&mended.line);
        for reason in &mended.reasons {
            let is_shown = masked == mended.line || reason.split('`').nth(3).is_some_and(|word| masked.contains(word));
            if is_shown {
                self.ui.notice(format_args!("Mended: {}.", escape(&secrets.mask(reason))));
            }
        }
    }

    /// Offers the mended line. If nothing is found wrong, a model is asked, where there is one and `may_consult`.
    pub(crate) fn fix(&mut self, line: &str, errors: &str, may_consult: bool) -> Result {
        if let Some(mended) = self.mended(line, errors) {
            self.show_changes(&mended);
            let is_runnable = self.validated(mended.draft()).is_some_and(|plan| plan.rejected().is_empty());
            if is_runnable || self.args.json {
                return self.take(Event::Draft(Box::new(mended.draft())));
            }
            self.ui.print(escape(&self.masked(&mended.line)))?;
            let why = self.complaint(&mended.line).unwrap_or_default();
            return Err(Error::failed(format_args!("the mended line is not run: {why}")).hint("run it yourself"));
        } else if may_consult && self.session.provider_name() != OFFLINE {
            self.session.set_piped(tail(&redact::mask(errors), ERRORS_SENT).to_owned());
            let request = format!("Correct this command line, which failed: {}", self.session.mask(line));
            return self.take(Event::Request(request));
        }
        Err(self.unmended(line))
    }

    pub(crate) fn validated(&self, draft: Draft) -> Option<Plan> {
        validate(draft, self.session.catalog(), self.session.workspace()).ok()
    }

    pub(crate) fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Says what is known to be wrong with a line that cannot be mended.
    pub(crate) fn unmended(&self, line: &str) -> Error {
        match self.complaint(line) {
            Some(complaint) => Error::failed(format_args!("no fix was found: {complaint}")),
            None => {
                Error::failed(format_args!("found nothing wrong with `{}`", escape(&shorten(&self.masked(line), 200))))
            }
        }
    }

    fn masked(&self, line: &str) -> String {
        let by_manifest = self.validated(Draft::parse(line)).map(|plan| plan.secrets().mask(line));
        self.session.mask(&by_manifest.unwrap_or_else(|| line.to_owned()))
    }

    /// What validation has against `line`.
    fn complaint(&self, line: &str) -> Option<String> {
        let text = match validate(Draft::parse(line), self.session.catalog(), self.session.workspace()) {
            Ok(plan) => {
                let rejected = plan.rejected().iter().map(|rejected| rejected.reason());
                let warnings = plan.steps().iter().flat_map(Step::warnings).map(String::as_str);
                rejected.chain(warnings).collect::<Vec<_>>().join("; ")
            }
            Err(invalid) => invalid.diagnostics()[0].to_string().replace("\n  hint:", ";"),
        };
        (!text.is_empty()).then(|| escape(&text).into_owned())
    }

    /// Mends the line that failed last, or else the one that was `typed` last.
    pub(super) fn fix_last(&mut self, typed: Option<&str>) -> Result {
        let Some(failure) = self.session.failure() else {
            return self.fix(typed.ok_or_else(|| Error::usage("there is no line to fix yet"))?, "", false);
        };
        let shown = failure.plan.lines().get(failure.line).cloned().unwrap_or_default();
        self.ui.notice(format_args!("`{}` failed with exit code {}.", escape(&shown), failure.code));
        // The lines after it never ran.
        let rest = failure.plan.draft().editable().lines().skip(failure.line).collect::<Vec<_>>().join("\n");
        let errors = failure.errors.clone();
        self.fix(&rest, &errors, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_names_something_is_not_about_the_last_line() {
        assert!(
            ["fix it", "Why did that fail?", "why didn't it work", "what went wrong"].into_iter().all(is_asked_for)
        );
        assert!(!["fix the permissions of a.sh", "what was that", "last"].into_iter().any(is_asked_for));
    }
}
