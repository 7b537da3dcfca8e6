import { pageOf, type PageInfo, type PageRequest } from "../../index/graph/queries/paging";
import { paging } from "../graph/shared";

/** One page of a list, and the line that says how to get the next. */
export function listPage<T>(all: T[], request: PageRequest): PageInfo & { shown: T[]; footer: string[] } {
  const { items: shown, ...page } = pageOf(all, request);
  return { ...page, shown, footer: [paging({ ...page, shown: shown.length })].filter(Boolean) };
}
