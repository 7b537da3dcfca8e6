// Files that no language reads may still call the project's code: templates, and languages that are not supported.
import { languageOf } from "../../../languages";

const neverCode =
  /\.(txt|rst|adoc|po|pot|mo|csv|tsv|log|lock|sum|map|snap|svg|css|scss|less|pem|crt|diff|patch|jsonl|png|jpe?g|gif|ico|webp|pdf|zip|gz|woff2?|ttf|eot|mp[34]|wasm|bin|scip)$|(^|\/)(\.[^/]*|[A-Z_-]+|[^/]*-lock\.\w+)$/;
const configuration = /\.(json[c5]?|ya?ml|toml|xml|ini|cfg|conf|properties)$/i;

/** Whether the words of such a file are indexed. */
export function mayHoldCode(path: string): boolean {
  return !neverCode.test(path) && !configuration.test(path) && !languageOf(path)?.isProse;
}

/** Configuration can name code too, as an entry point or a class to load, but most of its words are something else. */
export function mayNameCode(path: string): boolean {
  return !neverCode.test(path) && !languageOf(path)?.isProse;
}
