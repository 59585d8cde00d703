import { type Finding, type SyntaxNode, syntaxTree } from "robotstxt-wasm/syntax";
import { element } from "./dom.js";

interface Mark {
  readonly start: number;
  readonly end: number;
  readonly className: string;
}

/** The rest of a longer line is shown without colours. */
const LONGEST_COLOURED_LINE = 2000;
const LINES_OF_CONTEXT = 4;

/** A textarea with colours and marks. Only the lines in view are painted, so size costs little. */
export class Editor {
  private lines: string[] = [];
  private findingsByLine = new Map<number, Finding[]>();
  private decidingLines = new Set<number | undefined>();
  private readonly lineHeight: number;

  constructor(
    private readonly input: HTMLTextAreaElement,
    private readonly painted: HTMLElement,
  ) {
    this.lineHeight = Number.parseFloat(getComputedStyle(input).lineHeight);
    input.addEventListener("scroll", () => this.paint());
    this.reread();
  }

  /** The old marks belong to the old text, so they go until new ones come. */
  reread(): void {
    this.lines = this.input.value.split("\n");
    this.mark([], []);
  }

  mark(findings: readonly Finding[], decidingLines: readonly (number | undefined)[]): void {
    this.findingsByLine = new Map();
    for (const finding of findings) {
      this.findingsByLine.set(finding.line, [
        ...(this.findingsByLine.get(finding.line) ?? []),
        finding,
      ]);
    }
    this.decidingLines = new Set(decidingLines);
    this.paint();
  }

  /** Selects so many units from a column, or else the whole line. */
  goTo(line: number, column = 1, length = this.lines[line - 1]?.length ?? 0): void {
    const start = this.lines
      .slice(0, line - 1)
      .reduce((offset, text) => offset + text.length + 1, column - 1);
    this.input.setSelectionRange(start, start + length);
    this.input.focus();
    this.input.scrollTop = (line - 1 - LINES_OF_CONTEXT) * this.lineHeight;
  }

  private paint(): void {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const first = Math.floor(scrollTop / this.lineHeight);
    const inView = this.lines.slice(first, first + Math.ceil(clientHeight / this.lineHeight) + 1);
    this.painted.style.transform = `translateY(${first * this.lineHeight - scrollTop}px)`;
    this.painted.style.setProperty("--scrolled", `${-scrollLeft}px`);
    this.painted.replaceChildren(
      ...inView.map((text, index) => this.paintLine(text, first + index + 1)),
    );
  }

  private paintLine(text: string, number: number): HTMLElement {
    const findings = this.findingsByLine.get(number) ?? [];
    const marks = [
      ...leavesOf(syntaxTree(text.slice(0, LONGEST_COLOURED_LINE))).map(({ start, end, type }) => ({
        start,
        end,
        className: type,
      })),
      ...findings.map(({ column, start, end, severity }) => ({
        start: column - 1,
        end: column - 1 + end - start,
        className: `marked-${severity}`,
      })),
    ];
    return element(
      "div",
      this.decidingLines.has(number) ? "line decides" : "line",
      element(
        "span",
        "number",
        element(findings.length > 0 ? "b" : "span", findings[0]?.severity ?? "", `${number}`),
      ),
      element("div", "window", element("div", "text", ...piecesOf(text, marks))),
    );
  }
}

function leavesOf(node: SyntaxNode): SyntaxNode[] {
  return node.children.length === 0 ? [node] : node.children.flatMap(leavesOf);
}

/** Cuts the text wherever a mark starts or ends, since marks overlap. */
function piecesOf(text: string, marks: readonly Mark[]): HTMLElement[] {
  const cuts = [
    ...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])]),
  ].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((cut, index) => {
    const classes = marks
      .filter(({ start, end }) => start <= cut && cut < end)
      .map(({ className }) => className);
    return element("span", classes.join(" "), text.slice(cut, cuts[index + 1]));
  });
}
