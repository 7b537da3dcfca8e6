import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { codeOf, DeniedError, messageOf, ToolError } from "../../base/errors";
import { certificateProblem } from "../../base/network";
import type { Settings } from "../../host/settings";
import { privateHosts } from "./settings";

const maxUrlLength = 8192;

/** The one place that decides which URLs may be opened at all. */
export function parseWebUrl(given: string): URL {
  if (given.length > maxUrlLength) throw new ToolError(`The URL is longer than ${maxUrlLength} characters.`);
  // People and models leave out the scheme of a dev server, and `localhost:3000` parses as the scheme "localhost".
  const text = given.trim().replace(/^(?=(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/i, "http://");
  const url = URL.parse(text);
  if (!url) throw new ToolError(`${given} is not a URL. Give a whole one, such as https://example.com/page.`);
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new DeniedError(`Only http and https URLs are opened, not ${url.protocol}`);
  }
  return url;
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** The IPv4 address that an IPv6 one stands for, where it is only a wrapping. */
function unwrap(text: string): Address {
  const address = ipaddr.process(text);
  const translated = address.kind() === "ipv6" && address.match(ipaddr.parseCIDR("64:ff9b::/96"));
  return translated ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function withoutBrackets(hostname: string): string {
  return hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");
}

function covers(entry: string, name: string, address: Address): boolean {
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return range[0].kind() === address.kind() && address.match(range);
  }
  if (ipaddr.isValid(entry)) return unwrap(entry).toString() === address.toString();
  return entry.startsWith("*.") ? name.endsWith(entry.slice(1)) : entry === name;
}

/** Why `hostname` may not be reached at `address`, or undefined if it may. */
export function refusalOf(hostname: string, address: string, listed: readonly string[]): string | undefined {
  const name = withoutBrackets(hostname);
  const parsed = unwrap(address);
  const range = parsed.range();
  if (range === "unicast" || range === "loopback") return undefined;
  if (listed.some((entry) => covers(withoutBrackets(entry.trim()), name, parsed))) return undefined;
  const subject = name === address ? `${name} is` : `${name} leads to ${address},`;
  if (range === "unspecified") return `${subject} an address to listen on, not to visit. Use localhost.`;
  const kind = range === "linkLocal" ? "link-local" : "private";
  return `${subject} a ${kind} address, so it is refused. The user can list it in the setting codebuddy.${privateHosts.key}.`;
}

export type Resolver = (name: string) => Promise<LookupAddress[]>;

const systemResolver: Resolver = (name) => lookup(name, { all: true });

const loopback = [
  { address: "127.0.0.1", family: 4 },
  { address: "::1", family: 6 },
];

/** Applies the rule on addresses to every connection of `web_fetch` and the browser. */
export class AddressRule {
  constructor(
    private readonly settings: Settings,
    private readonly resolve: Resolver = systemResolver,
    private readonly decide: typeof refusalOf = refusalOf,
  ) {}

  /** Parses a URL, and refuses what can be refused without asking a name server. */
  checkUrl(given: string): URL {
    const url = parseWebUrl(given);
    const name = withoutBrackets(url.hostname);
    if (ipaddr.isValid(name)) this.require(name, name);
    return url;
  }

  /**
   * Resolves a name once and checks all that it leads to. A socket given the result as its `lookup` connects to those
   * very addresses, so a second answer from the name server (DNS rebinding) is never used.
   */
  async pin(hostname: string): Promise<{ host: string; lookup: LookupFunction }> {
    const host = withoutBrackets(hostname);
    const addresses = await this.addressesOf(host);
    const [first] = addresses;
    if (!first) throw new ToolError(`The host ${host} has no address. Check its spelling.`);
    for (const { address } of addresses) this.require(host, address);
    return {
      host,
      lookup: (_name, options, done) =>
        process.nextTick(() => (options.all ? done(null, addresses) : done(null, first.address, first.family))),
    };
  }

  private async addressesOf(name: string): Promise<LookupAddress[]> {
    if (ipaddr.isValid(name)) return [{ address: name, family: name.includes(":") ? 6 : 4 }];
    if (name === "localhost" || name.endsWith(".localhost")) return loopback;
    try {
      return await this.resolve(name);
    } catch (cause) {
      throw new ToolError(`The host ${name} was not found. Check its spelling and the network.`, { cause });
    }
  }

  private require(name: string, address: string): void {
    const refusal = this.decide(name, address, this.settings.get(privateHosts));
    if (refusal) throw new DeniedError(refusal);
  }
}

/** Why a connection to `host` (with its port) failed, in plain words. */
export function connectionProblem(host: string, error: unknown): string {
  if (error instanceof ToolError) return error.message;
  if (codeOf(error) === "ECONNREFUSED") return `Nothing is listening at ${host}. Start the server, or check the port.`;
  return certificateProblem(host, error) ?? `The connection to ${host} failed: ${messageOf(error) || codeOf(error)}.`;
}
