//! Links that a store's owner writes with blanks, such as `https://shop.example/pay/{orderId}`.

use url::Url;

/// An http or https URL with `{name}` blanks after its host.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LinkTemplate(String);

impl LinkTemplate {
    /// Checks that `template` is a web link whose blanks are among `names`.
    pub fn new(template: &str, names: &[&str]) -> Result<Self, String> {
        let link = Self(template.trim().into());
        let origin = |value: &str| {
            let filled = link.fill(|name| names.contains(&name).then(|| value.into()))?;
            let url = Url::parse(&filled).ok()?;
            matches!(url.scheme(), "http" | "https").then(|| url.origin())
        };
        if origin("1").is_some() && origin("1") == origin("2") {
            return Ok(link);
        }
        let names = names.join("}, {");
        Err(format!("this is an http or https link, whose path or query may hold {{{names}}}"))
    }

    /// The link, with each value escaped. `None` if a blank has no value.
    pub fn fill(&self, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
        let mut pieces = self.0.split('{');
        let mut link = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}')?;
            let value = value_of(name)?;
            let escaped: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            link.extend([&escaped.replace('+', "%20"), rest]);
        }
        Some(link)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_and_cannot_choose_the_host() {
        let link = LinkTemplate::new("https://shop.example/pay/{id}?x=1", &["id"]).unwrap();
        let filled = link.fill(|_| Some("A 1/../?&".into()));
        assert_eq!(filled.unwrap(), "https://shop.example/pay/A%201%2F..%2F%3F%26?x=1");
        for wrong in ["https://{id}.example/", "https://a.example/{ID}", "javascript:{id}", "{id"] {
            assert!(LinkTemplate::new(wrong, &["id"]).is_err(), "{wrong}");
        }
    }
}
