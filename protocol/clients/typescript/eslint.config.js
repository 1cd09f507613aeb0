// Run from the project's root, so that it covers the tests too: see "lint" in package.json.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import js from "@eslint/js";
import typescript from "typescript-eslint";

const here = dirname(fileURLToPath(import.meta.url));

export default [
  { ignores: ["**/dist/", "**/*.generated.ts"] },
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: here } },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from the server or from players must stay text.",
        })),
      ],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      // Bytes from the wire or a vertex become enums.
      "@typescript-eslint/no-unsafe-enum-assignment": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        {
          allowForKnownSafeCalls: [
            { from: "package", package: "node:test", name: ["test", "describe", "it"] },
          ],
        },
      ],
    },
  },
  {
    // The page uses the package as any game would, by its public names.
    files: ["protocol/clients/page/**/*.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: ["**/typescript/**", "@client/*"] }] },
  },
];
