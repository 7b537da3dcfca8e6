import { ToolError } from "../../base/errors";
import { SecretMask } from "../../base/secrets";
import { count, shorten } from "../../base/words";
import type { Receipt } from "../../protocol/receipt";
import { defaultBranches } from "../../services/git/default-branch";
import type { Repository } from "../../services/git/repository";
import { receiptMarkdown } from "../../services/verify/receipt";

/** What the pull request will be compared with. The remote's copy of a branch comes first, as it does on GitHub. */
export async function baseToVerify(repository: Repository, base: string | undefined): Promise<string> {
  const names = base ? [base] : await defaultBranches(repository.folder);
  for (const name of names.flatMap((it) => [`upstream/${it}`, `origin/${it}`, it]))
    if (await repository.commit(name).catch(() => undefined)) return name;
  throw new ToolError(`git knows no branch ${base ?? "to go into"}. Fetch it, or pass another as base.`);
}

/** A pull request is public, and what tests print may hold anything, so their output stays here. */
export function publicReceipt(receipt: Receipt, uncommitted: number, env: NodeJS.ProcessEnv): string {
  const included = `The check included ${count(uncommitted, "file")} with changes that are not in this pull request.`;
  const markdown = receiptMarkdown({
    ...receipt,
    broke: receipt.broke.map((failed) => ({ ...failed, message: "It fails with this change, and not on the base." })),
    notChecked: receipt.notChecked.map((cause) => shorten(cause.split("\n")[0]!, 200)),
    notes: [...receipt.notes, ...(uncommitted ? [included] : [])],
  });
  return new SecretMask(env).text(markdown);
}
