// The open previews, one for each source, and the commands that act on them.

import * as vscode from "vscode";
import { activeSource, type Commands } from "./commands";
import { Documents, uriOf } from "./documents";
import { choosePipeline } from "./pipeline";
import { Preview } from "./preview";
import { NAME } from "./program";
import type { Server } from "./server";

const CONTROLS = {
  previousStep: "$(arrow-left) Previous",
  nextStep: "Next $(arrow-right)",
  chooseStep: "Go to pass…",
  toggleDifference: "Difference",
  choosePipeline: "Pipeline…",
};

export function previewCommands(context: vscode.ExtensionContext, server: Server): Commands {
  const documents = new Documents(context, "mlir-preview");
  const previews = new Set<Preview>();
  const announce = () => void vscode.commands.executeCommand("setContext", `${NAME}.hasPreview`, previews.size > 0);

  const find = (uri: unknown) =>
    [...previews].find((it) => [it.uri, it.source.uri].some((own) => own.toString() === String(uri)));
  /** A button passes the URI of its editor, which need not be the active one. */
  const meant = (uri: unknown) => find(uri) ?? find(uriOf(vscode.window.tabGroups.activeTabGroup.activeTab));
  const on = (act: (preview: Preview) => unknown) => (uri: unknown) => {
    const preview = meant(uri) ?? [...previews].at(-1);
    return preview && act(preview);
  };
  const open = async (editor: vscode.TextEditor) => {
    const preview: Preview =
      find(editor.document.uri) ??
      new Preview(server, documents, editor, () => {
        previews.delete(preview);
        announce();
      });
    previews.add(preview);
    announce();
    await preview.show();
    return preview;
  };

  const provideCodeLenses = ({ uri }: vscode.TextDocument) =>
    Object.entries(CONTROLS).map(
      ([name, title]) =>
        new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: `${NAME}.${name}`, arguments: [uri] }),
    );
  context.subscriptions.push(
    vscode.languages.registerCodeLensProvider({ scheme: documents.scheme }, { provideCodeLenses }),
  );

  return {
    openPreview: () => open(activeSource()),
    choosePipeline: async (uri) => {
      const preview = meant(uri) ?? (await open(activeSource()));
      if (
        await choosePipeline(
          server,
          context.workspaceState,
          preview.source,
          preview.steps.map((step) => step.name).join(","),
        )
      ) {
        preview.goTo(undefined);
      }
    },
    previousStep: on((preview) => preview.move(-1)),
    nextStep: on((preview) => preview.move(1)),
    chooseStep: on((preview) => preview.chooseStep()),
    toggleDifference: on((preview) => preview.toggle("difference")),
    toggleFunction: on((preview) => preview.toggle("function")),
    toggleGeneric: on((preview) => preview.toggle("generic")),
  };
}
