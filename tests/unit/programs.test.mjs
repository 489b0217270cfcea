// Which browsers a test run uses and requires.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findProgram, requiresAllBrowsers } from "../support/programs.mjs";
import { resolveRepositoryPath } from "../support/server.mjs";

test("only CI on Linux requires every browser", () => {
  const runs = [
    ["linux", { CI: "true" }],
    ["linux", {}],
    ["darwin", { CI: "true" }],
    ["win32", { CI: "true" }],
  ];
  assert.deepEqual(
    runs.map((run) => requiresAllBrowsers(...run)),
    [true, false, false, false],
  );
});

test("Edge in its Windows install directory substitutes for Chromium", { skip: process.platform === "darwin" }, (t) => {
  const directory = mkdtempSync(join(tmpdir(), "bayescope-programs-"));
  t.after(() => rmSync(directory, { recursive: true }));
  const edge = join(directory, "Microsoft/Edge/Application/msedge.exe");
  mkdirSync(dirname(edge), { recursive: true });
  writeFileSync(edge, "");
  const env = { "ProgramFiles(x86)": directory };
  assert.deepEqual([findProgram("CHROMIUM", env), findProgram("FIREFOX", env)], [edge, undefined]);
});

test("a run names a missing browser, and fails for it only where it is required", () => {
  const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
  const args = [
    resolveRepositoryPath("tests/support/run-tests.mjs"),
    fileURLToPath(new URL("scale.test.mjs", import.meta.url)),
  ];
  for (const CI of ["", "true"]) {
    const env = { ...inherited, CI, BAYESCOPE_FIREFOX: "absent", BAYESCOPE_WEBKIT_DRIVER: "absent" };
    const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
    assert.match(stderr, /Not tested in firefox: .*BAYESCOPE_FIREFOX.*\nNot tested in webkit/);
    assert.equal(status, CI && process.platform === "linux" ? 1 : 0);
  }
});
