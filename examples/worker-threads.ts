// Each thread has its own engine and its own RobotsCache, and owns the origins that hash to it.
// Nothing is shared: URLs go in as bytes and verdicts come back as bytes, both without a copy.

import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { Verdict } from "robotstxt-wasm";
import { RobotsCache, robotsUrl } from "robotstxt-wasm/cache";

interface SavedResponse {
  url: string;
  status: number;
  body: string;
}

const THREADS = 2;

function threadOf(url: string): number {
  let hash = 0;
  for (const character of robotsUrl(url))
    hash = (Math.imul(hash, 31) + character.charCodeAt(0)) >>> 0;
  return hash % THREADS;
}

async function allowedByThread(responses: SavedResponse[], urls: string[]): Promise<string[]> {
  const worker = new Worker(new URL(import.meta.url), { workerData: responses });
  const lines = new TextEncoder().encode(urls.join("\n"));
  worker.postMessage(lines, [lines.buffer]);
  const [verdicts] = (await once(worker, "message")) as [Uint8Array];
  await worker.terminate();
  return urls.filter((_, index) => verdicts[index] === Verdict.Allowed);
}

if (isMainThread) {
  const sites = Array.from({ length: 100 }, (_, number) => `https://site-${number}.example`);
  const responses = sites.map((url) => ({
    url,
    status: 200,
    body: "User-agent: *\nDisallow: /*0$",
  }));
  const frontier = sites.flatMap((site) =>
    Array.from({ length: 100 }, (_, page) => `${site}/${page}`),
  );
  const shares = Array.from({ length: THREADS }, (_, thread) =>
    allowedByThread(
      responses.filter(({ url }) => threadOf(url) === thread),
      frontier.filter((url) => threadOf(url) === thread),
    ),
  );
  console.log(
    `${(await Promise.all(shares)).flat().length} of ${frontier.length} URLs are allowed`,
  );
} else {
  const cache = new RobotsCache({ agent: "ExampleBot" });
  for (const response of workerData as SavedResponse[]) cache.set(response.url, response);
  parentPort?.on("message", (lines: Uint8Array) => {
    const verdicts = cache.peekLines(lines);
    parentPort?.postMessage(verdicts, [verdicts.buffer as ArrayBuffer]);
  });
}
