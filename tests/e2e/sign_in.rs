//! OAuth access tokens, the server's own tokens, and `X-Shopper-Id`.

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use data_encoding::BASE64URL_NOPAD;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use crate::support::*;

const AUDIENCE: &str = "https://ai.shop.example/mcp";

/// An authorization server, with the one key that it publishes.
struct Issuer {
    server: MockServer,
    key: (String, EncodingKey),
}

impl Issuer {
    async fn start() -> Self {
        let mut issuer = Self {
            server: MockServer::start().await,
            key: (String::new(), EncodingKey::from_ed_der(&[])),
        };
        issuer.rotate("first").await;
        issuer
    }

    async fn rotate(&mut self, id: &str) {
        let (pair, uri) = (Ed25519KeyPair::generate().unwrap(), self.server.uri());
        self.key = (id.into(), EncodingKey::from_ed_der(pair.to_pkcs8().unwrap().as_ref()));
        let key = json!({ "kty": "OKP", "crv": "Ed25519", "kid": id, "x": BASE64URL_NOPAD.encode(pair.public_key().as_ref()) });
        self.server.reset().await;
        let metadata = json!({ "issuer": uri, "jwks_uri": format!("{uri}/keys") });
        for (at, body) in [
            ("/keys", json!({ "keys": [key] })),
            ("/.well-known/oauth-authorization-server", metadata),
        ] {
            Mock::given(path(at))
                .respond_with(ResponseTemplate::new(200).set_body_json(body))
                .mount(&self.server)
                .await;
        }
    }

    fn token(&self, changes: Value) -> String {
        let expiry = jiff::Timestamp::now().as_second() + 600;
        let mut claims = json!({ "iss": self.server.uri(), "aud": AUDIENCE, "sub": "ann", "exp": expiry, "scope": "shop orders" });
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let header = Header { kid: Some(self.key.0.clone()), ..Header::new(Algorithm::EdDSA) };
        jsonwebtoken::encode(&header, &claims, &self.key.1).unwrap()
    }

    fn site(&self) -> Site {
        let access = format!(
            "[access]\npublic_url = 'https://ai.shop.example'\noauth = {{ issuer = '{}' }}",
            self.server.uri()
        );
        Site::feed_with(GADGETS, &access)
    }
}

#[tokio::test]
async fn both_servers_check_every_claim_and_follow_a_rotation() {
    let mut issuer = Issuer::start().await;
    let site = issuer.site();
    for (site, tool) in [(site.ops(), "search_orders"), (site, "catalog_cart_get")] {
        let server = site.http().await;
        let send = async |token: String| {
            server.request("/mcp", tool, json!({})).bearer_auth(token).send().await.unwrap()
        };
        assert_eq!(send(issuer.token(json!({}))).await.status(), 200);
        let forged = Issuer::start().await.token(json!({ "iss": issuer.server.uri() }));
        let wrong = [
            json!({ "exp": 1 }),
            json!({ "aud": "https://other.example" }),
            json!({ "iss": "https://other.example" }),
        ];
        for token in wrong.map(|changes| issuer.token(changes)).into_iter().chain([forged]) {
            let refusal = send(token).await;
            assert_eq!(refusal.status(), 401);
            assert_has(
                refusal.headers()["www-authenticate"].to_str().unwrap(),
                "resource_metadata=\"https://ai.shop.example/",
            );
        }
        let refusal = send(issuer.token(json!({ "scope": "profile" }))).await;
        assert_eq!(refusal.status(), 403);
        assert_has(refusal.headers()["www-authenticate"].to_str().unwrap(), "insufficient_scope");

        let metadata: Value = reqwest::get(server.at("/.well-known/oauth-protected-resource/mcp"))
            .await
            .unwrap()
            .json()
            .await
            .unwrap();
        assert_eq!(
            pick(&metadata, "resource authorization_servers"),
            json!([AUDIENCE, [issuer.server.uri()]])
        );
        let old = issuer.token(json!({}));
        issuer.rotate(tool).await;
        assert_eq!(
            [send(issuer.token(json!({}))).await.status(), send(old).await.status()],
            [200, 401]
        );
    }
}

#[tokio::test]
async fn a_guest_who_signs_in_keeps_cart_and_preferences() {
    let issuer = Issuer::start().await;
    let site = issuer.site();
    let server = site.http().await;
    let (guest, ann) =
        (server.client().await, server.client_with("/mcp", &issuer.token(json!({}))).await);
    ann.add(json!({ "productId": "l2" })).await;
    guest.add(json!({ "productId": "a1" })).await;
    let session = json!({ "sessionToken": guest.save("shoe_size", "EU 42").await["sessionToken"] });
    for _ in 0..2 {
        assert_eq!(
            column(&ann.call("catalog_cart_get", session.clone()).await["lines"], "quantity"),
            [1, 1]
        );
    }
    assert_has(ann.preference("shoe_size").await, "42");
    let bob = server.client_with("/mcp", &issuer.token(json!({ "sub": "bob" }))).await;
    assert_eq!(bob.cart().await["lines"], json!([]));
}

#[tokio::test]
async fn only_a_trusted_back_end_names_the_shopper() {
    let site = Site::feed(GADGETS).with("SHOPWRIGHT_ACCESS__REQUIRE_TOKEN", "true");
    let (chat, plain) = (
        site.token("chat", "shop,impersonate", "default").await,
        site.token("plain", "shop", "default").await,
    );
    let server = site.http().await;
    let call = |tool, shopper| {
        server.request("/mcp", tool, json!({ "productId": "a1" })).header("x-shopper-id", shopper)
    };
    assert_eq!(call("catalog_cart_add", "ann").send().await.unwrap().status(), 401);
    assert_eq!(
        call("catalog_cart_add", "ann").bearer_auth(plain).send().await.unwrap().status(),
        403
    );
    reply_to(call("catalog_cart_add", "ann").bearer_auth(&chat)).await;
    for (shopper, quantities) in [("ann", vec![1]), ("bob", vec![])] {
        assert_eq!(
            column(
                &reply_to(call("catalog_cart_get", shopper).bearer_auth(&chat)).await["lines"],
                "quantity"
            ),
            quantities
        );
    }
}

#[tokio::test]
async fn each_path_of_a_tenant_has_metadata_that_names_it() {
    let site = Issuer::start().await.site();
    let server = site.http().await;
    for path in ["/mcp", "/t/default/mcp"] {
        let url = server.at(&format!("/.well-known/oauth-protected-resource{path}"));
        let metadata: Value = reqwest::get(url).await.unwrap().json().await.unwrap();
        assert_eq!(metadata["resource"], format!("https://ai.shop.example{path}"));
    }
}
