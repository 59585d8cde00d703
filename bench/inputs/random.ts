const WORDS =
  `about account admin api archive article assets author blog brand cart catalog category
checkout comments compare content deals docs download edit events export feed files filter forum gallery
guide help images includes item jobs login media member modules news node order page photos plugins post
preview print private product profile recipes register reviews search session share shop sort sports
static store support tag themes tmp topics tracking travel upload user video view wiki wishlist`.split(
    /\s+/,
  );

/** A seeded generator (Marsaglia's xorshift), so that every process builds the same inputs. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)] as Item;
  }

  word(): string {
    return this.pick(WORDS);
  }

  letters(count: number, alphabet = "abcdefghijklmnopqrstuvwxyz"): string {
    return Array.from({ length: count }, () => this.pick(alphabet)).join("");
  }

  shuffle<Item>(items: Item[]): Item[] {
    for (let index = items.length - 1; index > 0; index--) {
      const other = this.below(index + 1);
      [items[index], items[other]] = [items[other] as Item, items[index] as Item];
    }
    return items;
  }
}
