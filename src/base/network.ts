// Proxies and certificates for `fetch`, which models, search, MCP and downloads all use.
import { lazy } from "./async";
import { causesOf, codeOf, messageOf } from "./errors";

const loopback = ["localhost", "127.0.0.1", "[::1]"];

export interface ProxyVariables {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy: string;
}

/** What the usual variables say, in either letter case, or undefined when they name no proxy. */
export function proxyVariables(env: NodeJS.ProcessEnv): ProxyVariables | undefined {
  const read = (name: string): string | undefined => (env[name.toLowerCase()] || env[name])?.trim() || undefined;
  const withScheme = (proxy: string | undefined): string | undefined =>
    proxy && (proxy.includes("://") ? proxy : `http://${proxy}`);
  const [httpProxy, httpsProxy] = ["HTTP_PROXY", "HTTPS_PROXY"].map((name) => withScheme(read(name)));
  if (!httpProxy && !httpsProxy) return undefined;
  // A proxy on another machine cannot reach this one's loopback, where Ollama and the like listen.
  const isRemote = [httpProxy, httpsProxy].some(
    (proxy) => proxy && !loopback.includes(URL.parse(proxy)?.hostname ?? ""),
  );
  const noProxy = read("NO_PROXY") ?? "";
  return { httpProxy, httpsProxy, noProxy: isRemote && noProxy !== "*" ? [noProxy, ...loopback].join(",") : noProxy };
}

/** A company installs its own authority in the system's store, which Node leaves unread. */
async function trustSystemCertificates(): Promise<void> {
  const tls: typeof import("node:tls") & { setDefaultCACertificates?(all: string[]): void } = await import("node:tls");
  // The default list holds NODE_EXTRA_CA_CERTS.
  tls.setDefaultCACertificates?.([
    ...new Set([...tls.getCACertificates("default"), ...tls.getCACertificates("system")]),
  ]);
}

async function applyProxy(proxy: ProxyVariables): Promise<void> {
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  // Many proxies open a tunnel only to port 443, so plain HTTP is forwarded.
  setGlobalDispatcher(new EnvHttpProxyAgent({ ...proxy, proxyTunnel: false }));
}

/**
 * Makes this process's `fetch` follow the proxy variables and trust the system's certificates. Nothing is loaded before
 * the first request. The editor's extension host does both by itself, with VS Code's own settings.
 */
export function configureFetch(env: NodeJS.ProcessEnv): void {
  const proxy = proxyVariables(env);
  const proxied = lazy(() => proxy && applyProxy(proxy));
  const trusting = lazy(trustSystemCertificates);
  const plainFetch = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    if ((input instanceof Request ? input.url : String(input)).startsWith("https:")) await trusting();
    await proxied();
    return plainFetch(input, init);
  };
}

const patientAgent = lazy(async () => new (await import("undici")).Agent({ headersTimeout: 0, bodyTimeout: 0 }));

/** Node's `fetch` gives up after five silent minutes, and a model on this machine may take longer to read a prompt. */
export const patientFetch: typeof fetch = async (input, init) => {
  if (input instanceof Request || !loopback.includes(new URL(input).hostname)) return fetch(input, init);
  const undici = await import("undici");
  const options = { ...init, dispatcher: await patientAgent() } as Parameters<typeof undici.fetch>[1];
  return undici.fetch(input, options) as unknown as Promise<Response>;
};

const untrusted = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_UNTRUSTED/;

/** A sentence on a certificate that was refused, if that is why a connection to `where` failed. */
export function certificateProblem(where: string, error: unknown): string | undefined {
  const cause = causesOf(error).find((link) => /CERT|UNABLE_TO_VERIFY/.test(codeOf(link) ?? ""));
  if (!cause) return undefined;
  const advice = untrusted.test(codeOf(cause) ?? "")
    ? "If your company or proxy signs it, add that authority to the system's certificates, or name its PEM file in NODE_EXTRA_CA_CERTS."
    : "Check the address, and this machine's clock.";
  return `The certificate of ${where} is not trusted (${messageOf(cause).split(";")[0]}). ${advice}`;
}
