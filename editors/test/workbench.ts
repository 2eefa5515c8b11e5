// A real VS Code: code-server with the built extension, in Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { folderWith, ROOT } from "./setup";

/** Only a test that fails waits this long. */
const PATIENCE = Number(process.env.PATIENCE ?? 120) * 1000;

const ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: false },
  "editor.suggestOnTriggerCharacters": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.editorLargeFileConfirmation": 1024,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Workbench {
  private constructor(
    private readonly server: ChildProcess,
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  static async start(folder: string, { isTrusted }: { isTrusted: boolean }): Promise<Workbench> {
    const home = folderWith({ "User/settings.json": JSON.stringify(SETTINGS) });
    const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
    const common = [
      "--user-data-dir",
      home,
      "--extensions-dir",
      join(home, "extensions"),
      "--disable-telemetry",
      "--disable-update-check",
    ];
    execFileSync("code-server", [...common, "--install-extension", join(ROOT, "editors/vscode/mlir-analyzer.vsix")], {
      env,
    });
    const flags = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-proxy",
      ...(isTrusted ? ["--disable-workspace-trust"] : []),
    ];
    // It leads a process group, so that its extension hosts end with it.
    const server = spawn("code-server", [...common, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.once("exit", () => end(server));
    ["SIGINT", "SIGTERM"].forEach((signal) => process.once(signal, () => process.exit(1)));
    let browser: Browser | undefined;
    try {
      const address = await addressOf(server);
      const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", ONLY_LOOPBACK];
      browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? inPath("chromium"), args });
      const page = await browser.newPage({ viewport: { width: 1280, height: 560 } });
      page.setDefaultTimeout(PATIENCE);
      await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
      await page.locator(".explorer-item").first().waitFor();
      return new Workbench(server, browser, page);
    } catch (error) {
      await browser?.close();
      end(server);
      throw error;
    }
  }

  /** Runs a test. If it fails, the error has the text that the window showed. */
  async explaining(steps: () => Promise<void>): Promise<void> {
    try {
      await steps();
    } catch (cause) {
      await this.screenshot(`failed-${Date.now()}`);
      throw new Error(`The window showed: ${(await this.page.locator("body").innerText()).replace(/\s+/g, " ")}`, {
        cause,
      });
    }
  }

  async stop(): Promise<void> {
    await this.browser.close();
    const ended = once(this.server, "exit");
    end(this.server);
    await ended;
  }

  /** Opens a file as the only editor, and waits for the extension. */
  async open(name: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.command("Notifications: Clear All Notifications");
    if (await this.page.locator(".tab.dirty").count()) {
      await this.command("File: Save All Files");
      await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    }
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".tab").first().waitFor({ state: "detached" });
    if (await this.page.locator(".explorer-item").first().isHidden()) {
      await this.page.keyboard.press("Control+B");
    }
    await this.page.getByRole("treeitem", { name, exact: true }).dblclick();
    await this.line("", 0).first().waitFor();
    await this.status("check").waitFor();
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.input().fill(`>${title}`);
    await this.pick(title);
  }

  input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  async pick(label: string): Promise<void> {
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
  }

  status(icon: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: "MLIR" }).locator(`.codicon-${icon}`);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item:visible", { hasText: text });
  }

  group(index: number): Locator {
    return this.page.locator(".editor-group-container").nth(index);
  }

  /** The lines with this text in an editor group, counted from the left. */
  line(text: string, group: number): Locator {
    return this.group(group).locator(".view-line", { hasText: text });
  }

  /** Puts the cursor in a word of the source. */
  async click(word: string): Promise<void> {
    await this.group(0).locator(".view-line").getByText(word).first().click();
  }

  webview(): Locator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame").locator("body");
  }

  /** With SCREENSHOTS set to a folder, saves the window there in a light and a dark theme. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (!folder) {
      return;
    }
    if (await this.page.locator(".explorer-item").first().isVisible()) {
      await this.page.keyboard.press("Control+B");
    }
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
      await this.page.waitForTimeout(1500);
      await this.page.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });
    }
  }
}

async function addressOf(server: ChildProcess): Promise<string> {
  for await (const line of createInterface({ input: server.stdout! })) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      setImmediate(() => server.stdout?.resume());
      return address;
    }
  }
  throw new Error("code-server ended before it listened");
}

function end(server: ChildProcess): void {
  if (server.pid && server.exitCode === null && server.signalCode === null) {
    process.kill(-server.pid, "SIGKILL");
  }
}

function inPath(name: string): string {
  const found = process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found) {
    throw new Error(`${name} is not in PATH`);
  }
  return found;
}
