import { statSync } from "node:fs";
import { readBlobs, tryGit } from "../../git/run";

/** The contents that a repository's last commit holds. They are read from there if needed, and so are not copied. */
export class Committed {
  private constructor(
    private readonly root: string,
    private readonly ids: Set<string>,
    private readonly objects: string,
    private readonly identity = identityOf(objects),
  ) {}

  /** Undefined without git, a repository or a commit. */
  static async find(root: string): Promise<Committed | undefined> {
    const objects = await tryGit(root, ["rev-parse", "--path-format=absolute", "--git-path", "objects"]);
    const listing = objects && (await tryGit(root, ["ls-tree", "-r", "HEAD"]));
    if (!objects || !listing) return undefined;
    // The ids are copied out, as slices would keep the whole listing in memory.
    const ids = [...listing.matchAll(/^\d+ blob (\w+)\t/gm)].map(([, id]) => Buffer.from(id!).toString());
    return new Committed(root, new Set(ids), objects.trim());
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  /** False once the repository has been deleted or replaced. */
  isIntact(): boolean {
    return identityOf(this.objects) === this.identity;
  }

  /** Those of `ids` that git can still give. */
  async read(ids: string[]): Promise<Buffer[]> {
    return [...(await readBlobs(this.root, ids)).values()];
  }
}

function identityOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.birthtimeMs}`;
}
