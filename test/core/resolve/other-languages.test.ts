import { test } from "vitest";
import { branches } from "./branches.fixtures";
import { builds } from "./builds.fixtures";
import { check } from "./fixture";
import { idioms } from "./idioms.fixtures";
import { inference } from "./inference.fixtures";
import { otherLanguages } from "./other-languages.fixtures";

test.each(Object.entries(otherLanguages))("%s: resolves imports, calls and inheritance", (_, [fixture, others]) =>
  check(fixture, others),
);

test.each(Object.entries({ ...inference, ...branches, ...builds, ...idioms }))("%s", (_, fixture) => check(fixture));
