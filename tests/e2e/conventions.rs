//! What holds for every tool. The client in `support` checks each reply's form as well.

use shopwright_shopping::Code;

use crate::support::*;

const TOOLS_PAGE: &str = include_str!("../../docs/tools.md");

/// A call of each tool that works, in an order that works.
fn examples() -> [(&'static str, Value); 14] {
    [
        ("catalog_search_products", json!({ "query": "laptop", "limit": 2, "inStock": true })),
        ("catalog_product_get", json!({ "productIds": ["l1", "l4"] })),
        ("catalog_store_info", json!({})),
        ("catalog_cart_add", json!({ "productId": "a4", "quantity": 2 })),
        ("catalog_cart_get", json!({})),
        ("catalog_cart_update", json!({ "line": 1, "quantity": 3 })),
        ("catalog_checkout_submit", details()),
        ("catalog_cart_remove", json!({ "productId": "a4" })),
        ("catalog_cart_clear", json!({})),
        ("order_create", json!({ "items": [{ "productId": "a1", "quantity": 2 }] })),
        ("order_list", json!({ "limit": 5 })),
        (
            "customer_preference_save",
            json!({ "key": "brand", "value": "Corvid", "source": "inferred", "confidence": 0.7 }),
        ),
        ("customer_profile_get", json!({})),
        ("customer_forget", json!({ "key": "brand" })),
    ]
}

fn is_for_the_model(tool: &rmcp::model::Tool) -> bool {
    json!(tool.meta)["ui"]["visibility"] != json!(["app"])
}

/// Calls `visit` with `schema` and each schema inside it.
fn walk(schema: &Value, visit: &impl Fn(&Value)) {
    visit(schema);
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let others = ["items", "additionalProperties"]
        .map(|key| &schema[key])
        .into_iter()
        .filter(|s| s.is_object());
    properties.chain(others).for_each(|inner| walk(inner, visit));
}

fn assert_camel_case(schema: &Value) {
    for name in schema["properties"].as_object().into_iter().flat_map(|all| all.keys()) {
        assert!(
            name.starts_with(char::is_lowercase) && name.chars().all(char::is_alphanumeric),
            "{name}"
        );
    }
}

#[tokio::test]
async fn every_tool_keeps_the_conventions() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let client = server.client().await;
    assert_eq!(client.tools.iter().filter(|tool| is_for_the_model(tool)).count(), examples().len());
    for (name, example) in examples() {
        let tool = json!(client.tools.iter().find(|tool| tool.name == name).unwrap());
        let description = tool["description"].as_str().unwrap();
        for part in ["Use this", "for example", "Returns"] {
            assert_has(description, part);
        }
        let mut siblings = client.tools.iter().filter(|other| other.name != name);
        assert!(
            siblings.any(|other| description.contains(&format!("use {}", other.name))),
            "{name}"
        );
        let moves_money = ["catalog_checkout_submit", "order_create"].contains(&name);

        let arguments = tool["inputSchema"]["properties"].as_object().unwrap();
        walk(&tool["inputSchema"], &|schema| {
            assert_camel_case(schema);
            assert!(schema["type"].is_string(), "{name}: {schema}");
            for rejected in [
                "$ref", "$defs", "$schema", "anyOf", "oneOf", "allOf", "format", "nullable",
                "const",
            ] {
                assert!(schema.get(rejected).is_none(), "{name}: {schema}");
            }
            assert!(!schema["enum"].as_array().is_some_and(|values| values.contains(&Value::Null)));
        });
        assert!(arguments.contains_key("sessionToken"));
        for (argument, schema) in arguments {
            assert!(
                schema["type"] != "object"
                    && (schema["items"]["type"] != "object" || argument == "items")
                    && schema["description"].is_string()
            );
        }
        assert_eq!(tool["outputSchema"]["type"], "object");
        walk(&tool["outputSchema"], &|schema| {
            assert_camel_case(schema);
            let count = |key: &str| {
                schema[key].as_array().map(Vec::len).or(schema[key].as_object().map(|o| o.len()))
            };
            assert_eq!(
                count("required"),
                count("properties"),
                "an unknown value is null, not left out"
            );
        });

        // Each argument refuses a value of the wrong kind, by name.
        for argument in arguments.keys() {
            let mut wrong = example.clone();
            wrong[argument] = json!([[[]]]);
            assert_has(client.refusal(name, wrong, "invalid_arguments").await, argument);
        }

        // As some clients send it: every value as text, and null for what is left out.
        let mut sloppy = json!({ "dry_run": true });
        for argument in arguments.keys() {
            sloppy[argument] = example
                .get(argument)
                .map_or(Value::Null, |v| v.as_str().map_or(v.to_string(), String::from).into());
        }
        if moves_money {
            assert_has(client.refusal(name, sloppy, "invalid_arguments").await, "dry_run");
        } else {
            assert_eq!(client.call(name, sloppy).await["ignoredArguments"], json!(["dry_run"]));
        }

        // The annotations are true of the cart.
        client.add(json!({ "productId": "a4" })).await;
        let before = client.cart().await["lines"].clone();
        let reply = client.call(name, example.clone()).await;
        let once = client.cart().await["lines"].clone();
        client.call(name, example).await;
        let hint = |name: &str| tool["annotations"][name].as_bool().unwrap();
        assert!(!hint("readOnlyHint") || (once == before && !hint("destructiveHint")));
        assert_eq!(hint("idempotentHint"), client.cart().await["lines"] == once, "{name}");
        assert_eq!(hint("openWorldHint"), moves_money);
        assert!(reply["sessionToken"].is_string());
        for paging in ["limit", "offset"] {
            assert_eq!(arguments.contains_key(paging), reply[paging].is_number());
        }
    }
}

