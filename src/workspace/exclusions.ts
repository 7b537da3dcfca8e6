import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { stampOfFile } from "../base/file-stamp";
import { splitLines } from "../base/lines";
import { decodeText } from "../base/text";

/** Files that hold credentials, in gitignore syntax. */
const secretPatterns = [
  ".env*",
  "!.env.example",
  "!.env.sample",
  "!.env.template",
  "*.pem",
  "*.key",
  "*.p12",
  "*.pfx",
  "*.jks",
  "*.keystore",
  "id_rsa",
  "id_dsa",
  "id_ecdsa",
  "id_ed25519",
  ".ssh/",
  ".aws/",
  ".gnupg/",
  ".netrc",
  ".pypirc",
  ".git-credentials",
];

/** The same for git, without the exceptions. */
export const secretPathspecs = secretPatterns
  .filter((pattern) => !pattern.startsWith("!"))
  .map((pattern) => `:(glob)**/${pattern.replace(/\/$/, "/**")}`);

const secrets = ignore().add(secretPatterns);

/** What is never read, searched or indexed under one root: secrets, and what `.codebuddyignore` names. */
export class Exclusions {
  private stamp = "";
  private rules: Ignore = ignore();

  constructor(private readonly root: string) {}

  /** Why a path (relative to the root, with `/`, and a last `/` for a folder) is excluded, if it is. */
  reason(relative: string): "secret" | "ignored" | undefined {
    return this.snapshot()(relative);
  }

  /** The same test with the rules as they are now, for many paths at once. */
  snapshot(): (relative: string) => "secret" | "ignored" | undefined {
    const rules = this.currentRules();
    return (relative) => {
      if (!ignore.isPathValid(relative)) return undefined;
      return secrets.ignores(relative) ? "secret" : rules.ignores(relative) ? "ignored" : undefined;
    };
  }

  private currentRules(): Ignore {
    const file = path.join(this.root, ".codebuddyignore");
    const stamp = stampOfFile(file);
    if (stamp !== this.stamp) {
      const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
      this.rules = ignore().add(isFile ? splitLines(decodeText(readFileSync(file)).text) : []);
      this.stamp = stamp;
    }
    return this.rules;
  }
}
