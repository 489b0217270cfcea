// Opens the session that a link or the attributes describe, and then loads its data.

import type { SceneMetadata } from "../../generated/engine.js";
import { RemoteSession } from "../engine/client.ts";
import { prefersReducedMotion } from "../figure/environment.ts";
import type { Figure } from "../figure/figure.ts";
import { readMarker } from "../import/marker.ts";
import { type Attributes, DECLARATION_ATTRIBUTES, hasAnyAttribute } from "./attributes.ts";
import type { ChunkCommands } from "./chunk-commands.ts";
import { loadAuthoringChunk } from "./chunks.ts";

/** What to open, with the element's attributes as they were when it was requested. */
export interface SceneRequest {
  /** The part after `#`. It is empty for the default scene of `attributes.demo`. */
  link: string;
  attributes: Attributes;
  /** False for a link from the URL, from `loadScene` or from an earlier figure, which describes its scene fully. */
  isFromAttributes: boolean;
  isOnSite: boolean;
}

interface OpenedSession {
  session: RemoteSession;
  metadata: SceneMetadata;
  step: number;
  language?: string;
}

const hasDeclaration = ({ isFromAttributes, attributes }: SceneRequest): boolean =>
  isFromAttributes && hasAnyAttribute(attributes, DECLARATION_ATTRIBUTES);

/** The caller frees the session. */
export async function openSession(request: SceneRequest): Promise<OpenedSession> {
  const { link, attributes } = request;
  const authoring = hasDeclaration(request) ? loadAuthoringChunk() : undefined;
  authoring?.catch(() => {
    // It downloads beside the engine, and is awaited below.
  });
  const session = await RemoteSession.open(link ? "fromLink" : "open", link || (attributes.demo ?? ""));
  try {
    const declaredStep = await (await authoring)?.declareScene(session, attributes);
    const [metadata, linkedStep, language] = await Promise.all([
      session.call("metadata"),
      session.call("linkedStep"),
      session.call("linkedLanguage"),
    ]);
    return { session, metadata, step: declaredStep ?? linkedStep, language };
  } catch (error) {
    session.free();
    throw error;
  }
}

/** Loads the data of `src` or of the browser's storage. Resolves to whether the scene should play by itself. */
export async function loadInitialData(
  request: SceneRequest,
  figure: Figure,
  commands: ChunkCommands,
): Promise<boolean> {
  const { attributes, isOnSite } = request;
  const { player } = figure;
  const { source, schema, exercise } = player.metadata;
  const isMissing = source === "missing";
  const openedAtStart = player.t === 0;
  // Data that came in the link take precedence over `src`.
  if (attributes.src && source !== "loaded" && (request.isFromAttributes || isMissing)) {
    const finishDeclaration = async (): Promise<unknown> =>
      hasDeclaration(request) && (await loadAuthoringChunk()).finishDeclaration(player, attributes);
    // The parameters also apply to a table that the reader loads after `src` has failed.
    await commands.loadTable(new URL(attributes.src, document.baseURI), "script").finally(finishDeclaration);
  } else if (isMissing || (isOnSite && schema && !exercise.locksData && readMarker() !== null)) {
    await commands.restoreTable(!request.link && !hasDeclaration(request));
  }
  const showsAllDeclaredData = hasDeclaration(request) && !request.link && attributes.step === undefined;
  const isAtStart = isMissing ? player.t === 0 : openedAtStart || showsAllDeclaredData;
  // The page's URL restores its step, while an embed plays on from it.
  const shouldPlay = isAtStart || (!isOnSite && player.t < player.metadata.stepCount);
  return attributes.autoplay !== undefined && shouldPlay && !prefersReducedMotion() && !figure.message;
}
