// Encryption keys that last as long as the browsing session. Each is in the `sessionStorage` of the tabs that use it.
//
// A tab holds a shared lock for each of its keys, so that another tab can tell whether a request will be answered.

const PREFIX = "bayescope-key:";
const ALGORITHM = { name: "AES-GCM", length: 256 };
/** A tab that holds the lock may be frozen, or closing. */
const REPLY_TIMEOUT_MS = 3000;

const lockedNames = new Set<string>();
let channel: BroadcastChannel | undefined;

/** Makes this tab's keys available to the site's other tabs. */
export function shareSessionKeys(): void {
  if (!isSecureContext) return;
  channel ??= new BroadcastChannel(PREFIX);
  channel.onmessage = ({ data }) => {
    const key = data.request?.startsWith(PREFIX) && sessionStorage.getItem(data.request);
    if (key) channel?.postMessage({ name: data.request, key });
  };
  for (const name of Object.keys(sessionStorage)) {
    if (!name.startsWith(PREFIX) || lockedNames.has(name)) continue;
    lockedNames.add(name);
    // The browser releases the lock when the page goes.
    void navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {}));
  }
}

/** Whether this tab or another open one has the key `id`. */
export async function hasSessionKey(id: string): Promise<boolean> {
  if (sessionStorage.getItem(PREFIX + id)) return true;
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === PREFIX + id);
}

export async function createSessionKey(id: string): Promise<CryptoKey> {
  const key = await crypto.subtle.generateKey(ALGORITHM, true, ["encrypt"]);
  const { k } = await crypto.subtle.exportKey("jwk", key);
  sessionStorage.setItem(PREFIX + id, k as string);
  shareSessionKeys();
  return key;
}

/** Resolves to undefined once the session that created the key has ended. */
export async function getSessionKey(id: string): Promise<CryptoKey | undefined> {
  if (!(await hasSessionKey(id))) return;
  const name = PREFIX + id;
  const k = sessionStorage.getItem(name) ?? (await requestKey(name));
  if (!k) return;
  sessionStorage.setItem(name, k);
  shareSessionKeys();
  return crypto.subtle.importKey("jwk", { kty: "oct", k }, ALGORITHM, false, ["decrypt"]);
}

function requestKey(name: string): Promise<string | undefined> {
  const requests = new BroadcastChannel(PREFIX);
  return new Promise<string | undefined>((resolve) => {
    requests.onmessage = ({ data }) => data.name === name && resolve(data.key);
    requests.postMessage({ request: name });
    setTimeout(resolve, REPLY_TIMEOUT_MS);
  }).finally(() => requests.close());
}
