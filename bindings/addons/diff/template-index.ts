import { remembered } from "../directives/common.js";
import { GAP } from "./templates.js";
import { STEPS, type Work } from "./work.js";

/** So few items are quicker to try one by one than to sort further. */
const MAX_IN_A_LEAF = 4;
/** The branch of the templates that have no further character. */
const END = "";

interface Node<Item> {
  /** Every item whose template starts with this node's `depth` characters. */
  readonly items: Item[];
  readonly depth: number;
  branches: Map<string, Node<Item>> | undefined;
  /** The last search that took this node, so that none takes it twice. */
  takenBy: number;
}

function nodeOf<Item>(items: Item[], depth: number): Node<Item> {
  return { items, depth, branches: undefined, takenBy: 0 };
}

/**
 * A trie of templates, which narrows thousands of rules to the few worth trying. A node is split only
 * when a search reaches it, so a small edit to a large file builds little of it.
 */
export class TemplateIndex<Item extends { readonly template: string }> {
  private readonly root: Node<Item>;
  private searches = 0;

  constructor(
    items: Item[],
    private readonly work: Work,
  ) {
    this.root = nodeOf(items, 0);
  }

  /** Every item that covers the template, and some that do not. */
  mayCover(template: string): Item[] {
    const found: Item[] = [];
    const search = ++this.searches;
    const isNew = (node: Node<Item> | undefined): node is Node<Item> => {
      if (node === undefined || node.takenBy === search) return false;
      node.takenBy = search;
      return true;
    };
    // What follows a gap may start anywhere from the first place at which that gap was reached.
    const gaps: [node: Node<Item>, from: number][] = [];
    const descend = (start: Node<Item>, from: number): void => {
      let node: Node<Item> | undefined = start;
      for (let position = from; node !== undefined; position++) {
        this.work.spend(STEPS.visit);
        if (position > template.length || node.items.length <= MAX_IN_A_LEAF) {
          if (isNew(node)) this.collect(node, found);
          return;
        }
        const branches = this.branchesOf(node);
        const gap = branches.get(GAP);
        if (isNew(gap)) {
          if (gap.items.length <= MAX_IN_A_LEAF) this.collect(gap, found);
          else gaps.push([gap, position]);
        }
        const next = template.charAt(position);
        node = next === GAP ? undefined : branches.get(next);
      }
    };
    descend(this.root, 0);
    for (const [gap, from] of gaps) {
      for (let position = from; position <= template.length; position++) descend(gap, position);
    }
    return found;
  }

  /** Every item that shares a path with the template, and some that do not. */
  mayMeet(template: string): Item[] {
    const found: Item[] = [];
    let node: Node<Item> | undefined = this.root;
    while (node !== undefined) {
      this.work.spend(STEPS.visit);
      const next = template.charAt(node.depth);
      if (node.depth > template.length || next === GAP || node.items.length <= MAX_IN_A_LEAF) break;
      const branches = this.branchesOf(node);
      this.collect(branches.get(GAP), found);
      node = branches.get(next);
    }
    this.collect(node, found);
    return found;
  }

  private collect(node: Node<Item> | undefined, found: Item[]): void {
    if (node === undefined) return;
    this.work.spend(node.items.length);
    for (const item of node.items) found.push(item);
  }

  private branchesOf(node: Node<Item>): Map<string, Node<Item>> {
    if (node.branches !== undefined) return node.branches;
    this.work.spend(STEPS.start + STEPS.visit * node.items.length);
    const branches = new Map<string, Node<Item>>();
    const newBranch = () => nodeOf<Item>([], node.depth + 1);
    for (const item of node.items)
      remembered(branches, item.template[node.depth] ?? END, newBranch).items.push(item);
    node.branches = branches;
    return branches;
  }
}
