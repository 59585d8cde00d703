import { print, toJson } from "./terminal.js";

const FLUSH_LENGTH = 64 * 1024;

/** Prints items as they come, as text or as one JSON array, so that no run holds all its output. */
export class Report {
  private pending = "";
  private count = 0;

  /** The JSON array stands between `before` and `after`. */
  constructor(
    private readonly isJson: boolean,
    before = "",
    private readonly after = "",
  ) {
    if (isJson) this.pending = `${before}[`;
  }

  async add(item: unknown, asText: () => string): Promise<void> {
    this.pending += this.isJson ? `${this.count > 0 ? "," : ""}${toJson(item)}` : asText();
    this.count++;
    if (this.pending.length >= FLUSH_LENGTH) await this.flush();
  }

  flush(): Promise<void> {
    const text = this.pending;
    this.pending = "";
    return print(text);
  }

  end(): Promise<void> {
    if (this.isJson) this.pending += `]${this.after}\n`;
    return this.flush();
  }
}
