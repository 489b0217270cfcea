// A figure's scene at one instant. Every link, snippet and export is made from one, whatever the figure does later.

import type { Frame, SceneMetadata } from "../../generated/engine.js";
import type { ChunkHost } from "../element/host.ts";
import type { RemoteSession } from "../engine/client.ts";
import { isMessageDescriptor, type Texts } from "../i18n/texts.ts";
import { getLinkPrefix, getSiteUrl } from "./site.ts";

export interface Snapshot {
  host: ChunkHost;
  texts: Texts;
  metadata: SceneMetadata;
  step: number;
  /** The scene's part of a link, with any loaded data. */
  scene: string;
  /** Tells this scene from others, and is short even for a large dataset. */
  sceneKey: string;
  /** What precedes the scene in a link, if any page can open one. */
  linkPrefix?: string;
  siteUrl?: string;
}

export interface TaskContext {
  signal: AbortSignal;
  onProgress?(fraction: number): void;
}

async function getSceneKey(session: RemoteSession): Promise<string> {
  const [link, { names, categories }] = await Promise.all([
    session.call("link", 0, "", false),
    session.call("metadata"),
  ]);
  return JSON.stringify([link, names, categories]);
}

export async function takeSnapshot(host: ChunkHost): Promise<Snapshot> {
  const { element, session, step, language } = host;
  // The engine answers these calls in order, so no change comes between them.
  const [metadata, scene, sceneKey, texts, linkPrefix] = await Promise.all([
    session.call("metadata"),
    session.call("link", step, language, true),
    getSceneKey(session),
    host.loadTexts("share"),
    getLinkPrefix(element, host.metadata.demo, host.assets.getDirectoryUrl()),
  ]);
  return { host, texts, metadata, step, scene, sceneKey, linkPrefix, siteUrl: getSiteUrl(element) };
}

/** Calls `use` with a session of its own, since drawing at another size would disturb the figure's. */
export async function withSessionCopy<T>(
  { host, scene }: Snapshot,
  { signal }: TaskContext,
  use: (session: RemoteSession) => Promise<T>,
): Promise<T> {
  const session = await host.openSession(scene);
  const free = (): void => session.free();
  signal.addEventListener("abort", free);
  try {
    signal.throwIfAborted();
    return await use(session);
  } finally {
    signal.removeEventListener("abort", free);
    free();
  }
}

/** Runs a read-only `query` on the figure's session, which has computed its step already, or on a copy if it has changed. */
export async function querySnapshot<T>(
  snapshot: Snapshot,
  task: TaskContext,
  query: (session: RemoteSession) => Promise<T>,
): Promise<T> {
  const { session } = snapshot.host;
  const isUnchanged = async (): Promise<boolean> => (await getSceneKey(session)) === snapshot.sceneKey;
  if (await isUnchanged()) {
    const result = await query(session);
    if (await isUnchanged()) return result;
  }
  return withSessionCopy(snapshot, task, query);
}

/** Uses a message and not a timer, which a hidden tab would delay by a second. */
export async function yieldToEventLoop({ signal }: TaskContext): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
  signal.throwIfAborted();
}

export function describeError(error: unknown, texts: Texts): string {
  const { text, message } = error as Error & { text?: unknown };
  return isMessageDescriptor(text) ? texts.format(text) : message;
}

/** The primary panels among `visibleIds`, or all of those if none is primary. */
export function getPrimaryPanelIds(frame: Frame, visibleIds: string[]): string[] {
  const primary = frame.panels.filter(({ id, kind }) => kind !== "minor" && visibleIds.includes(id));
  return primary.length > 0 ? primary.map(({ id }) => id) : visibleIds;
}

export const isLoopbackUrl = (url: string): boolean =>
  /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(url).hostname);

/** Whether the scene shows a table that was loaded here, or that came in a link. */
export const hasUserData = ({ source }: SceneMetadata): boolean => source === "loaded" || source === "linked";
