//! What a portal needs to be told with an order: its site, payer type, properties and methods.

use serde_json::Value;
use shopwright_domain::{
    ARRANGED_ID, Email, MethodName, Phone, Recipient, ports::SourceError, text,
};

use crate::{Bitrix, wire::Loose};

/// A kind of method, as Bitrix lists it and as the config names it.
#[derive(Clone, Copy)]
pub(crate) struct Methods(&'static str, &'static str);

pub(crate) const DELIVERY: Methods = Methods("sale.delivery.getlist", "delivery");
pub(crate) const PAYMENT: Methods = Methods("sale.paysystem.list", "payment");

/// What an order property holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Name,
    Email,
    Phone,
    Address,
    PostalCode,
    City,
}

impl Detail {
    /// By a property's flags, or else by the code that Bitrix gives it when it is installed.
    pub(crate) fn of(property: &Value) -> Option<Self> {
        let signs = [
            (Self::Name, "isPayer", &["FIO", "CONTACT_PERSON"][..]),
            (Self::Email, "isEmail", &["EMAIL"]),
            (Self::Phone, "isPhone", &["PHONE"]),
            (Self::Address, "isAddress", &["ADDRESS"]),
            (Self::PostalCode, "isZip", &["ZIP"]),
            (Self::City, "isCity", &["CITY"]),
        ];
        let flagged = signs.iter().find(|(_, flag, _)| property[flag].is("Y"));
        let coded =
            || signs.iter().find(|(.., codes)| codes.iter().any(|it| property["code"].is(it)));
        // A location takes one of Bitrix's own codes, not text.
        flagged
            .or_else(coded)
            .map(|(detail, ..)| *detail)
            .filter(|_| !property["isLocation"].is("Y"))
    }

    pub(crate) fn value(self, recipient: &Recipient) -> Option<String> {
        let destination = recipient.destination.as_ref();
        match self {
            Self::Name => Some(recipient.name.reveal().into()),
            Self::Email => recipient.email.as_ref().map(Email::reveal).map(String::from),
            Self::Phone => recipient.phone.as_ref().map(Phone::reveal).map(String::from),
            Self::Address => Some(destination?.reveal()),
            Self::PostalCode => destination?.postal_code.clone(),
            Self::City => destination?.city.clone(),
        }
    }
}

impl Bitrix {
    pub(crate) async fn site(&self) -> Result<String, SourceError> {
        if let Some(site) = &self.settings.site {
            return Ok(site.clone());
        }
        let sites = self.layout().await?.catalogs.into_iter().map(|catalog| catalog.site);
        Ok(sites.flatten().next().unwrap_or_else(|| "s1".into()))
    }

    /// Its id and its name.
    pub(crate) async fn person_type(&self) -> Result<(u64, String), SourceError> {
        let mut types = self.api.setup("sale.persontype.list").await?;
        types.retain(|it| !it["active"].is("N"));
        types.sort_by_key(|it| (it["sort"].id(), it["id"].id()));
        let named = types
            .iter()
            .filter_map(|it| Some((it["id"].id()?, text::line(&it["name"].text()?, 60))));
        let named: Vec<(u64, String)> = named.collect();
        let chosen =
            named.iter().find(|(id, _)| self.settings.person_type.is_none_or(|it| it == *id));
        chosen.cloned().ok_or_else(|| {
            SourceError(format!(
                "Bitrix has no such payer type; `person_type` is an id from {named:?}"
            ))
        })
    }

    /// The properties that hold a buyer's details, of one payer type or of all.
    pub(crate) async fn details(
        &self,
        person_type: Option<u64>,
    ) -> Result<Vec<(u64, Detail)>, SourceError> {
        let properties = self.api.setup("sale.property.list").await?;
        let own = properties.iter().filter(|it| {
            person_type
                .is_none_or(|id| it["personTypeId"].id() == Some(id) && !it["active"].is("N"))
        });
        Ok(own.filter_map(|property| property["id"].id().zip(Detail::of(property))).collect())
    }

    /// Bitrix's id for a configured method. None for the one that stands in for none.
    pub(crate) async fn method(
        &self,
        Methods(list, key): Methods,
        MethodName { id, name }: MethodName<'_>,
    ) -> Result<Result<Option<u64>, String>, SourceError> {
        if id == ARRANGED_ID {
            return Ok(Ok(None));
        }
        let methods = self.api.setup(list).await?;
        let active = methods.iter().filter(|it| !it["ACTIVE"].is("N"));
        let named =
            active.filter_map(|it| Some((it["ID"].id()?, text::line(&it["NAME"].text()?, 60))));
        let named: Vec<(u64, String)> = named.collect();
        let by_name = || named.iter().find(|(_, own)| own.to_lowercase() == name.to_lowercase());
        let found = named.iter().find(|(own, _)| own.to_string() == id).or_else(by_name);
        Ok(found.map(|(id, _)| Some(*id)).ok_or_else(|| {
            format!(
                "the {key} method {id:?} is not in Bitrix; give it an id or a name from {named:?}"
            )
        }))
    }
}
