import type { Host } from "../../host/host";
import { searchServices, secretName } from "../../services/web/search-services";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";

async function setSearchKey(host: Host): Promise<void> {
  const name = await host.prompt({
    description: "Which search service?",
    options: searchServices.map((service) => service.name),
  });
  const service = searchServices.find((candidate) => candidate.name === name);
  const key =
    service &&
    (
      await host.prompt({
        description: `Your ${name} API key. Leave it empty to remove the stored one.`,
        password: true,
      })
    )?.trim();
  if (!service || key === undefined) return;
  await (key ? host.secrets.set(secretName(service), key) : host.secrets.delete(secretName(service)));
  host.notify("info", `The ${name} key is ${key ? "saved" : "removed"}.`);
}

export function register({ core, subscriptions }: EditorApp): void {
  subscriptions.push(registerCommand("setSearchKey", () => setSearchKey(core.host)));
}
