// A test's id as runners print it, and as `run_tests` itself does.

export interface TestId {
  path?: string;
  name?: string;
}

const sourceFile = String.raw`\S.*?\.(?:py|go|rs|java|[cm]?[jt]sx?)`;
const forms = [
  // pytest, and our own `file::name`. A summary line goes on with " - " and the message.
  new RegExp(String.raw`^(?<path>${sourceFile})::(?<name>[^[]+?(?:\[.*?\])?)(?: - .*)?$`),
  // Vitest.
  new RegExp(String.raw`^(?<path>${sourceFile})(?::\d+(?::\d+)?)? > (?<name>.+)$`),
  // run_tests.
  new RegExp(String.raw`^(?<name>.+) \((?<path>${sourceFile})(?::\d+)?\)$`),
  new RegExp(String.raw`^(?<path>${sourceFile})(?::\d+(?::\d+)?)?$`),
  // go test, whose name may follow a package's folder.
  /^(?:(?<path>\S+?)(?:::| |\.))?(?<name>(?:Test|Example|Fuzz)[^a-z\s:/][^\s:]*)(?: \([\d.]+s\))?$/,
  // Jest and node:test name no file, and neither does a pytest name by itself.
  /^(?<name>(?:[^/\\]*\s.*|test_\w+(?:\[.*\])?|Test\w*::.+))$/,
];

/** `exists` says whether a path names a file or folder, which is then taken as it is. */
export function parseTestId(given: string, exists: (path: string) => boolean): TestId {
  if (exists(given)) return { path: given };
  const [before = "", ...after] = given.split("::");
  const id = given
    .trim()
    .replace(/^(?:FAILED|ERROR|FAIL|--- FAIL:|[●✖×❯]|not ok \d+ -)\s+(?:\|[\w-]+\|\s+)?/, "")
    .replace(/ \([\d.]+ ?ms\)$/, "");
  const found = forms.map((form) => form.exec(id)?.groups).find(Boolean) ?? { path: before, name: after.join("::") };
  return { path: found.path, name: found.name?.replace(/ [>›] /g, " ") || undefined };
}
