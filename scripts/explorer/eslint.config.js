import js from "@eslint/js";
import { defineConfig } from "eslint/config";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default defineConfig({
  extends: [js.configs.recommended],
  rules: {
    // TypeScript knows the browser's globals, and checks every name.
    "no-undef": "off",
    "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Use `h`." }))],
    "no-console": "error",
    "no-eval": "error",
    eqeqeq: "error",
    "prefer-const": "error",
  },
});
