use std::collections::{BTreeMap, BTreeSet};

use shopwright_domain::{ExportState, OrderNumber};
use strum::VariantNames;

use super::*;

fn money(minor: i64, currency: &str) -> Money {
    Money::from_minor(minor, currency.parse().unwrap()).unwrap()
}

/// The variables of each message, and whether it has advice for a model.
fn outline(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let mut outline = BTreeMap::<_, BTreeSet<_>>::new();
    let mut id = "";
    for line in messages::file_of(language).lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(char::is_alphabetic) {
            id = line.split(' ').next().unwrap();
        }
        let variables = line.split("{ $").skip(1).map(|rest| rest.split(' ').next().unwrap());
        outline
            .entry(id)
            .or_default()
            .extend(variables.chain(line.contains(".model =").then_some(".model")));
    }
    outline
}

#[test]
fn every_fact_has_a_message_with_the_same_variables_in_every_language() {
    for language in Language::ALL {
        for kind in [Notice::VARIANTS, Refusal::VARIANTS].concat() {
            assert!(Messages::of(*language).bundle.has_message(kind), "{language:?} lacks {kind}");
        }
        assert_eq!(outline(*language), outline(Language::English), "{language:?}");
    }
}

#[test]
fn money_is_written_as_each_language_does() {
    for (language, amount, written) in [
        (Language::English, money(123_450, "USD"), "$1,234.50"),
        (Language::English, money(5, "CAD"), "0.05 CAD"),
        (Language::English, money(1_200, "JPY"), "1,200 JPY"),
        (Language::Russian, money(123_400, "RUB"), "1\u{a0}234,00 ₽"),
        (Language::Spanish, money(1_234_550, "EUR"), "12.345,50 €"),
    ] {
        assert_eq!(Words::of(language).money(amount), written);
    }
}

#[test]
fn a_count_chooses_its_plural() {
    let russian = |total| Words::of(Language::Russian).for_person(&Notice::PastLastPage { total });
    assert!(russian(21).ends_with("21 результат."));
    assert!(russian(3).ends_with("3 результата."));
    assert!(russian(11).ends_with("11 результатов."));
}

#[test]
fn only_a_model_is_told_of_tools() {
    let words = Words::of(Language::English);
    assert_eq!(words.for_person(&Refusal::CartEmpty), "The cart is empty.");
    assert!(words.for_model(&Refusal::CartEmpty).contains("catalog_cart_add"));
}

#[test]
fn values_stay_text_and_facts_nest() {
    let words = Words::of(Language::English);
    let reasons = vec![
        Notice::LineSoldOut { line: 1, item: "{ $line } mug".into() },
        Notice::PriceChanged {
            item: "Lamp".into(),
            before: money(900, "EUR"),
            after: money(950, "EUR"),
        },
    ];
    let text = words.for_person(&Refusal::NothingToOrder { reasons });
    assert!(
        text.contains("{ $line } mug is sold out. The price of Lamp went from €9.00 to €9.50."),
        "{text}"
    );

    let export =
        |number| Notice::Export { order: OrderNumber(4), state: ExportState::Exported, number };
    assert_eq!(words.for_person(&export(None)), "ORD-004 has been sent to the store.");
    assert!(words.for_person(&export(Some("1087".into()))).ends_with("as number 1087."));
}
