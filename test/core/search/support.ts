import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { wordsOf } from "../../../src/index/search/chunks/words";
import type { SearchMode, SearchRequest } from "../../../src/index/search/request";
import { git, tempFolder, writeFiles, type Files } from "../../support/folders";
import type { TestProject } from "../../support/indexed";

export const { signal: never } = new AbortController();

export function search(
  project: TestProject,
  query: string,
  { mode = "hybrid", ...rest }: Partial<SearchRequest> & { mode?: SearchMode } = {},
) {
  return project.call("searchChunks", { subject: { kind: "query", query, mode }, limit: 10, offset: 0, ...rest });
}

export function rank(project: TestProject, rerank: string, rest: Partial<SearchRequest> = {}) {
  return project.call("searchChunks", { subject: { kind: "everything" }, rerank, limit: 20, offset: 0, ...rest });
}

export const names = ({ results }: { results: { symbolId?: string; path: string }[] }) =>
  results.map(({ symbolId, path }) => symbolId ?? path);

/** A repository whose commits are dated in days before now. */
export function repository() {
  const root = tempFolder();
  git(root, "init", "-q", "-b", "main");
  const run = (daysAgo: number, author: string, ...args: string[]) => {
    const date = `${Math.floor(Date.now() / 1000 - daysAgo * 86_400 - 600)} +0000`;
    const identity = ["-c", `user.name=${author}`, "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync("git", [...identity, ...args], { cwd: root, env, stdio: "pipe" });
  };
  return {
    root,
    run,
    commit(daysAgo: number, message: string, files: Files = {}, author = "Alice") {
      writeFiles(root, files);
      git(root, "add", "-A");
      run(daysAgo, author, "commit", "-q", "--allow-empty", "-m", message);
    },
  };
}

/** A server on this machine, closed when the running test ends. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Speaks the Ollama and OpenAI embedding formats. A text's vector counts its words, so shared words mean likeness. */
export async function embeddingServer() {
  const state = {
    size: 512,
    /** Another value stands for other weights. */
    seed: 7,
    texts: [] as string[],
    authorization: undefined as string | undefined,
    before: undefined as ((input: string[]) => Promise<unknown> | void) | undefined,
  };
  const vectorOf = (text: string) => {
    const vector = Array<number>(state.size).fill(0.001);
    for (const word of wordsOf(text)) {
      vector[
        [...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 99_991, state.seed) % state.size
      ]!++;
    }
    return vector;
  };
  const url = await serve(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    await state.before?.(input);
    state.texts.push(...input);
    state.authorization = request.headers.authorization;
    const embeddings = input.map(vectorOf);
    const data = embeddings.map((embedding, index) => ({ index, embedding })).reverse();
    if (request.url === "/api/embed") response.end(JSON.stringify({ embeddings }));
    else if (request.url === "/v1/embeddings") response.end(JSON.stringify({ data }));
    else response.writeHead(404).end("no such route");
  });
  const settings = (provider = "ollama") => ({
    "search.embeddings.provider": provider,
    "search.embeddings.baseUrl": provider === "ollama" ? url : `${url}/v1`,
  });
  return Object.assign(state, { settings });
}

export const shop = {
  "src/net.ts": `export async function withBackoff(send: () => Promise<Response>, attempts = 3) {
  for (let attempt = 0; attempt < attempts; attempt++) {
    const response = await send();
    if (response.ok) return response;
    await sleep(2 ** attempt * 100);
  }
  throw new Error("request failed");
}
`,
  "src/auth/passwords.py": `import hashlib

def hash_password(password, salt):
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 100000)
`,
  "src/cart.ts": `import { withBackoff } from "./net";

export class ShoppingCart {
  private items: { price: number }[] = [];

  addItem(price: number) {
    this.items.push({ price });
  }

  totalPrice() {
    return this.items.reduce((sum, item) => sum + item.price, 0);
  }
}

export function checkout(cart: ShoppingCart) {
  return withBackoff(() => fetch("/pay?amount=" + cart.totalPrice() + "&again=" + cart.totalPrice()));
}
`,
  "test/cart.test.ts": `import { ShoppingCart } from "../src/cart";

describe("cart", () => {
  let cart: ShoppingCart;
  beforeEach(() => {
    cart = new ShoppingCart();
  });

  describe("with an item", () => {
    beforeEach(() => cart.addItem(5));

    it("sums the total price", () => {
      expect(cart.totalPrice()).toBe(5);
    });
  });
});
`,
  "docs/guide.md": "# Guide\n\nWelcome.\n\n## Refunds\n\nA customer gets money back within thirty days.\n",
  "deploy.yaml": "replicas: 3\nimage: storefront\n",
};
