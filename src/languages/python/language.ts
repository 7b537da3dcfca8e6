import { vscodeGrammar, type Language } from "../shared/language";
import { firstGroups, tomlDependencies, tomlPackageName } from "../shared/manifests";

/** Libraries use these names too: for a test client, or for the tests of a template language. */
const doubtfulTestPath = /(^|\/)tests?\.py$|^(?!(.*\/)?tests\/)(?!(src\/)?test\/).+\/test\/(?!(.*\/)?test_)/;
const testFramework = /^\s*(from|import) .*\b(unittest|pytest|nose2?|\w*TestCase|\w+\.test)\b/m;

export const python: Language = {
  id: "python",
  aliases: ["py"],
  extensions: [".py", ".pyi"],
  grammar: vscodeGrammar("python"),
  tokens: {
    comment: String.raw`#.*|^[ \t]*r?(?:"""[^]*?"""|'''[^]*?''')(?=[ \t]*$)`,
    string: String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`,
    import: String.raw`^[ \t]*from [\w.]+ import (?:\([^)]*\)|.*)`,
  },
  isScript: true,
  showsHandlers: true,
  hasExactNames: true,
  isMigrationTarget: true,
  constructorNames: ["__init__", "__new__"],
  hooks:
    /^(Meta|Config|Media|Command|Migration|render|lambda_handler|create_app|make_app|application|urlpatterns|app_name|handler\d{3}|pytest_\w+)$/,
  conventionalFiles:
    /(^|\/)(alembic\/.*|(conftest|conf|setup|noxfile|wsgi|asgi|apps|admin|\w*settings)\.py|settings\/\w+\.py)$/,
  isTestFile(path, source) {
    if (/(^|\/)conftest\.py$/.test(path)) return true;
    if (!doubtfulTestPath.test(path)) return undefined;
    return /^\s*(async )?def test/m.test(source) && (testFramework.test(source) || /^\s+(self\.)?assert/m.test(source));
  },
  manifests: [
    {
      name: /^pyproject\.toml$/,
      packageName: tomlPackageName,
      dependencies: (text) => tomlDependencies(text).filter((name) => name !== "python"),
    },
    { name: /^requirements.*\.txt$/, dependencies: (text) => firstGroups(text, /^([A-Za-z][\w.-]*)/gm) },
  ],
  server: {
    name: "Python",
    commands: [["pyright-langserver", "--stdio"], ["basedpyright-langserver", "--stdio"], ["pylsp"]],
    install: "npm install --global pyright",
    configFiles: ["pyrightconfig.json", "pyproject.toml"],
  },
  stackTrace: {
    frames: [
      /File "(?<path>[^"\n]+\.py)", line (?<line>\d+),? in (?<name>\S+)(?:\r?\n[ \t]+(?!File ")\S.*)?/,
      // pytest, and IPython in its two forms.
      /(?<!\S)(?<path>\S+\.py):(?<line>\d+): (?:in (?<name>\S+)|(?=\w*(?:Error|Exception)\b|\s*_ _|[ \t]*$))/,
      /File (?<path>\S+\.py):(?<line>\d+), in (?<name>[\w.<>]+)/,
      /(?<!\S)(?<path>\S+\.py) in (?<name>\w+)(?=\()/,
    ],
    innermostLast: true,
    start: /Traceback \(most recent call last\):?|_{3,} \S+ _{3,}/,
  },
  extractor: async () => (await import("./extract")).extractPython,
  resolution: async () => (await import("./resolution")).resolution,
  analysis: async () => (await import("./analysis")).analysis,
};
