import { ENDPOINT } from "./endpoint";
import type { Messages } from "./messages";

export function Clients({ t }: { t: Messages }) {
  const url = ENDPOINT.href;
  const config = { mcpServers: { shopwright: { type: "http", url } } };
  return (
    <section aria-label={t.connect}>
      <h2>{t.connect}</h2>
      <Snippet name={t.address} code={url} />
      <Snippet name="Claude Code" code={`claude mcp add --transport http shopwright ${url}`} />
      <Snippet name="mcp.json" code={JSON.stringify(config)} />
      <Snippet name="MCP Inspector" code="npx @modelcontextprotocol/inspector" />
      <p className="muted">{t.inspectorHint}</p>
    </section>
  );
}

function Snippet({ name, code }: { name: string; code: string }) {
  return (
    <>
      <h3>{name}</h3>
      <pre className="snippet">{code}</pre>
    </>
  );
}
