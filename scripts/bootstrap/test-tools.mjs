// The programs that the tests drive.
import path from "node:path";
import { aptInstall, condaInstall, condaPrograms } from "./installers.mjs";
import { appendToPath, isProgram, isWindows, onPath, outputOf, run, SetupError, toolsFolder } from "./programs.mjs";

export function findChromium() {
  const applications = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
    (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
  );
  return (
    onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge") ??
    applications.find(isProgram)
  );
}

export function ensureChromium() {
  const found =
    findChromium() ?? (aptInstall(["chromium", "chromium-headless-shell", "fonts-liberation"]) && findChromium());
  if (found) return found;
  throw new SetupError(
    "The browser tests need Chromium, Chrome or Edge. Install one: `sudo apt-get install chromium` on Debian, " +
      "`sudo snap install chromium` on Ubuntu, `brew install --cask google-chrome` on macOS.",
  );
}

/** What shows the editor in tests: Chromium without its own interface where that is installed, since it starts sooner. */
export function ensureHeadlessBrowser() {
  const chromium = ensureChromium();
  return onPath("chromium-headless-shell") ?? chromium;
}

/** Puts `program` on PATH, from its package in conda-forge or else in Debian. */
export function ensureProgram(program, packageName, purpose, debianName = packageName) {
  appendToPath(condaPrograms(packageName));
  if (onPath(program)) return;
  if ((condaInstall(packageName, [packageName]) || aptInstall([debianName])) && onPath(program)) return;
  throw new SetupError(
    `${purpose} need ${program}. Install the package ${debianName} with apt-get or ${packageName} with brew, or put micromamba on PATH and it is installed for you.`,
  );
}

/** macOS has its own sandbox, and Windows has none. */
export function ensureSandbox() {
  if (process.platform !== "linux") return;
  ensureProgram("bwrap", "bubblewrap", "Sandboxed commands");
  ensureProgram("socat", "socat", "Sandboxed commands");
}

/** Makes .tools/python, with these packages. */
export function ensurePython(packages) {
  const folder = path.join(toolsFolder, "python");
  const python = path.join(folder, isWindows ? "Scripts/python.exe" : "bin/python");
  const isReady = () => outputOf(python, ["-c", `import ${packages.join(", ")}`]) !== undefined;
  if (isReady()) return;
  console.log(`Installing ${packages.join(", ")} into .tools/python`);
  const system = onPath("python3", "python");
  const made = system && run(system, ["-m", "venv", "--clear", folder]);
  if (made && run(python, ["-m", "pip", "install", "-q", "--disable-pip-version-check", ...packages])) return;
  if (condaInstall("python", ["python", ...packages]) && isReady()) return;
  throw new SetupError(
    "The Python tests need Python 3 with venv. Install it: `sudo apt-get install python3-venv`, or `brew install python`.",
  );
}
