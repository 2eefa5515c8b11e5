import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { folderWith, ROOT, SERVER } from "./setup";
import { Workbench } from "./workbench";

const example = (name: string) => readFileSync(join(ROOT, "examples", name), "utf8");
const dump = (pass: string, body: string) =>
  `// -----// IR Dump After ${pass} //----- //\nfunc.func @f(%x: i32) -> i32 {\n${body}}\n\n`;

const MARKUP = "<img src=x>[a](command:b)";
const FUNCTION = "func.func @twice(%x: i32) -> i32 {\n  %sum = arith.addi %x, %x : i32\n  return %sum : i32\n}\n";
const CHAIN = Array.from(
  { length: 290 },
  (_, n) => `^b${n}:\n  cf.cond_br %c, ^b${n + 1}, ^b${Math.max(n - 3, 0)}\n`,
).join("");
const LOWERING = example("lowering.mlir")
  .replace(/^\/\/ (?!RUN).*\n\n?/gm, "")
  .replace(/ --convert-cf/, " \\\n// RUN:  $&");

/** A server that notes its process id beside itself. */
function wrapper(folder: string): string {
  const path = join(folder, "wrapper");
  writeFileSync(path, `#!/bin/sh\necho $$ > "$0.pid"\nexec '${SERVER}' "$@"\n`);
  chmodSync(path, 0o755);
  return path;
}

function configure(folder: string, settings: Record<string, unknown>): void {
  mkdirSync(join(folder, ".vscode"), { recursive: true });
  writeFileSync(join(folder, ".vscode/settings.json"), JSON.stringify(settings));
}

