// A web view that follows the active source. Its page is fixed: users' text reaches it only as data in messages.

import * as vscode from "vscode";
import { activeSource } from "./commands";
import { Latest } from "./latest";
import type { Range, Side } from "./protocol";
import { isSource, type Server } from "./server";
import { messageOf } from "./text";
import type { FromPage, ToPage } from "./webview/page";

export interface View {
  title: string;
  /** The name of its file in webview/. */
  script: string;
  /** Whether the data depends on the cursor. */
  followsCursor: boolean;
  load(editor: vscode.TextEditor, side: Side | null, token: vscode.CancellationToken): Promise<unknown>;
}

/** The command that opens the view, or brings it to the front. */
export function panelCommand(server: Server, view: View): () => void {
  let panel: vscode.WebviewPanel | undefined;
  return () => {
    if (panel) {
      panel.reveal(undefined, true);
    } else {
      panel = open(server, view, activeSource());
      panel.onDidDispose(() => (panel = undefined));
    }
  };
}

function open(server: Server, view: View, editor: vscode.TextEditor): vscode.WebviewPanel {
  const folder = vscode.Uri.file(__dirname);
  const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel(`mlir-${view.script}`, view.title, place, {
    enableScripts: true,
    localResourceRoots: [folder],
  });
  const { webview } = panel;
  let side: Side | null = null;

  const latest = new Latest(async (token) => {
    const outcome = await view.load(editor, side, token).then(
      (data) => ({ data }),
      (error) => ({ error: messageOf(error) }),
    );
    if (!token.isCancellationRequested) {
      await webview.postMessage({ ...outcome, side, cursor: editor.selection.active } satisfies ToPage<unknown>);
    }
  });
  const refresh = () => void (panel.visible && latest.schedule());
  const reveal = ({ start }: Range) => {
    const at = new vscode.Position(start.line, start.character);
    return vscode.window.showTextDocument(editor.document, {
      viewColumn: editor.viewColumn,
      selection: new vscode.Range(at, at),
    });
  };

  const subscriptions = vscode.Disposable.from(
    latest,
    server.onDidChange(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document === editor.document && refresh()),
    vscode.window.onDidChangeTextEditorSelection(
      ({ textEditor }) => view.followsCursor && textEditor === editor && refresh(),
    ),
    vscode.window.onDidChangeActiveTextEditor((active) => {
      if (active && isSource(active.document)) {
        editor = active;
        refresh();
      }
    }),
    // A page loads again, and says so, each time that it comes back into sight.
    webview.onDidReceiveMessage(async (message: FromPage) => {
      if (message.kind === "reveal") {
        await reveal(message.range);
      } else {
        side = message.kind === "side" ? message.side : side;
        latest.schedule();
      }
    }),
  );
  panel.onDidDispose(() => void subscriptions.dispose());

  const link = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  webview.html = `<!DOCTYPE html>
    <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
      <link rel="stylesheet" href="${link("style.css")}">
      <body><script src="${link(`${view.script}.js`)}"></script></body>
    </html>`;
  return panel;
}
