//! Tells a feed's format from its content, and hands it to that format's reader.

mod commerceml;
mod google;
mod plain;
mod plain_fields;
mod plain_json;
mod rows;
mod shopify;
mod woocommerce;
mod yml;

use std::io::{self, Read};

use shopwright_domain::text;

pub(crate) use self::commerceml::read_folder;
use self::{
    google::GoogleTable, plain::PlainTable, rows::read_rows, shopify::Shopify,
    woocommerce::WooCommerce,
};
use crate::{input::Text, pass::Pass, table::Header, xml::Document};

pub(crate) fn read_file(file: impl Read, pass: &mut Pass<'_>) -> io::Result<()> {
    let text = Text::open(file)?;
    match text.head.first() {
        None => Err(io::Error::other("the file is empty")),
        Some(b'<') => read_xml(Document::open(text)?, pass),
        Some(b'{' | b'[') => plain_json::read(text, pass),
        Some(_) => read_table(text, pass),
    }
}

fn read_xml(document: Document<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    match document.root.name.as_str() {
        "rss" | "feed" | "RDF" => google::read_xml(document, pass),
        "yml_catalog" => yml::read(document, pass),
        commerceml::ROOT => commerceml::read_one(document, pass),
        name if ["html", "head", "body", "h1", "p", "div", "br"]
            .contains(&&*name.to_lowercase()) =>
        {
            Err(io::Error::other(
                "this is a web page, not a feed; check `source`, and whether it needs a login",
            ))
        }
        name => Err(io::Error::other(format!(
            "XML whose root is {:?} is not a Google Merchant, YML or CommerceML feed",
            text::line(name, 40)
        ))),
    }
}

fn read_table(text: Text<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    let mut closest: Option<(Vec<&str>, Header)> = None;
    for header in Vec::from_iter(Header::candidates(&text.head)) {
        let missing = plain::missing_columns(&header);
        if let Some(format) = Shopify::of(&header) {
            return read_rows(format, &header, text, pass);
        } else if let Some(format) = WooCommerce::of(&header).filter(|_| !missing.is_empty()) {
            return read_rows(format, &header, text, pass);
        } else if let Some(format) = GoogleTable::of(&header).filter(|_| missing.is_empty()) {
            return read_rows(format, &header, text, pass);
        } else if missing.is_empty() {
            return read_rows(PlainTable::of(&header)?, &header, text, pass);
        } else if closest.as_ref().is_none_or(|(fewest, _)| missing.len() < fewest.len()) {
            closest = Some((missing, header));
        }
    }
    let (missing, line) =
        closest.map(|(all, it)| (all.join(", "), it.quoted())).unwrap_or_default();
    if line.contains(char::REPLACEMENT_CHARACTER) {
        return Err(crate::input::not_utf8(text.first_line));
    }
    Err(io::Error::other(format!(
        "this is no Shopify or WooCommerce export, and any other header needs the columns id, title \
         and price, but {line} lacks {missing}"
    )))
}
