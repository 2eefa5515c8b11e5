// The language server's process, its status item and its output channel.

import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { NAME, run, serverPath, settings, workingFolder } from "./program";
import type { Params, Requests } from "./protocol";
import { messageOf, plain } from "./text";

const SOURCES = ["file", "untitled"].map((scheme) => ({ language: "mlir", scheme }));

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export class Server {
  readonly output = vscode.window.createOutputChannel(NAME);
  private readonly status = vscode.window.createStatusBarItem(NAME, vscode.StatusBarAlignment.Left);
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when answers may differ without an edit. */
  readonly onDidChange = this.changed.event;
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  /** The pipelines that the user chose, which a new process must be told again. */
  private readonly pipelines = new Map<vscode.TextDocument, string | null>();

  constructor(context: vscode.ExtensionContext) {
    this.status.name = NAME;
    context.subscriptions.push(
      this.output,
      this.status,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidCloseTextDocument((document) => this.pipelines.delete(document)),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if (event.affectsConfiguration(`${NAME}.serverPath`)) {
          this.restart();
        } else if (event.affectsConfiguration(NAME)) {
          await (await this.client)?.sendNotification("workspace/didChangeConfiguration", { settings: settings() });
          this.changed.fire();
        }
      }),
    );
    this.restart();
  }

  restart(): void {
    this.client = this.stop().then(() => this.start());
    void this.client.then(async () => {
      await Promise.allSettled([...this.pipelines].map(([document, passes]) => this.setPipeline(document, passes)));
      this.changed.fire();
    });
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error) => this.output.appendLine(messageOf(error)));
  }

  async request<Method extends keyof Requests>(
    method: Method,
    document: vscode.TextDocument,
    rest: Requests[Method][0],
    token = new vscode.CancellationTokenSource().token,
  ): Promise<Requests[Method][1]> {
    const client = await this.client;
    if (!client?.isRunning()) {
      throw new Error(`${NAME} is not running. Use "MLIR: Restart Server".`);
    }
    const params: Params<Method> = {
      ...rest,
      textDocument: { uri: client.code2ProtocolConverter.asUri(document.uri) },
    };
    return client.sendRequest(method, params, token);
  }

  async setPipeline(document: vscode.TextDocument, passes: string | null): Promise<void> {
    await this.request("mlir/setPipeline", document, { passes });
    this.pipelines.set(document, passes);
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.show("$(loading~spin)", "Starting", false);
    const command = serverPath();
    try {
      const version = (await run(["--version"], { signal: AbortSignal.timeout(30_000) })).trim();
      this.output.appendLine(`Starting ${version} from ${command}`);
      const client = new LanguageClient(
        NAME,
        NAME,
        { command, options: { cwd: workingFolder() } },
        {
          documentSelector: SOURCES,
          initializationOptions: settings(),
          outputChannel: this.output,
          revealOutputChannelOn: RevealOutputChannelOn.Never,
          errorHandler: {
            error: () => ({ action: ErrorAction.Continue, handled: true }),
            closed: () => {
              void this.fail(`${NAME} has stopped unexpectedly.`);
              return { action: CloseAction.DoNotRestart, handled: true };
            },
          },
        },
      );
      await client.start();
      this.show("$(check)", `${version} is running. Click for its output.`, false);
      return client;
    } catch (error) {
      void this.fail(`${NAME} cannot start: ${messageOf(error)}. Check the setting ${NAME}.serverPath.`);
      return undefined;
    }
  }

  private async fail(message: string): Promise<void> {
    this.output.appendLine(message);
    this.show("$(error)", "Not running. Click to restart.", true);
    const choice = await vscode.window.showErrorMessage(plain(message), "Restart", "Open Settings", "Show Output");
    if (choice === "Restart") {
      this.restart();
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${NAME}.serverPath`);
    } else if (choice) {
      this.output.show();
    }
  }

  private show(icon: string, tooltip: string, hasFailed: boolean): void {
    this.status.text = `${icon} MLIR`;
    this.status.tooltip = tooltip;
    this.status.command = `${NAME}.${hasFailed ? "restart" : "showOutput"}`;
    this.status.backgroundColor = hasFailed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.status.show();
  }
}
