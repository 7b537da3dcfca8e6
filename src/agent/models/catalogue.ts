// Windows, output limits, prices, vision and reasoning by model. `npm run refresh-models` writes the snapshot.
import snapshot from "./catalogue.generated.json";
import type { ModelInfo } from "./model-info";

/** By provider, then by model. Makers come before the clouds that resell their models. */
export type Catalogue = Record<string, Record<string, ModelInfo>>;

export const catalogue = snapshot as Catalogue;

/** A name without what gateways and clouds put around it: `us.anthropic.claude-sonnet-5-5-v1:0` is `claude-sonnet-5-5`. */
function bareName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*\//, "")
    .replace(/^([a-z-]+\.)+(?=[a-z])/, "")
    .replace(/(-v\d+)?:.*$|@.*$/, "")
    .replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, "")
    .replaceAll(".", "-");
}

/** `gpt-6.2-sol` is the family `gpt-sol` at version 6.02. */
function parse(model: string): { family: string[]; version: number } {
  const name = bareName(model);
  const [, major = "0", minor = "0"] = /(\d+)(?:-(\d{1,2})(?![\da-z]))?/.exec(name) ?? [];
  return { family: name.match(/[a-z]+/g) ?? [], version: Number(major) + Number(minor) / 100 };
}

/** The family's model whose version is nearest, leaving off the name's last words until some model matches. */
function nearestRelative(model: string, entries: [string, ModelInfo][]): ModelInfo | undefined {
  const { family, version } = parse(model);
  if (!version) return undefined;
  const known = entries.map(([name, info]) => ({ ...parse(name), info }));
  for (let words = family.length; words > 0; words--) {
    const wanted = family.slice(0, words).join("-");
    const [nearest] = known
      .filter((other) => other.family.join("-") === wanted || (words === 1 && other.family[0] === wanted))
      .map((other) => ({
        ...other,
        distance: Math.abs(other.version - version) + (other.family.length - words) / 1000,
      }))
      .sort((a, b) => a.distance - b.distance);
    // That an older relative could not see says nothing of a newer one.
    if (nearest) return { ...nearest.info, vision: nearest.info.vision || undefined, retires: undefined };
  }
  return undefined;
}

/** What is known of a model: its own entry, its maker's for the same model, or its nearest relative's. */
export function lookUpModel(provider: string, model: string): ModelInfo {
  const own = catalogue[provider] ?? {};
  if (Object.hasOwn(own, model)) return own[model] ?? {};
  const entries = [own, ...Object.values(catalogue)].flatMap((models) => Object.entries(models));
  const bare = bareName(model);
  return entries.find(([name]) => bareName(name) === bare)?.[1] ?? nearestRelative(model, entries) ?? {};
}

/** The newest of a provider's Claude models of one size, such as `haiku`. */
export function newestClaude(provider: string, size: string): string | undefined {
  const names = Object.keys(catalogue[provider] ?? {}).filter(
    (name) => parse(name).family.join("-") === `claude-${size}`,
  );
  return names.sort((a, b) => parse(b).version - parse(a).version || a.length - b.length)[0];
}
