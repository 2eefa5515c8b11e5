#!/usr/bin/env node
// Prints the licence notices of all that the program contains on this platform. With --extension, it adds those of the
// npm packages in the VS Code extension, which are the `dependencies` of package.json.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, folder: string, source: string }} Package */

const here = import.meta.dirname;
const NOTICE_FILE = /^((un)?licen[cs]e|copying|copyright|(third.?party.?)?notices?)\b/i;
const HEAD = `mlir-analyzer contains the work of others, as follows.

The bundled dialect specs hold names, formats and constraints from the TableGen files of MLIR and Flang, and diagnostics
use MLIR's messages. Those are the work of the contributors to the LLVM Project (https://llvm.org), under Apache-2.0
WITH LLVM-exception. Rust's standard library is the work of the Rust Project's contributors, and is used under
Apache-2.0. The file LICENSE has the text of both. mlir-analyzer is not part of LLVM.

Each text below follows the packages that it comes with, their licences, and where their source is.
`;

/** @type {(program: string, ...words: string[]) => string} */
const output = (program, ...words) =>
  execFileSync(program, words, { cwd: join(here, ".."), encoding: "utf8", maxBuffer: Infinity });

/** @type {(text: string) => unknown} */
const parse = JSON.parse;

/** Those that are linked in: none for tests, build scripts or macros. @returns {Package[]} */
function crates() {
  const tree = "tree --locked -p mlir-analyzer --edges normal,no-proc-macro --prefix none".split(" ");
  const linked = new Set(output("cargo", ...tree).match(/^\S+ v\S+/gm));
  const host = output("rustc", "--print", "host-tuple").trim();
  const metadata = parse(output("cargo", "metadata", "--locked", "--format-version=1", `--filter-platform=${host}`));
  const { packages } = /** @type {{ packages: (Package & { manifest_path: string })[] }} */ (metadata);
  // Our own crates have no source.
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((it) => ({ ...it, folder: join(it.manifest_path, ".."), source: `https://crates.io/crates/${it.name}` }));
}

/** @returns {Package[]} */
function npmPackages() {
  const lock = parse(readFileSync(join(here, "package-lock.json"), "utf8"));
  const { packages } = /** @type {{ packages: Record<string, Package & { dev?: true }> }} */ (lock);
  return Object.entries(packages)
    .filter(([path, { dev }]) => path && !dev)
    .map(([path, it]) => {
      const name = path.replace(/.*node_modules\//, "");
      return { ...it, name, folder: join(here, path), source: `https://www.npmjs.com/package/${name}` };
    });
}

/** Those further down count too, as they come with vendored C code or Unicode's tables. @param {string} folder */
function noticesIn(folder) {
  /** @type {(folder: string) => string[]} */
  const files = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name === "node_modules" ? [] : files(path);
      return NOTICE_FILE.test(entry.name) ? [path] : [];
    });
  return new Set(files(folder).map((path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trimEnd()));
}

/** @type {Map<string, string[]>} */
const ownersByText = new Map();
for (const it of [...crates(), ...(process.argv.includes("--extension") ? npmPackages() : [])]) {
  const texts = noticesIn(it.folder);
  if (texts.size === 0) throw new Error(`${it.name} comes with no licence text, so it cannot be shipped`);
  const owner = `${it.name} ${it.version}, ${it.license}, ${it.source}`;
  texts.forEach((text) => ownersByText.set(text, [...(ownersByText.get(text) ?? []), owner]));
}
const sections = [...ownersByText].map(([text, owners]) => `${owners.join("\n")}\n\n${text}\n`);
process.stdout.write([HEAD, ...sections].join(`\n${"=".repeat(120)}\n`));
