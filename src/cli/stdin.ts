import { buffer } from "node:stream/consumers";
import { abortable } from "../base/async";
import { decodeText } from "../base/text";

/** An argument as it was given, or for `-` all of stdin. */
export async function argumentOrStdin(given: string, signal: AbortSignal): Promise<string> {
  return given === "-" ? decodeText(await abortable(buffer(process.stdin), signal)).text : given;
}
