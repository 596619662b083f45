import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements with dom.js.",
        })),
      ],
    },
  },
  {
    files: ["playground/*.js"],
    languageOptions: {
      globals: Object.fromEntries(
        ["WORKER_SOURCE", "ENGINE_BYTES", "EXAMPLE_FILES", "LICENCES", "createEngine"].map(
          (name) => [name, "readonly"],
        ),
      ),
    },
  },
];
