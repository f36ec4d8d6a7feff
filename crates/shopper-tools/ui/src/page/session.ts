import { ENDPOINT } from "./endpoint";

// Tenants share an origin but no shoppers, so each endpoint has a token of its own.
const KEY = `shopwright.sessionToken:${ENDPOINT.pathname}`;

// A browser may refuse storage. The guest then lasts as long as the page.

export function savedToken(): string | undefined {
  try {
    return localStorage.getItem(KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

export function saveToken(token: string | undefined): void {
  try {
    if (token) localStorage.setItem(KEY, token);
    else localStorage.removeItem(KEY);
  } catch (error) {
    console.warn("The cart will not outlive this page.", error);
  }
}
