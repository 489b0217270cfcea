// Describes an error to the user.

import { EngineError } from "../engine/engine-error.ts";
import { createMessage, type Language, type MessageDescriptor, type Texts } from "../i18n/texts.ts";
import { getFallbackTexts, loadAllTexts } from "./text-tables.ts";

export interface Failure {
  texts: Texts;
  text: MessageDescriptor;
  /** A button's label, and the link that it opens. */
  remedy?: [label: string, link: string];
}

const describeDownloadError = (error: unknown): MessageDescriptor =>
  createMessage("ui.unreachable", (error as Error).message);

/** The message for `error`. If the strings cannot be downloaded, the message says that instead. */
export async function describeError(error: unknown, language: Language, demo?: string): Promise<Failure> {
  try {
    return {
      texts: await loadAllTexts(language, demo),
      text: error instanceof EngineError ? error.text : describeDownloadError(error),
    };
  } catch (textsError) {
    return {
      texts: getFallbackTexts(language),
      text: describeDownloadError(error instanceof EngineError ? textsError : error),
    };
  }
}

/** What the user can do after `link` failed with the message `text`. `demo` is the element's attribute. */
export function chooseRemedy({ key }: MessageDescriptor, link: string, demo: string | null): Failure["remedy"] {
  if (["ui.unreachable", "ui.dataset-unreachable", "ui.crashed", "ui.out-of-memory"].includes(key))
    return ["ui.retry", link];
  return link && demo && key !== "ui.no-webassembly" ? ["ui.open-default", ""] : undefined;
}
