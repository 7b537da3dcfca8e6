import { AgentBrowser } from "../../services/browser/browser";
import { AddressRule } from "../../services/web/addresses";
import { WebPages } from "../../services/web/pages";
import { WebSearch } from "../../services/web/search";
import type { BaseServices } from "./base";
import type { ShellServices } from "./shell";

export interface WebServices {
  browser: AgentBrowser;
  webPages: WebPages;
  webSearch: WebSearch;
}

/** The browser and fetching share one rule for the addresses that they may reach. */
export function wireWeb({ host, shell }: BaseServices & ShellServices): WebServices {
  const addresses = new AddressRule(host.settings);
  return {
    browser: new AgentBrowser(host, shell, addresses),
    webPages: new WebPages(addresses, host.settings),
    webSearch: new WebSearch(host),
  };
}
