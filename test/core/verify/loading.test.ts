/** @module-tag integration */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startCore, type TestCore } from "../../support/core";
import { git, initRepository } from "../../support/folders";
import { openShop, shops } from "./projects";

const files = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "registry.py": `COMMANDS = {}

def command(name):
    return lambda function: COMMANDS.setdefault(name, function)

def usage():
    return {name: function.__doc__ for name, function in COMMANDS.items()}
`,
  "commands.py": `from registry import command
from helpers import unused

@command("buy")
def buy(count=1):
    """Buys."""
    return count

class Basket:
    def __len__(self):
        return 0

    def empty(self):
        pass
`,
  "helpers.py": "def unused():\n    return 1\n\ndef other():\n    return 2\n",
  "tests/test_commands.py": `import collections.abc, commands, registry
def test_usage(): assert registry.usage() == {"buy": "Buys."}
def test_sized(): assert isinstance(commands.Basket(), collections.abc.Sized)
`,
  "tests/test_helpers.py": "import helpers\ndef test_other(): assert helpers.other() == 2\n",
};

describe("a change to code that no test runs", () => {
  let app: TestCore;
  beforeAll(async () => {
    app = await startCore({ mode: "full", files });
    initRepository(app.root);
    await app.call("verify", { all: true });
  });
  afterAll(() => app.close());

  async function verifyWith(file: keyof typeof files, from: string, to: string) {
    git(app.root, "checkout", "--", ".");
    app.write({ [file]: files[file].replace(from, to) });
    return (await app.call("verify")).data;
  }

  test.each([
    ["a decorator's argument", "commands.py", '"buy"', '"get"', "::test_usage"],
    ["a registered docstring", "commands.py", "Buys.", "Gets.", "::test_usage"],
    ["a statement", "commands.py", "class Basket", 'command("len")(len)\nclass Basket', "::test_usage"],
    ["a member that is asked for", "commands.py", "    def __len__(self):\n        return 0\n", "", "::test_sized"],
    ["a name that is imported", "helpers.py", "def unused():\n    return 1\n", "", ""],
    ["the syntax", "commands.py", "return count", "return count +", ""],
  ] as const)("breaks a test through %s", async (_, file, from, to, name) => {
    expect((await verifyWith(file, from, to)).broke).toMatchObject([{ test: `tests/test_commands.py${name}` }]);
  });

  test("is only loaded, if it is in a function's body", async () => {
    const receipt = await verifyWith("helpers.py", "return 1", "return 3");
    expect(receipt).toMatchObject({ verdict: "unreached", testsRun: 1 });
  });
});

test.each(shops.filter(({ runner }) => /node|go/.test(runner)))(
  "$runner: a syntax error in a function that no test runs is a breakage",
  async (shop) => {
    const { call, replace } = await openShop(shop);
    await call("verify", { all: true });
    replace("return 1", "return 1 1");
    const { data, text } = await call("verify");
    expect(data.functions, text).toMatchObject([{ symbol: "spare", verdict: "broke" }]);
  },
);
