// What a pass changed, in a file of dumps.

import * as vscode from "vscode";
import { activeSource } from "./commands";
import { Documents } from "./documents";
import type { Server } from "./server";
import { inform, plain } from "./text";

export function compareDumpsCommand(context: vscode.ExtensionContext, server: Server): () => Promise<void> {
  const documents = new Documents(context, "mlir-dump");
  context.subscriptions.push(vscode.workspace.onDidCloseTextDocument(({ uri }) => documents.delete(uri)));
  let count = 0;
  return async () => {
    const { document, selection } = activeSource();
    const found = await server.request("mlir/dumpDiff", document, { position: selection.active });
    if (!found) {
      return inform(
        "No earlier dump shows the op at the cursor. This command is for the output of --mlir-print-ir-after-all.",
      );
    }
    if (!found.diff) {
      return inform(`Nothing changed between "${found.previous.title}" and "${found.current.title}".`);
    }
    const uris = [found.previous, found.current].map(({ text }) => {
      const uri = documents.uri(`dump-${++count}`);
      documents.set(uri, text);
      return uri;
    });
    const title = plain(`${found.previous.title} → ${found.current.title}`);
    await vscode.commands.executeCommand("vscode.diff", ...uris, title, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  };
}
