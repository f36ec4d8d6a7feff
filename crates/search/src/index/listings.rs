//! What filters, sorts, facets and replies need of each product, held in memory. Values that
//! repeat are kept once, and named by their place.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use shopwright_domain::{Currency, Money, Product, ProductId, Stock, StoreId, VariantId, text};
use smallvec::SmallVec;

use crate::{
    language::{Colors, LEXICON, Reading, Role},
    options::{Size, Topic, colors_in, size_system},
    token::{Token, tokenize},
};

/// More would blur the vector and slow the encoder.
const SUMMARY_CHARS: usize = 160;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Listings {
    pub(crate) rows: Vec<Listing>,
    /// In the order of the rows.
    pub(crate) details: Vec<Details>,
    pub(crate) stores: IndexSet<StoreId>,
    pub(crate) currencies: IndexSet<Currency>,
    pub(crate) brands: IndexSet<String>,
    pub(crate) categories: IndexSet<Vec<String>>,
    /// By the places of a store and a category.
    pub(crate) category_sizes: IndexMap<(u32, u32), u32>,
    /// By name, value, and the system of the product's sizes.
    pub(crate) options: IndexMap<(String, String, Option<String>), OptionValue>,
    /// Each combination of options that some product has.
    pub(crate) option_sets: IndexSet<Box<[u32]>>,
    /// How many pictures each `scheme://host` has.
    pub(crate) image_origins: IndexMap<String, u32>,
    /// Each way in which some store's text is read.
    pub(crate) readings: Vec<Reading>,
}

/// What is read of every candidate. It is small, so that many stay in the CPU's cache.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) store: u32,
    pub(crate) currency: u32,
    pub(crate) brand: Option<u32>,
    pub(crate) category: Option<u32>,
    /// 0 if it has none.
    pub(crate) rating: f32,
    pub(crate) nature: Nature,
    pub(crate) option_set: u32,
    /// The offer that it is shown by when nothing limits the choice, with its price and stock.
    pub(crate) usual_offer: u32,
    pub(crate) usual_price: i64,
    pub(crate) usual_stock: Stock,
}

/// What is read only of the hits, and under limits.
#[derive(Serialize, Deserialize)]
pub(crate) struct Details {
    pub(crate) id: ProductId,
    pub(crate) rating: Option<f32>,
    /// Colours and sizes that hold for every offer, as options.
    pub(crate) traits: SmallVec<[u32; 4]>,
    /// Most products have one, and a filter that reads it in place saves a cache miss.
    pub(crate) offers: SmallVec<[Offer; 1]>,
    pub(crate) source_id: Box<str>,
    pub(crate) title: Box<str>,
    /// The start of the description, which says what the product is for.
    summary: Box<str>,
    pub(crate) image: Option<Box<str>>,
}

/// What the title and the category show a product to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Nature {
    Unknown,
    Product,
    Accessory,
    /// Its title goes on after the noun that is known, as in "Printer Ribbon".
    Doubtful,
}

impl Nature {
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Unknown | Self::Doubtful)
    }
}

/// A variant. Prices are in minor units, and 0 is none.
#[derive(Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) stock_id: VariantId,
    pub(crate) price: i64,
    pub(crate) former_price: i64,
    pub(crate) stock: Stock,
    pub(crate) options: Box<[u32]>,
}

/// A product is shown by its least offer in this order: in stock, priced, cheapest.
pub(crate) fn offer_order(in_stock: bool, price: i64) -> impl Ord {
    (!in_stock, price == 0, price)
}

/// What an option's value means.
#[derive(Serialize, Deserialize)]
pub(crate) struct OptionValue {
    pub(crate) topic: Topic,
    pub(crate) colors: Colors,
    pub(crate) sizes: Vec<Size>,
}

impl Listings {
    pub(super) fn push(
        &mut self,
        product: &Product,
        title: &[Token],
        reading: Reading,
        nature: Nature,
    ) {
        let store = self.stores.insert_full(product.store.clone()).0 as u32;
        let path = Some(&product.category).filter(|path| !path.is_empty());
        let category = path.map(|path| self.categories.insert_full(path.clone()).0 as u32);
        if let Some(category) = category {
            *self.category_sizes.entry((store, category)).or_default() += 1;
        }
        for image in product.images.iter().filter(|image| image.starts_with("http")) {
            let origin =
                &image[..image.match_indices('/').nth(2).map_or(image.len(), |(end, _)| end)];
            match self.image_origins.get_mut(origin) {
                Some(count) => *count += 1,
                None => _ = self.image_origins.insert(origin.into(), 1),
            }
        }
        let system = size_system(product);
        let id = product.id();
        let offers = product.variants.iter().map(|variant| Offer {
            stock_id: variant.stock_id(id),
            price: variant.price.map_or(0, Money::minor),
            former_price: variant.former_price.map_or(0, Money::minor),
            stock: variant.stock,
            options: variant
                .options
                .iter()
                .map(|(name, value)| self.option(name, value, reading, &system))
                .collect(),
        });
        let offers: SmallVec<[Offer; 1]> = offers.collect();
        let traits = self.traits(product, title, &offers, reading);
        let options = offers.iter().flat_map(|offer| &offer.options).chain(&traits).copied();
        let option_set =
            self.option_sets.insert_full(BTreeSet::from_iter(options).into_iter().collect()).0;
        let usual = offers
            .iter()
            .zip(0..)
            .min_by_key(|(offer, _)| offer_order(offer.stock.any(), offer.price));
        self.rows.push(Listing {
            store,
            currency: self.currencies.insert_full(product.currency).0 as u32,
            brand: product.brand.clone().map(|brand| self.brands.insert_full(brand).0 as u32),
            category,
            rating: product.rating.unwrap_or(0.0),
            nature,
            option_set: option_set as u32,
            usual_offer: usual.map_or(0, |(_, number)| number),
            usual_price: usual.map_or(0, |(offer, _)| offer.price),
            usual_stock: usual.map_or(Stock::Units(0), |(offer, _)| offer.stock),
        });
        self.details.push(Details {
            id,
            rating: product.rating,
            traits,
            offers,
            source_id: product.source_id.as_str().into(),
            title: product.title.as_str().into(),
            summary: text::line(&product.description, SUMMARY_CHARS).into(),
            image: product.images.first().map(|image| image.as_str().into()),
        });
    }

