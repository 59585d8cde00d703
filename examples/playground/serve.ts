// npm run playground
// The page is static: any web server can host build/playground/.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const DEFAULT_PORT = 8309;
const FILES = new Map([
  ["/", ["index.html", "text/html"]],
  ["/style.css", ["style.css", "text/css"]],
  ["/page.js", ["page.js", "text/javascript"]],
  ["/analysis-worker.js", ["analysis-worker.js", "text/javascript"]],
]);

const server = createServer(async (request, response) => {
  const [name, type] = FILES.get(request.url?.split("?")[0] ?? "") ?? [];
  if (name === undefined) response.writeHead(404).end();
  else
    response
      .writeHead(200, { "content-type": `${type}; charset=utf-8` })
      .end(await readFile(`build/playground/${name}`));
});

server.listen(Number(process.env.PORT ?? DEFAULT_PORT), "127.0.0.1", () => {
  console.log(`The tester is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
