//! Carries a shopper's preferences into a search request, and reads back which had an effect.

use jiff::Timestamp;
use shopwright_preferences::{Enrichment, Key, Preference, ProductDomain, Profile, Stated, Value};
use shopwright_search::{Index, IndexError, Request, Results};

/// The preferences that fit `request`.
pub(crate) fn enrichment(
    index: &Index,
    request: &Request,
    profile: &Profile,
    except: &[Key],
    now: Timestamp,
) -> Result<Enrichment, IndexError> {
    if profile.is_empty() {
        return Ok(Enrichment::default());
    }
    let subject = index.subject(request)?;
    let stated = Stated {
        domain: ProductDomain::of(&subject.kinds),
        for_someone_else: subject.for_someone_else,
        size: subject.size,
        brand: subject.brand,
        color: subject.color,
        price: subject.price,
        currency: subject.currency,
        store: request.store.is_some(),
        order: subject.order,
    };
    let mut enrichment = profile.enrich(stated, now);
    for preferences in [&mut enrichment.filters, &mut enrichment.tastes] {
        preferences.retain(|preference| !except.contains(&preference.key));
    }
    Ok(enrichment)
}

pub(crate) fn enriched(
    request: &Request,
    enrichment: &Enrichment,
    profile: &Profile,
    now: Timestamp,
) -> Request {
    let mut request = request.clone();
    let usual_currency = || profile.get(&Key::Currency, now)?.value.text()?.parse().ok();
    for Preference { key, value, .. } in enrichment.filters.iter().chain(&enrichment.tastes) {
        let text = value.text().map(String::from);
        let taste = &mut request.taste;
        match (key, value) {
            (Key::ShoeSize | Key::ApparelSize, _) => request.usual_size = text,
            (Key::Currency, _) => request.currency = usual_currency(),
            (Key::Brand, _) => taste.brand = text,
            (Key::Color, _) => taste.color = text,
            (Key::FavoriteStore, _) => taste.store = text.and_then(|id| id.parse().ok()),
            (_, Value::Price(amount, currency)) => {
                if *key == Key::MinPrice {
                    taste.min_price = Some(*amount);
                } else {
                    taste.max_price = Some(*amount);
                }
                taste.currency = currency.or(taste.currency).or_else(usual_currency);
            }
            _ => {}
        }
    }
    request
}

/// Takes out the saved size if no hit has it. The saved currency stays: it is part of a bound that
/// the shopper stated, and 5,000 roubles must not become 5,000 dollars.
pub(crate) fn relax(enrichment: &mut Enrichment, results: &Results) -> Option<Preference> {
    let is_unmet = |filter: &Preference| filter.key != Key::Currency && !results.has_usual_size;
    let position = enrichment.filters.iter().position(is_unmet)?;
    Some(enrichment.filters.remove(position))
}

/// The filters that held, and the tastes that raised a hit.
pub(crate) fn applied(enrichment: Enrichment, results: &Results) -> Vec<Preference> {
    let met = &results.taste_met;
    let had_effect = |taste: &Preference| match taste.key {
        Key::Brand => met.brand.is_some(),
        Key::Color => met.color.is_some(),
        Key::FavoriteStore => met.store.is_some(),
        _ => met.min_price.or(met.max_price).is_some(),
    };
    enrichment.filters.into_iter().chain(enrichment.tastes.into_iter().filter(had_effect)).collect()
}
