// A catalog's URLs are untrusted, so only known schemes pass.

export function isWebUrl(url: string | null | undefined): url is string {
  return /^https?:\/\//i.test(url ?? "");
}

export function isImageUrl(url: string): boolean {
  return /^data:image\/svg\+xml[;,]/.test(url) || isWebUrl(url);
}
