import type * as vscode from "vscode";
import { register } from "./commands";
import { checkFileCommand } from "./disk";
import { compareDumpsCommand } from "./dumps";
import { panelCommand } from "./panel";
import { previewCommands } from "./previews";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  context.subscriptions.push(
    ...register({
      ...previewCommands(context, server),
      showControlFlow: panelCommand(server, {
        title: "Control Flow",
        script: "graph",
        followsCursor: true,
        load: ({ document, selection }, _, token) =>
          server.request("mlir/controlFlow", document, { position: selection.active }, token),
      }),
      showLowering: panelCommand(server, {
        title: "OpenMP Lowering",
        script: "lowering",
        followsCursor: false,
        load: ({ document }, side, token) => server.request("mlir/lowering", document, { side }, token),
      }),
      compareDumps: compareDumpsCommand(context, server),
      checkFile: checkFileCommand(context),
      restart: () => server.restart(),
      showOutput: () => server.output.show(),
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
