import { isSuccess, NOT_MODIFIED, PARTIAL_CONTENT } from "../cache/status.js";
import type { Capture } from "./capture.js";
import { KeyIndex } from "./key-index.js";
import { Spool } from "./spool.js";

/** Thousands of captures can share a name, such as a digest. Only the last so many are looked at. */
const MAX_NAMESAKES = 64;

export interface LoggedCapture extends Capture {
  /** Its place in the order of reading. */
  readonly number: number;
}

/**
 * Every capture that was read, found again by URL, by origin or from a revisit. Any of them may be
 * the target of a redirect that comes later, so all are kept: on disk, with only an index in memory.
 */
export class CaptureLog {
  readonly #spool = new Spool();
  /** Where each part starts in the spool. A capture is two parts: its fields as JSON, and its body. */
  readonly #starts: number[] = [];
  readonly #byUrl = new KeyIndex();
  /** A stand-in is a record that speaks for an origin, but names another of its URLs than /robots.txt. */
  readonly #standInsByOrigin = new KeyIndex();
  /** Most crawls have no revisits, so captures are entered here only when one asks. */
  readonly #byName = new KeyIndex();
  #named = 0;
  #lastRead: LoggedCapture | undefined;

  get length(): number {
    return this.#starts.length / 2;
  }

  add(capture: Capture, body: Buffer): void {
    const { speaksFor = capture.url } = capture.links;
    this.#byUrl.add(capture.url, this.length);
    if (speaksFor !== capture.url) this.#standInsByOrigin.add(speaksFor, this.length);
    this.#starts.push(this.#spool.append(JSON.stringify(capture)), this.#spool.append(body));
  }

  close(): void {
    this.#spool.close();
  }

  /** The captures of a URL, in the order of reading. */
  at(url: string): LoggedCapture[] {
    return this.#find(this.#byUrl, url).filter((capture) => capture.url === url);
  }

  /** The captures of an origin's robots.txt, or with none, its stand-ins. */
  speakersFor(robotsUrl: string): LoggedCapture[] {
    const own = this.at(robotsUrl);
    return own.length > 0 ? own : this.#standInsFor(robotsUrl);
  }

  /** Each origin's robots.txt URL and its speakers, in the order in which the origins first came. */
  *origins(): Generator<[string, LoggedCapture[]]> {
    const isDone = new Uint8Array(this.length);
    for (let number = 0; number < this.length; number++) {
      const robotsUrl = isDone[number] ? undefined : this.#read(number).links.speaksFor;
      if (robotsUrl === undefined) continue;
      const [own, standIns] = [this.at(robotsUrl), this.#standInsFor(robotsUrl)];
      for (const capture of own) isDone[capture.number] = 1;
      for (const capture of standIns) isDone[capture.number] = 1;
      yield [robotsUrl, own.length > 0 ? own : standIns];
    }
  }

  /** The capture that a revisit names, or else one with the same payload. */
  originalOf({ url, status, links }: Capture): LoggedCapture | undefined {
    for (; this.#named < this.length; this.#named++)
      for (const name of namesOf(this.#read(this.#named))) this.#byName.add(name, this.#named);
    const { digest, refersToId, refersToUrl, refersToDate, borrowsStatus } = links;
    const byTarget = refersToUrl && `${refersToUrl} ${refersToDate ?? digest}`;
    // Responses of any status can share a payload, but only a 2xx keeps its body.
    const takesAnyStatus = borrowsStatus || status === NOT_MODIFIED;
    for (const name of [refersToId, byTarget, digest && `${url} ${digest}`, digest]) {
      for (const number of name ? this.#byName.find(name, MAX_NAMESAKES) : []) {
        const capture = this.#read(number);
        if (namesOf(capture).includes(name as string) && (takesAnyStatus || hasBody(capture)))
          return capture;
      }
    }
    return undefined;
  }

  /** As it was saved, perhaps chunked or compressed. It is valid until the next `add`. */
  bodyOf({ number }: LoggedCapture): Buffer {
    return this.#part(2 * number + 1);
  }

  #standInsFor(robotsUrl: string): LoggedCapture[] {
    const found = this.#find(this.#standInsByOrigin, robotsUrl);
    return found.filter(({ links }) => links.speaksFor === robotsUrl);
  }

  #find(index: KeyIndex, key: string): LoggedCapture[] {
    const numbers = index.find(key).reverse();
    return numbers.map((number) => this.#read(number));
  }

  #read(number: number): LoggedCapture {
    if (this.#lastRead?.number === number) return this.#lastRead;
    const capture = JSON.parse(this.#part(2 * number).toString());
    capture.number = number;
    this.#lastRead = capture;
    return capture;
  }

  #part(index: number): Buffer {
    const end = this.#starts[index + 1] ?? this.#spool.length;
    return this.#spool.read(this.#starts[index] as number, end);
  }
}

/** What a revisit may call a capture. */
function namesOf(capture: Capture): string[] {
  const { url, fetchedAt, links } = capture;
  const names = [
    links.id,
    fetchedAt !== undefined && `${url} ${fetchedAt}`,
    links.digest && `${url} ${links.digest}`,
    hasBody(capture) && links.digest,
  ];
  return links.isRevisit ? [] : names.filter((name) => typeof name === "string");
}

function hasBody({ status }: Capture): boolean {
  return isSuccess(status) && status !== PARTIAL_CONTENT;
}
