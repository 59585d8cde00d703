import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export function tempFile(contents, name = "robots.txt") {
  const folder = mkdtempSync(join(tmpdir(), "robotstxt-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export function start(args, nodeFlags = [], env = {}) {
  const child = spawn(process.execPath, [...nodeFlags, CLI, ...args], {
    env: { ...process.env, ...env },
  });
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill());
  return child;
}

export async function finish(child) {
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { status, stdout, stderr };
}

export function robotstxt(args, input: string | Buffer = "", nodeFlags = [], env = {}) {
  const child = start(args, nodeFlags, env);
  child.stdin.end(input);
  return finish(child);
}

/** Node flags that make the command take both its outputs for terminals. */
export const ON_A_TERMINAL = [
  "--import",
  "data:text/javascript,process.stdout.isTTY=process.stderr.isTTY=true",
];
