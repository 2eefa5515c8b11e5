// The licence notices that go with the program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./setup";

const notices = (...flags: string[]) =>
  execFileSync(process.execPath, [join(ROOT, "editors/notices.mjs"), ...flags], { encoding: "utf8" });

test("the notices have what is shipped, and no tool that only builds it", () => {
  const [program, extension] = [notices(), notices("--extension")];
  const names = (text: string, name: string) => new RegExp(`^${name} \\d`, "m").test(text);
  for (const text of [program, extension]) {
    assert.match(text, /contributors to the LLVM Project/);
    // The allocator's C code lies deep in a crate with a licence of its own.
    assert.match(text, /Microsoft Corporation, Daan Leijen/);
    assert(names(text, "ropey") && !names(text, "clap_derive") && !names(text, "esbuild"));
  }
  assert(names(extension, "vscode-jsonrpc") && !names(program, "vscode-jsonrpc"));
});
