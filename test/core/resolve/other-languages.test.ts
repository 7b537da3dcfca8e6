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

test("a C++ method with parameters overrides a pure virtual one", () =>
  check(
    `
    // file: env.h
    class Env { virtual bool exists(const char* name) = 0; };
    class Posix : public Env { bool exists(const char* name) override { return true; } };`,
    { OVERRIDE: ["Posix#exists > Env#exists"] },
  ));

test.each(Object.entries({ ...inference, ...branches, ...builds, ...idioms }))("%s", (_, fixture) => check(fixture));
