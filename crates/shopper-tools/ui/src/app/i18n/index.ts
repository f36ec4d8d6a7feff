import { languageOf } from "../../common/language";
import type { Failure } from "../../common/results";
import { useValue, Value } from "../../common/value";
import { en } from "./en";
import { es } from "./es";
import { ru } from "./ru";

function localized(locale: string) {
  const t = { en, es, ru }[languageOf(locale)];
  const numbers = new Intl.NumberFormat(locale);
  const ratings = new Intl.NumberFormat(locale, {
    minimumFractionDigits: 1,
    maximumFractionDigits: 1,
  });
  return {
    t,
    number: (value: number) => numbers.format(value),
    rating: (value: number) => ratings.format(value),
    // Some locales round a currency more than its stores do, and an amount must stay exact.
    money: (amount: number, currency: string) =>
      amount.toLocaleString(locale, { style: "currency", currency, maximumFractionDigits: 4 }),
    /** The name of a facet, option or preference. A catalog's own names are kept. */
    label: (name: string) =>
      wordFor(t.labels, name) ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "),
    failure: ({ code, refusal, message }: Failure) =>
      wordFor(t.failures, code) ?? refusal?.text ?? message,
  };
}

function wordFor(words: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(words, key) ? words[key] : undefined;
}

export type I18n = ReturnType<typeof localized>;

const current = new Value(localized("en"));

export function setLocale(tag: string): void {
  const locale = tag.replaceAll("_", "-");
  try {
    current.set(localized(locale));
    document.documentElement.lang = languageOf(locale);
  } catch (error) {
    console.warn(`The locale ${tag} is ignored.`, error);
  }
}

export function useI18n(): I18n {
  return useValue(current);
}