    /// Where the variants leave colour or size open, the attributes and the title tell. Failing
    /// those, so does a colour at the start of the description.
    fn traits(
        &mut self,
        product: &Product,
        title: &[Token],
        offers: &[Offer],
        reading: Reading,
    ) -> SmallVec<[u32; 4]> {
        let options = offers.iter().flat_map(|offer| &offer.options);
        let varying: Vec<Topic> =
            options.map(|option| self.options[*option as usize].topic).collect();
        let is_open = |topic: Topic| topic != Topic::Other && !varying.contains(&topic);
        let system = size_system(product);
        let attributes = product.attributes.iter().filter(|(name, _)| is_open(Topic::of(name)));
        let mut traits: Vec<u32> =
            attributes.map(|(name, value)| self.option(name, value, reading, &system)).collect();

        let mut colors = colors_in(reading, title, Role::color);
        if colors == 0
            && traits.iter().all(|option| self.options[*option as usize].topic != Topic::Color)
        {
            colors = colors_in(
                reading,
                &tokenize(&text::line(&product.description, SUMMARY_CHARS)),
                Role::color,
            );
        }
        if colors != 0 && is_open(Topic::Color) {
            let colors = LEXICON.palette.with_families(colors);
            traits.push(self.unnamed(
                colors.to_string(),
                OptionValue { topic: Topic::Color, colors, sizes: vec![] },
            ));
        }
        let size = (0..title.len()).find_map(|place| {
            Size::read(
                reading,
                &title[place + reading.starts_with(&title[place..], &Role::Size)?..],
            )
        });
        if let Some((size, _)) = size.filter(|_| is_open(Topic::Size)) {
            let label = format!("size {size}");
            traits.push(
                self.unnamed(
                    label,
                    OptionValue { topic: Topic::Size, colors: 0, sizes: vec![size] },
                ),
            );
        }
        SmallVec::from_vec(traits)
    }

    /// An option read from a title. It has no name, so it is no facet.
    fn unnamed(&mut self, key: String, meaning: OptionValue) -> u32 {
        self.options.insert_full((String::new(), key, None), meaning).0 as u32
    }

    fn option(
        &mut self,
        name: &str,
        value: &str,
        reading: Reading,
        system: &Option<String>,
    ) -> u32 {
        let entry = self.options.entry((name.to_owned(), value.to_owned(), system.clone()));
        let place = entry.index() as u32;
        entry.or_insert_with(|| {
            let mut meaning = OptionValue { topic: Topic::of(name), colors: 0, sizes: Vec::new() };
            match meaning.topic {
                Topic::Color => {
                    let named = colors_in(reading, &tokenize(value), Role::option_color);
                    meaning.colors = LEXICON.palette.with_families(named);
                }
                Topic::Size => {
                    let sizes = Size::of_option(reading, name, value).into_iter();
                    meaning.sizes = sizes.map(|size| size.or_in(system.clone())).collect();
                }
                Topic::Other => {}
            }
            meaning
        });
        place
    }

    /// The options of every offer of `listing`, and its traits.
    pub(crate) fn options_of(&self, listing: &Listing) -> impl Iterator<Item = u32> {
        self.option_sets[listing.option_set as usize].iter().copied()
    }

    /// What a product's vector is made from. Prices and stock have no part in it.
    pub(super) fn text_of(&self, place: usize) -> String {
        let (listing, Details { title, summary, .. }) = (&self.rows[place], &self.details[place]);
        let brand = listing.brand.map(|brand| self.brands[brand as usize].as_str());
        let brand = brand.filter(|brand| !title.contains(brand));
        let name = brand.into_iter().chain([&**title]).collect::<Vec<_>>().join(" ");
        let category = listing.category.map(|place| self.categories[place as usize].join(", "));
        let parts = [&name, category.as_deref().unwrap_or_default(), summary];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ")
    }
}
