import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { layersRule } from "./scripts/lint/layers.mjs";

export default defineConfig(
  { ignores: ["dist", ".tools", ".vscode-test", "artifacts", "test/fixtures", "**/*.generated.*"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ["error", "smart"],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["src/**/*.ts", "webview-ui/src/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["test/**", "bench/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  {
    files: ["test/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: "Await fc.assert, or the test passes before its property has been checked.",
        },
      ],
    },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { project: { rules: { layers: layersRule } } },
    rules: { "project/layers": "error" },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/editor/**", "src/extension.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^vscode(-languageclient(/.*)?)?$",
              message: "Only src/editor may use VS Code. Ask the Host instead.",
            },
          ],
        },
      ],
    },
  },
  {
    files: ["webview-ui/src/**/*.{ts,tsx}"],
    languageOptions: { globals: globals.browser },
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^(\\.\\./)+src/(?!protocol/|index/insight/layout/)|^vscode$|^node:",
              message: "The webview shares only src/protocol and the graph layout with the extension.",
            },
          ],
        },
      ],
    },
  },
);
