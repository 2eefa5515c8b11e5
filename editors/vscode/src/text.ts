// Showing users' text where VS Code would find links or icons in it.

import * as vscode from "vscode";

/** A space without width takes apart `[link](command:…)` and `$(icon)`. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}

/** Without a button, only the first line of the message would show. */
export function complain(error: unknown): void {
  void vscode.window.showErrorMessage(plain(messageOf(error)), "Close");
}
