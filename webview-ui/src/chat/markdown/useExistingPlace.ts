import { useEffect, useState } from "react";
import { findFiles } from "../../../../src/protocol/chat";
import { parsePlace } from "../../../../src/protocol/mentions";
import { call } from "../../channel";
import { endsOf } from "./places";

let batch: { choices: string[][]; answer: Promise<number[]> } | undefined;

/** The places that come into view together are asked about in one request. */
async function firstExisting(places: string[]): Promise<string | undefined> {
  const choices: string[][] = batch?.choices ?? [];
  const { answer } = (batch ??= {
    choices,
    answer: Promise.resolve().then(() => ((batch = undefined), call(findFiles, choices).catch(() => []))),
  });
  const position = choices.push(places.map((place) => parsePlace(place).path)) - 1;
  return places[(await answer)[position] ?? -1];
}

/** The end of `text`, or with `whole` all of it, that names a file of the workspace. */
export function useExistingPlace(text: string, whole: boolean): string | undefined {
  const [found, setFound] = useState<{ text: string; place?: string }>();
  useEffect(() => {
    let current = true;
    void firstExisting(whole ? [text] : endsOf(text)).then((place) => current && setFound({ text, place }));
    return () => void (current = false);
  }, [text, whole]);
  return found?.text === text ? found.place : undefined;
}
