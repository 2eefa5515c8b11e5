#!/usr/bin/env node
// Builds mlir-analyzer.vsix for this platform. It holds the server that the first argument or MLIR_ANALYZER names, or
// else a new release build.

import { execFileSync, execSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const here = import.meta.dirname;
const root = join(here, "../..");
const name = process.platform === "win32" ? "mlir-analyzer.exe" : "mlir-analyzer";
const given = process.argv[2] ?? process.env.MLIR_ANALYZER;

if (!given) {
  execSync("cargo build --release --locked -p mlir-analyzer --target-dir target", { cwd: root, stdio: "inherit" });
}
if (!existsSync(join(here, "../node_modules"))) {
  execSync("npm ci --ignore-scripts", { cwd: join(here, ".."), stdio: "inherit" });
}
const [{ build }, { createVSIX }] = await Promise.all([import("esbuild"), import("@vscode/vsce")]);

copyFileSync(join(root, "LICENSE"), join(here, "LICENSE"));
const outdir = join(here, "dist");
rmSync(outdir, { recursive: true, force: true });
const common = { absWorkingDir: here, outdir, bundle: true, minify: true };
await build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });
await build({ ...common, entryPoints: ["graph.ts", "lowering.ts", "style.css"].map((file) => `src/webview/${file}`) });
copyFileSync(given ? resolve(given) : join(root, "target/release", name), join(outdir, name));
chmodSync(join(outdir, name), 0o755);
const notices = execFileSync(process.execPath, [join(here, "../notices.mjs"), "--extension"], { maxBuffer: Infinity });
writeFileSync(join(here, "THIRD-PARTY-NOTICES.txt"), notices);

await createVSIX({
  cwd: here,
  packagePath: join(here, "mlir-analyzer.vsix"),
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});
