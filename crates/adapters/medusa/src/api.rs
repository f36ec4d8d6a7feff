//! Requests to Medusa's two APIs, and its errors in the owner's words.

use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use serde_json::Value;
use shopwright_domain::{
    ports::{ExportError, QuoteError, SourceError},
    text,
};
use shopwright_http::{Auth, Cause, HttpClient, HttpError, Request};
use url::Url;

use crate::MedusaSettings;

pub(crate) const PAGE_SIZE: usize = 100;
/// Stops a list that never ends.
const MAX_ROWS: usize = 100_000;

pub(crate) type Query<'a> = &'a [(&'a str, &'a str)];

pub(crate) struct Api {
    client: HttpClient,
    store: (Url, Auth),
    admin: (Url, Auth),
    products: Url,
}

/// A path in one of the APIs, by its segments.
#[derive(Clone, Copy)]
pub(crate) enum Path<'a> {
    Store(&'a [&'a str]),
    Admin(&'a [&'a str]),
    Products,
}

#[derive(Debug)]
pub(crate) enum ApiError {
    /// Medusa understood the request and did not do it.
    Refused {
        status: u16,
        message: String,
    },
    Failed(SourceError),
}

/// One page of a list. Rows stay raw, so that a bad one need not spoil the page.
pub(crate) struct Page {
    pub(crate) rows: Vec<Value>,
    pub(crate) count: usize,
}

impl Api {
    pub(crate) fn new(settings: &MedusaSettings) -> Result<Self, SourceError> {
        let secret = settings.secret_key.expose_secret().trim();
        let publishable = settings.publishable_key.expose_secret();
        if !secret.starts_with("sk_") || !publishable.trim().starts_with("pk_") {
            let problem = "`secret_key` starts with sk_ and `publishable_key` with pk_";
            return Err(SourceError(format!("{problem}; both are in Medusa's Settings")));
        }
        let header =
            |name, value: &str| Auth::header(name, value).map_err(|e| SourceError(e.into()));
        let store = settings.http.route("store", below(&settings.url, &["store"]));
        Ok(Self {
            client: HttpClient::without_redirects(settings.http.clone())?,
            products: settings.http.route("products", below(&store, &["products"])),
            store: (store, header("x-publishable-api-key", publishable)?),
            admin: (
                settings.http.route("admin", below(&settings.url, &["admin"])),
                header("authorization", &format!("Basic {secret}"))?,
            ),
        })
    }

    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        path: Path<'_>,
        query: Query<'_>,
    ) -> Result<T, ApiError> {
        let (url, auth) = self.locate(path, query);
        self.client.json(&Request::get(url).with(auth)).await.map_err(|error| explain(path, error))
    }

    /// It is sent again only if it cannot have arrived.
    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        path: Path<'_>,
        fields: &str,
        body: &Value,
    ) -> Result<T, ApiError> {
        let (url, auth) = self.locate(path, &[("fields", fields)]);
        let request = Request::post(url, body.to_string()).with(auth);
        self.client.json(&request).await.map_err(|error| explain(path, error))
    }

    pub(crate) async fn page(
        &self,
        path: Path<'_>,
        query: Query<'_>,
        offset: usize,
    ) -> Result<Page, ApiError> {
        let limit = PAGE_SIZE.to_string();
        let offset = offset.to_string();
        let query = [query, &[("limit", &limit), ("offset", &offset)]].concat();
        let reply: serde_json::Map<String, Value> = self.get(path, &query).await?;
        let count = reply.get("count").and_then(Value::as_u64).and_then(|it| it.try_into().ok());
        let rows = reply.into_values().find_map(|value| match value {
            Value::Array(rows) => Some(rows),
            _ => None,
        });
        let not_a_list = || SourceError("`url` does not answer as Medusa v2 does".into());
        Ok(rows.zip(count).map(|(rows, count)| Page { rows, count }).ok_or_else(not_a_list)?)
    }

    /// Every row of a list, by id: any other order loses rows between pages.
    pub(crate) async fn all<T: DeserializeOwned>(
        &self,
        path: Path<'_>,
        query: Query<'_>,
    ) -> Result<Vec<T>, ApiError> {
        let query = [query, &[("order", "id")]].concat();
        let mut all = Vec::new();
        while all.len() < MAX_ROWS {
            let Page { rows, count } = self.page(path, &query, all.len()).await?;
            let is_last = rows.is_empty() || all.len() + rows.len() >= count;
            all.extend(read::<Vec<T>>(&Value::Array(rows)).map_err(SourceError)?);
            if is_last {
                return Ok(all);
            }
        }
        Err(SourceError(format!("a list of Medusa's is over the limit of {MAX_ROWS} rows")).into())
    }

    fn locate(&self, path: Path<'_>, query: Query<'_>) -> (Url, Auth) {
        let (mut url, auth) = match path {
            Path::Store(segments) => (below(&self.store.0, segments), &self.store.1),
            Path::Admin(segments) => (below(&self.admin.0, segments), &self.admin.1),
            Path::Products => (self.products.clone(), &self.store.1),
        };
        url.query_pairs_mut().extend_pairs(query);
        (url, auth.clone())
    }
}

fn below(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

pub(crate) fn read<T: DeserializeOwned>(row: &Value) -> Result<T, String> {
    // serde's own message may quote a value, and orders hold personal data.
    serde_path_to_error::deserialize(row).map_err(|error| {
        format!(
            "Medusa's reply is not as expected at `{}`",
            text::line(&error.path().to_string(), 100)
        )
    })
}

fn explain(path: Path<'_>, error: HttpError) -> ApiError {
    let Some((status, body)) = error.refusal() else {
        let is_a_page =
            matches!(&error.cause, Cause::Status { status, .. } if status.as_u16() == 404);
        let hint = if is_a_page { "; it is Medusa's own server, not the storefront" } else { "" };
        return ApiError::Failed(SourceError(format!("{error}{hint}")));
    };
    let message = text::line(body["message"].as_str().unwrap_or_default(), 300);
    let lowercase = message.to_lowercase();
    let problem = match (path, status) {
        (Path::Admin(_), 401) => {
            "Medusa does not accept `secret_key`; make one under Settings > Secret API Keys".into()
        }
        _ if lowercase.contains("sales channel") && lowercase.contains("publishable") => format!(
            "Medusa says: {message} Link the publishable key to one sales channel, or set `sales_channel`"
        ),
        _ if lowercase.contains("publishable") => {
            "Medusa does not accept `publishable_key`; copy it from Settings > Publishable API Keys"
                .into()
        }
        (_, 400 | 404 | 422) => return ApiError::Refused { status, message },
        _ => format!("{error}: {message}"),
    };
    ApiError::Failed(SourceError(problem))
}

impl From<SourceError> for ApiError {
    fn from(error: SourceError) -> Self {
        Self::Failed(error)
    }
}

impl From<ApiError> for SourceError {
    fn from(error: ApiError) -> Self {
        match error {
            ApiError::Refused { message, .. } => Self(format!("Medusa refused: {message}")),
            ApiError::Failed(error) => error,
        }
    }
}

impl From<ApiError> for QuoteError {
    fn from(error: ApiError) -> Self {
        Self::Source(error.into())
    }
}

impl From<ApiError> for ExportError {
    fn from(error: ApiError) -> Self {
        let kind =
            if matches!(error, ApiError::Refused { .. }) { Self::Stuck } else { Self::Later };
        kind(SourceError::from(error).0)
    }
}
