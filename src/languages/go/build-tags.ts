import type { SourceFile } from "../shared/resolve/nodes";

// The index is the same on every machine, so one platform stands for an ordinary build.
const setTags = /^(linux|unix|amd64|cgo|gc|go1\.\d+)$/;
const otherPlatforms =
  /_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(_amd64)?(_test)?\.go$/;

export function isBuiltByDefault({ path, namespaces }: SourceFile): boolean {
  const constraint = namespaces.find((it) => it.startsWith("//go:build "))?.slice("//go:build ".length);
  return !otherPlatforms.test(path) && (!constraint || holds(constraint));
}

function holds(constraint: string): boolean {
  const simpler = constraint.replace(/\(([^()]*)\)/, (_, inner: string) => (holds(inner) ? "gc" : "ignore"));
  if (simpler !== constraint) return holds(simpler);
  const isMet = (tag: string): boolean => setTags.test(tag.replace(/[!\s]/g, "")) !== tag.includes("!");
  return constraint.split("||").some((all) => all.split("&&").every(isMet));
}
