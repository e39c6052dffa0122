const js = require("@eslint/js");
const { defineConfig } = require("eslint/config");
const typescript = require("typescript-eslint");

/** Data flows one way, so each layer imports only from those before it. */
const LAYERS = ["model", "policies", "judge", "engine", "audit"];

const importDirection = LAYERS.map((layer, index) => ({
  files: [`${layer}/**/*.ts`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          ...[...LAYERS.slice(index + 1), "sandbox", "tests"].map((later) => `**/${later}`),
          ...(layer === "engine" ? ["@pulumi/aws", "@pulumi/kubernetes"] : ["@pulumi/*"]),
          ...(index < LAYERS.indexOf("judge") ? ["node:*"] : []),
        ],
      },
    ],
  },
}));

module.exports = defineConfig(
  { ignores: ["dist", ".cache", "**/node_modules"] },
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: { __dirname: "readonly", process: "readonly", console: "readonly" },
    },
  },
  { files: ["tests/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["**/*.ts"],
    ignores: ["tests/**"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "./tsconfig.check.json" } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-unnecessary-type-annotations": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  importDirection,
);
