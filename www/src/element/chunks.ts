// Downloads the element's on-demand chunks. A failure is a `DownloadError`.

import { throwDownloadError } from "./download-error.ts";
import type { DataChunk, ShareChunk } from "./host.ts";

export const loadDataChunk = (): Promise<DataChunk> => import("../import/index.ts").catch(throwDownloadError);
export const loadShareChunk = (): Promise<ShareChunk> => import("../share/index.ts").catch(throwDownloadError);
export const loadDeferredChunk = () => import("../figure/deferred/index.ts").catch(throwDownloadError);
export const loadAuthoringChunk = () => import("./authoring/index.ts").catch(throwDownloadError);
