#!/usr/bin/env node
// The `bayescope` command: serves the built site on this machine.
// @ts-check

import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createStaticHandler, listen } from "./server.js";

const DEFAULT_PORT = 8470;
const USAGE = `Usage: bayescope [--port NUMBER]

Serves the Bayescope site to this machine only, on port ${DEFAULT_PORT} or, if that is taken, any free one.`;

async function main() {
  const { values } = parseArgs({ options: { port: { type: "string" }, help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(USAGE);
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) <= 65535)) {
    throw new Error(`--port must be an integer from 0 to 65535, not "${values.port}"`);
  }
  const site = createStaticHandler(fileURLToPath(new URL("../../dist", import.meta.url)));
  // Falls back to any free port if the default port is in use.
  const { url } = await (values.port === undefined
    ? listen(site, DEFAULT_PORT).catch(() => listen(site, 0))
    : listen(site, Number(values.port)));
  console.log(`Bayescope is at ${url} (Ctrl+C stops it)`);
}

main().catch((/** @type {Error} */ error) => {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 1;
});
