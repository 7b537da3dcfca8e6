import { test } from "vitest";
import { check } from "./fixture";
import { typescriptFixtures } from "./typescript.fixtures";

test.each(Object.entries(typescriptFixtures))("%s", (_, [fixture, others]) => check(fixture, others));
