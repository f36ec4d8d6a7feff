//! Russian and Spanish, and measures in any unit.

use crate::support::*;

#[tokio::test]
async fn a_dimension_is_matched_as_numbers_in_any_spelling() {
    let site = Site::demo();
    let client = site.stdio().await;
    let three_by_two = ids(&client.search("сетка 3х2").await);
    assert!(three_by_two.len() >= 4);
    for size in ["3x2 m", "3х2", "3 x 2", "2×3", "300x200 cm"] {
        let reply = client.search(&format!("A net for a {size} goal")).await;
        assert!(
            ids(&reply).len() >= 4 && ids(&reply).iter().all(|id| three_by_two.contains(id)),
            "{size}: {reply}"
        );
    }
    let five_by_two = ids(&client.search("сетка 5 на 2 метра").await);
    assert!(five_by_two.len() >= 3 && five_by_two.iter().all(|id| !three_by_two.contains(id)));
}

#[tokio::test]
async fn a_russian_query_finds_an_english_catalog_and_is_answered_in_russian() {
    let site = Site::demo();
    let client = site.stdio().await;
    let reply = client.search("чёрные кеды до 5 тыс., 42-й").await;
    assert_eq!(json!([reply["language"], reply["intent"]["maxPrice"]]), json!(["ru", 5000.0]));
    assert_eq!(ids(&client.search("черных кед 42 размера дешевле 5 000").await), ids(&reply));
    let cart = client.add(json!({ "choice": 1 })).await;
    assert_eq!(cart["lines"][0]["options"], json!({ "color": "Black", "size": "42" }));
    let refusal = client.refusal("catalog_cart_remove", json!({ "line": 9 }), "not_found").await;
    for message in [
        cart["notices"][0].to_string(),
        refusal,
        client.checkout(details()).await["message"].to_string(),
    ] {
        assert!(message.contains(|c| ('а'..='я').contains(&c)), "{message}");
    }
}

#[tokio::test]
async fn a_spanish_exclusion_beats_the_saved_brand() {
    let site = Site::feed(
        "id,title,brand,price,currency\nnike,Zapatillas de running Pegaso,Nike,120,EUR\nalba,Zapatilla de montaña,Alba,1200.50,EUR\n\
         lujo,Zapatillas de lujo,Alba,1200.51,EUR\nlamp,Lámpara de mesa,Alba,30,EUR\n",
    );
    let client = site.stdio().await;
    client.save("brand", "Nike").await;
    let reply = client.search("zapatillas de menos de 1.200,50 €, que no sean Nike").await;
    assert_eq!(
        json!([ids(&reply), reply["language"], reply["appliedPreferences"]]),
        json!([["alba"], "es", []])
    );
    assert_eq!(ids(&client.search("lamparas").await), ["lamp"]);
}

#[tokio::test]
async fn the_language_stays_until_it_clearly_changes() {
    let site = Site::demo();
    for (query, language) in [
        ("tent", "en"),
        ("Del Monte snacks", "en"),
        ("Хочу Nike Air", "ru"),
        ("ok", "ru"),
        ("42", "ru"),
        ("Acme Electric Kettle", "ru"),
        ("Nike Air Max 90", "ru"),
        ("quiero una lámpara", "es"),
        ("hoodie", "es"),
        ("show me waterproof jackets", "en"),
    ] {
        assert_eq!(site.stdio().await.search(query).await["language"], language, "{query}");
    }
    let client = site.stdio().await;
    client.save("language", "Spanish").await;
    assert_eq!(client.search("чёрные кеды").await["language"], "es");
}
