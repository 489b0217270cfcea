// Finds the programs that the browser tests need, and decides which browser engines a run uses.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

/**
 * `packages` are alternative names in apt, preferred first. `names` are looked up in `PATH`, unless absolute, and
 * `windowsPaths` in the directories that Windows installs programs into.
 */
export const PROGRAMS = {
  CHROMIUM: {
    // The shell has no browser interface, and opens a page in less than half the CPU time.
    packages: ["chromium-headless-shell", "chromium"],
    names: [
      "chromium-headless-shell",
      "chromium",
      "google-chrome",
      "chromium-browser",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    ],
    windowsPaths: ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"],
  },
  FIREFOX: {
    packages: ["firefox-esr", "firefox"],
    names: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
    windowsPaths: ["Mozilla Firefox/firefox.exe"],
  },
  WEBKIT_DRIVER: { packages: ["webkitgtk-webdriver", "webkit2gtk-driver"], names: ["WebKitWebDriver", "safaridriver"] },
  ...(process.platform === "linux" && { XVFB: { packages: ["xvfb"], names: ["Xvfb"] } }),
};

/** The keys of `PROGRAMS` that each browser engine needs. */
export const ENGINE_PROGRAMS = {
  chromium: ["CHROMIUM"],
  firefox: ["FIREFOX"],
  webkit: ["WEBKIT_DRIVER", "XVFB"].filter((key) => key in PROGRAMS),
};

/** Whether a missing browser fails the run. Otherwise its tests are skipped, and the run names it. */
export const requiresAllBrowsers = (platform = process.platform, env = process.env) =>
  platform === "linux" && Boolean(env.CI);

export function findProgram(key, env = process.env) {
  const { names, windowsPaths = [] } = PROGRAMS[key];
  const resolveAll = (directories, paths) =>
    paths.flatMap((path) => directories.filter(Boolean).map((directory) => resolve(directory, path)));
  const searchPath = (env.PATH ?? "").split(delimiter);
  const override = env[`BAYESCOPE_${key}`];
  const installDirectories = [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA];
  const candidates = override
    ? resolveAll(searchPath, [override])
    : [...resolveAll(searchPath, names), ...resolveAll(installDirectories, windowsPaths)];
  return candidates.find(existsSync);
}

export function describeMissingProgram(key) {
  const { names, packages } = PROGRAMS[key];
  const hint = process.platform === "linux" ? ` (apt package ${packages.join(" or ")})` : "";
  return `${names[0]} was not found: install it${hint}, or set BAYESCOPE_${key} to its path`;
}

export function requireProgram(key) {
  const path = findProgram(key);
  if (!path) throw new Error(describeMissingProgram(key));
  return path;
}
