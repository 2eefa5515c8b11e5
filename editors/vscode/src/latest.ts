import * as vscode from "vscode";

/** Keys that are held down repeat faster than this, in milliseconds. */
const PAUSE = 60;

/** Runs a job once calls have paused, and cancels the run before it. */
export class Latest {
  private timer?: NodeJS.Timeout;
  private running?: vscode.CancellationTokenSource;

  constructor(private readonly job: (token: vscode.CancellationToken) => Promise<void>) {}

  schedule(): void {
    this.dispose();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    this.timer = setTimeout(() => void this.job(token), PAUSE);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.running?.cancel();
  }
}
