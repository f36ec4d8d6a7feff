import type { McpUiResourceCsp } from "@modelcontextprotocol/ext-apps/app-bridge";

/** An origin and no more: a declared host must not smuggle in a directive or markup. */
const ORIGIN = /^https?:\/\/[\w.*:[\]-]+$/;

/** The app's document under a policy that allows its own inline code and the declared images. */
export function confined(html: string, csp: McpUiResourceCsp | undefined): string {
  const origins = csp?.resourceDomains?.filter((origin) => ORIGIN.test(origin)) ?? [];
  const policy = [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    ["img-src data:", ...origins].join(" "),
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return html.replace(
    "<head>",
    `$&<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  );
}
