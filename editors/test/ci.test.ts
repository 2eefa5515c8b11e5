// The ways to run `check` in CI.

import Ajv from "ajv";
import draft4 from "ajv/lib/refs/json-schema-draft-04.json";
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, ROOT, SERVER } from "./setup";

const VALID = "func.func private @f()\n";
const INVALID = "func.func @f(%a: i32) -> i32 {\n  %a = arith.constant 0 : i32\n  return %b : i32\n}\n";

test("SARIF output is valid by the 2.1.0 schema", () => {
  const path = require.resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = new Ajv({ schemaId: "auto", format: "full" }).addMetaSchema(draft4);
  const validate = ajv.compile(JSON.parse(readFileSync(path, "utf8")) as object);
  const cwd = folderWith({
    "clean/a.mlir": VALID,
    "bad/é [1]#%.mlir": INVALID,
    "bad/b.mlir": '"x{0}\\0A.op"() : () -> ()',
  });
  for (const [folder, hasResults] of [
    ["clean", false],
    ["bad", true],
    [join(cwd, "bad"), true],
  ] as const) {
    const { stdout } = spawnSync(SERVER, ["check", "--format=sarif", folder], { cwd, encoding: "utf8" });
    const log = JSON.parse(stdout) as { runs: [{ results: unknown[] }] };
    assert.ok(validate(log), JSON.stringify(validate.errors));
    assert.equal(log.runs[0].results.length > 0, hasResults);
    log.runs[0].results.push({ level: "fatal" });
    assert.ok(!validate(log));
  }
});

test("the action annotates errors, and takes its inputs and users' text as text", () => {
  const cwd = folderWith({ "a b/bad.mlir": INVALID, "good.mlir": VALID });
  const act = (inputs: object) => {
    const env = { ...process.env, PATHS: ".", FORMAT: "github", OUTPUT: "", ARGUMENTS: "", ...inputs };
    return spawnSync(join(ROOT, "integrations/action"), { cwd, env, encoding: "utf8" });
  };
  assert.equal(act({ PATHS: "good.mlir\n", ARGUMENTS: "--no-such-flag" }).status, 2);
  assert.equal(act({ PATHS: "good.mlir\n", ARGUMENTS: "--deny-warnings\n--force-exclude" }).status, 0);
  const { status, stdout } = act({ PATHS: "good.mlir\na b" });
  assert.equal(status, 1);
  assert.match(stdout, /^::error file=a b\/bad.mlir,line=2,/m);
  assert.match(
    act({ PATHS: "$(echo x)##[error]" }).stdout,
    /^::stop-commands::(\w+)\n.*\$\(echo x\)##\[error\].*\n::\1::$/m,
  );
  assert.equal(act({ FORMAT: "sarif", OUTPUT: "out.sarif" }).status, 1);
  assert.match(readFileSync(join(cwd, "out.sarif"), "utf8"), /"ruleId":"undefined-value"/);
});

test("the pre-commit hook checks the files that are not excluded", () => {
  const repository = (folder: string) => {
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: folder });
    [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Start"],
    ].forEach((args) => git(...args));
    return folder;
  };
  const hooks = folderWith({});
  [".pre-commit-hooks.yaml", "integrations"].forEach((name) =>
    cpSync(join(ROOT, name), join(hooks, name), { recursive: true }),
  );
  const files = {
    "-a.mlir": INVALID,
    "b.fir": VALID,
    "old.mlir": INVALID,
    "notes.txt": "%",
    "mlir-analyzer.toml": 'exclude = ["old.mlir"]',
  };
  const cwd = repository(folderWith(files));
  const env = { ...process.env, PRE_COMMIT_HOME: folderWith({}) };
  const { error, status, stdout } = spawnSync("pre-commit", ["try-repo", repository(hooks), "--all-files"], {
    cwd,
    env,
    encoding: "utf8",
  });
  assert.ifError(error);
  assert.equal(status, 1);
  assert.match(stdout, /-a.mlir:3:10[^]*Checked 2 files/);
});
