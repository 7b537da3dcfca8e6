import { onlyPieces, type Piece } from "../embedded/markup";
import type { Language } from "../language";
import { parserFor } from "../syntax/parsers";
import type { Lowering } from "./lowering";
import type { Program } from "./model";

export interface ProgramRules {
  lowering: new () => Lowering;
  /** For a format that embeds another language's code. */
  embedded?: { language: Language; scripts(source: string): Piece[] };
  /** Paths of files that only declare types, and so have nothing to lower. */
  declarationFiles?: RegExp;
  /** Whether a method reads its class's fields without naming the receiver. */
  hasImplicitReceiver?: boolean;
  /** Whether a method takes its receiver as its first parameter. */
  hasReceiverParameter?: boolean;
}

/** Gives undefined for a file that is nested too deeply to walk. */
export type ProgramReader = (source: string) => Program | undefined;

/** Loads the grammar, so that reading a file afterwards is synchronous. */
export async function programReader(language: Language, rules: ProgramRules): Promise<ProgramReader> {
  const parser = await parserFor(rules.embedded?.language ?? language);
  return (whole) => {
    const source = rules.embedded ? onlyPieces(whole, rules.embedded.scripts(whole)) : whole;
    const tree = parser.parse(source.replace(/\r(?!\n)/g, "\n"));
    if (!tree) return undefined;
    try {
      const lowering = new rules.lowering();
      return { body: lowering.all(tree.rootNode), imports: lowering.imports };
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    } finally {
      tree.delete();
    }
  };
}
