//! Kinds of value that several adapters' keys have. An error never repeats the value.

use serde::Deserialize;
use shopwright_domain::LinkTemplate;
use url::Url;

/// An http or https URL.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct WebUrl(pub Url);

impl TryFrom<String> for WebUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or("this must be an http or https URL")
    }
}

/// The template of a product's page, with `{id}` or `{slug}`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct ProductLink(pub LinkTemplate);

impl TryFrom<String> for ProductLink {
    type Error = String;

    fn try_from(template: String) -> Result<Self, String> {
        LinkTemplate::new(&template, &["id", "slug"]).map(Self)
    }
}

/// A name, or an id that may be written as a number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "this is a name or an id")]
#[allow(missing_docs, reason = "each is named for what it holds")]
pub enum NameOrId {
    Text(String),
    Number(u64),
}

impl From<NameOrId> for String {
    fn from(written: NameOrId) -> Self {
        match written {
            NameOrId::Text(text) => text,
            NameOrId::Number(number) => number.to_string(),
        }
    }
}
