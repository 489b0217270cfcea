// A chunk or a string table could not be downloaded, so trying again may succeed.

export class DownloadError extends Error {}

export function throwDownloadError(cause: Error): never {
  throw new DownloadError(cause.message, { cause });
}
