// `/t/shop` must resolve as `/t/shop/` does.
const folder = location.pathname.replace(/\/?$/, "/");

/** The MCP endpoint beside this page. */
export const ENDPOINT = new URL(`${folder}mcp`, location.origin);
