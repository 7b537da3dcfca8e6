// Macros that the grammar cannot read, rewritten into what they stand for. Every offset is kept.
import { withoutDecorations } from "../c/macros";
import { blank, type Span } from "../shared/syntax/snapshot";

const enumeration = /\btypedef +(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)\([\w ]+, *(\w+)\)/g;
const decoration = /^(?:NS_ASSUME_NONNULL_(?:BEGIN|END)|[A-Z_]+_EXTERN(?= ))/gm;
const implementation = /^@implementation\b[^]*?^@end/gm;
/** The name and the arguments of a macro that stands where a method would, and the brace of its body if it has one. */
const amongMethods = /^([A-Z][A-Z\d_]{6,}\()((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*)\)(?=(\s*\{)?)/gm;

export function withMacrosRewritten(source: string, errors: Span[]): string {
  const text = source
    .replace(enumeration, (found, name: string) => `${"enum".padEnd(found.length - name.length - 1)}${name} `)
    .replace(decoration, blank)
    .replace(implementation, (methods) => methods.replace(amongMethods, asMethod));
  return withoutDecorations(text, errors);
}

/** `KIT_EXPORT_METHOD(add:(Item *)item) {…}` is a method. One without a body declares nothing that can be named. */
function asMethod(found: string, opening: string, selector: string, body: string | undefined): string {
  if (!body) return blank(found);
  return /^\s*\w+\s*(:|$)/.test(selector) ? `${"- (void)".padEnd(opening.length)}${selector} ` : found;
}
