import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { folderWith, ROOT, SERVER } from "./setup";

test("the plugin works in Neovim with no set-up", () => {
  const home = folderWith({});
  symlinkSync(SERVER, join(home, "mlir-analyzer"));
  symlinkSync(join(ROOT, "editors/nvim"), join(home, "plugin"));
  const env = { PATH: home + delimiter + process.env.PATH, HOME: home, PATIENCE: process.env.PATIENCE };
  const args = [
    "--headless",
    "--clean",
    "-n",
    "--cmd",
    "set runtimepath^=~/plugin",
    "-l",
    join(__dirname, "nvim.lua"),
    join(ROOT, "examples"),
  ];
  const { error, status, stdout, stderr } = spawnSync("nvim", args, {
    cwd: folderWith({}),
    env,
    encoding: "utf8",
    timeout: 600_000,
  });
  assert.ifError(error);
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^ok a_value_is_renamed$/m);
});
