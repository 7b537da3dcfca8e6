import { fenceFor } from "../../base/fence";
import { count, shorten, some } from "../../base/words";
import type { CallSite, UnfinishedChange } from "../../index/graph/drafts/unfinished-change";
import type { UserMessage } from "../../protocol/transcript";

const mostQuoted = 100;

/** "Update 7 callers". */
export function titleOf({ kind, callers, overrides }: UnfinishedChange): string {
  const parts = [
    ...(callers.length ? [count(callers.length, kind === "route" ? "client" : "caller")] : []),
    ...(overrides.length ? [count(overrides.length, "override")] : []),
  ];
  return `Update ${parts.join(" and ")}`;
}

export function placesOf(sites: CallSite[]): string {
  return some(sites.map(({ path, line }) => `${path}:${line}`));
}

/** The user sees the places in the message. The code and the instructions go in an attachment. */
export function requestFor(change: UnfinishedChange, path: string): UserMessage {
  const { kind, name, line, before, after, callers, possible, overrides } = change;
  const subject = `${shorten(name, 100)} (${path}:${line})`;
  const text = [
    `${titleOf(change)} of ${subject} to match my change: ${placesOf([...callers, ...overrides])}.`,
    ...(possible.length ? [`Possible, not resolved: ${placesOf(possible)}.`] : []),
  ];
  const listed = (heading: string, sites: CallSite[]): string[] => {
    const rows = sites.map(
      (site, at) => `${site.path}:${site.line}${at < mostQuoted ? `  ${shorten(site.code, 200)}` : ""}`,
    );
    return sites.length ? [heading, fenced(rows.join("\n"))] : [];
  };
  const details = [
    `I changed this ${kind} in ${path}:${line}. My change stays as it is.`,
    fenced(`was: ${before}\nnow: ${after}`),
    ...listed("The code graph resolved these to it. Update each one, and the imports that it needs:", callers),
    ...listed("These override it, and must match it:", overrides),
    ...listed(
      "These only may mean it. Read each, change it only if it does, and list them apart in your answer:",
      possible,
    ),
    "Read the code around each place, and take a new argument from what is in scope there. Where no value is evident, ask me. " +
      "Propose the fixes together as one edit, and change nothing else. " +
      "Name each place that you left unchanged, with the reason.",
  ];
  return {
    text: text.join("\n\n"),
    finishesUserChange: true,
    attachments: [{ label: `Uses of ${shorten(name, 40)}`, text: details.join("\n") }],
  };
}

function fenced(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text}\n${fence}`;
}
