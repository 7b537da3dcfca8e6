import { expect, test } from "vitest";
import { z } from "zod";
import { parseFrontMatter } from "../../../src/services/knowledge/front-matter";

const parse = (header: string) => parseFrontMatter(`---\n${header}\n---\n`, z.looseObject({}));

test("a value that ends with a colon does not swallow the next line", () => {
  expect(parse("description: Use when:\nname: a")).toMatchObject({ fields: { description: "Use when:", name: "a" } });
});

test("a header past the limit is refused unread", () => {
  expect(parse(`a: &a 1\nb:\n${"  - *a\n".repeat(9000)}`)).toMatchObject({
    problem: expect.stringContaining("over 16,000 characters"),
  });
});
