//! The children of one Confluence Cloud page, through REST API v2.

mod api;
mod from_storage;
mod loss;
mod to_storage;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::json;

use self::api::Api;
pub(crate) use self::api::{Answer, Web};
use super::markdown;
use super::view::{self, Loss, Parsed, Place, Reading, SIZE_LIMIT, View, Write, Written};
use crate::memory::{Error, Record, Result};
use crate::text::display::shorten;

/// The title of the code block that holds a page's metadata.
const METADATA: &str = "zyra-memory/v1";
/// Confluence takes 255 UTF-16 units, and the id needs some.
const TITLE_LIMIT: usize = 230;
const LISTED_AT_ONCE: usize = 250;
const READ_AT_ONCE: usize = 25;

pub(super) struct Confluence<'a> {
    api: Api<'a>,
    parent: &'a str,
    space: String,
}

#[derive(Deserialize)]
struct Child {
    id: String,
    status: String,
    r#type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    id: String,
    title: String,
    space_id: String,
    version: Version,
    #[serde(default)]
    body: serde_json::Value,
}

#[derive(Deserialize)]
struct Version {
    number: u32,
}

impl Page {
    fn place(self) -> Place {
        Place { key: self.id, version: self.version.number.to_string(), name: self.title }
    }

    fn storage(&self) -> Option<&str> {
        self.body["storage"]["value"].as_str()
    }

    fn reading(&self) -> Parsed {
        read(&self.title, self.storage().ok_or("Confluence gave no body for it")?)
    }
}

/// Titles are unique in a space. With the id in it, a record's cannot clash, and cannot be created twice.
fn title(record: &Record) -> String {
    let title = &record.content.title;
    let fits = title.encode_utf16().count() <= TITLE_LIMIT;
    let room = if title.chars().all(|character| character.len_utf16() == 1) { TITLE_LIMIT } else { TITLE_LIMIT / 2 };
    format!("{} ({})", if fits { title.into() } else { shorten(title, room) }, record.id)
}

fn storage(record: &Record) -> Result<String> {
    let (body, metadata) = (&record.content.body, markdown::metadata(record, None)?);
    let converted = Some(to_storage::convert(body)).filter(|storage| from_storage::convert(storage).is_ok());
    let body = converted.unwrap_or_else(|| to_storage::code_block(body, "language", "markdown"));
    Ok(body + &to_storage::code_block(metadata.trim_end(), "title", METADATA))
}

fn read(title: &str, storage: &str) -> Parsed {
    if storage.len() > SIZE_LIMIT {
        return Err(view::too_large());
    }
    let (body, metadata) = from_storage::convert(storage)?;
    // The placeholder keeps the body out of the hands of a reader that looks for headings in it.
    let reading = markdown::read(&format!("---\n{}\n---\n.", metadata.unwrap_or_default()))?;
    let has_id = |(_, end): &(&str, &str)| end.len() == 17 && end.ends_with(')');
    let title = title.rsplit_once(" (m-").filter(has_id).map_or(title, |(title, _)| title);
    Ok(Reading { title: title.trim().to_owned(), body, ..reading })
}

impl<'a> Confluence<'a> {
    pub(super) fn new(web: Box<dyn Web>, base: Url, parent: &'a str, cancel: &'a AtomicBool) -> Self {
        Self { api: Api { web, base, cancel }, parent, space: String::new() }
    }

    fn pages(&self, ids: &[&str], with_body: bool) -> Result<Vec<Page>> {
        let mut pages = Vec::new();
        for ids in ids.chunks(if with_body { READ_AT_ONCE } else { LISTED_AT_ONCE }) {
            let body = if with_body { "&body-format=storage" } else { "" };
            pages.extend(self.api.all(&format!(
                "pages?id={}&status=current&limit={}{body}",
                ids.join(","),
                ids.len()
            ))?);
        }
        Ok(pages)
    }

    fn write_one(&self, Write { record, over, loss }: &Write) -> Result<Written> {
        let body = json!({"representation": "storage", "value": storage(record)?});
        let mut page = json!({"status": "current", "title": title(record), "body": body});
        let answer = match over {
            Some(place) if self.loss(place)? != *loss => return Ok(Written::Overtaken),
            Some(place) => {
                let next = place.version.parse::<u64>().map_err(Error::invalid)? + 1;
                page["id"] = json!(place.key);
                page["version"] = json!({"number": next, "message": format!("Revision {}", record.revision)});
                self.api.send(&Method::PUT, &format!("pages/{}", place.key), Some(&page))?
            }
            None => {
                (page["spaceId"], page["parentId"]) = (json!(self.space), json!(self.parent));
                self.api.send(&Method::POST, "pages", Some(&page))?
            }
        };
        Ok(match answer.status {
            409 => Written::Overtaken,
            400 | 413 => Written::Refused(answer.complaint()),
            403 | 404 if over.is_some() => Written::Refused(answer.complaint()),
            _ => Written::Done(answer.json::<Page>()?.place()),
        })
    }
}

impl View for Confluence<'_> {
    fn list(&mut self) -> Result<Vec<Place>> {
        let parent = self.api.send(&Method::GET, &format!("pages/{}", self.parent), None)?;
        if parent.status == 404 {
            return Err(Error::View(format!("there is no page {}, or this account may not see it", self.parent)));
        }
        self.space = parent.json::<Page>()?.space_id;
        let children: Vec<Child> =
            self.api.all(&format!("pages/{}/direct-children?limit={LISTED_AT_ONCE}", self.parent))?;
        let is_page = |child: &&Child| child.r#type == "page" && child.status == "current";
        let ids: indexmap::IndexSet<_> = children.iter().filter(is_page).map(|child| child.id.as_str()).collect();
        Ok(self.pages(&Vec::from_iter(ids), false)?.into_iter().map(Page::place).collect())
    }

    fn read(&mut self, places: &[Place]) -> Result<Vec<Parsed>> {
        let pages = self.pages(&places.iter().map(|place| place.key.as_str()).collect::<Vec<_>>(), true)?;
        let pages: HashMap<_, _> = pages.iter().map(|page| (&page.id, page)).collect();
        // A page may be newer than its listing. A write over it is then refused, and the next sync reads it again.
        let reading = |place: &Place| pages.get(&place.key).ok_or("it went away during the sync")?.reading();
        Ok(places.iter().map(reading).collect())
    }

    fn echo(&self, record: &Record) -> Parsed {
        read(&title(record), &storage(record).map_err(|error| error.to_string())?)
    }

    fn loss(&self, place: &Place) -> Result<Loss> {
        let Some(page) = self.pages(&[&place.key], true)?.pop() else { return Ok(Loss::default()) };
        Ok(Loss { comments: self.open_comments(&page), draft: self.draft(&page)? })
    }

    fn write(&mut self, writes: &[Write]) -> Result<Vec<Written>> {
        writes.iter().map(|write| self.write_one(write)).collect()
    }
}
