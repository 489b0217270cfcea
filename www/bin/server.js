// Serves a directory on loopback as a good static host would: compressed, and readable from other origins.
// @ts-check

import { once } from "node:events";
import { createServer, STATUS_CODES } from "node:http";
import compression from "compression";
import serveStatic from "serve-static";

/**
 * @param {string} directory
 * @returns {import("node:http").RequestListener}
 */
export function createStaticHandler(directory) {
  const compress = /** @type {ReturnType<typeof serveStatic>} */ (compression());
  const send = serveStatic(directory, { fallthrough: false });
  return (request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    compress(request, response, () =>
      send(request, response, (error) => {
        const status = error?.status ?? 404;
        if (response.headersSent) response.destroy();
        else response.writeHead(status, { "Content-Type": "text/plain" }).end(STATUS_CODES[status]);
      }),
    );
  };
}

/**
 * @param {import("node:http").RequestListener} listener
 * @param {number} port 0 takes any free port.
 * @returns {Promise<{ url: string, close: () => void }>} `url` ends in a slash.
 */
export async function listen(listener, port) {
  const server = createServer(listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() };
}
