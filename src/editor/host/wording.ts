// The services word their failures for the model, which reads most of them. The editor passes each through here, so that
// a person is told what a person can do.
import { catalogue } from "../../tools/catalogue";

const rewordings: [forModel: RegExp, forUser: string][] = [
  [/Read it again, then redo the edit\./g, "Look at the file as it is now, then try again."],
  [/\bAsk the user to\b/g, "Please"],
  [/\buntil the user confirms\b/g, "until you confirm"],
  [/\b([Rr]un) clear_index\b/g, "$1 “CodeBuddy: Rebuild Index”"],
  [/Use \w+ meanwhile; index_codebase\b/g, "“CodeBuddy: Update Index”"],
  [/\b([Rr]un) index_codebase\b/g, "$1 “CodeBuddy: Update Index”"],
];

const toolNames = catalogue.map(({ name }) => name).filter((name) => name.includes("_"));
const namesTool = new RegExp(String.raw`(?<!\S)(${toolNames.join("|")})(?=[.,;]?(\s|$))`);

/** The first sentence gives the cause and stays whole. After it, advice to call a tool is left out. */
export function forUser(message: string): string {
  const reworded = rewordings.reduce((text, [from, to]) => text.replace(from, to), message);
  const [cause = "", ...advice] = reworded.split(/(?<=[.!?])(?=\s)/);
  const kept = advice.map((sentence) => {
    if (!namesTool.test(sentence) || sentence.endsWith("?")) return sentence;
    const [first = ""] = sentence.split(/, (?:or|then) |; /);
    return namesTool.test(first) ? "" : `${first}.`;
  });
  return cause + kept.join("");
}
