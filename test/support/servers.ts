import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(server) {
  const sockets = new Set<{ destroy(): void }>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

export async function httpSite(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  return { origin: `http://127.0.0.1:${await listen(server)}`, requests };
}

/** Writes for as long as the other end reads. */
export function writeForever(stream, text) {
  const write = () => {
    while (!stream.destroyed && stream.write(text.repeat(1000)));
  };
  stream.on("drain", write);
  write();
}
