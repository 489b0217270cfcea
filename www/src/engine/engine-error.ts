// The error type for failures that are shown to the user.

import type { MessageDescriptor } from "../i18n/texts.ts";

/** An error whose message is an entry in the string tables. */
export class EngineError extends Error {
  readonly text: MessageDescriptor;

  constructor(text: MessageDescriptor, message: string = text.key) {
    super(message);
    this.text = text;
  }
}

export const createAbortError = (): DOMException => new DOMException("The scene was closed", "AbortError");
