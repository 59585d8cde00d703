import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const folder = process.env.ROBOTS_TEST_DATA;

export const lacksData = !folder;

export function readRecords(name) {
  const stored = readFileSync(join(folder, name));
  const text = (name.endsWith(".gz") ? gunzipSync(stored) : stored).toString();
  return text
    .trim()
    .split("\n")
    .map((line) => {
      const record = JSON.parse(line);
      return record.bodyBase64 === undefined
        ? record
        : { ...record, body: Buffer.from(record.bodyBase64, "base64") };
    });
}

export const realFiles = () => readRecords("real-files.jsonl.gz");
