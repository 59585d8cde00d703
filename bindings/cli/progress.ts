import { clearStatus, showStatus } from "./terminal.js";

/** A run shorter than this shows nothing. */
const INTERVAL_MS = 500;

/** Keeps a status line on a terminal's standard error while the work lasts. */
export async function withProgress<Result>(
  describe: (seconds: number) => string,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  const start = performance.now();
  const timer = setInterval(
    () => showStatus(describe((performance.now() - start) / 1000)),
    INTERVAL_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(timer);
    clearStatus();
  }
}
