import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { suite, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Shop } from "./support/shop.ts";

const CLI = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));
const BASELINE = fileURLToPath(import.meta.resolve("./conformance-baseline.yml"));

// The other scenarios need fixture tools, or transport sessions, which the server does not keep.
const SCENARIOS = {
  "2026-07-28": [
    "server-stateless",
    "http-header-validation",
    "tools-list",
    "resources-list",
    "sep-2164-resource-not-found",
    "caching",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
  ],
  "2025-11-25": [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "dns-rebinding-protection",
  ],
};

function runScenario(url: URL, version: string, scenario: string) {
  const args = [
    ...["server", "--url", url.href, "--expected-failures", BASELINE],
    ...["--spec-version", version, "--scenario", scenario],
  ];
  return new Promise<{ ok: boolean; report: string }>((resolve) => {
    execFile(process.execPath, [CLI, ...args], { timeout: 60_000 }, (error, stdout, stderr) =>
      resolve({ ok: !error, report: stdout + stderr }),
    );
  });
}

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  suite(`conformance to MCP ${version}`, () => {
    for (const scenario of scenarios) {
      test(scenario, async (t) => {
        const { ok, report } = await runScenario(await new Shop(t).listen(), version, scenario);
        assert.ok(ok, report);
        // The suite also exits 0 when it skips a scenario.
        assert.ok(/Passed: [1-9]/.test(report), `No check passed:\n${report}`);
      });
    }
  });
}
