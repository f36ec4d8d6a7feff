//! What is asked, and when it may be asked again.

use url::Url;

use crate::{Auth, Cause};

/// One request to a store.
pub struct Request {
    pub(crate) url: Url,
    pub(crate) headers: Auth,
    pub(crate) body: Option<String>,
    pub(crate) is_repeatable_after: fn(&Cause) -> bool,
}

impl Request {
    /// A read. It is repeated after any failure that may pass.
    pub fn get(url: Url) -> Self {
        Self { url, headers: Auth::default(), body: None, is_repeatable_after: Cause::is_transient }
    }

    /// A write with a JSON body. It is repeated only if the store cannot have seen it.
    pub fn post(url: Url, json: String) -> Self {
        let is_repeatable_after = |cause: &Cause| matches!(cause, Cause::Unsent(_));
        Self { body: Some(json), is_repeatable_after, ..Self::get(url) }
    }

    /// Sends `headers` too.
    pub fn with(self, headers: Auth) -> Self {
        Self { headers: self.headers.and(headers), ..self }
    }

    /// Repeats it after the failures that `is_repeatable_after` names, and no others.
    pub fn repeated_after(self, is_repeatable_after: fn(&Cause) -> bool) -> Self {
        Self { is_repeatable_after, ..self }
    }
}
