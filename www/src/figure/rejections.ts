// The reasons for which the element may discard a rejection.

import { EngineError } from "../engine/engine-error.ts";

/** Whether the engine trapped, ran out of memory or could not be downloaded, which ends the session. */
export const isCrash = (error: unknown): boolean =>
  error instanceof EngineError && ["ui.crashed", "ui.out-of-memory", "ui.unreachable"].includes(error.text.key);

/** A closed session needs no response, and `onCrash` displays a crash. Any other `error` is rethrown. */
export function ignoreSessionEnd(error: unknown): undefined {
  if ((error as Error).name !== "AbortError" && !isCrash(error)) throw error;
}

/** For a call that displays its own error in the figure before it rejects. */
export function ignoreDisplayedError(): undefined {}
