// What the tests share: the server under test, and folders to work in.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(__dirname, "../..");
/** The `run` script sets it. */
export const SERVER = realpathSync(process.env.MLIR_ANALYZER ?? "");

const scratch = mkdtempSync(join(tmpdir(), "mlir-analyzer-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function folderWith(files: Record<string, string>): string {
  const folder = join(mkdtempSync(join(scratch, "t")), "kernels");
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
