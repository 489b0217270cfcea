// The worker's script. Its first reply is the handshake, which shows that a compiled module can reach it.

import { createRequestHandler } from "./service.ts";

self.onmessage = () => {
  const handleRequest = createRequestHandler((reply, transfer) => postMessage(reply, { transfer }));
  self.onmessage = ({ data: request }) => handleRequest(request);
  postMessage("ready");
};
