import { linesOf } from "../../base/lines";
import { escapeRegExp } from "../../base/regexp";
import { hiddenSecret, isCredential, passwordInAddress } from "../../base/secrets";

/** `NAME=value` as in a `.env` or an INI file, and `password value` as in `.netrc`. */
const assignment = /^\s*(?:export\s+)?([\w.-]+)\s*[=:]\s*(.*?)\s*$|\b(password)\s+(\S+)/;
const MAX_VALUES = 5000;

function assignmentsIn(text: string): { name: string; value: string; line: string }[] {
  return linesOf(text).flatMap((line) => {
    const [, name = "password", given, , word] = (line.length < 10_000 && assignment.exec(line)) || [];
    const value = word ?? /^(["'`])(.*)\1/.exec(given ?? "")?.[2] ?? given?.replace(/\s+#.*/, "");
    return value ? { name, value, line: line.trim().replace(/^export\s+/, "") } : [];
  });
}

/** Runs of letters and digits that no word or version number has, such as a token or a line of a key. */
function randomRunsIn(text: string): string[] {
  const runs = text.match(/[A-Za-z\d+/]{32,}={0,2}|[A-Za-z\d]{16,}/g) ?? [];
  return runs.filter((run) => /\d/.test(run) && /[a-z]/i.test(run) && !/[a-z]{3,}\/[a-z]{3,}\//.test(run));
}

/** The secret values that are known, and the means to hide them. Once known, a value stays so. */
export class SecretValues {
  private readonly values = new Set<string>();
  /** Whole lines of secret files. Their values may be ordinary words, which are hidden only in that company. */
  private readonly lines = new Set<string>();
  private pattern?: RegExp;

  get isEmpty(): boolean {
    return this.values.size === 0 && this.lines.size === 0;
  }

  addVariable(name: string, value: string): void {
    if (!isCredential(name, value)) return;
    const secret = passwordInAddress.exec(value)?.[1] ?? value;
    // A password such as `postgres` is a word that source code has too.
    if (secret.length >= 6 && !/^[A-Za-z][a-z]{0,11}$/.test(secret)) this.add(secret);
    else if (secret !== value) this.add(`:${secret}@`);
    else this.lines.add(`${name}=${value}`);
    if (secret.includes("\n")) randomRunsIn(secret).forEach((run) => this.add(run));
  }

  /** `example` is the text of the `.env.example` beside the file. What that holds too is no secret. */
  addFile(text: string, example = ""): void {
    if (text.includes("-----BEGIN") && !text.includes("PRIVATE KEY") && !/^\w+=\S/m.test(text)) return;
    const known = new Set(assignmentsIn(example).map(({ value }) => value));
    for (const { name, value, line } of assignmentsIn(text)) {
      if (known.has(value) || /^(true|false|[\d.]{0,5}|=+)$/i.test(value)) continue;
      this.addVariable(name, value);
      this.lines.add(line);
    }
    for (const run of randomRunsIn(text)) if (!example.includes(run)) this.add(run);
    for (const line of linesOf(text)) if (/^\w+:\/\//.test(line)) this.addVariable("", line);
  }

  hideValues(text: string): string {
    if (this.values.size === 0) return text;
    this.pattern ??= new RegExp(
      [...this.values]
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join("|"),
      "g",
    );
    return text.replace(this.pattern, hiddenSecret);
  }

  /** For what a program printed, where a line of a secret file may follow a diff's sign or a file's name. */
  hideLines(text: string): string {
    if (this.lines.size === 0) return text;
    return text.replace(/(?<![\w.])([\w.][\w.-]{0,100} ?= ?)\S[^\r\n]*/g, (line, name: string) =>
      this.lines.has(line.trimEnd()) ? name + hiddenSecret : line,
    );
  }

  private add(value: string): void {
    if (this.values.has(value) || this.values.size >= MAX_VALUES) return;
    this.values.add(value);
    this.pattern = undefined;
  }
}
