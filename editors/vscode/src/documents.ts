import * as vscode from "vscode";

/** Read-only documents under one URI scheme. */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly contents = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    readonly scheme: string,
  ) {
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      // VS Code ignores a change that comes while it is opening the document.
      vscode.workspace.onDidOpenTextDocument(({ uri }) => uri.scheme === scheme && this.changed.fire(uri)),
    );
  }

  /** The extension gives the document its language. */
  uri(name: string): vscode.Uri {
    return vscode.Uri.from({ scheme: this.scheme, path: `/${name}.mlir` });
  }

  set(uri: vscode.Uri, text: string): void {
    this.contents.set(uri.toString(), text);
    this.changed.fire(uri);
  }

  delete(uri: vscode.Uri): void {
    this.contents.delete(uri.toString());
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.contents.get(uri.toString()) ?? "// This view has ended. Open it again from its source.\n";
  }
}

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter((tab) => uriOf(tab)?.toString() === uri.toString());
}

export function uriOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputTextDiff
    ? input.modified
    : input instanceof vscode.TabInputText
      ? input.uri
      : undefined;
}

export function asComment(text: string): string {
  return `// ${text.replace(/[\r\n]+/g, " ")}\n`;
}
