// Checking a file from disk, for those that VS Code does not show to extensions.

import * as path from "node:path";
import * as vscode from "vscode";
import { tabsOf, uriOf } from "./documents";
import { NAME, run, settings, workingFolder } from "./program";
import { inform, plain } from "./text";

const MOST_SHOWN_BYTES = 50 << 20;
const IS_IR = /\.(mlir|fir|ttir|ttgir)$/;
const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

interface Place {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

interface Finding extends Place {
  file: string;
  severity: keyof typeof SEVERITIES;
  code: string;
  message: string;
  notes: ({ message: string } & Partial<Place>)[];
}

export function checkFileCommand(context: vscode.ExtensionContext): (uri: unknown) => Promise<void> {
  const collection = vscode.languages.createDiagnosticCollection(`${NAME} check`);
  const tabs = vscode.window.tabGroups;
  context.subscriptions.push(
    collection,
    // The server takes over a file that is small enough to be opened as a document.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => collection.delete(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => collection.delete(document.uri)),
    tabs.onDidChangeTabs(({ opened, closed }) => {
      opened.forEach((tab) => void offer(uriOf(tab)));
      closed.map(uriOf).forEach((uri) => uri && tabsOf(uri).length === 0 && collection.delete(uri));
    }),
  );
  void offer(uriOf(tabs.activeTabGroup.activeTab));

  return async (given) => {
    const uri =
      given instanceof vscode.Uri
        ? given
        : (uriOf(tabs.activeTabGroup.activeTab) ?? (await vscode.window.showOpenDialog())?.[0]);
    const findings = uri && (await check(uri));
    if (!uri || !findings) {
      return;
    }
    // A fault in a dialect's definition is in another file.
    const fileOf = (finding: Finding) => vscode.Uri.file(path.resolve(workingFolder(), finding.file));
    collection.set([
      [uri, undefined],
      ...findings.map((it): [vscode.Uri, vscode.Diagnostic[]] => [fileOf(it), [toDiagnostic(fileOf(it), it)]]),
    ]);
    inform(`${path.basename(uri.fsPath)} has ${findings.length || "no"} problem${findings.length === 1 ? "" : "s"}.`);
    if (findings.length > 0) {
      await vscode.commands.executeCommand("workbench.actions.view.problems");
    }
  };
}

async function offer(uri: vscode.Uri | undefined): Promise<void> {
  if (uri?.scheme !== "file" || !IS_IR.test(uri.path)) {
    return;
  }
  const size = await vscode.workspace.fs.stat(uri).then(
    ({ size }) => size,
    () => 0,
  );
  const message = `${path.basename(uri.fsPath)} is above 50 MiB, so it is not checked as you type.`;
  if (size > MOST_SHOWN_BYTES && (await vscode.window.showInformationMessage(plain(message), "Check from Disk"))) {
    await vscode.commands.executeCommand(`${NAME}.checkFile`, uri);
  }
}

/** Gives nothing if the user cancels. */
async function check(uri: vscode.Uri): Promise<Finding[] | undefined> {
  const { side } = settings();
  const args = ["check", "--format=json", ...(side === "auto" ? [] : [`--as=${side}`]), "--", uri.fsPath];
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: plain(`Checking ${path.basename(uri.fsPath)}`),
    cancellable: true,
  };
  return vscode.window.withProgress(progress, async (_, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    try {
      return JSON.parse(await run(args, { signal: controller.signal })) as Finding[];
    } catch (error) {
      if (token.isCancellationRequested) {
        return undefined;
      }
      throw error;
    }
  });
}

function toDiagnostic(uri: vscode.Uri, finding: Finding): vscode.Diagnostic {
  const rangeOf = (place: Place) =>
    new vscode.Range(place.line - 1, place.column - 1, place.end_line - 1, place.end_column - 1);
  const diagnostic = new vscode.Diagnostic(rangeOf(finding), finding.message, SEVERITIES[finding.severity]);
  diagnostic.source = NAME;
  diagnostic.code = finding.code;
  diagnostic.relatedInformation = finding.notes.map(
    (note) =>
      new vscode.DiagnosticRelatedInformation(new vscode.Location(uri, rangeOf({ ...finding, ...note })), note.message),
  );
  return diagnostic;
}
