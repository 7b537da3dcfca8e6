import type { Pace } from "../../../../base/pacer";
import { httpMethod, type BridgeFacts, type RouteFact } from "../../../../languages/shared/bridges/facts";
import type { Entity } from "../../graph-view";
import { hole, identityOf, type Names } from "./names";
import { nearest } from "./nearest";
import { routePath } from "./urls";

export interface Route {
  /** `ANY` if it takes every method. */
  method: string;
  url: string;
  framework: string;
  path: string;
  line: number;
  handler: Entity;
  middleware: string[];
}

export interface Middleware {
  name: string;
  framework: string;
  path: string;
  line: number;
}

interface Mount {
  parent?: RouterName;
  prefix: string;
  replacesPrefix?: boolean;
}

interface RouterName {
  identity: string;
  isRouter: boolean;
  framework?: string;
  prefix: string;
}

const viewSetActions: Record<string, [method: string, suffix: string]> = {
  list: ["GET", ""],
  create: ["POST", ""],
  retrieve: ["GET", "{pk}"],
  update: ["PUT", "{pk}"],
  partial_update: ["PATCH", "{pk}"],
  destroy: ["DELETE", "{pk}"],
};
const mostPrefixes = 8;

/** Joins routes to the routers that they are mounted on, and to their handlers. */
export class RouteLinker {
  readonly routes: Route[] = [];
  readonly middleware: Middleware[] = [];
  /** Places of the calls that declare routes, which are therefore no requests. */
  readonly declarations = new Set<string>();
  private readonly mounts = new Map<string, Mount[]>();
  private readonly nestPrefixes: { path: string; prefix: string }[] = [];

  constructor(private readonly names: Names) {}

  async link(files: Map<string, BridgeFacts>, pace: Pace): Promise<void> {
    for (const [path, facts] of files) {
      this.middleware.push(...facts.middleware.map((entry) => ({ ...entry, path })));
      if (facts.globalPrefix) this.nestPrefixes.push({ path, prefix: await this.names.text(path, facts.globalPrefix) });
      await pace();
      await this.addMounts(path, facts);
    }
    for (const [path, facts] of files)
      for (const route of facts.routes) {
        await pace();
        await this.addRoute(path, route);
      }
  }

  private async router(path: string, reference: string): Promise<RouterName> {
    const meaning = await this.names.value(path, reference);
    const router = meaning.binding?.kind === "router" && meaning.rest.length === 0 ? meaning.binding : undefined;
    const prefix = await this.names.text(meaning.path, router?.prefix ?? []);
    return { identity: identityOf(meaning), isRouter: !!router, framework: router?.framework, prefix };
  }

  private async addMounts(path: string, facts: BridgeFacts): Promise<void> {
    for (const { parent: parentName, child: childName, line, middleware, replacesPrefix, ...rest } of facts.mounts) {
      const parent = parentName ? await this.router(path, parentName) : undefined;
      const mount = { parent, prefix: await this.names.text(path, rest.prefix), replacesPrefix };
      const child = await this.router(path, childName);
      // A plugin is a function that declares routes on its first parameter.
      const plugin = identityOf(await this.names.resolve(path, `${childName}.0`));
      for (const identity of childName ? [child.identity, plugin] : [])
        this.mounts.set(identity, [...(this.mounts.get(identity) ?? []), mount]);
      const isPlugin = parent?.framework === "Fastify" && plugin.includes("#fn@");
      if (middleware && parent?.isRouter && !child.isRouter && !isPlugin)
        this.middleware.push({ name: middleware, framework: this.frameworkOf(parent) ?? "", path, line });
    }
  }

  private prefixes(router: RouterName | undefined, visited: string[] = []): string[][] {
    if (!router) return [[]];
    const isNew = ({ parent }: Mount): boolean => !parent || ![router.identity, ...visited].includes(parent.identity);
    const mounts = (this.mounts.get(router.identity) ?? []).filter(isNew).slice(0, mostPrefixes);
    if (mounts.length === 0 || visited.length > 6) return [[router.prefix]];
    const chains = mounts.flatMap(({ parent, prefix, replacesPrefix }) =>
      this.prefixes(parent, [...visited, router.identity]).map((above) => [
        ...above,
        prefix,
        replacesPrefix ? "" : router.prefix,
      ]),
    );
    return chains.slice(0, mostPrefixes);
  }

  private frameworkOf(router: RouterName | undefined, depth = 0): string | undefined {
    if (!router || depth > 6) return undefined;
    return router.framework || this.frameworkOf(this.mounts.get(router.identity)?.[0]?.parent, depth + 1);
  }

  private async addRoute(path: string, fact: RouteFact): Promise<void> {
    const router = fact.router ? await this.router(path, fact.router) : undefined;
    if (fact.doubtful && !this.frameworkOf(router)) return;
    const own = await this.names.text(path, fact.path);
    if (own === hole) return;
    // `mux.Handle("/api/", inner)` hands on to another router, whose routes are complete as they are.
    if (fact.handler.reference && (await this.router(path, fact.handler.reference)).isRouter) return;
    const handler = await this.names.handler(path, fact.handler);
    if (!handler) return;
    const { line, middleware } = fact;
    this.declarations.add(`${path}:${line}`);
    const framework = this.frameworkOf(router) ?? fact.framework ?? "unknown";
    const global = framework === "NestJS" ? nearest(path, this.nestPrefixes, (entry) => entry.path)[0]?.prefix : "";
    const roots = new Set(this.prefixes(router).map((chain) => routePath([global ?? "", ...chain])));
    for (const root of roots)
      for (const [method, suffix, target] of this.endpoints(fact, handler)) {
        const url = `${root}${routePath([own, suffix])}`.replace(/^\/\/|(?<=.)\/$/g, (slashes) => slashes.slice(1));
        this.routes.push({ method, url, framework, path, line, handler: target, middleware });
      }
  }

  /** A class-based view answers with its methods. */
  private endpoints(fact: RouteFact, handler: Entity): [method: string, suffix: string, handler: Entity][] {
    const members = handler.label === "Class" ? this.names.view.membersOf(handler) : [];
    if (fact.viewSet) {
      const inherits = /ModelViewSet/.test(handler.signature ?? "");
      const readOnly = /ReadOnly/.test(handler.signature ?? "");
      return Object.entries(viewSetActions).flatMap(([action, [method, suffix]]) => {
        const target =
          members.find(({ name }) => name === action) ?? (inherits && (!readOnly || method === "GET") && handler);
        return target ? [[method, suffix, target]] : [];
      });
    }
    const verbs = members.filter(({ name }) => httpMethod(name));
    if (verbs.length > 0) return verbs.map((member) => [httpMethod(member.name)!, "", member]);
    return (fact.methods.length ? fact.methods : ["ANY"]).map((method) => [method, "", handler]);
  }
}
