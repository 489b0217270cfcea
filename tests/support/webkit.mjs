// Drives WebKit over plain WebDriver, on a virtual display where it has no headless mode.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../www/bin/server.js";
import { PROGRAMS, requireProgram } from "./programs.mjs";

const TIMEOUT_MS = 120_000;

async function startDisplay(children) {
  if (!PROGRAMS.XVFB) return {};
  const xvfb = spawn(requireProgram("XVFB"), ["-displayfd", "1", "-screen", "0", "1280x900x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  children.push(xvfb);
  const [number] = await once(xvfb.stdout, "data", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return { DISPLAY: `:${String(number).trim()}`, GDK_BACKEND: "x11" };
}

/** Resolves to a function that sends one WebDriver command. */
async function startDriver(children) {
  const env = { ...process.env, ...(await startDisplay(children)) };
  // The driver cannot choose a free port itself.
  const { url, close } = await listen(() => {}, 0);
  close();
  children.push(spawn(requireProgram("WEBKIT_DRIVER"), [`--port=${new URL(url).port}`], { env, stdio: "ignore" }));
  const deadline = Date.now() + TIMEOUT_MS;
  // The connection is refused until the driver listens.
  while (!(await fetch(`${url}status`).catch(() => false))) {
    if (Date.now() > deadline) throw new Error("WebKit's driver did not start");
    await sleep(50);
  }
  return async (method, path, body) => {
    const response = await fetch(url + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  };
}

export async function openInWebKit(url) {
  const children = [];
  const killChildren = () => {
    for (const child of children.reverse()) child.kill();
  };
  try {
    const send = await startDriver(children);
    const capabilities = { alwaysMatch: { timeouts: { script: TIMEOUT_MS } } };
    const session = `session/${(await send("POST", "session", { capabilities })).sessionId}`;
    await send("POST", `${session}/url`, { url });
    return {
      async evaluate(fn, argument) {
        // As text both ways, so that the driver's own JSON cannot round a number.
        const script = `return (async () => JSON.stringify({ value: await (${fn})(${JSON.stringify(argument)}) }))()`;
        return JSON.parse(await send("POST", `${session}/execute/sync`, { script, args: [] })).value;
      },
      close: () => send("DELETE", session).finally(killChildren),
    };
  } catch (error) {
    killChildren();
    throw error;
  }
}
