# The editors and linters that .ci/editors needs. code-server brings Node.js.
channels:
  - conda-forge
dependencies:
  - actionlint=1.7
  - code-server=4.114
  - mypy=2.3
  - nvim=0.12
  - pre-commit=4
  - ruff=0.16
  - selene=0.29
  - shellcheck=0.11
  - stylua=2.5
