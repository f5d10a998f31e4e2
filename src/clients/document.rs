//! Another program's settings, in JSON with comments or in TOML, edited so that the rest stays as it was written.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::edits::{self, Edit};
use super::{Error, Result};
use crate::text::{BOM, without_bom};

/// No client takes more than comments and trailing commas.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Document {
    path: PathBuf,
    old: Option<String>,
    tree: Tree,
    is_edited: bool,
}

enum Tree {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl Document {
    /// An absent file reads as an empty one.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let old = edits::read(path)?;
        let text = without_bom(old.as_deref().unwrap_or_default());
        let tree = if path.extension().is_some_and(|extension| extension == "toml") {
            // The error's own text quotes the line, which may hold a secret.
            Tree::Toml(text.parse().map_err(|error: toml_edit::TomlError| {
                let line = text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n');
                Error::settings(path, format_args!("{} on line {}", error.message(), line.count() + 1))
            })?)
        } else {
            Tree::Json(CstRootNode::parse(text, &JSONC).map_err(|error| Error::settings(path, error))?)
        };
        Ok(Self { path: path.to_owned(), old, tree, is_edited: false })
    }

    /// Null where there is nothing.
    pub(super) fn get(&self, keys: &[&str]) -> Value {
        let found = match &self.tree {
            Tree::Json(root) => {
                let inner = |node: jsonc_parser::cst::CstNode, key: &&str| node.as_object()?.get(key)?.value();
                root.value().and_then(|top| keys.iter().try_fold(top, inner)?.to_serde_value())
            }
            Tree::Toml(document) => keys.iter().try_fold(document.as_item(), |item, key| item.get(key)).map(from_toml),
        };
        found.unwrap_or_default()
    }

    /// Sets `key` in the object at `keys`, which is made if need be. Null removes it.
    pub(super) fn set(&mut self, keys: &[&str], key: &str, value: &Value) -> Result {
        if self.get(&[keys, &[key]].concat()) == *value {
            return Ok(());
        }
        self.is_edited = true;
        let Tree::Toml(document) = &mut self.tree else {
            let object = self.object(keys, key)?;
            match (object.get(key), value) {
                (Some(property), Value::Null) => property.remove(),
                (Some(property), _) => property.set_value(to_json(value)),
                (None, _) => drop(object.append(key, to_json(value))),
            }
            return Ok(());
        };
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for name in keys {
            if !table.contains_key(name) {
                let mut empty = toml_edit::Table::new();
                empty.set_implicit(true);
                table.insert(name, Item::Table(empty));
            }
            let inner = table.get_mut(name).and_then(Item::as_table_like_mut);
            table = inner.ok_or_else(|| Error::settings(&self.path, format_args!("`{name}` is not a table")))?;
        }
        match (table.get_mut(key), to_toml(value)) {
            (_, None) => drop(table.remove(key)),
            (Some(Item::Value(old)), Some(mut new)) => {
                new.decor_mut().clone_from(old.decor());
                *old = new;
            }
            (_, Some(new)) => drop(table.insert(key, Item::Value(new))),
        }
        Ok(())
    }

    /// Adds to the JSON list that `key` names.
    pub(super) fn push(&mut self, keys: &[&str], key: &str, value: &Value) -> Result {
        let list = self.object(keys, key)?.array_value_or_create(key);
        let list = list.ok_or_else(|| self.refuse(format_args!("`{key}` is not a list")))?;
        list.ensure_multiline();
        list.append(to_json(value));
        self.is_edited = true;
        Ok(())
    }

    /// Takes the unwanted out of the JSON list that `key` names, and out of the `inner` lists of its members. A list
    /// that this empties goes too.
    pub(super) fn prune(
        &mut self,
        keys: &[&str],
        key: &str,
        inner: &str,
        is_unwanted: &dyn Fn(&Value) -> bool,
    ) -> Result {
        if !self.get(&[keys, &[key]].concat()).is_array() {
            return Ok(());
        }
        let Some(list) = self.object(keys, key)?.array_value(key) else { return Ok(()) };
        let mut has_pruned = false;
        for member in list.elements() {
            let nested = member.as_object().and_then(|object| object.array_value(inner));
            let candidates = nested.as_ref().map_or_else(|| vec![member.clone()], |nested| nested.elements());
            for unwanted in
                candidates.into_iter().filter(|node| node.to_serde_value().is_some_and(|it| is_unwanted(&it)))
            {
                has_pruned = true;
                let is_alone = nested.as_ref().is_some_and(|nested| nested.elements().len() == 1);
                if is_alone { member.clone().remove() } else { unwanted.remove() }
            }
        }
        self.is_edited |= has_pruned;
        if has_pruned && list.elements().is_empty() { self.set(keys, key, &Value::Null) } else { Ok(()) }
    }

    pub(super) fn finish(self) -> Edit {
        let old = self.old.as_deref().unwrap_or_default();
        let new = self.is_edited.then(|| {
            let text = match &self.tree {
                Tree::Json(root) if old.is_empty() => format!("{}\n", root.to_string().trim_end()),
                Tree::Json(root) => root.to_string(),
                Tree::Toml(document) if old.contains("\r\n") => {
                    document.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
                }
                Tree::Toml(document) => document.to_string(),
            };
            format!("{}{text}", if old.starts_with(BOM) { BOM } else { "" })
        });
        Edit { path: self.path, new: new.or_else(|| self.old.clone()), old: self.old }
    }

    /// The JSON object at `keys`, in which `last` is about to be changed.
    fn object(&self, keys: &[&str], last: &str) -> Result<CstObject> {
        let Tree::Json(root) = &self.tree else { return Err(self.refuse("it is not JSON")) };
        // A client takes the last of two, and we would change the first.
        let check_single = |object: &CstObject, key: &str| {
            let named =
                object.properties().into_iter().filter(|property| property.decoded_name().is_some_and(|it| it == key));
            if named.count() > 1 { Err(self.refuse(format_args!("`{key}` is given twice"))) } else { Ok(()) }
        };
        let mut object = root.object_value_or_create().ok_or_else(|| self.refuse("it is not a JSON object"))?;
        for key in keys {
            check_single(&object, key)?;
            let inner = object.object_value_or_create(key);
            object = inner.ok_or_else(|| self.refuse(format_args!("`{key}` is not an object")))?;
        }
        check_single(&object, last).map(|()| object)
    }

    fn refuse(&self, cause: impl Display) -> Error {
        Error::settings(&self.path, cause)
    }
}

fn to_json(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_json).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), to_json(it))).collect())
        }
    }
}

/// We write only text and lists of it.
fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Array(items) => Some(items.iter().filter_map(to_toml).collect()),
        other => other.as_str().map(Into::into),
    }
}

/// Numbers, truths and dates come as they are written.
fn from_toml(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key.to_owned(), from_toml(item))).collect::<Map<_, _>>().into();
    } else if let Some(items) = item.as_array() {
        return items.iter().map(|value| from_toml(&Item::Value(value.clone()))).collect();
    }
    item.as_str().map_or_else(|| item.to_string().trim().into(), Value::from)
}
