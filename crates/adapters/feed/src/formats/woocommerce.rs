//! WooCommerce's product CSV. Only the columns named in `woocommerce-columns.txt` are read, so
//! costs, download links and metadata never are.

use std::{collections::HashMap, io, sync::LazyLock};

use super::rows::TableFormat;
use crate::{
    dates,
    number::Number,
    pass::Pass,
    row::{Row, is_yes, list},
    spool::Spool,
    table::{Header, Record, column_key},
};

/// The field of each heading, whose number is left out.
static FIELDS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let lines = include_str!("woocommerce-columns.txt").lines().filter(|it| !it.starts_with('#'));
    let fields = lines.filter_map(|line| line.split_once(" | ")).flat_map(|(field, headings)| {
        let key = |heading: &str| {
            column_key(&String::from_iter(heading.split(' ').filter(|it| *it != "N")))
        };
        headings.split(" | ").map(move |heading| (key(heading), field))
    });
    fields.collect()
});

const MOST_CHOICES: usize = 500;

pub(super) struct WooCommerce {
    /// By field and attribute number, which is 0 for other fields.
    columns: HashMap<(&'static str, u32), usize>,
    attribute_numbers: Vec<u32>,
}

impl WooCommerce {
    pub(super) fn of(header: &Header) -> Option<Self> {
        let mut columns = HashMap::new();
        let mut attribute_numbers = Vec::new();
        for (column, key) in header.keys.iter().enumerate() {
            let (digits, words): (String, String) = key.chars().partition(char::is_ascii_digit);
            let Some(field) = FIELDS.get(&words) else { continue };
            let number = digits.parse().unwrap_or(0);
            columns.entry((*field, number)).or_insert(column);
            attribute_numbers.extend((*field == "attribute_name").then_some(number));
        }
        let has = |field| columns.contains_key(&(field, 0));
        // In some languages the price's heading is just "price", as in any table.
        let is_own = header.has("regularprice")
            || ["type", "published", "visibility", "in_stock"].into_iter().any(has);
        (is_own && has("regular_price") && has("name"))
            .then_some(Self { columns, attribute_numbers })
    }

    fn cell<'a>(&self, record: &'a Record, field: &'static str, number: u32) -> Option<&'a str> {
        let cell = record.get(self.columns.get(&(field, number)).copied())?;
        // The export puts an apostrophe before whatever a spreadsheet would take for a formula.
        Some(
            cell.strip_prefix('\'')
                .filter(|it| it.starts_with(['=', '+', '-', '@']))
                .unwrap_or(cell),
        )
    }

    fn get<'a>(&self, record: &'a Record, field: &'static str) -> Option<&'a str> {
        self.cell(record, field, 0)
    }

    fn is_of_type(&self, record: &Record, types: &[&str]) -> bool {
        let own = self.get(record, "type").unwrap_or_default().split(',');
        own.map(str::trim).any(|own| types.iter().any(|it| own.eq_ignore_ascii_case(it)))
    }

    /// The `Parent` of a grouped product's member is not what it is a variation of.
    fn parent<'a>(&self, record: &'a Record) -> Option<&'a str> {
        let is_variation = self.get(record, "type").is_none()
            || self.is_of_type(record, &["variation", "subscription_variation"]);
        self.get(record, "parent").filter(|_| is_variation)
    }

    fn id<'a>(&self, record: &'a Record) -> Option<&'a str> {
        let name = || self.get(record, "name");
        self.get(record, "id").or(self.get(record, "sku")).or_else(name)
    }

    fn is_for_sale(&self, record: &Record) -> bool {
        self.get(record, "published").is_none_or(is_yes)
            && !self.get(record, "visibility").is_some_and(|it| it.eq_ignore_ascii_case("hidden"))
            && !self.is_of_type(record, &["grouped", "external"])
    }

    fn stock(&self, record: &Record) -> Option<Number> {
        let flag = self.get(record, "in_stock");
        let count = self.get(record, "stock");
        let sells_on =
            self.get(record, "backorders").is_some_and(|it| is_yes(it) || it == "notify")
                || flag.is_some_and(|flag| flag.eq_ignore_ascii_case("backorder"));
        let flag = flag.map(|flag| if is_yes(flag) { "yes" } else { "no" });
        match count {
            _ if sells_on => Number::availability(Some("yes"), None),
            Some("parent") if flag != Some("no") => None,
            _ => Number::availability(flag.or(Some("yes")), count),
        }
    }

    fn row(&self, record: &Record, parent_id: Option<&str>, pass: &Pass<'_>) -> Row {
        let get = |field| self.get(record, field);
        let owned = |field| get(field).map(String::from);
        let paths =
            items(get("categories")).into_iter().rev().map(|path| list(Some(&path), &['>']));
        let description = [get("summary"), get("description")].into_iter().flatten();
        let description = Vec::from_iter(description).join(" ").replace("\\n", " ");
        let mut row = Row {
            line: record.line,
            id: self.id(record).map(String::from),
            parent_id: parent_id.map(String::from),
            title: owned("name"),
            description: Some(description).filter(|text| !text.is_empty()),
            stock: self.stock(record),
            brand: items(get("brands")).into_iter().next(),
            category: paths.max_by_key(Vec::len).unwrap_or_default(),
            sku: owned("sku"),
            barcode: owned("barcode"),
            tags: items(get("tags")),
            images: items(get("images")),
            ..Row::default()
        };
        row.set_prices(get("regular_price"), get("sale_price"), || {
            dates::is_within(
                [get("sale_starts"), get("sale_ends")],
                pass.now,
                &pass.settings.time_zone,
            )
        });
        for number in self.attribute_numbers.iter().copied() {
            let cell = |field| self.cell(record, field, number);
            let is_shown = parent_id.is_some() || cell("attribute_visible").is_none_or(is_yes);
            if let Some(name) = cell("attribute_name").filter(|_| is_shown) {
                for it in items(cell("attribute_values")).iter() {
                    row.add_attribute(name, it);
                }
            }
        }
        row
    }
}

