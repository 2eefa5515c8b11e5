#!/bin/sh
# Prints other_flags.txt: the flags and C++ pipelines of the mlir-opt and fir-opt on the path, without the passes that
# the bundled specs have.
set -eu
passes=$(cut -d'"' -f4 "$(dirname "$0")/../../../ods/specs/passes.jsonl")
{ mlir-opt --help-hidden; fir-opt --help-hidden; } |
    sed -nE 's/^( {2}| {6})--?([A-Za-z][-A-Za-z0-9_.]*).*/\2/p' | grep -v test | grep -vxF "$passes" | LC_ALL=C sort -u
