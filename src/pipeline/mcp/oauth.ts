import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { auth, type OAuthClientProvider } from "@modelcontextprotocol/client";
import { abortable } from "../../base/async";
import { messageOf, ToolError } from "../../base/errors";
import type { Secrets } from "../../host/host";
import type { RemoteEndpoint } from "./variables";

type Provider = Required<OAuthClientProvider>;
type Stored = {
  redirectUrl?: string;
  discovery?: Awaited<ReturnType<Provider["discoveryState"]>>;
  client?: Awaited<ReturnType<Provider["clientInformation"]>>;
  tokens?: Awaited<ReturnType<Provider["tokens"]>>;
};

/** Where a server's 401 says that its metadata is, and the scope that it wants. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

const signInTimeoutMs = 300_000;
const secretKey = (server: URL): string => `mcp.oauth.${server.href}`;

function provider(
  { url: server, oauth }: RemoteEndpoint,
  secrets: Secrets,
  stored: Stored,
  browser: Pick<Provider, "redirectToAuthorization" | "state">,
): OAuthClientProvider {
  const save = (change: Stored): Promise<void> =>
    secrets.set(secretKey(server), JSON.stringify(Object.assign(stored, change)));
  let verifier = "";
  return {
    ...browser,
    redirectUrl: stored.redirectUrl,
    clientMetadata: {
      client_name: "CodeBuddy",
      redirect_uris: [stored.redirectUrl ?? ""],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    // A server that registers no clients by itself is given the id that its owner made for the user.
    clientInformation: () =>
      oauth.clientId
        ? { ...stored.client, client_id: oauth.clientId, client_secret: oauth.clientSecret }
        : stored.client,
    saveClientInformation: (client) => save({ client }),
    tokens: () => stored.tokens,
    saveTokens: (tokens) => save({ tokens }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    discoveryState: () => stored.discovery,
    saveDiscoveryState: (discovery) => save({ discovery }),
    invalidateCredentials: (scope) => (scope === "all" || scope === "tokens" ? save({ tokens: undefined }) : undefined),
  };
}

/** Sends and refreshes the tokens of an earlier sign-in. It never opens a browser by itself. */
export async function savedSignIn(server: RemoteEndpoint, secrets: Secrets): Promise<OAuthClientProvider | undefined> {
  const stored = JSON.parse((await secrets.get(secretKey(server.url))) ?? "{}") as Stored;
  return (
    stored.tokens && provider(server, secrets, stored, { redirectToAuthorization: () => undefined, state: randomUUID })
  );
}

function explain(cause: unknown): never {
  if (!messageOf(cause).includes("dynamic client registration")) throw cause;
  throw new ToolError(
    'It takes only clients that its owner has registered. Add "oauth": { "clientId": "…" } to its configuration.',
    { cause },
  );
}

/** The authorization code flow, with the answer coming back to a port on this machine. */
export async function signIn(
  server: RemoteEndpoint,
  challenge: Challenge,
  secrets: Secrets,
  open: (url: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const state = randomUUID();
  const answer = Promise.withResolvers<URLSearchParams>();
  const listener = createServer((request, response) => {
    const query = new URL(request.url ?? "/", "http://127.0.0.1").searchParams;
    const isOurs = query.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8" });
    response.end(
      isOurs ? "You can close this page and go back to the editor." : "This is not the sign-in that CodeBuddy started.",
    );
    if (isOurs) answer.resolve(query);
  });
  await once(listener.listen(server.oauth.callbackPort ?? 0, "127.0.0.1"), "listening");
  try {
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const client = provider(
      server,
      secrets,
      { redirectUrl },
      { redirectToAuthorization: (url) => open(url.href), state: () => state },
    );
    const request = {
      serverUrl: server.url,
      resourceMetadataUrl: challenge.resourceMetadataUrl,
      scope: server.oauth.scopes ?? challenge.scope,
    };
    if ((await auth(client, request).catch(explain)) === "AUTHORIZED") return;
    const query = await abortable(
      answer.promise,
      AbortSignal.any([signal, AbortSignal.timeout(signInTimeoutMs)]),
    ).catch((cause: unknown) => {
      throw new ToolError(`The browser gave no answer in ${signInTimeoutMs / 60_000} minutes. Sign in again.`, {
        cause,
      });
    });
    const authorizationCode = query.get("code");
    if (!authorizationCode)
      throw new ToolError(`The sign-in was refused: ${query.get("error_description") ?? query.get("error")}.`);
    await auth(client, { ...request, authorizationCode, iss: query.get("iss") ?? undefined });
  } finally {
    listener.close();
  }
}
