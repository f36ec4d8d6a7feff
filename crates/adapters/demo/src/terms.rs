//! How each demo store delivers, is paid and taxes.

use rust_decimal::Decimal;
use shopwright_domain::{
    Attributes, Currency, DeliveryMethod, Money, PaymentMethod, Store, StoreId, Tax,
};

use crate::Demo;

pub(crate) fn of(demo: Demo, id: StoreId) -> Store {
    match demo {
        Demo::Outfitters => outfitters(id),
        Demo::Nets => nets(id),
        Demo::Casa => casa(id),
    }
}

fn outfitters(id: StoreId) -> Store {
    let cents = |minor| Money::from_minor(minor, Currency::USD).ok();
    let standard = DeliveryMethod::new("standard", "Standard, 3 to 5 days", cents(695));
    Store {
        name: "Northfold Outfitters".into(),
        delivery: vec![
            DeliveryMethod { free_from: cents(15_000), ..standard },
            DeliveryMethod::new("express", "Express, next day", cents(1_800)),
        ],
        payment: payments([("on_delivery", "Pay on delivery"), ("invoice", "Invoice by e-mail")]),
        tax: Some(Tax { percent: Decimal::new(725, 2), included: false }),
        policies: policies([
            ("returns", "Unworn goods can be returned within 30 days. Size exchanges ship free."),
            ("warranty", "Seams, zips and soles are covered for two years."),
        ]),
        ..Store::new(id, Currency::USD)
    }
}

fn nets(id: StoreId) -> Store {
    let kopecks = |minor| Money::from_minor(minor, Currency::RUB).ok();
    let courier = DeliveryMethod::new("courier", "Курьер, 2–4 дня", kopecks(59_000));
    let pickup = DeliveryMethod::new("pickup", "Самовывоз со склада", kopecks(0));
    Store {
        name: "Сетка Спорт".into(),
        delivery: vec![
            DeliveryMethod { free_from: kopecks(2_000_000), ..courier },
            DeliveryMethod { pickup: true, ..pickup },
        ],
        payment: payments([("on_delivery", "При получении"), ("invoice", "По счёту")]),
        tax: Some(Tax { percent: Decimal::from(22), included: true }),
        policies: policies([
            ("returns", "Возврат в течение 14 дней, кроме сеток, сшитых по вашим размерам."),
            ("warranty", "Гарантия на узлы и окантовку — один год."),
        ]),
        ..Store::new(id, Currency::RUB)
    }
}

fn casa(id: StoreId) -> Store {
    let cents = |minor| Money::from_minor(minor, Currency::EUR).ok();
    let home = DeliveryMethod::new("home", "A domicilio, de 2 a 4 días", cents(495));
    let pickup = DeliveryMethod::new("pickup", "Recogida en tienda", cents(0));
    Store {
        name: "Casa Almendro".into(),
        delivery: vec![
            DeliveryMethod { free_from: cents(6_000), ..home },
            DeliveryMethod { pickup: true, ..pickup },
        ],
        payment: payments([("on_delivery", "Contra reembolso"), ("transfer", "Transferencia")]),
        tax: Some(Tax { percent: Decimal::from(21), included: true }),
        policies: policies([
            ("returns", "Devoluciones durante 30 días, salvo en artículos a medida."),
            ("warranty", "Tres años de garantía en muebles y aparatos eléctricos."),
        ]),
        ..Store::new(id, Currency::EUR)
    }
}

fn payments(methods: [(&str, &str); 2]) -> Vec<PaymentMethod> {
    methods.map(|(id, name)| PaymentMethod { id: id.into(), name: name.into() }).into()
}

fn policies(topics: [(&str, &str); 2]) -> Attributes {
    topics.map(|(topic, text)| (topic.to_owned(), text.to_owned())).into()
}
