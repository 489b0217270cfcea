// What the Share dialog provides to its parts.

import type { Frame } from "../../generated/engine.js";
import type { MessageArgument, MessageDescriptor } from "../i18n/texts.ts";
import type { Snapshot } from "./snapshot.ts";

export interface DialogContext {
  readonly snapshot: Snapshot;
  readonly closeSignal: AbortSignal;
  /** The snapshot's frame, once it is computed. It lists the panels. */
  readonly frame?: Frame;
  /** The key of what was just copied to the clipboard. */
  readonly copiedKey?: string;
  render(): void;
  renderMessage(message: string | MessageDescriptor, ...args: MessageArgument[]): unknown;
  showError(message: MessageDescriptor | undefined): void;
  /** Renders the dialog when `task` resolves, or shows why it was rejected. */
  trackTask(task: Promise<unknown>): void;
  /** Resolves to whether the browser allowed `write`. */
  copyToClipboard(key: string, write: () => Promise<void>): Promise<boolean>;
  openFileTab(): void;
  cancelDownload(): void;
}
