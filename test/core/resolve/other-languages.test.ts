import { inference } from "./inference.fixtures";
import { test } from "vitest";
import { check } from "./fixture";
import { otherLanguages } from "./other-languages.fixtures";

test.each(Object.entries(otherLanguages))("%s: resolves imports, calls and inheritance", (_, [fixture, others]) =>
  check(fixture, others),
);

test.each(Object.entries(inference))("%s", (_, fixture) => check(fixture));
