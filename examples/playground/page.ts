import type { Dialect } from "robotstxt-wasm";
import type { Finding } from "robotstxt-wasm/syntax";
import type { Analysis, Judged, Question } from "./analysis.js";
import { byId, element } from "./dom.js";
import { Editor } from "./editor.js";

const MOST_ROWS = 200;
const LONGEST_SHOWN_TEXT = 300;
/** A little more than the parser reads, so that it can tell that the file goes on. */
const MOST_OPENED_BYTES = 4 * 2 ** 20 + 4;

const source = byId<HTMLTextAreaElement>("source");
const opener = byId<HTMLInputElement>("open");
const agent = byId<HTMLInputElement>("agent");
const dialect = byId<HTMLSelectElement>("dialect");
const urls = byId<HTMLTextAreaElement>("urls");

const editor = new Editor(source, byId("painted"));
const worker = new Worker(new URL("analysis-worker.js", import.meta.url), { type: "module" });

let openedBytes: Uint8Array | undefined;
let state: "idle" | "busy" | "outdated" = "idle";

/** At most one question is out, so fast typing never builds a queue. */
function ask(): void {
  if (state !== "idle") {
    state = "outdated";
    return;
  }
  state = "busy";
  const question: Question = {
    text: source.value,
    bytes: openedBytes,
    agent: agent.value.trim(),
    dialect: dialect.value as Dialect,
    urls: urls.value,
  };
  worker.postMessage(question);
}

worker.onmessage = ({ data }: MessageEvent<Analysis>): void => {
  const isOutdated = state === "outdated";
  state = "idle";
  if (isOutdated) ask();
  else show(data);
};

worker.onerror = ({ message }: ErrorEvent): void => {
  state = "idle";
  byId("notes").textContent = `The file could not be analysed. ${message ?? ""}`;
};

function show({ findings, verdicts, notes }: Analysis): void {
  editor.mark(
    findings,
    verdicts.map(({ rule }) => rule?.line),
  );
  byId("notes").textContent = notes.join(" ");
  showList(
    "findings",
    findings,
    findingRow,
    findings.length === 0 ? "None" : `${findings.length.toLocaleString("en")} found`,
  );
  const allowedCount = verdicts.filter(({ verdict }) => verdict === "allowed").length;
  showList("verdicts", verdicts, verdictRow, `${allowedCount} of ${verdicts.length} allowed`);
}

function showList<Item>(
  id: string,
  items: readonly Item[],
  toRow: (item: Item) => HTMLElement,
  summary: string,
): void {
  byId(`${id}-summary`).textContent =
    items.length > MOST_ROWS ? `${summary}; the first ${MOST_ROWS} are listed` : summary;
  byId(id).replaceChildren(
    ...items.slice(0, MOST_ROWS).map((item) => element("li", "", toRow(item))),
  );
}

function row(label: string, text: string, detail: string, onChoose?: () => void): HTMLElement {
  const shorten = (long: string): string =>
    long.length > LONGEST_SHOWN_TEXT ? `${long.slice(0, LONGEST_SHOWN_TEXT)}…` : long;
  const made = element(
    onChoose ? "button" : "div",
    "row",
    element("b", label, label),
    element("span", "", shorten(text)),
    element("small", "", shorten(detail)),
  );
  if (onChoose) made.addEventListener("click", onChoose);
  return made;
}

function findingRow({ severity, message, code, line, column, start, end }: Finding): HTMLElement {
  return row(severity, message, `line ${line}, ${code}`, () =>
    editor.goTo(line, column, end - start),
  );
}

function verdictRow({ verdict, url, rule }: Judged): HTMLElement {
  if (rule === null)
    return row(
      verdict,
      url,
      verdict === "invalid" ? "longer than 64 KiB, or not valid text" : "no rule decides",
    );
  return row(
    verdict,
    url,
    `line ${rule.line}, ${rule.action === "allow" ? "Allow" : "Disallow"}: ${rule.pattern}`,
    () => editor.goTo(rule.line),
  );
}

function changeSource(bytes: Uint8Array | undefined): void {
  openedBytes = bytes;
  editor.reread();
  ask();
}

source.addEventListener("input", () => changeSource(undefined));
opener.addEventListener("change", async () => {
  const file = opener.files?.[0];
  if (file === undefined) return;
  const bytes = new Uint8Array(await file.slice(0, MOST_OPENED_BYTES).arrayBuffer());
  source.value = new TextDecoder().decode(bytes);
  // Otherwise choosing the same file again would do nothing.
  opener.value = "";
  changeSource(bytes);
});
for (const field of [agent, dialect, urls]) field.addEventListener("input", ask);
ask();
