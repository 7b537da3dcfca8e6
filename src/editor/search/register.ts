import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { findSimilarCode, searchByMeaning } from "./commands";
import { HotspotsView } from "./hotspots-view";
import { embedOpenFilesFirst } from "./open-files";

export function register({ core, subscriptions }: EditorApp): void {
  const hotspots = new HotspotsView(core);
  subscriptions.push(
    hotspots,
    embedOpenFilesFirst(core),
    registerCommand("searchByMeaning", (query) => searchByMeaning(core, typeof query === "string" ? query : "")),
    registerCommand("findSimilarCode", () => findSimilarCode(core)),
    registerCommand("rankHotspotsBy", () => hotspots.chooseRanking()),
    registerCommand("refreshHotspots", () => hotspots.reveal()),
  );
}
