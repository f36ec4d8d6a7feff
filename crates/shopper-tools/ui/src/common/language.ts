export const LANGUAGES = { en: "English", ru: "Русский", es: "Español" };

export type Language = keyof typeof LANGUAGES;

/** The language of a locale such as `es-MX`, or English if it is not spoken here. */
export function languageOf(locale: string): Language {
  const code = locale.toLowerCase().split("-")[0] ?? "";
  return Object.hasOwn(LANGUAGES, code) ? (code as Language) : "en";
}
