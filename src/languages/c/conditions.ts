import type { Conditional } from "../shared/queried/marks";

const onLinux = /^(__linux(__)?|__unix(__)?|__GNUC__|__x86_64__|1)$/;
const elsewhere =
  /^(_*WIN(16|32|64|DOWS|32_WCE)_*|_MSC_VER|__(APPLE|MACH|CYGWIN|MINGW\d\d|\w+BSD|ANDROID|EMSCRIPTEN|BORLANDC|MVS|HAIKU)__|_AIX|__sun|0)$/;

/** The branches of `#if` that a build on Linux certainly leaves out. */
export function branchesLeftOut(source: string): Conditional[] {
  const found: Conditional[] = [];
  const open: { isDecided: boolean; leftOut?: Conditional }[] = [];
  const directives = /^[ \t]*#[ \t]*(ifdef|ifndef|if|elif|else|endif)\b([^\n/]*)/gm;
  for (const { 0: line, 1: word, 2: test, index } of source.matchAll(directives)) {
    if (word!.startsWith("if")) open.push({ isDecided: false });
    const current = word === "endif" ? open.pop() : open.at(-1);
    if (current?.leftOut) found.push({ ...current.leftOut, end: index });
    if (!current) continue;
    const isMet = valueOf(word === "ifndef" ? `!${test}` : test!);
    const condition = { start: index, end: index + line.length };
    current.leftOut = current.isDecided || isMet === false ? { ...condition, condition } : undefined;
    current.isDecided ||= isMet === true;
  }
  return found;
}

/** Undefined where it rests on the project's own settings. */
function valueOf(test: string): boolean | undefined {
  const flat = test.replace(/defined\s*\(\s*(\w+)\s*\)|defined\s+(\w+)/g, "$1$2").replace(/\s/g, "");
  if (/[(\\]/.test(flat)) return undefined;
  const ofName = (term: string): boolean | undefined => {
    const name = term.replace(/^!/, "");
    return onLinux.test(name) ? name === term : elsewhere.test(name) ? name !== term : undefined;
  };
  const combined = (values: (boolean | undefined)[], deciding: boolean): boolean | undefined =>
    values.includes(deciding) ? deciding : values.includes(undefined) ? undefined : !deciding;
  return combined(
    flat.split("||").map((all) => combined(all.split("&&").map(ofName), false)),
    true,
  );
}
