import { expect, test } from "vitest";
import { pathMatcher } from "../../../src/index/graph/queries/path-pattern";

const [login, oauth, page, top] = ["src/auth/login.ts", "src/oauth.ts", "app/(shop)/[id]/page.tsx", "auth"];

test.each([
  ["auth", [login, top]],
  ["login", [login]],
  ["*auth*", [login, oauth, top]],
  ["*.ts", [login, oauth]],
  ["auth/login.ts", []],
  [".\\src\\auth\\", [login]],
  ["src/a*", [login]],
  ["!src", [page, top]],
  ["!./src/auth", [oauth, page, top]],
  ["(shop)", [page]],
  ["app/(shop)/[id]", [page]],
  [".", [login, oauth, page, top]],
])("the path pattern %s", (pattern, kept) => {
  expect([login, oauth, page, top].filter(pathMatcher(pattern))).toEqual(kept);
});
