// Written types and patterns are read from their text, so that one reader serves every grammar.

/** A piece of source, and where it starts in its file. */
export class Text {
  readonly value: string;
  readonly start: number;

  constructor(value: string, start: number) {
    this.value = value.trim();
    this.start = start + value.length - value.trimStart().length;
  }

  slice(from: number, to?: number): Text {
    return new Text(this.value.slice(from, to), this.start + from);
  }

  /** Without what a pattern that is anchored at the start matches. */
  without(prefix: RegExp): Text {
    const length = prefix.exec(this.value)?.[0].length;
    return length ? this.slice(length) : this;
  }

  /** Where the bracket at `open` closes. */
  closing(open: number): number {
    for (let at = open, depth = 0; at < this.value.length; at++) if (!(depth += this.step(at))) return at;
    return this.value.length;
  }

  /** What stands inside the bracket at `open`. */
  inside(open: number): Text {
    return this.slice(open + 1, this.closing(open));
  }

  /** The first place outside brackets at which a sticky pattern matches, or -1. */
  find(pattern: RegExp): number {
    for (let at = 0, depth = 0; at < this.value.length; depth += this.step(at++)) {
      pattern.lastIndex = at;
      if (!depth && pattern.test(this.value)) return at;
    }
    return -1;
  }

  /** Splits at a character that stands outside brackets, and leaves out empty pieces. */
  split(separator: string): Text[] {
    const pieces: Text[] = [];
    let from = 0;
    for (let at = 0, depth = 0; at <= this.value.length; depth += this.step(at++)) {
      if (at === this.value.length || (!depth && this.value[at] === separator))
        pieces.push(this.slice(from, (from = at + 1) - 1));
    }
    return pieces.filter(({ value }) => value);
  }

  private step(at: number): number {
    const character = this.value[at] ?? " ";
    if ("<[({".includes(character)) return 1;
    return "])}".includes(character) || (character === ">" && !"-=".includes(this.value[at - 1] ?? " ")) ? -1 : 0;
  }
}

export const qualifiedName = /^(?:\\|::)?[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|\\)[\p{L}_$][\p{L}\p{N}_$]*)*/u;
export const separator = /\?\.|\.|::|->|\\/;

export function lastName(path: string): string {
  return path.split(separator).at(-1)!;
}
