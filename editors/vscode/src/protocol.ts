// The server's own requests, as docs/protocol.md describes them.

import type { Position, Range, TextDocumentIdentifier } from "vscode-languageclient";

export type { Position, Range };
export type Side = "host" | "device";

export interface Requests {
  "mlir/setPipeline": [{ passes: string | null }, null];
  "mlir/preview": [{ step?: number; position?: Position; generic: boolean }, PreviewResult];
  "mlir/lowering": [{ side: Side | null }, Lowering | null];
  "mlir/controlFlow": [{ position: Position }, ControlFlow | null];
  "mlir/dumpDiff": [{ position: Position }, { previous: Dump; current: Dump; diff: string } | null];
}

export type Params<Method extends keyof Requests> = Requests[Method][0] & { textDocument: TextDocumentIdentifier };

export interface PreviewResult {
  steps: { name: string; previewed: boolean }[];
  step: number;
  text: string;
  map: { source: Range; result: Range }[];
  stopped: string | null;
}

export interface Lowering {
  constructs: Construct[];
}

export interface Construct {
  range: Range;
  op: string;
  side: Side;
  treatment: string;
  becomes: string;
  kernel?: { mode: string; obstacle: { range: Range; op: string; reason: string } | null };
  children: Construct[];
}

export interface ControlFlow {
  name: string;
  blocks: { label: string; range: Range; lines: string[] }[];
  edges: { from: number; to: number; kind: "branch" | "region"; label: string }[];
  truncated: boolean;
}

export interface Dump {
  title: string;
  text: string;
}

export function contains({ start, end }: Range, position: Position): boolean {
  const isOrdered = (a: Position, b: Position) => a.line < b.line || (a.line === b.line && a.character <= b.character);
  return isOrdered(start, position) && isOrdered(position, end);
}
