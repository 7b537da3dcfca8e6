// Macros are not expanded. Those that only decorate a declaration are blanked, since the grammar cannot tell them from types.
import { firstBranches } from "../shared/queried/preprocessor";
import { blank, type Span } from "../shared/syntax/snapshot";

const macro = String.raw`(?:_*[A-Z][A-Z\d]*(?:_[A-Z\d]*)+|[A-Z]{3,}|__\w+)`;
const macroArguments = String.raw`(?:\((?:[^()\n]|\([^()\n]*\))*\))?`;
/** Comes first in each pattern, so that what stands before a place is looked at only where a macro may begin. */
const atMacro = String.raw`\b(?=[A-Z_])`;
const decorations = [
  // `class KIT_API Gauge {`
  String.raw`(?<=\b(?:class|struct|union|enum)\s+)${macro}${macroArguments}(?=\s+(?!final\b)\w+(?:::\w+)*\s*(?:final\s*)?(?:[{]|:(?!:)))`,
  // `struct Gauge KIT_FINAL : Meter {`
  String.raw`(?<=\b(?:class|struct)\s+\w+\s+)${macro}(?=\s*(?:[{]|:(?!:)))`,
  // `KIT_API kit_status kit_open(`, and the same after `static`
  String.raw`(?<=^[ \t]*(?:(?:static|inline|extern|virtual|friend|template ?<.{0,200}>|${macro})[ \t]+){0,6})${macro}${macroArguments}(?=\s+(?!return\b|else\b|[<>,])[\w:<>,]+[\s*&]+[\w\s:<>,*&]{0,200}?(?:operator[^\w\s(]+|[\w~]+)\s*\((?![^;{}]*\)\s*[,)]))`,
  // `KIT_API Gauge::Gauge(`
  String.raw`(?<=^[ \t]*)${macro}(?=\s+(?:\w+::)*(?<owner>\w+)(?:<[^()]*>)?::~?\k<owner>\s*\()`,
  // `int WINAPI open(`
  String.raw`(?<=^[ \t]*(?:[\w[\]]+ )*(?:\w+::)*(?!(?:return|else|static|inline|extern|const|virtual|explicit|new|struct|enum|case|throw|unsigned|typedef|do)\b)\b[A-Z]?[a-z]\w*[ *]+)${macro}(?=\s+(?:operator\b|(?:\w+::~?\w+|_?[a-z]\w*)[\w:]*\s*\())`,
  // `const Name *FASTCALL find(`
  String.raw`(?<=^(?:\w+ )+\*+ ?)${macro}(?=\s+\w+\s*\()`,
  // `Q_OBJECT` before `public:`, which would parse as a bit field
  String.raw`(?<=^[ \t]*)${macro}${macroArguments}(?=\s+(?:public|protected|private) ?:)`,
  // `void lock() const NOEXCEPT;` and `int count GUARDED_BY(mutex);`
  String.raw`(?<=\)\s*(?:const\s+)?)(?<!\b(?:if|for|while)\s*\(.{0,200}\)\s*|(?<!operator\W{0,2})[=(,]\s*\([^()]*\)\s*|return .{0,200})${macro}${macroArguments}(?=\s*(?:[{;]|:(?!:)|= ?(?:0|default|delete)|override))`,
  String.raw`(?<=\w )(?:\w*GUARDED_BY|\w*ATTRIBUTE_\w+|\w*_UNUSED)${macroArguments}(?=\s*[;=,)])`,
].map((source) => new RegExp(atMacro + source, "gm"));
/** `KIT_BEGIN_NAMESPACE` or `Q_OBJECT`, alone on its line. */
const loneMacro = new RegExp(
  String.raw`${atMacro}(?<=(?:^|[;{}:/]|;[ \t]*//.*|^[ \t]*(?:#.*|//.*|${macro}))\s*\n[ \t]*)${macro}${macroArguments}[ \t\r]*$(?!\s*[{,)])`,
  "gm",
);
/** `DEFINE_FLAG(int, depth, 1 << 4, "…");` outside any function, whose arguments are not all expressions. */
const declaringMacro = new RegExp(String.raw`^${macro}\((?:"(?:[^"\\\n]|\\.)*"|[^;{}"]){0,1000}?\);`, "gm");
/** Where the code does not parse as it stands. Each group is blanked. */
const repairs = [
  // `int open OF((char *name));`, from before all compilers had prototypes
  String.raw`${atMacro}(?<=\w[ \t)]+)((?:OF|PARAMS|PROTO|${macro}) ?\()\((?:[^();]|\([^();]*\))*\)(\))(?=\s*;)`,
  // `KIT_UNUSED(static void lock(int at)) {`
  String.raw`^(${macro}\()(?:static|inline) [^;{}]*\)(\))(?=\s*[;{])`,
  // `local int open(`
  String.raw`^(?!(?:static|const|unsigned|signed|struct|enum|union|long|short|inline|extern|typedef|volatile|virtual|explicit|constexpr|typename|friend|return|else)\b)([a-z]+) [a-z]\w* +\**\w+\(`,
  // `void show(KIT_UNUSED Face &face)`
  String.raw`${atMacro}(?<=[(,]\s*)(${macro})(?= +\w+[ *&]+\w)`,
  String.raw`${atMacro}(?<=[\w*] [*&]*\w+ )(${macro})(?= *(?:[,)]|/\*))`,
  // `struct state FAR *next`
  String.raw`${atMacro}(?<=\b(?!(?:const|static|struct|return|volatile|extern|typedef|new|else)\b)[a-z]\w* +)(${macro})(?= *\*+ *[\w)])`,
].map((source) => new RegExp(source, "dgm"));
/** The declarations between the brackets and the body of a function in the old style, which are read as variables. */
const oldParameters =
  /(?<=\)[ \t\r]*\n)(?<=^\w[\w *]*\(\w+(?:,\s*\w+)*\)\s*)(?:[ \t]*\w[\w *,[\]]*;[ \t\r]*(?:\/\*.*\*\/[ \t\r]*)?\n)+(?=\{)/gm;
const directive = /^[ \t]*#(?:.*\\\r?\n)*.*/gm;

export function withoutDecorations(source: string, errors: Span[]): string {
  const isNearError = (start: number, end: number): boolean =>
    errors.some((it) => it.start <= end + 200 && it.end >= start - 200);
  let text = errors.length
    ? firstBranches(source, (start, end) => !isNearError(start, end) || isIncludeGuard(source, start, end))
    : source;
  // The grammar takes a comment for the end of a macro.
  text = text
    .replace(directive, (lines) =>
      lines.replace(/\/\*.*?\*\//g, (comment) => (lines.includes("\n") ? blank(comment) : comment)),
    )
    .replace(oldParameters, blank);
  const code = text.replace(directive, blank);
  const blankIfCode = (found: string, at: number): string => (code[at] !== " " ? blank(found) : found);
  for (const pattern of errors.length ? repairs : [])
    text = withGroupsBlanked(text, pattern, (start, end) => code[start] !== " " && isNearError(start, end));
  // A pattern's groups come before the offset.
  for (const pattern of decorations)
    text = text.replace(pattern, (found, ...rest) => blankIfCode(found, rest.find(Number.isInteger)));
  text = text.replace(declaringMacro, (found, at: number) =>
    errors.some((it) => it.start < at + found.length && it.end > at) ? blankIfCode(found, at) : found,
  );
  return text.replace(loneMacro, (found, at: number) =>
    isNearError(at, codeAfter(source, at + found.length)) ? blankIfCode(found, at) : found,
  );
}

function withGroupsBlanked(text: string, pattern: RegExp, isWanted: (start: number, end: number) => boolean): string {
  let [result, done] = ["", 0];
  for (const { indices } of text.matchAll(pattern)) {
    const [whole, ...groups] = indices as [number, number][];
    for (const [start, end] of isWanted(...whole!) ? groups : []) {
      result += text.slice(done, start) + blank(text.slice(start, end));
      done = end;
    }
  }
  return result + text.slice(done);
}

/** The namespaces that a file's macros open, as in `#define KIT_BEGIN namespace kit {`. */
export function namespacesInMacros(source: string): string[] {
  const definitions = (source.match(directive) ?? []).filter((line) => /^\s*#\s*define\b/.test(line));
  return definitions.flatMap((line) => line.match(/(?<=\bnamespace )\w+(?= *\{)/g) ?? []);
}

const spaceAndComments = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;

function codeAfter(source: string, at: number): number {
  spaceAndComments.lastIndex = at;
  return at + spaceAndComments.exec(source)![0].length;
}

function isIncludeGuard(source: string, start: number, end: number): boolean {
  return end - start > source.length / 2 && /^\s*#\s*ifndef/.test(source.slice(start, start + 30));
}
