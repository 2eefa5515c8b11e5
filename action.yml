name: mlir-analyzer
description: Checks MLIR files and annotates what it finds
inputs:
  paths:
    description: Files and folders, one on each line
    default: .
  arguments:
    description: More arguments for `check`, one on each line
    default: ""
  format:
    description: github, sarif, json, concise or text
    default: github
  output:
    description: A file to write the findings to, in place of the log
    default: ""
  program:
    description: An mlir-analyzer to use. Without one, the action builds its own with the runner's Rust
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/action"'
      env:
        PATHS: ${{ inputs.paths }}
        ARGUMENTS: ${{ inputs.arguments }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        MLIR_ANALYZER: ${{ inputs.program }}
