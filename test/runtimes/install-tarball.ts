import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Packs the package and installs it in a new project outside the checkout, beside the fixtures. */
export default function setUp({ provide }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "robotstxt-runtimes-")));
  execFileSync("npm", ["pack", "--pack-destination", folder], { stdio: "pipe" });
  const tarball = join(folder, readdirSync(folder)[0]);
  const project = join(folder, "project");
  cpSync("test/runtimes/fixtures", project, { recursive: true });
  cpSync("examples/worker/worker.ts", join(project, "example-worker.ts"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", tarball], { cwd: project, stdio: "pipe" });
  provide("installed", { folder, tarball, project });
  return () => rmSync(folder, { recursive: true });
}
