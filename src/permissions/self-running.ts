/** Files that take effect with nobody running them: the editor's, git hook managers', and the agent's own instructions. */
const selfRunning = [
  /^(\.vscode|\.devcontainer|\.idea|\.husky|\.githooks|\.lefthook)(\/|$)/,
  /\.code-workspace$/,
  /^(\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.\w+|\.huskyrc.*|\.?simple-git-hooks\.\w+|\.lintstagedrc.*)$/,
  /^(\.gitconfig|\.gitmodules|\.devcontainer\.json|\.codebuddyignore|\.(codebuddy|cursor)rules|(codebuddy|agents|claude(\.local)?)\.md)$/,
  /^\.github\/copilot-instructions\.md$/,
  /^\.codebuddy(\/(rules\.md|memory\.json|(settings|hooks)\.json|(rules|skills|agents|hooks)(\/.*)?))?$/,
  /^\.(agents|github|claude|cursor)\/(skills|rules|instructions|prompts|commands|agents|hooks)(\/|$)/,
  /^\.claude\/settings(\.local)?\.json$/,
];

/** Whether a path from a workspace root, with `/`, is such a file, at any depth. */
export function runsByItself(relative: string): boolean {
  const parts = relative.toLowerCase().split("/");
  return parts.some((_, depth) => selfRunning.some((pattern) => pattern.test(parts.slice(depth).join("/"))));
}
