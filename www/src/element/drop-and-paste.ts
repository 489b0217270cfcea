// Listens for tables that are dropped or pasted on an element, and gives their data to its scene.

import type { Player } from "../figure/player.ts";
import type { ChunkHost } from "./host.ts";

const isEditable = (event: Event): boolean => {
  const [target] = event.composedPath() as HTMLElement[];
  return target.isContentEditable || target.matches?.("input[type=text], input:not([type]), textarea");
};

interface TableInputListener {
  /** Whether the figure currently accepts data. */
  acceptsData(): boolean;
  /** Whether a drop beside it, or a paste with nothing in focus, is meant for it. */
  ownsPage(): boolean;
  onDragChange(isOver: boolean): void;
  onTable(input: File[] | File | string): void;
}

export function listenForTableInput(element: HTMLElement, signal: AbortSignal, listener: TableInputListener): void {
  const hasFile = (event: DragEvent): boolean =>
    listener.acceptsData() && Boolean(event.dataTransfer?.types.includes("Files"));
  const onDrag = (event: DragEvent): void => {
    if (!hasFile(event)) return;
    event.preventDefault();
    listener.onDragChange(event.type === "dragover");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (event.type === "drop" && files.length > 0) listener.onTable(files);
  };
  const onPageDrag = (event: DragEvent): void => {
    if (listener.ownsPage() && !event.defaultPrevented) onDrag(event);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    element.addEventListener(type, onDrag, { signal });
    document.addEventListener(type, onPageDrag, { signal });
  }

  // Browsers send a paste to the body when what has the focus cannot be edited.
  const onPaste = (event: ClipboardEvent): void => {
    const isTarget =
      element.matches(":focus-within") || (listener.ownsPage() && document.activeElement === document.body);
    // A spreadsheet offers an image of the cells beside their text.
    const input = event.clipboardData?.getData("text/plain") || event.clipboardData?.files[0];
    if (!input || !isTarget || !listener.acceptsData() || event.defaultPrevented || isEditable(event)) return;
    event.preventDefault();
    listener.onTable(input);
  };
  document.addEventListener("paste", onPaste, { signal });
}

/** See `ChunkHost.loadColumns`. */
export async function loadColumns(player: Player, ...args: Parameters<ChunkHost["loadColumns"]>): Promise<string> {
  const [names, categories, columns, signal] = args;
  const previousFingerprint = player.metadata.fingerprint;
  await player.change("load", names, categories, columns);
  const { fingerprint = "" } = player.metadata;
  const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
  if (!signal.aborted) await Promise.race([player.seek(player.step), aborted]);
  // Loading the data that a link was missing cannot be undone, and replaced no other data.
  if (!signal.aborted || !player.metadata.canUndo) return fingerprint;
  // The user may have changed a setting since the load, so it may take several undos.
  while (player.metadata.fingerprint === fingerprint && player.metadata.canUndo) {
    await player.change("undo");
    if (fingerprint === previousFingerprint) break;
  }
  throw signal.reason;
}