#[tokio::test]
async fn the_tool_list_is_a_contract_and_stays_small() {
    let site = Site::demo();
    let client = site.stdio().await;
    let tools = json!(client.tools);
    let for_the_model =
        json!(Vec::from_iter(client.tools.iter().filter(|it| is_for_the_model(it))));
    let seen = ["name", "description", "inputSchema"]
        .map(|part| json!(column(&for_the_model, part)).to_string().len());
    assert!(seen.iter().sum::<usize>() < 18_000, "{seen:?}");
    insta::assert_snapshot!(format!("{tools:#}"));
}

#[tokio::test]
async fn ten_results_fit_in_4500_characters() {
    let long = "Extraordinarily Heavy Duty ".repeat(11);
    let row = |n| {
        format!(
            "{n}-0123456789,Cable {long},1234.56,Manufacturer Number {n},Cables and adapters > Kind {n},4.55,Shade {n},Size {n}\n"
        )
    };
    let site = Site::feed(format!(
        "id,title,price,brand,category,rating,color,size\n{}",
        String::from_iter((10..50).map(row))
    ));
    let server = site.http().await;
    let reply = server.client().await.search("extraordinarily heavy duty cable").await;
    assert_eq!(ids(&reply).len(), 10);
    assert!(reply.to_string().chars().count() < 4_500, "{}", reply.to_string().chars().count());
}

#[tokio::test]
async fn the_tools_page_names_every_tool_argument_field_and_error() {
    let site = Site::demo();
    let tools = site.stdio().await.tools;
    let sections: Vec<&str> = TOOLS_PAGE.split("\n## ").collect();
    assert_eq!(TOOLS_PAGE.matches("\n## `").count(), tools.len());
    for tool in &tools {
        let section = sections
            .iter()
            .find(|section| section.starts_with(&format!("`{}`", tool.name)))
            .unwrap();
        let rows = section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
        let arguments = tool.input_schema["properties"].as_object().unwrap().keys();
        assert_eq!(
            Vec::from_iter(rows),
            Vec::from_iter(arguments.filter(|name| *name != "sessionToken"))
        );
        walk(&json!(tool.output_schema), &|schema| {
            let fields = schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
            fields.for_each(|field| assert!(TOOLS_PAGE.contains(&format!("`{field}`")), "{field}"));
        });
    }
    let errors = sections.iter().find(|section| section.starts_with("Errors")).unwrap();
    let codes = errors.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    assert_eq!(Vec::from_iter(codes), Vec::from_iter(Code::ALL.iter().map(|code| code.as_str())));
}

#[tokio::test]
async fn the_call_command_prints_json_and_fails_on_a_tool_error() {
    let site = Site::feed(GADGETS);
    let call = async |arguments: &[&str]| {
        let output = site.run(&[&["call"], arguments].concat()).await;
        (
            output.status.code().unwrap(),
            serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default(),
        )
    };
    call(&["catalog_search_products", r#"{"query": "cheapest laptop"}"#]).await;
    let (code, cart) = call(&["catalog_cart_add", r#"{"choice": 1}"#]).await;
    assert_eq!((code, &cart["lines"][0]["title"]), (0, &json!("Pellam Study 15")));
    let (code, error) = call(&["catalog_cart_add"]).await;
    assert_eq!((code, &error["code"]), (1, &json!("invalid_arguments")));
    assert_eq!(call(&["no_such_tool"]).await, (1, Value::Null));
}
