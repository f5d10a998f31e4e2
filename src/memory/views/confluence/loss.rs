//! What an update would lose of a page. Neither a comment nor a draft changes the page's version.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use reqwest::Method;
use serde_json::Value;

use super::{Confluence, LISTED_AT_ONCE, Page};
use crate::memory::Result;
use crate::memory::views::view::Draft;
use crate::sys::files;

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<ac:inline-comment-marker\b(?:[^>]*?\bac:ref=["']([^"']*))?"#).expect("the pattern is fixed")
});
static STYLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\bstyle="([^"]*)""#).expect("the pattern is fixed"));

impl Page {
    /// The first group of each match in its source.
    fn all<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = &'a str> {
        let found = pattern.captures_iter(self.storage().unwrap_or_default());
        found.map(|found| found.get(1).map_or("", |group| group.as_str()))
    }

    /// The editor spells the same page in its own way, so the sources alone do not tell.
    fn looks_like(&self, other: &Self) -> bool {
        match self.reading() {
            reading @ Ok(_) => reading == other.reading() && self.all(&STYLE).eq(other.all(&STYLE)),
            Err(_) => (&self.title, self.storage()) == (&other.title, other.storage()),
        }
    }
}

impl Confluence<'_> {
    /// An inline comment hangs on a marker in the body. One counts as open unless Confluence says that it is resolved.
    pub(super) fn open_comments(&self, page: &Page) -> BTreeSet<String> {
        let mut markers: BTreeSet<_> = page.all(&MARKER).map(str::to_owned).collect();
        if !markers.is_empty() {
            let comments = self.api.all::<Value>(&format!("pages/{}/inline-comments?limit={LISTED_AT_ONCE}", page.id));
            for resolved in comments.iter().flatten().filter(|comment| comment["resolutionStatus"] == "resolved") {
                markers.remove(resolved["properties"]["inlineMarkerRef"].as_str().unwrap_or_default());
            }
        }
        markers
    }

    /// One that Confluence will not show may be there all the same.
    pub(super) fn draft(&self, page: &Page) -> Result<Option<Draft>> {
        let path = format!("pages/{}?get-draft=true&body-format=storage", page.id);
        let answer = self.api.send(&Method::GET, &path, None)?;
        match answer.status {
            404 => return Ok(None),
            400 | 403 => {
                let reading = Err(format!("Confluence answered {} when asked whether there is one", answer.status));
                return Ok(Some(Draft { reading, digest: String::new() }));
            }
            _ => {}
        }
        let draft: Page = answer.json()?;
        let digest = files::digest(draft.storage().unwrap_or_default());
        Ok((!draft.looks_like(page)).then(|| Draft { reading: draft.reading(), digest }))
    }
}
