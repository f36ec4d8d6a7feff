//! The message files, loaded.

use std::sync::OnceLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use icu_decimal::{DecimalFormatter, input::Decimal};
use icu_locale_core::Locale;
use shopwright_domain::Money;
use shopwright_shopping::Language;

pub(crate) struct Messages {
    pub(crate) bundle: FluentBundle<FluentResource>,
    locale: Locale,
}

pub(crate) fn file_of(language: Language) -> &'static str {
    match language {
        Language::English => include_str!("../messages/en.ftl"),
        Language::Russian => include_str!("../messages/ru.ftl"),
        Language::Spanish => include_str!("../messages/es.ftl"),
    }
}

impl Messages {
    pub(crate) fn of(language: Language) -> &'static Self {
        static LOADED: [OnceLock<Messages>; Language::ALL.len()] = [const { OnceLock::new() }; _];
        LOADED[language as usize].get_or_init(|| Self::load(language))
    }

    #[expect(clippy::expect_used, reason = "the files are compiled in, and a test loads them")]
    fn load(language: Language) -> Self {
        let code = language.code();
        let mut bundle =
            FluentBundle::new_concurrent(vec![code.parse().expect("it is a language's code")]);
        // A model would copy the invisible marks that isolate each value.
        bundle.set_use_isolating(false);
        let resource =
            FluentResource::try_new(file_of(language).into()).expect("the file is well formed");
        bundle.add_resource(resource).expect("each message stands once");
        Self { bundle, locale: code.parse().expect("it is a language's code") }
    }

    pub(crate) fn text(&self, id: &str, arguments: &FluentArgs<'_>) -> String {
        self.format(id, None, arguments).unwrap_or_else(|| id.to_owned())
    }

    pub(crate) fn advice(&self, id: &str, arguments: &FluentArgs<'_>) -> Option<String> {
        self.format(id, Some("model"), arguments)
    }

    /// The number of `amount`, with this language's separators.
    pub(crate) fn decimal(&self, amount: Money) -> String {
        let mut number = Decimal::from(amount.minor());
        number.multiply_pow10(-(amount.currency().decimals() as i16));
        match DecimalFormatter::try_new((&self.locale).into(), Default::default()) {
            Ok(formatter) => formatter.format(&number).to_string(),
            Err(_) => number.to_string(),
        }
    }

    fn format(
        &self,
        id: &str,
        attribute: Option<&str>,
        arguments: &FluentArgs<'_>,
    ) -> Option<String> {
        let message = self.bundle.get_message(id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = self.bundle.format_pattern(pattern, Some(arguments), &mut errors).into_owned();
        if !errors.is_empty() {
            tracing::error!("the message {id} is worded wrongly: {errors:?}");
        }
        Some(text)
    }
}
