import { RE2JS } from "re2js";
import { messageOf, ToolError } from "../../../base/errors";

/** RE2 takes time in proportion to its input, so no pattern can hold up the index process. */
export function compileRegex(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch (cause) {
    const advice = "Lookaround and back references are not supported.";
    throw new ToolError(`The regular expression ${pattern} is not valid (${messageOf(cause)}). ${advice}`, { cause });
  }
}
