// The IR after a pass, beside its source. It is a read-only document, so it has the editor's search, folding and diff.

import * as path from "node:path";
import * as vscode from "vscode";
import { asComment, Documents, tabsOf } from "./documents";
import { Latest } from "./latest";
import type { PreviewResult, Range } from "./protocol";
import type { Server } from "./server";
import { messageOf, plain } from "./text";

/** Of a longer file, only the function at the cursor is shown at first. */
const MOST_LINES = 5000;

const LINKED = vscode.window.createTextEditorDecorationType({
  isWholeLine: true,
  backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
  overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
});

interface Link {
  source: vscode.Range;
  result: vscode.Range;
}

export class Preview {
  readonly source: vscode.TextDocument;
  readonly uri: vscode.Uri;
  private readonly beforeUri: vscode.Uri;
  private readonly latest = new Latest((token) => this.update(token));
  private readonly subscriptions: vscode.Disposable[];
  steps: PreviewResult["steps"] = [];
  /** How many passes to run. Unset for all. */
  private step?: number;
  private modes: { difference: boolean; function: boolean; generic: boolean };
  private links: Link[] = [];
  private lastText = "";
  private cursor: vscode.Position;
  private isMoving = false;

  constructor(
    private readonly server: Server,
    private readonly documents: Documents,
    editor: vscode.TextEditor,
    private readonly onDidEnd: () => void,
  ) {
    this.source = editor.document;
    this.cursor = editor.selection.active;
    this.modes = { difference: false, function: this.source.lineCount > MOST_LINES, generic: false };
    const name = path.parse(this.source.fileName).name;
    const uri = (role: string) => documents.uri(`${name}.${role}`).with({ query: this.source.uri.toString() });
    [this.uri, this.beforeUri] = [uri("preview"), uri("before")];
    this.subscriptions = [
      this.latest,
      server.onDidChange(() => this.latest.schedule()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.source && contentChanges.length > 0) {
          this.latest.schedule();
        } else if (this.isResult(document)) {
          this.highlight("source", this.cursor);
        }
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.highlight("source", this.cursor)),
      vscode.window.onDidChangeTextEditorSelection((event) => this.follow(event)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length > 0 && !this.isMoving && [this.uri, this.source.uri].some((it) => tabsOf(it).length === 0)) {
          this.end();
        }
      }),
    ];
    documents.set(this.uri, asComment("Running the passes…"));
    this.latest.schedule();
  }

  /** Opens the kind of editor that the mode asks for, in place of the other. */
  async show(): Promise<void> {
    const [old] = tabsOf(this.uri);
    const options = {
      viewColumn: old?.group.viewColumn ?? vscode.ViewColumn.Beside,
      preserveFocus: !old?.group.isActive,
      preview: false,
    };
    this.isMoving = true;
    try {
      if (this.modes.difference) {
        const title = `${path.basename(this.source.fileName)}: what the pass changes`;
        await vscode.commands.executeCommand("vscode.diff", this.beforeUri, this.uri, title, options);
      } else {
        await vscode.window.showTextDocument(this.uri, options);
      }
      const isStale = (tab: vscode.Tab) => tab.input instanceof vscode.TabInputTextDiff !== this.modes.difference;
      await vscode.window.tabGroups.close(tabsOf(this.uri).filter(isStale), true);
    } finally {
      this.isMoving = false;
    }
  }

  async toggle(mode: keyof Preview["modes"]): Promise<void> {
    this.modes[mode] = !this.modes[mode];
    this.documents.set(this.beforeUri, this.documents.provideTextDocumentContent(this.uri));
    this.latest.schedule();
    await this.show();
  }

  goTo(step: number | undefined): void {
    this.step = step !== undefined && step < this.steps.length ? Math.max(step, 0) : undefined;
    this.latest.schedule();
  }

  move(distance: number): void {
    this.goTo((this.step ?? this.steps.length) + distance);
  }

  async chooseStep(): Promise<void> {
    const items = [{ name: "The input", previewed: true }, ...this.steps].map(({ name, previewed }, step) => ({
      label: `${step}  ${plain(name)}`,
      description: previewed ? undefined : "needs the external tool",
      step,
    }));
    const chosen = await vscode.window.showQuickPick(items, { title: "Show the IR after" });
    if (chosen) {
      this.goTo(chosen.step);
    }
  }

  private end(): void {
    this.subscriptions.forEach((subscription) => void subscription.dispose());
    vscode.window.visibleTextEditors
      .filter((it) => it.document === this.source)
      .forEach((it) => it.setDecorations(LINKED, []));
    [this.uri, this.beforeUri].forEach((uri) => this.documents.delete(uri));
    void vscode.window.tabGroups.close(tabsOf(this.uri), true);
    this.onDidEnd();
  }

  private async update(token: vscode.CancellationToken): Promise<void> {
    const position = this.modes.function ? this.cursor : undefined;
    const ask = (step?: number) =>
      this.server.request("mlir/preview", this.source, { step, position, generic: this.modes.generic }, token);
    try {
      // An edit of the RUN line may have taken the chosen step away.
      const after = await ask(this.step).catch(() => ask());
      const before = this.modes.difference ? await ask(Math.max(after.step - 1, 0)) : undefined;
      if (token.isCancellationRequested) {
        return;
      }
      // Half of what is typed does not parse, and the view should not go blank meanwhile.
      const isStale = after.stopped !== null && after.text.trim() === "" && this.lastText !== "";
      this.lastText = isStale ? this.lastText : after.text;
      const header = isStale ? asComment(`Out of date: ${after.stopped}`) : headerOf(after);
      const shift = header.split("\n").length - 1;
      this.steps = after.steps;
      this.links = after.map.map(({ source, result }) => ({
        source: toRange(source, 0),
        result: toRange(result, shift),
      }));
      if (before && !isStale) {
        this.documents.set(this.beforeUri, headerOf(before) + before.text);
      }
      this.documents.set(this.uri, header + this.lastText);
      this.highlight("source", this.cursor);
    } catch (error) {
      if (!token.isCancellationRequested) {
        this.links = [];
        this.documents.set(this.uri, asComment(`No preview: ${messageOf(error)}`));
      }
    }
  }

  private follow({ textEditor, selections: [selection], kind }: vscode.TextEditorSelectionChangeEvent): void {
    if (selection && textEditor.document === this.source) {
      this.cursor = selection.active;
      this.highlight("source", this.cursor);
      if (this.modes.function) {
        this.latest.schedule();
      }
    } else if (
      selection &&
      kind !== undefined &&
      textEditor === vscode.window.activeTextEditor &&
      this.isResult(textEditor.document)
    ) {
      this.highlight("result", selection.active);
    }
  }

  private isResult(document: vscode.TextDocument): boolean {
    return document.uri.toString() === this.uri.toString();
  }

  /** Marks the first line of each op on the other side that goes with the op at the position. */
  private highlight(side: keyof Link, position: vscode.Position): void {
    const at =
      this.links.findLast((link) => link[side].start.line === position.line) ??
      this.links.findLast((link) => link[side].contains(position));
    const other = side === "source" ? "result" : "source";
    const starts = this.links.filter((link) => at?.source.isEqual(link.source)).map((link) => link[other].start);
    const lines = [...new Set(starts.map((start) => start.line))].map((line) => new vscode.Range(line, 0, line, 0));
    for (const editor of vscode.window.visibleTextEditors) {
      const role = editor.document === this.source ? "source" : this.isResult(editor.document) ? "result" : undefined;
      if (role) {
        editor.setDecorations(LINKED, role === other ? lines : []);
      }
      if (role === other && lines[0]) {
        editor.revealRange(lines[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }
}

function headerOf({ steps, step, stopped }: PreviewResult): string {
  const title =
    steps.length === 0
      ? 'The input. There is no pipeline yet: use "MLIR: Choose Pipeline".'
      : `Pass ${step} of ${steps.length}: ${steps[step - 1]?.name ?? "the input"}`;
  return asComment(title) + (stopped ? asComment(`Stopped: ${stopped}`) : "");
}

function toRange({ start, end }: Range, shift: number): vscode.Range {
  return new vscode.Range(start.line + shift, start.character, end.line + shift, end.character);
}