impl WooCommerce {
    /// A variation that leaves an attribute blank is sold in any of its parent's values.
    fn choices(&self, record: &Record, head: &Record, pass: &Pass<'_>) -> Vec<Row> {
        let mut rows = vec![self.row(record, self.id(head), pass)];
        for number in self
            .attribute_numbers
            .iter()
            .copied()
            .filter(|it| self.cell(record, "attribute_values", *it).is_none())
        {
            let Some(name) = self.cell(record, "attribute_name", number) else { continue };
            let in_head = self
                .attribute_numbers
                .iter()
                .find(|it| self.cell(head, "attribute_name", **it) == Some(name));
            let values = items(in_head.and_then(|it| self.cell(head, "attribute_values", *it)));
            let with = |row: &Row, value: &String| {
                let id = row.id.as_ref().map(|id| format!("{id}/{value}"));
                let mut row =
                    Row { id, stock_pool: self.id(record).map(String::from), ..row.clone() };
                row.add_attribute(name, value);
                row
            };
            if (1..=MOST_CHOICES).contains(&(rows.len() * values.len())) {
                rows = rows
                    .iter()
                    .flat_map(|row| values.iter().map(|value| with(row, value)))
                    .collect();
            }
        }
        rows
    }
}

/// Items are joined by commas, and a comma within one is escaped.
fn items(cell: Option<&str>) -> Vec<String> {
    let cell = cell.map(|cell| cell.replace("\\,", "\0"));
    list(cell.as_deref(), &[',']).into_iter().map(|item| item.replace('\0', ",")).collect()
}

impl TableFormat for WooCommerce {
    fn price_columns(&self) -> Vec<usize> {
        let columns = ["regular_price", "sale_price"].map(|field| self.columns.get(&(field, 0)));
        columns.into_iter().flatten().copied().collect()
    }

    /// A variation names its parent as `id:123`, or by its SKU.
    fn file(&mut self, record: &Record, spool: &mut Spool<Record>) -> io::Result<()> {
        if let Some(parent) = self.parent(record) {
            return spool.push(parent, record);
        }
        let key = self.id(record).map(|id| format!("id:{id}")).unwrap_or_default();
        if let Some(sku) = self.get(record, "sku").filter(|_| !self.is_of_type(record, &["simple"]))
        {
            spool.alias(sku, &key);
        }
        spool.push(&key, record)
    }

    fn rows(&self, records: &[Record], pass: &Pass<'_>) -> Vec<Row> {
        let (variations, products): (Vec<&Record>, Vec<&Record>) =
            records.iter().partition(|record| self.parent(record).is_some());
        let Some(head) = products.first() else {
            // WooCommerce itself leaves these behind when a product is deleted.
            let orphan = |record: &&Record| Row {
                fault: Some("its parent is not in the file".into()),
                ..self.row(record, self.parent(record).map(|it| it.trim_start_matches("id:")), pass)
            };
            return variations.iter().map(orphan).collect();
        };
        let variations: Vec<_> = variations.into_iter().filter(|it| self.is_for_sale(it)).collect();
        let is_variable = self.is_of_type(head, &["variable", "variable-subscription"]);
        if !self.is_for_sale(head) || (is_variable && variations.is_empty()) {
            return Vec::new();
        }
        let variations = variations.iter().flat_map(|record| self.choices(record, head, pass));
        products.iter().map(|record| self.row(record, None, pass)).chain(variations).collect()
    }
}
