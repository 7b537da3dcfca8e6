import { test } from "vitest";
import { check } from "./fixture";
import { pythonFixtures } from "./python.fixtures";

test.each(Object.entries(pythonFixtures))("%s", (_, [fixture, others]) => check(fixture, others));
