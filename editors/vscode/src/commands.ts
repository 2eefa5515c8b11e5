import * as vscode from "vscode";
import { NAME } from "./program";
import { isSource } from "./server";
import { complain } from "./text";

/** By their names in package.json, without the prefix. */
export type Commands = Record<string, (argument?: unknown) => unknown>;

export function register(commands: Commands): vscode.Disposable[] {
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`${NAME}.${name}`, (argument: unknown) =>
      Promise.resolve(argument)
        .then(run)
        .then(() => undefined, complain),
    ),
  );
}

export function activeSource(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isSource(editor.document)) {
    throw new Error(
      'This needs an MLIR file in the active editor. For a file above 50 MiB, use "MLIR: Check File from Disk".',
    );
  }
  return editor;
}
