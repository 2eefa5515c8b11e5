# `language: rust` cannot install from a Cargo workspace, so the script builds the program on its first run.
- id: mlir-analyzer
  name: mlir-analyzer
  description: Checks MLIR files
  language: script
  entry: integrations/hook
  files: \.(mlir|fir|ttir|ttgir)$
  require_serial: true
