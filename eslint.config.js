import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["*", "!autograder/", "!solutions/"] },
  js.configs.recommended,
  { rules: { "no-undef": "off" } }, // tsc knows which names exist, in JavaScript files too
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
