import { applyDocumentTheme, type McpUiTheme } from "@modelcontextprotocol/ext-apps";
import { useEffect, useState, useSyncExternalStore } from "react";
import { languageOf, type Language } from "../common/language";

const dark = matchMedia("(prefers-color-scheme: dark)");

function onSystemTheme(listener: () => void): () => void {
  dark.addEventListener("change", listener);
  return () => dark.removeEventListener("change", listener);
}

/** The system's theme and the browser's language, until the visitor picks others. */
export function useAppearance() {
  const systemTheme = useSyncExternalStore<McpUiTheme>(onSystemTheme, () =>
    dark.matches ? "dark" : "light",
  );
  const [pickedTheme, setTheme] = useState<McpUiTheme>();
  const [locale, setLocale] = useState(navigator.language);
  const [theme, language] = [pickedTheme ?? systemTheme, languageOf(locale)];
  useEffect(() => {
    applyDocumentTheme(theme);
    document.documentElement.lang = language;
  }, [theme, language]);
  // The browser's own region is kept for its own language.
  const setLanguage = (picked: Language) =>
    setLocale(navigator.languages.find((tag) => tag.startsWith(picked)) ?? picked);
  return { theme, setTheme, locale, language, setLanguage };
}
