// Usage: node build.mjs WORK OUTPUT
// Makes the playground's one file. WORK has the engine, and the sources that it was built from.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [work, output] = argv.slice(2);
const web = fileURLToPath(new URL("..", import.meta.url));
const examples = join(web, "../examples");

/** The workers inherit this, so a script has no way to the network. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; " +
  "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** @param {string[]} path */
function read(...path) {
  return readFileSync(join(...path), "utf8");
}

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 */
function bundle(entry, constants) {
  const pairs = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: web,
    entryPoints: [entry],
    define: Object.fromEntries(pairs),
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** @param {string[]} inputs of the page's script */
function licences(inputs) {
  const folders = inputs.flatMap(
    (name) => name.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const lua = read(work, "sources/lua5.4/src/lua.h");
  const gmp = read(work, "sources/gmp/mini-gmp/mini-gmp.c");
  const parts = [
    ["backtrack", read(web, "../LICENSE")],
    ["Lua", lua.slice(lua.lastIndexOf("* Copyright (C)"), lua.lastIndexOf("*/"))],
    ["jansson", read(work, "sources/jansson/LICENSE")],
    ...[...new Set(folders)].map((folder) => [folder.slice(13), read(web, folder, "LICENSE")]),
    ["Emscripten, with musl", read("/usr/share/doc/emscripten/copyright")],
    [
      "mini-gmp",
      "It is used unchanged, under the LGPL. Its source is in Debian's package gmp, and " +
        "backtrack's scripts/playground builds this page again with any version of it.\n\n" +
        gmp.slice(0, gmp.indexOf("*/")) +
        read(work, "sources/gmp/COPYING.LESSERv3") +
        read(work, "sources/gmp/COPYINGv3"),
    ],
  ];
  return parts.map(([name, text]) => `=== ${name} ===\n\n${text}`).join("\n\n");
}

const names = readdirSync(examples).filter((name) => /\.(lua|dlx)$|^words\.txt$/.test(name));
const { code } = bundle("playground/main.js", {
  WORKER_SOURCE: `${read(work, "engine.js")};${bundle("playground/worker.js", {}).code}`,
  ENGINE_BYTES: gzipSync(readFileSync(join(work, "engine.wasm"))).toString("base64"),
  EXAMPLE_FILES: Object.fromEntries(names.map((name) => [name, read(examples, name)])),
  LICENCES: licences(bundle("playground/main.js", {}).inputs),
});

/** @type {Record<string, string>} */
const gaps = {
  title: "Playground",
  policy: POLICY,
  aside: read(web, "playground/aside.html"),
  recording: "",
  "figure.css": read(web, "figure.css"),
  "page.css": read(web, "page.css") + read(web, "playground/playground.css"),
  "pieces.svg": read(web, "pieces.svg"),
  "main.js": code,
};
writeFileSync(
  output,
  read(web, "page.html").replace(/{{([\w.]+)}}/g, (_, name) => gaps[name]),
);