describe("VS Code", () => {
  const folder = folderWith({
    "absolute.mlir": LOWERING,
    "diagnostic.mlir": FUNCTION,
    "dumps.mlir":
      dump("A (a)", "  %y = arith.addi %x, %x : i32\n  return %x : i32\n") + dump("CSE (cse)", "  return %x : i32\n"),
    "large.mlir": `${`// ${"x".repeat(1020)}\n`.repeat(51 << 10)}${FUNCTION.replace("return %sum", "return %far")}`,
    "loops.mlir": `func.func @loops(%c: i1) {\n  cf.br ^self\n^self:\n  scf.if %c {\n  }\n  cf.cond_br %c, ^self, ^b0\n${CHAIN}^b290:\n  return\n}\n`,
    "markup.mlir": `func.func @"${MARKUP}"() {\n  "x.${MARKUP}"() ({\n    "x.${MARKUP}"() : () -> ()\n  }) : () -> ()\n  return\n}\n`,
    "offload.mlir": example("offload.mlir"),
    "pipeline.mlir": FUNCTION,
    "blocks.mlir": LOWERING,
    "two.mlir": FUNCTION + FUNCTION.replace("@twice", "@again"),
    "rename.ttir": FUNCTION,
  });
  configure(folder, {});
  let code: Workbench;
  before(async () => (code = await Workbench.start(folder, { isTrusted: true })));
  after(() => code?.stop());
  const check = (name: string, steps: () => Promise<void>) => void test(name, () => code.explaining(steps));

  check("a diagnostic appears and clears", async () => {
    await code.open("diagnostic.mlir");
    await code.click("addi");
    await code.page.keyboard.press("End");
    await code.page.keyboard.type("x");
    await code.page.locator(".squiggly-error").first().waitFor();
    await code.screenshot("diagnostic");
    await code.page.keyboard.press("Backspace");
    await code.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  });

  check("a value is renamed", async () => {
    await code.open("rename.ttir");
    await code.click("%sum");
    await code.command("Rename Symbol");
    await code.page.locator("input.rename-input").fill("%total");
    await code.page.keyboard.press("Enter");
    await code.line("%total = arith.addi", 0).waitFor();
    await code.line("return %total", 0).waitFor();
  });

  check("the preview follows an edit and the cursor, and steps through its passes", async () => {
    await code.open("absolute.mlir");
    await code.command("MLIR: Open Preview");
    await code.line("llvm.sub", 1).waitFor();
    await code.click("arith.subi");
    await code.page.keyboard.press("Home");
    await code.page.keyboard.press("Shift+End");
    await code.page.keyboard.insertText("%negated = arith.muli");
    await code.line("Out of date", 1).waitFor();
    await code.line("llvm.sub", 1).waitFor();
    await code.page.keyboard.insertText(" %x, %x : i32");
    await code.line("llvm.mul", 1).waitFor();
    const mark = code
      .group(1)
      .locator(".view-overlays > div", { has: code.page.locator("[class*=TextEditorDecorationType]") });
    const top = await code.line("llvm.mul", 1).evaluate((line) => line.style.top);
    await mark.and(code.page.locator(`[style*="top:${top}"], [style*="top: ${top}"]`)).waitFor();
    await code.screenshot("preview");
    for (const step of [3, 2, 1]) {
      await code.command("MLIR: Preview: Previous Pass");
      await code.line(`Pass ${step} of 4`, 1).waitFor();
    }
    await code.command("MLIR: Preview: Toggle Difference");
    await code.line("arith.muli", 1).first().waitFor();
    await code.group(1).locator(".line-insert").first().waitFor();
    await code.screenshot("difference");
    await code.command("MLIR: Preview: Next Pass");
    await code.line("llvm.func", 1).first().waitFor();
  });

  check("the preview shows one function, in the generic form", async () => {
    await code.open("two.mlir");
    await code.click("@again");
    await code.command("MLIR: Open Preview");
    await code.line("@twice", 1).waitFor();
    await code.command("MLIR: Preview: Toggle Current Function Only");
    await code.line("@twice", 1).waitFor({ state: "detached" });
    await code.command("MLIR: Preview: Toggle Generic Form");
    await code.line('sym_name = "again"', 1).waitFor();
    await code.click("@twice");
    await code.line('sym_name = "twice"', 1).waitFor();
  });

  check("a pipeline is chosen, and a misspelt pass is explained", async () => {
    await code.open("pipeline.mlir");
    await code.command("MLIR: Choose Pipeline…");
    await code.page.getByText("Pipeline to preview").waitFor();
    await code.input().fill("convert-arth-to-llvm");
    await code.pick("convert-arth-to-llvm");
    await code.notification("did you mean 'convert-arith-to-llvm'").waitFor();
    await code.screenshot("pipeline");
    await code.pick("Suggest passes that lower to the LLVM dialect");
    await code.pick("convert-arith-to-llvm,convert-func-to-llvm");
    await code.line("llvm.return", 1).waitFor();
  });

  check("a click on a block of the graph goes to it", async () => {
    await code.open("blocks.mlir");
    await code.click("arith.cmpi");
    await code.command("MLIR: Show Control-Flow Graph");
    await code
      .webview()
      .getByRole("button", { name: /^\^negate/ })
      .click();
    await code.page.locator(".statusbar").getByText("Ln 8, Col 1").waitFor();
    await code.webview().locator(".current", { hasText: "arith.subi" }).waitFor();
    assert.equal(await code.webview().locator(".edge").count(), 3);
    await code.screenshot("graph");
  });

  check("a large graph with loops and a nested region is drawn", async () => {
    await code.open("loops.mlir");
    await code.click("scf.if");
    await code.command("MLIR: Show Control-Flow Graph");
    await code.webview().locator(".current", { hasText: "^self" }).waitFor();
    assert.equal(await code.webview().locator(".edge.region").count(), 1);
    assert.equal(await code.webview().locator('.edge.branch:not([d*="NaN"])').count(), 583);
    await code.screenshot("loops");
  });

  check("the lowering tree switches sides", async () => {
    await code.open("offload.mlir");
    await code.command("MLIR: Show OpenMP Lowering");
    await code.webview().getByText("line 5 · host").waitFor();
    await code.webview().getByRole("button", { name: "Device" }).click();
    await code.webview().getByText("line 5 · device").waitFor();
    await code.screenshot("lowering");
    await code.webview().locator(".obstacle").getByRole("button").click();
    await code.page.locator(".statusbar").getByText("Ln 17, Col 9").waitFor();
  });

  check("markup in names stays text in the graph", async () => {
    await code.open("markup.mlir");
    await code.command("MLIR: Show Control-Flow Graph");
    for (const place of [".name", ".edge-label", ".block"]) {
      await code.webview().locator(place, { hasText: MARKUP }).first().waitFor();
    }
    assert.equal(await code.webview().locator("img, a").count(), 0);
  });

  check("markup in names and messages stays text in the lowering tree", async () => {
    await code.open("markup.mlir");
    await code.command("MLIR: Show OpenMP Lowering");
    await code.webview().getByText("no OpenMP constructs").waitFor();
    // Only ops that are known reach the tree, so the page is given its data directly.
    const named = { range: { start: { line: 0 } }, op: MARKUP };
    const kernel = { mode: MARKUP, obstacle: { ...named, reason: MARKUP } };
    const construct = { ...named, side: MARKUP, treatment: MARKUP, becomes: MARKUP, kernel, children: [] };
    for (const [state, place] of [
      [{ data: { constructs: [construct] } }, ".obstacle"],
      [{ error: MARKUP }, ".notice"],
    ] as const) {
      await code.webview().evaluate((_, data) => window.dispatchEvent(new MessageEvent("message", { data })), state);
      await code.webview().locator(place, { hasText: MARKUP }).waitFor();
      assert.equal(await code.webview().locator("img, a").count(), 0);
    }
  });

  check("two dumps are compared", async () => {
    await code.open("dumps.mlir");
    await code.click("After CSE");
    await code.command("MLIR: Compare Dump with Previous");
    await code.line("arith.addi", 1).first().waitFor();
    await code.group(1).getByText("After A (a) → After CSE (cse)").first().waitFor();
    await code.screenshot("dumps");
  });

  check("a file above 50 MiB is checked from disk", async () => {
    await code.open("large.mlir");
    await code.command("Notifications: Show Notifications");
    await code.notification("above 50 MiB").getByRole("button", { name: "Check from Disk" }).click();
    await code.page.locator(".markers-panel").getByText("undeclared SSA value name '%far'").waitFor();
    await code.screenshot("large");
  });

  check("a missing server and a crash are explained, and it restarts", async () => {
    await code.open("diagnostic.mlir");
    configure(folder, { "mlir-analyzer.serverPath": "./[absent](command:b)" });
    await code.notification(/cannot start: there is no program .*\[absent\]/).waitFor();
    assert.equal(await code.notification("cannot start").locator(".notification-list-item-message a").count(), 0);
    await code.status("error").waitFor();
    await code.screenshot("missing");
    const program = wrapper(folder);
    configure(folder, { "mlir-analyzer.serverPath": program });
    await code.status("check").waitFor();
    process.kill(Number(readFileSync(`${program}.pid`, "utf8")), "SIGKILL");
    await code.notification("stopped unexpectedly").getByRole("button", { name: "Restart" }).click();
    await code.status("check").waitFor();
    await code.click("addi");
    await code.page.keyboard.press("End");
    await code.page.keyboard.type("x");
    await code.page.locator(".squiggly-error").first().waitFor();
  });
});

test("an untrusted workspace names no program", async (context) => {
  const folder = folderWith({ "a.mlir": `// RUN: mlir-opt %s --convert-arith-to-llvm --inline\n${FUNCTION}` });
  const program = wrapper(folder);
  configure(folder, { "mlir-analyzer.serverPath": program, "mlir-analyzer.externalTool": program });
  const code = await Workbench.start(folder, { isTrusted: false });
  context.after(() => code.stop());
  await code.page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  await code.open("a.mlir");
  await code.command("MLIR: Open Preview");
  await code.explaining(() => code.line("Stopped:", 1).waitFor());
  assert.ok(!existsSync(`${program}.pid`));
});
