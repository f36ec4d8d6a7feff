//! One row of a plain catalog, whichever syntax it came in.

use rust_decimal::Decimal;
use shopwright_domain::{Attributes, RowProblem, text};

use crate::number::{self, DecimalMark};

/// What a column or key stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    ParentId,
    Title,
    Price,
    Currency,
    Stock,
    Rating,
    Description,
    Brand,
    Category,
    Sku,
    Tags,
    Url,
    Image,
    /// An object of attributes.
    Attributes,
    /// One attribute.
    Other,
}

impl Column {
    /// Letter case, spaces and punctuation do not matter: `Parent ID` is `parent_id`.
    pub(super) fn named(name: &str) -> Self {
        let letters = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        match letters.collect::<String>().as_str() {
            "id" => Self::Id,
            "parentid" => Self::ParentId,
            "title" => Self::Title,
            "price" => Self::Price,
            "currency" => Self::Currency,
            "stock" => Self::Stock,
            "rating" => Self::Rating,
            "description" => Self::Description,
            "brand" => Self::Brand,
            "category" => Self::Category,
            "sku" => Self::Sku,
            "tags" => Self::Tags,
            "url" => Self::Url,
            "image" => Self::Image,
            "attributes" => Self::Attributes,
            _ => Self::Other,
        }
    }
}

/// A number as it was written.
#[derive(Debug, Clone)]
pub(super) enum Number {
    /// In JSON's syntax, which reads one way only.
    Exact(Decimal),
    Text(String),
}

impl Number {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Exact(_) => None,
            Self::Text(text) => Some(text),
        }
    }

    pub(super) fn read(&self, mark: Option<DecimalMark>) -> Result<Decimal, String> {
        self.read_with(|text| number::decimal(text, mark))
    }

    pub(super) fn read_with(
        &self,
        parse: impl FnOnce(&str) -> Result<Decimal, String>,
    ) -> Result<Decimal, String> {
        match self {
            Self::Exact(number) => Ok(*number),
            Self::Text(raw) => parse(raw).map_err(|why| format!("{:?} {why}", text::line(raw, 40))),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) id: Option<String>,
    pub(super) parent_id: Option<String>,
    pub(super) title: Option<String>,
    pub(super) price: Option<Number>,
    pub(super) currency: Option<String>,
    pub(super) stock: Option<Number>,
    pub(super) rating: Option<Number>,
    pub(super) description: Option<String>,
    pub(super) brand: Option<String>,
    pub(super) category: Option<String>,
    pub(super) sku: Option<String>,
    pub(super) tags: Option<String>,
    pub(super) url: Option<String>,
    pub(super) image: Option<String>,
    pub(super) attributes: Attributes,
}

impl Row {
    /// Takes the cell under the heading `name`. A blank one, or a database's NULL, is none.
    pub(super) fn set(&mut self, column: Column, name: &str, cell: &str) {
        let cell = cell.trim();
        if matches!(cell, "" | "NULL" | "null" | "\\N") {
            return;
        }
        let value = Some(cell.to_owned());
        match column {
            Column::Id => self.id = value,
            Column::ParentId => self.parent_id = value,
            Column::Title => self.title = value,
            Column::Price => self.price = value.map(Number::Text),
            Column::Currency => self.currency = value,
            Column::Stock => self.stock = value.map(Number::Text),
            Column::Rating => {
                // "4.5/5"
                self.rating = cell.split('/').next().map(|stars| Number::Text(stars.trim().into()));
            }
            Column::Description => self.description = value,
            Column::Brand => self.brand = value,
            Column::Category => self.category = value,
            Column::Sku => self.sku = value,
            Column::Tags => self.tags = value,
            Column::Url => self.url = value,
            Column::Image => self.image = value,
            Column::Attributes | Column::Other => {
                self.attributes.extend(value.map(|value| (name.trim().to_owned(), value)));
            }
        }
    }

    /// The id of the product that the row is, or is a variant of.
    pub(super) fn product_id(&self) -> Option<&String> {
        self.parent_id.as_ref().or(self.id.as_ref())
    }

    pub(super) fn problem(&self, cause: String) -> RowProblem {
        RowProblem { source_id: self.product_id().cloned(), ..unreadable(self.line, cause) }
    }
}

/// A problem that cannot be traced to one product.
pub(super) fn unreadable(line: usize, cause: String) -> RowProblem {
    RowProblem { place: format!("line {line}"), source_id: None, cause }
}
