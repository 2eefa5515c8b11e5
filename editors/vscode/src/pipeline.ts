// Asking for a pipeline, with the names of passes completed.

import * as vscode from "vscode";
import { run } from "./program";
import type { Server } from "./server";
import { complain, plain } from "./text";

const RECENT = "recentPipelines";
const MOST_RECENT = 5;

interface Item extends vscode.QuickPickItem {
  pick?: () => unknown;
}

interface Pass {
  name: string;
  previewed: boolean;
}

/** Resolves to whether the document's pipeline was set. */
export async function choosePipeline(
  server: Server,
  memory: vscode.Memento,
  document: vscode.TextDocument,
  current: string,
): Promise<boolean> {
  const passes = (JSON.parse(await run(["passes", "--format", "json"])) as Pass[]).filter((pass) => pass.previewed);
  const recent = memory.get<string[]>(RECENT, []);
  const picker = vscode.window.createQuickPick<Item>();
  let isSet = false;

  const use = async (pipeline: string | null) => {
    await server.setPipeline(document, pipeline);
    if (pipeline) {
      await memory.update(RECENT, [...new Set([pipeline, ...recent])].slice(0, MOST_RECENT));
    }
    isSet = true;
    picker.hide();
  };
  const suggest = async () => type((await run(["preview", "--suggest", "-"], { input: document.getText() })).trim());
  const list = () => {
    const typed = picker.value.trim();
    const partial = /[\w-]*$/.exec(typed)?.[0] ?? "";
    const complete = (name: string) => type(typed.slice(0, typed.length - partial.length) + name);
    const item = (label: string, pick: () => unknown, description?: string): Item => ({
      label,
      description,
      pick,
      alwaysShow: true,
    });
    picker.items = [
      ...(typed ? [item(plain(typed), () => use(typed.replace(/,$/, "")), "use this pipeline")] : []),
      ...passes
        .filter(({ name }) => name !== partial && name.includes(partial) && typed)
        .map(({ name }) => item(name, () => complete(name), "add this pass")),
      item("Use the RUN line or the configuration", () => use(null)),
      item("Suggest passes that lower to the LLVM dialect", suggest),
      ...recent
        .filter((pipeline) => pipeline !== typed)
        .map((pipeline) => item(plain(pipeline), () => use(pipeline), "recent")),
    ];
  };
  const type = (text: string) => {
    picker.value = text;
    list();
  };

  picker.ignoreFocusOut = true;
  picker.title = "Pipeline to preview";
  picker.placeholder = "Passes with commas between them, such as convert-scf-to-cf,convert-to-llvm";
  picker.onDidChangeValue(list);
  picker.onDidAccept(() => Promise.resolve(picker.selectedItems[0]?.pick?.()).catch(complain));
  type(current);
  picker.show();
  await new Promise((resolve) => picker.onDidHide(resolve));
  picker.dispose();
  return isSet;
}
