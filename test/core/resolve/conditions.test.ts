import * as fc from "fast-check";
import { test } from "vitest";
import { check } from "./fixture";

type Condition = { text: string; holds: boolean };

function conditions(known: Record<string, boolean>, write: Record<"not" | "all" | "any", (parts: string[]) => string>) {
  const leaf = fc.constantFrom(...Object.entries(known)).map(([text, holds]): Condition => ({ text, holds }));
  const joined = (kind: keyof typeof write, parts: Condition[]): Condition => ({
    text: write[kind](parts.map(({ text }) => text)),
    holds: kind === "any" ? parts.some((it) => it.holds) : parts.every((it) => it.holds) === (kind === "all"),
  });
  const of = (kind: keyof typeof write, part: fc.Arbitrary<Condition>) =>
    fc.array(part, { minLength: 1, maxLength: kind === "not" ? 1 : 3 }).map((parts) => joined(kind, parts));
  return { leaf, of };
}

const calls = (holds: boolean) => (holds ? "«yes»«?no»" : "«no»«?yes»");

test("of two Rust functions, the one whose cfg holds is the target", async () => {
  const known = {
    unix: true,
    windows: false,
    test: false,
    'target_os = "linux"': true,
    'target_os = "macos"': false,
    'feature = "std"': true,
    'feature = "alloc"': true,
    'feature = "serde"': false,
  };
  const call = (name: string) => (parts: string[]) => `${name}(\n    ${parts.join(", ")},\n    )`;
  const { leaf, of } = conditions(known, { not: call("not"), all: call("all"), any: call("any") });
  const deeper = (inner: fc.Arbitrary<Condition>) =>
    fc.oneof(leaf, of("not", inner), of("all", inner), of("any", inner));
  const property = fc.asyncProperty(deeper(deeper(deeper(leaf))), ({ text, holds }) =>
    check(`
    // file: Cargo.toml
    [features]
    default = ["std"]
    std = ["alloc", "serde?/std"]
    // file: src/lib.rs
    #[cfg(${text})]
    #[inline]
    fn «=yes»open() {}
    #[cfg(not(${text}))]
    fn «=no»open() {}
    fn run() { ${calls(holds)}open(); }`),
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("of two C functions, the one that Linux builds is the target", async () => {
  const known = { "defined(__linux__)": true, "defined __GNUC__": true, "defined(_WIN32)": false, __APPLE__: false };
  const { leaf, of } = conditions(known, {
    not: (parts) => `!${parts}`,
    all: (parts) => parts.join(" && "),
    any: (parts) => parts.join(" || "),
  });
  const property = fc.asyncProperty(of("any", of("all", fc.oneof(leaf, of("not", leaf)))), ({ text, holds }) =>
    check(`
    // file: open.c
    #if ${text} /* which */
    void «=yes»open(void) {}
    #else
    void «=no»open(void) {}
    #endif
    void run(void) { ${calls(holds)}open(); }`),
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
