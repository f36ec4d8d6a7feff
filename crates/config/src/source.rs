//! The config's text with the environment laid over it, and the way back from a value to its line.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use shopwright_platform::WebUrl;
use toml::{
    Spanned,
    de::{DeTable, DeValue, Deserializer},
};
use url::Url;

use crate::{
    error::ConfigError,
    file::{ConfigFile, StoreTable},
};

const PREFIX: &str = "SHOPWRIGHT_";
/// Their variables are read as TOML. All others are text, whatever they look like.
const TYPED_KEYS: [&str; 8] = [
    "guest_stock_percent",
    "max_guests",
    "try_page",
    "require_token",
    "min_similarity",
    "requests_per_minute",
    "calls_per_minute",
    "guest_orders_per_hour",
];
/// Their variables are lists, with commas or spaces between the items.
const LIST_KEYS: [&str; 2] = ["trusted_proxies", "allowed_origins"];

pub(crate) struct Source<'a> {
    file: Option<&'a Path>,
    text: &'a str,
    environment: &'a BTreeMap<String, String>,
    /// The variables that set keys. The nth has the span that starts n + 1 past the text's end.
    overrides: Vec<(&'a str, &'a str)>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(
        file: Option<&'a Path>,
        text: &'a str,
        environment: &'a BTreeMap<String, String>,
    ) -> Self {
        let sets_a_key = |name: &str| {
            name.strip_prefix(PREFIX).is_some_and(|key| key.contains("__") || key == "DATABASE")
        };
        let overrides = environment.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let overrides =
            overrides.filter(|(name, value)| sets_a_key(name) && !value.is_empty()).collect();
        Self { file, text, environment, overrides }
    }

    /// The file, and for each of its stores the keys that are the adapter's.
    pub(crate) fn read(&self) -> Result<(ConfigFile, Vec<Spanned<DeTable<'a>>>), ConfigError> {
        // toml's own report quotes the line, which may hold a secret.
        let located = |error: toml::de::Error| {
            self.error(error.span().unwrap_or_default(), error.message().trim())
        };
        let mut root = DeTable::parse(self.text).map_err(located)?;
        for (number, (name, value)) in self.overrides.iter().enumerate() {
            let start = self.text.len() + 1 + number;
            self.set(root.get_mut(), &name[PREFIX.len()..].to_lowercase(), value, start..start)?;
        }
        root.get_mut().iter_mut().try_for_each(|(_, value)| self.expand(value))?;
        let adapter_keys = take_adapter_keys(root.get_mut());
        Ok((ConfigFile::deserialize(Deserializer::from(root)).map_err(located)?, adapter_keys))
    }

    /// Sets `table__key`, or a key of the root.
    fn set(
        &self,
        table: &mut DeTable<'a>,
        path: &str,
        text: &'a str,
        span: Range<usize>,
    ) -> Result<(), ConfigError> {
        let key = |name: &str| Spanned::new(span.clone(), name.to_owned().into());
        if let Some((name, rest)) = path.split_once("__") {
            let empty = || Spanned::new(span.clone(), DeValue::Table(DeTable::new()));
            return match table.entry(key(name)).or_insert_with(empty).get_mut() {
                DeValue::Table(inner) if name != "stores" => self.set(inner, rest, text, span),
                _ => Err(self.error(span, "only keys outside `stores` can be set by a variable")),
            };
        }
        let value = match DeValue::parse(text) {
            Ok(value) if TYPED_KEYS.contains(&path) && !value.get_ref().is_array() => {
                value.into_inner()
            }
            _ if LIST_KEYS.contains(&path) => {
                let items = text.split([',', '[', ']', '"', ' ']).filter(|item| !item.is_empty());
                DeValue::Array(
                    items
                        .map(|item| Spanned::new(span.clone(), DeValue::String(item.into())))
                        .collect(),
                )
            }
            _ => DeValue::String(text.into()),
        };
        table.insert(key(path), Spanned::new(span, value));
        Ok(())
    }

    /// Replaces `${NAME}` in the file's strings. That happens after parsing, so a variable's value
    /// cannot add keys.
    fn expand(&self, value: &mut Spanned<DeValue<'a>>) -> Result<(), ConfigError> {
        let span = value.span();
        match value.get_mut() {
            DeValue::Table(table) => table.iter_mut().try_for_each(|(_, value)| self.expand(value)),
            DeValue::Array(items) => items.iter_mut().try_for_each(|item| self.expand(item)),
            DeValue::String(text) if self.variable_at(&span).is_none() => {
                let mut pieces = text.split("${");
                let mut expanded = pieces.next().unwrap_or_default().to_owned();
                for piece in pieces {
                    let unclosed = || self.error(span.clone(), "a ${ is not closed");
                    let (name, rest) = piece.split_once('}').ok_or_else(unclosed)?;
                    let unset =
                        || self.error(span.clone(), &format!("the variable {name} is not set"));
                    expanded.extend([self.environment.get(name).ok_or_else(unset)?, rest]);
                }
                *text = expanded.into();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn variable_at(&self, span: &Range<usize>) -> Option<&str> {
        self.overrides.get(span.start.checked_sub(self.text.len() + 1)?).map(|(name, _)| *name)
    }

    pub(crate) fn error(&self, span: Range<usize>, problem: &str) -> ConfigError {
        ConfigError(self.locate(span, problem))
    }

    /// `remark`, after the line or the variable that it is about.
    pub(crate) fn locate(&self, span: Range<usize>, remark: &str) -> String {
        if let Some(variable) = self.variable_at(&span) {
            return format!("{variable}: {remark}");
        }
        let line = self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        format!("{}, line {line}: {remark}", self.file.unwrap_or(Path::new("config")).display())
    }

    /// What a path in the file is relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.file.and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub(crate) fn path(&self, span: Range<usize>, path: &str) -> PathBuf {
        if self.variable_at(&span).is_some() { path.into() } else { self.folder().join(path) }
    }

    pub(crate) fn web_url(&self, value: &Spanned<String>) -> Result<Url, ConfigError> {
        let url = WebUrl::try_from(value.get_ref().clone());
        url.map(|url| url.0).map_err(|problem| self.error(value.span(), problem))
    }
}

/// The keys that every store has.
pub(crate) fn common_keys() -> &'static [&'static str] {
    serde_aux::serde_introspection::serde_introspect::<StoreTable>()
}

fn take_adapter_keys<'a>(root: &mut DeTable<'a>) -> Vec<Spanned<DeTable<'a>>> {
    let Some(DeValue::Array(stores)) = root.get_mut("stores").map(Spanned::get_mut) else {
        return Vec::new();
    };
    let mut all = Vec::new();
    for store in stores.iter_mut() {
        let span = store.span();
        let DeValue::Table(table) = store.get_mut() else { continue };
        let (common, own) = std::mem::take(table)
            .into_iter()
            .partition(|(key, _)| common_keys().contains(&key.get_ref().as_ref()));
        *table = common;
        all.push(Spanned::new(span, own));
    }
    all
}
