// The share chunk: the Share dialog, and the element's `export`.

import type { ChunkHost } from "../element/host.ts";
import { Dialog } from "./dialog.ts";
import { EXPORTERS, type Format } from "./exporters.ts";
import { describeError, takeSnapshot } from "./snapshot.ts";

const hostsWithDialog = new WeakSet<ChunkHost>();

/** Resolves when the dialog has been closed. */
export async function share(host: ChunkHost, tab?: string): Promise<void> {
  if (hostsWithDialog.has(host)) return;
  hostsWithDialog.add(host);
  try {
    host.pause();
    let dialog: Dialog | undefined = new Dialog(await takeSnapshot(host), tab);
    while (dialog) dialog = await dialog.show();
  } finally {
    hostsWithDialog.delete(host);
  }
}

export async function exportAs(host: ChunkHost, format: string): Promise<Blob> {
  const snapshot = await takeSnapshot(host);
  const { texts } = snapshot;
  if (!Object.hasOwn(EXPORTERS, format)) {
    throw new Error(texts.format("share.bad-format", String(format), Object.keys(EXPORTERS).join(", ")));
  }
  return EXPORTERS[format as Format](snapshot, { signal: host.closeSignal }, { theme: host.theme }).catch((cause) => {
    throw new Error(texts.format("share.failed", describeError(cause, texts)), { cause });
  });
}
