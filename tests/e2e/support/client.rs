//! An MCP client that holds every reply to the conventions that all tools share.

use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, Tool},
    service::RunningService,
    transport::IntoTransport,
};

use super::{User, Value, details, eventually, json};

pub struct Client {
    service: RunningService<RoleClient, User>,
    pub tools: Vec<Tool>,
}

impl Client {
    pub async fn connect<E, A>(transport: impl IntoTransport<RoleClient, E, A>, user: User) -> Self
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        let service = user.serve(transport).await.unwrap();
        Self { tools: service.list_all_tools().await.unwrap(), service }
    }

    pub async fn try_call(&self, name: &str, arguments: Value) -> Result<Value, Value> {
        self.exchange(name, arguments).await.map(|(reply, _)| reply)
    }

    /// The reply, and its `_meta`.
    pub async fn call_with_meta(&self, name: &str, arguments: Value) -> (Value, Value) {
        self.exchange(name, arguments).await.unwrap()
    }

    async fn exchange(&self, name: &str, arguments: Value) -> Result<(Value, Value), Value> {
        let request = CallToolRequestParams::new(name.to_owned())
            .with_arguments(arguments.as_object().unwrap().clone());
        let result = self
            .service
            .call_tool(request)
            .await
            .map_err(|error| json!({ "code": "protocol", "message": error.to_string() }))?;
        let [content] = &result.content[..] else { panic!("{result:?} is not one text") };
        let text: Value = serde_json::from_str(&content.as_text().unwrap().text).unwrap();
        if result.is_error == Some(true) {
            assert_eq!(result.structured_content, None);
            assert_eq!(
                text,
                json!({ "ok": false, "code": text["code"].as_str().unwrap(), "message": text["message"].as_str().unwrap() })
            );
            return Err(text);
        }
        assert_eq!(result.structured_content.as_ref(), Some(&text));
        let tool = self.tools.iter().find(|tool| tool.name == name).unwrap();
        jsonschema::validate(&json!(tool.output_schema.as_ref().unwrap()), &text).unwrap();
        Ok((text, json!(result.meta)))
    }

    pub async fn call(&self, name: &str, arguments: Value) -> Value {
        self.try_call(name, arguments).await.unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The message of the error, which must have `code`.
    pub async fn refusal(&self, name: &str, arguments: Value, code: &str) -> String {
        let error = self.try_call(name, arguments).await.expect_err(name);
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().into()
    }

    pub async fn search(&self, query: &str) -> Value {
        self.call("catalog_search_products", json!({ "query": query })).await
    }

    pub async fn add(&self, arguments: Value) -> Value {
        self.call("catalog_cart_add", arguments).await
    }

    pub async fn cart(&self) -> Value {
        self.call("catalog_cart_get", json!({})).await
    }

    pub async fn checkout(&self, arguments: Value) -> Value {
        self.call("catalog_checkout_submit", arguments).await
    }

    pub async fn save(&self, key: &str, value: &str) -> Value {
        self.call("customer_preference_save", json!({ "key": key, "value": value })).await
    }

    /// The strongest value of `key` in the profile, with its source, confidence and uses.
    pub async fn preference(&self, key: &str) -> Value {
        let profile = self.call("customer_profile_get", json!({})).await;
        let found = profile["preferences"]
            .as_array()
            .unwrap()
            .iter()
            .find(|preference| preference["key"] == key);
        found.map_or(Value::Null, |p| json!([p["value"], p["source"], p["confidence"], p["uses"]]))
    }

    /// Adds `item` and orders the cart.
    pub async fn buy(&self, item: Value, details: Value) -> Value {
        self.add(item).await;
        let placed = self.confirm(&self.checkout(details).await).await;
        assert_eq!(placed["status"], "placed");
        placed
    }

    /// Adds one of `product`, and previews the cart.
    pub async fn preview_of(&self, product: &str) -> Value {
        self.add(json!({ "productId": product })).await;
        self.checkout(details()).await
    }

    pub async fn confirm(&self, preview: &Value) -> Value {
        self.checkout(json!({ "confirmed": true, "quoteId": preview["quoteId"].as_str().unwrap() }))
            .await
    }

    pub async fn last_order(&self) -> Value {
        self.call("order_list", json!({})).await["orders"][0].clone()
    }

    pub async fn until_exported(&self) {
        eventually("the order is exported", async || {
            let order = self.last_order().await;
            assert_ne!(order["exportState"], "stuck");
            order["exportState"] == "exported"
        })
        .await;
    }

    /// The units left of the first variant of `product`.
    pub async fn stock(&self, product: &str) -> Value {
        let reply = self.call("catalog_product_get", json!({ "productIds": [product] })).await;
        reply["products"][0]["variants"][0]["stock"].clone()
    }
}
