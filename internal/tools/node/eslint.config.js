// This file is CommonJS, because only require looks in NODE_PATH, where make lint has the packages.
const js = require("@eslint/js");
const globals = require("globals");

const page = "internal/daemon/playground/page/*.js";
const pageTests = "internal/test/e2e/testdata/playground/*.mjs"; // They run in Node, and send functions to the page.

module.exports = [
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { argsIgnorePattern: "^_$", varsIgnorePattern: "^_$" }] } },
  { ignores: [page], languageOptions: { globals: globals.node } },
  { files: [page, pageTests], languageOptions: { globals: globals.browser } },
];
