use proptest::{prelude::*, test_runner::RngSeed};
use shopwright_domain::{Currency, Money, Product};

use crate::{Index, Intent, Request, Sort};

fn index() -> Index {
    let products =
        [("Under Armour", "Rival Hoodie"), ("Nike", "No Show Socks"), ("Acme", "Budget Planner")];
    let products = products.map(|(brand, title)| {
        let price = Money::from_minor(1_000, Currency::USD).unwrap();
        Product {
            brand: Some(brand.into()),
            ..Product::new("s".parse().unwrap(), title, title, price)
        }
    });
    Index::from_products(&products).unwrap()
}

/// Everything but the plain words, in a short notation.
fn limits(intent: &Intent) -> String {
    let mut parts = Vec::new();
    parts.extend(intent.min_price.map(|min| format!(">={}", min.normalize())));
    parts.extend(intent.max_price.map(|max| format!("<={}", max.normalize())));
    parts.extend(intent.currency.map(|currency| currency.to_string()));
    parts.extend((intent.sort != Sort::Relevance).then(|| format!("{:?}", intent.sort)));
    parts.extend(intent.colors.iter().cloned());
    parts.extend(intent.sizes.iter().map(|size| format!("size:{size}")));
    parts.extend(intent.excluded.iter().map(|excluded| format!("-{excluded}")));
    parts.join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let index = index();
    for (query, terms, expected) in cases {
        let intent = index.search(&Request::new(*query)).unwrap().intent;
        assert_eq!(
            (intent.terms.join(" "), limits(&intent)),
            ((*terms).into(), (*expected).into()),
            "{query}"
        );
    }
}

#[test]
fn prices() {
    check(&[
        ("phone under $500", "phone", "<=500 USD"),
        ("between 20 and 50", "", ">=20 <=50"),
        ("lamp from 20 to 50 euros", "lamp", ">=20 <=50 EUR"),
        ("$20-50 mug", "mug", ">=20 <=50 USD"),
        ("sofa no more than 1,200.50", "sofa", "<=1200.5"),
        ("laptop under 2k", "laptop", "<=2000"),
        ("tv up to 800", "tv", "<=800"),
        ("watch over 100 and below 300", "watch", ">=100 <=300"),
        ("boots $80+", "boots", ">=80 USD"),
        ("hat 30 or less", "hat", "<=30"),
        ("desk, I don't want to spend more than 300", "desk", "<=300"),
        ("socks not nike over 20", "socks", ">=20 -nike"),
        ("coat under two hundred and fifty dollars", "coat", "<=250 USD"),
        ("bag between twenty five and eighty", "bag", ">=25 <=80"),
        ("tv under a thousand", "tv", "<=1000"),
        ("laptop around $1000", "laptop", ">=750 <=1250 USD"),
        ("coat under 50 in red", "coat red", "<=50 red"),
        ("iphone 13 $500", "iphone 13", "<=500 USD"),
        ("iphone 13 - $500", "iphone 13", "<=500 USD"),
    ]);
}

#[test]
fn numbers_and_words_that_only_look_like_limits() {
    check(&[
        ("iPhone 13", "iphone 13", ""),
        ("Air Max 90", "air max 90", ""),
        ("under armour hoodie", "armour hoodie", ""),
        ("top for women", "top women", ""),
        ("up to 4K", "4 k", ""),
        ("tent under 2 kg", "tent 2 kg", ""),
        ("hub with more than 4 ports", "hub more 4 ports", ""),
        ("monitor between 24 and 27 inches", "monitor between 24 27 inches", ""),
        ("no show socks", "no show socks", ""),
        ("budget planner", "budget planner", ""),
        ("grand piano", "grand piano", ""),
        ("tent for up to two people", "tent two people", ""),
        ("non-stick pan", "non stick pan", ""),
    ]);
}

#[test]
fn order_colours_sizes_and_exclusions() {
    check(&[
        ("cheapest laptop", "laptop", "PriceAscending"),
        ("most expensive watch", "watch", "PriceDescending"),
        ("top rated grey jacket, size XL", "grey jacket", "Rating gray size:XL"),
        ("boots EU 42.5", "boots", "size:EU 42.5"),
        ("hoodie, not Under Armour or Nike", "hoodie", "-Under Armour -Nike"),
        ("bag without leather, not in black", "bag", "-leather -black"),
        ("socks not nike and size 40", "socks", "size:40 -nike"),
    ]);
}

#[test]
fn other_languages_use_the_same_rules() {
    check(&[
        ("чёрные кеды до 5 тыс., 42-й", "черные кеды", "<=5000 black size:42"),
        ("палатка от 2 до 10 тысяч рублей", "палатка", ">=2000 <=10000 RUB"),
        ("чайник до полутора тысяч", "чайник", "<=1500"),
        ("чайник, не хочу платить больше 100", "чайник", "<=100"),
        ("чайник дороже 100 не надо", "чайник", "<=100"),
        ("чайник не более чем за 50", "чайник", "<=50"),
        ("чайник за 50 максимум", "чайник", "<=50"),
        ("носки не фирмы Nike", "носки", "-Nike"),
        ("носки, Nike не предлагать", "носки", "-Nike"),
        ("hervidor no más caro de 30", "hervidor", "<=30"),
        ("galletas de menos de 50 céntimos", "galletas", "<=0.5"),
        ("calcetines que no sean de la marca Nike", "calcetines", "-Nike"),
        ("calcetines, ni Nike ni Acme", "calcetines", "-Nike -Acme"),
        ("самый дешёвый чайник не дороже 1 500 ₽", "чайник", "<=1500 RUB PriceAscending"),
        ("zapatillas de menos de 1.200,50 €, que no sean Nike", "zapatillas", "<=1200.5 EUR -Nike"),
        ("camisa blanca talla M entre 20 y 40", "camisa blanca", ">=20 <=40 white size:M"),
    ]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: std::env::var("PROPTEST_CASES").map_or(16, |cases| cases.parse().unwrap()), ..Default::default() })]

    #[test]
    fn no_query_panics(queries in prop::collection::vec(
        r"((under|not|size|and|to|between|eu|k|x|m|red|nike|до|без|й|[0-9]{1,30}|[$€+<.,'-]|\PC) ?){0,12}", 200)
    ) {
        let index = index();
        for query in queries {
            prop_assert!(index.search(&Request::new(query)).is_ok());
        }
    }

    #[test]
    fn a_bound_is_read_exactly_however_it_is_written(cents in 100_000..99_999_999_i64) {
        let (thousands, units, fraction) = (cents / 100_000, cents / 100 % 1_000, cents % 100);
        let index = index();
        for query in [
            format!("lamp under ${thousands},{units:03}.{fraction:02}"),
            format!("lámpara de menos de {thousands}.{units:03},{fraction:02} €"),
            format!("лампа до {thousands} {units:03},{fraction:02} руб"),
        ] {
            let max = index.search(&Request::new(&query)).unwrap().intent.max_price;
            prop_assert_eq!(max, Some(rust_decimal::Decimal::new(cents, 2)), "{}", query);
        }
    }
}
