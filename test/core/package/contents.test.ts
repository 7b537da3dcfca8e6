import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/bootstrap/programs.mjs";
import { manifestOf, packageFolder } from "../../../scripts/package/installed";
import { runtimeParts } from "../../../scripts/package/runtime-files";
import { nativePackages, targets } from "../../../scripts/package/targets";

const manifest = manifestOf(root);
const filesFor = (...args: Parameters<typeof runtimeParts>) =>
  runtimeParts(...args).flatMap(({ place, files }) => files.map((file) => `${place}/${file}`));

test.each(targets)("the package for %s holds no other platform's binaries", (target) => {
  const [platform, arch] = target.split("-");
  const binaries = filesFor([target]).filter((file) => /\.(node|dll|exe|dylib|so[.\d]*)$|apply-seccomp$/.test(file));
  const own = new RegExp(`/(${platform}|${{ linux: "seccomp", win32: "srt-win" }[platform!]})/${arch}/`);
  expect(binaries.filter((file) => !own.test(file))).toEqual([]);
  // Intel Macs have no build of ONNX Runtime.
  expect(binaries.some((file) => file.endsWith("onnxruntime_binding.node"))).toBe(target !== "darwin-x64");
});

test("an install fetches nothing but the binaries of the copied libraries, in their versions", () => {
  const versionOf = (binary: string) => manifestOf(packageFolder(binary.replace(/^@koromix\/|-.*/g, ""))).version;
  const binaries = targets.flatMap(nativePackages).map((name) => [name, versionOf(name)]);
  expect(manifest.optionalDependencies).toEqual(Object.fromEntries(binaries));
  expect(manifest.dependencies ?? {}, "What is bundled or copied belongs in devDependencies").toEqual({});
});

test("every file that the source names in a dependency is packaged", () => {
  const named = globSync("src/**/*.ts", { cwd: root }).flatMap(
    (file) => readFileSync(path.join(root, file), "utf8").match(/(?<=dependencyFile\(")[^"]+/g) ?? [],
  );
  expect(named).not.toEqual([]);
  expect(filesFor([])).toEqual(expect.arrayContaining(named));
});
