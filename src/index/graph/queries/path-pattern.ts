import picomatch from "picomatch";
import { withLiteralBrackets } from "../../../base/glob";
import { normalizePath } from "./symbols";

/** What `pathPattern` means, in every tool. docs/search.md states it. */
export function pathMatcher(pattern: string | undefined): (path: string) => boolean {
  const isNegated = /^!(?!\()/.test(pattern ?? "");
  const given = normalizePath(pattern?.slice(isNegated ? 1 : 0) ?? "");
  if (!given) return () => !isNegated;
  const anyDepth = !given.includes("/");
  const glob = anyDepth ? `**/${given}` : given;
  const matches = picomatch([given, glob, `${glob}/**`, withLiteralBrackets(glob)], { dot: true });
  // A name such as `[id]` or `(shop)` is also taken as it is written.
  const isNamed = (path: string): boolean =>
    anyDepth ? path.split("/").some((name) => `${name}.`.startsWith(`${given}.`)) : `${path}/`.startsWith(`${given}/`);
  return (path) => path !== "" && (isNamed(path) || matches(path)) !== isNegated;
}
