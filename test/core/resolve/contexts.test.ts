// Grammars misread some ordinary expressions, such as `!done()`. A call must be found wherever it can stand.
import { test } from "vitest";
import { check } from "./fixture";

/** `X` stands for a call. */
const operators = [
  "!X",
  "-X",
  "1 + X",
  "X + 1",
  "a * X",
  "a - X - X",
  "a || !X",
  "a < X",
  "(X)",
  "g(1, !X)",
  "g(a + X)",
];

/** For each language: a file with `BODY` in a function, a statement around `VALUE`, and its own further statements. */
const languages: Record<string, [file: string, statement: string, others: string[]]> = {
  kt: [
    "class O { fun «=m»m(): Int = 1 }\nfun «=h»h(): Int = 1\nfun t(o: O, a: Int) {\nBODY\n}",
    "v = VALUE",
    ['v = "${X}"', "v = a ?: X", "if (!X) g()", "for (i in 0 until X) g()", "g { X }", "return -X"],
  ],
  swift: [
    "class O { func «=m»m() -> Int { return 1 } }\nfunc «=h»h() -> Int { return 1 }\nfunc t(o: O, a: Int) {\nBODY\n}",
    "v = VALUE",
    [
      'v = "\\(X)"',
      "v = a ?? X",
      "v = try await X",
      "guard !X else { return }",
      "if let z = try? a.b { X }",
      "for i in 0..<X { g() }",
    ],
  ],
  scala: [
    "class O { def «=m»m(): Int = 1 }\nobject T {\ndef «=h»h(): Int = 1\ndef t(o: O, a: Int): Unit = {\nBODY\n}\n}",
    "v = VALUE",
    ['v = s"${X}"', "v = a :: X", "for (i <- 0 until X) g()"],
  ],
  dart: [
    "class O { int «=m»m() => 1; }\nint «=h»h() => 1;\nvoid t(O o, int a) async {\nBODY\n}",
    "v = VALUE;",
    ['v = "${X}";', "v = await X;", "v = [if (X) ...X];"],
  ],
  cs: [
    "class O { public int «=m»m() => 1; }\nclass T {\nint «=h»h() => 1;\nvoid t(O o, int a) {\nBODY\n}\n}",
    "v = VALUE;",
    ['v = $"{X}";', "v = (int)X;", "v = from z in X select X;"],
  ],
  rb: [
    "class «=o»O\n def «=m»m; 1; end\nend\ndef «=h»h; 1; end\ndef t(a)\no = «o»O.new\nBODY\nend",
    "v = VALUE",
    ["v = [X, *X]", "v = a ? X : 1", "self.v = X", "X if a", "begin\nX\nensure\nX\nend", "case X\nwhen X then 1\nend"],
  ],
  rs: [
    "struct O;\nimpl O { fn «=m»m(&self) -> u8 { 1 } }\nfn «=h»h() -> u8 { 1 }\nfn t(o: O, a: u8) {\nBODY\n}",
    "v = VALUE;",
    ["v = X?;", 'v = format!("{}", X);', "select! { z = X => X }"],
  ],
  cpp: [
    "struct O { int «=m»m() { return 1; } };\nint «=h»h() { return 1; }\nvoid t(O o, int a) {\nBODY\n}",
    "v = VALUE;",
    ["P p(X, 1);", "P q{X};", "CHECK(X) << X;", "v = [&] { return X; };"],
  ],
};

test.each(Object.entries(languages))("%s: a call is found in every kind of expression", (extension, parts) => {
  const [file, statement, others] = parts;
  const statements = [...operators.map((value) => statement.replace("VALUE", value)), ...others];
  const body = [extension === "rb" ? "«h»h" : "«h»h()", "o.«m»m()"].flatMap((call) =>
    statements.map((it) => it.replaceAll("X", call)),
  );
  return check(`\n// file: src/lib.${extension}\n${file.replace("BODY", () => body.join("\n"))}\n`);
});
