import { shorten } from "../../../base/words";
import { routeName, type Bridges } from "../bridges/bridges";
import type { Entity, GraphView } from "../graph-view";
import { citeSymbol } from "../modes/report";
import { resolvedTests } from "../modes/tests";
import { summaryOf } from "../source";
import { claim, diagram, type Claim, type DocumentRequest } from "./document";

/** A section before it is cut to the limit. One that is false or empty is left out. */
export type Draft = [heading: string, claims: Claim[] | false];

/** The claims and sections that several kinds of document share. */
export class Claims {
  constructor(
    private readonly view: GraphView,
    private readonly bridges: Bridges,
    private readonly request: DocumentRequest,
  ) {}

  summary(entity: Entity, named = true): Claim {
    const text = summaryOf(entity);
    return claim(
      text ? "extracted" : "unknown",
      entity,
      text ? shorten(text, 300) : "No doc comment.",
      named ? entity.symbolId : undefined,
    );
  }

  declaration(entity: Entity): Claim {
    const code = { language: this.view.files.get(entity.path)?.language ?? "", text: entity.signature ?? entity.name };
    return {
      ...claim("extracted", entity, `${entity.isExported ? "Public" : "Internal"} ${entity.label.toLowerCase()}.`),
      code,
    };
  }

  /** Public definitions first. A user sees no others. */
  listed(entities: Entity[]): Claim[] {
    const { audience, detail } = this.request;
    const internal = audience === "user" || detail === "brief" ? [] : entities.filter(({ isExported }) => !isExported);
    return [...entities.filter(({ isExported }) => isExported), ...internal].map((entity) => ({
      ...this.summary(entity),
      code: detail === "detailed" ? this.declaration(entity).code : undefined,
    }));
  }

  routes(accept: (handler: Entity) => boolean): Claim[] {
    return this.bridges.routes
      .filter(({ handler }) => accept(handler))
      .map((route) => {
        const parts = [
          `handled by ${route.handler.symbolId}`,
          route.middleware.length > 0 && `behind ${route.middleware.join(", ")}`,
          summaryOf(route.handler),
        ];
        return claim("extracted", route, parts.filter(Boolean).join("; "), routeName(route));
      });
  }

  /** The sections that the request's flags and audience add to any document. */
  extras(
    entities: Entity[],
    edges: [string, string][],
    place: { path: string; line: number } | undefined = entities[0],
  ): Draft[] {
    const { view, request } = this;
    if (!place) return [];
    const ids = entities
      .slice(0, 200)
      .flatMap((entity) => [entity, ...view.membersOf(entity)])
      .map(({ id }) => id);
    const tests = (): Claim[] =>
      resolvedTests(view, ids).map((test) => claim("inferred", citeSymbol(test), "", citeSymbol(test).symbol));
    const orUnknown = (claims: Claim[], text: string): Claim[] =>
      claims.length ? claims : [claim("unknown", place, text)];
    const complex = ids
      .map((id) => view.entity(id)!)
      .filter(({ complexity }) => complexity)
      .sort((a, b) => b.complexity! - a.complexity!);
    return [
      [
        "Complexity",
        request.audience === "maintainer" &&
          complex
            .slice(0, 5)
            .map((entity) => claim("extracted", entity, `cyclomatic complexity ${entity.complexity}`, entity.symbolId)),
      ],
      ["Examples", request.includeExamples && orUnknown(this.examples(ids), "Nothing in the project calls it.")],
      ["Tests", request.includeTests && orUnknown(tests(), "No test is known to reach it.")],
      ["Diagram", request.includeDiagrams && orUnknown(diagram(edges, place), "There are no edges to draw.")],
    ];
  }

  /** Real calls, from tests where there are any. */
  private examples(ids: number[]): Claim[] {
    const { view } = this;
    const calls = view.linksOf(ids, "target", ["CALLS"]).filter(({ tier, line }) => tier !== "inferred" && line);
    const inTest = ({ source }: { source: number }): number => view.entity(source)?.inTestFile ?? 0;
    return calls
      .sort((a, b) => inTest(b) - inTest(a))
      .slice(0, 3)
      .map(({ source, target, line }) => {
        const { path } = view.entity(source)!;
        const following = view.linesOf(path).slice(line! - 1, line! + 5);
        const isClosed = (_: string, last: number): boolean => {
          const text = following.slice(0, last + 1).join("");
          return text.split("(").length <= text.split(")").length;
        };
        const indent = /^\s*/.exec(following[0] ?? "")![0];
        const text = following
          .slice(0, following.findIndex(isClosed) + 1 || undefined)
          .map((each) => each.replace(indent, ""))
          .join("\n");
        const code = {
          language: view.files.get(path)?.language ?? "",
          text: shorten(following.some(isClosed) ? text : `${text}\n…`, 600),
        };
        return { ...claim("extracted", { path, line: line! }, "a call of it", view.entity(target)!.symbolId), code };
      });
  }
}
