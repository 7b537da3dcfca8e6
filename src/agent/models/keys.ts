import type { Host } from "../../host/host";
import type { Provider } from "./providers";

/** Stored in place of a key for an address that the user connected to without one. */
const none = "-";

const originOf = (address: string): string => URL.parse(address)?.origin ?? address;

/** API keys. A stored key belongs to one provider at one address, and is sent to no other. */
export class ApiKeys {
  constructor(private readonly host: Host) {}

  /** The stored key, or else the environment's, unless the user has connected to this address without a key. */
  async find(provider: Provider, address: string): Promise<{ key: string; source: string } | undefined> {
    const stored = await this.host.secrets.get(this.secretName(provider, address));
    if (stored) return stored === none ? undefined : { key: stored, source: "stored" };
    const source = provider.keyVariables?.find((name) => this.host.env[name]?.trim());
    return source ? { key: this.host.env[source]?.trim() ?? "", source } : undefined;
  }

  store(provider: Provider, address: string, key: string | undefined): Promise<void> {
    return this.host.secrets.set(this.secretName(provider, address), key ?? none);
  }

  remove(provider: Provider, address: string): Promise<void> {
    return this.host.secrets.delete(this.secretName(provider, address));
  }

  /** A key that was stored by provider alone belongs to the address that the provider has in the settings. */
  async migrate(provider: Provider, address: string): Promise<void> {
    const old = `model.key.${provider.id}`;
    const key = await this.host.secrets.get(old);
    if (!key) return;
    await this.store(provider, address, key);
    await this.host.secrets.delete(old);
  }

  private secretName({ id }: Provider, address: string): string {
    return `model.key.${id}@${originOf(address)}`;
  }
}
