---@type vim.lsp.Config
return {
  cmd = { "mlir-analyzer" },
  filetypes = { "mlir" },
  root_markers = { "mlir-analyzer.toml", ".git" },
  before_init = function(params)
    -- Neovim 0.11 cannot be told to pull diagnostics again, as after a change of the configuration. So they are pushed.
    params.capabilities.textDocument.diagnostic = nil
  end,
}
