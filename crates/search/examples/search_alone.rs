//! Searches a list of products, with no database and no MCP.
#![expect(clippy::print_stdout, reason = "this is an example")]

use shopwright_domain::{Currency, Money, Product};
use shopwright_search::{Index, Request};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut products = Vec::new();
    for (title, cents) in
        [("Aero 14 Laptop", 89_900), ("Basic Laptop", 42_900), ("Laptop Sleeve", 1_900)]
    {
        let price = Money::from_minor(cents, Currency::USD)?;
        products.push(Product::new("shop".parse()?, title, title, price));
    }
    let index = Index::from_products(&products)?;
    for hit in index.search(&Request::new("laptops under $500"))?.hits {
        println!("{}", hit.title);
    }
    Ok(())
}
