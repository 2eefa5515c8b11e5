// Which program is the server, and running its other commands.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const NAME = "mlir-analyzer";

export function settings() {
  const all = vscode.workspace.getConfiguration(NAME);
  return {
    side: all.get<string>("side", "auto"),
    externalTool: all.get("externalTool", ""),
    externalTimeLimit: all.get("externalTimeLimit", 10),
  };
}

/** VS Code itself hides the value that an untrusted workspace gives to the setting. */
export function serverPath(): string {
  const named = vscode.workspace.getConfiguration(NAME).get<string>("serverPath");
  if (!named) {
    return path.join(__dirname, process.platform === "win32" ? `${NAME}.exe` : NAME);
  }
  return path.basename(named) === named
    ? named
    : path.resolve(
        workingFolder(),
        named.replace(/^~(?=[/\\])/, () => homedir()),
      );
}

/** A relative path, and on Windows a bare name too, must not find a program in a checkout that is not trusted. */
export function workingFolder(): string {
  return (vscode.workspace.isTrusted && vscode.workspace.workspaceFolders?.[0]?.uri.fsPath) || homedir();
}

/** Gives the output of a command that did its job, whether or not it found errors. */
export function run(args: string[], options: { input?: string; signal?: AbortSignal } = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const how = { cwd: workingFolder(), signal: options.signal, maxBuffer: 256 << 20 };
    const child = execFile(serverPath(), args, how, (error, out, err) => {
      if (!error || (error.code === 1 && out)) {
        resolve(out);
      } else {
        reject(
          new Error(error.code === "ENOENT" ? `there is no program ${serverPath()}` : err.trim() || error.message),
        );
      }
    });
    // A command that fails early does not read its input, and its own message says why.
    child.stdin?.on("error", () => undefined).end(options.input);
  });
}
