if vim.g.loaded_mlir_analyzer then
  return
end
vim.g.loaded_mlir_analyzer = true
if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("mlir-analyzer needs Neovim 0.11 or later", vim.log.levels.WARN)
end

--- Flang's IR and FIRRTL share an extension. FIRRTL starts with its version, its circuit or a `;` comment.
---@param buffer integer?
---@return string
local function fir(_, buffer)
  local lines = vim.api.nvim_buf_is_valid(buffer or -1) and vim.api.nvim_buf_get_lines(buffer, 0, 100, false) or {}
  local first = vim.trim(table.concat(lines, "\n"))
  local is_firrtl = first == "" or first:find("^;") or first:find("^FIRRTL%s") or first:find("^circuit%s")
  return is_firrtl and "firrtl" or "mlir"
end

vim.filetype.add({ extension = { mlir = "mlir", ttir = "mlir", ttgir = "mlir", fir = fir } })
vim.lsp.enable("mlir_analyzer")

-- On Linux, Neovim does not watch files for a server.
vim.api.nvim_create_autocmd("BufWritePost", {
  group = vim.api.nvim_create_augroup("mlir-analyzer", {}),
  pattern = { "mlir-analyzer.toml", "mlir-analyzer.dialects", "*.td", "*.irdl", "*.irdl.mlir" },
  callback = function(event)
    require("mlir-analyzer.server").file_changed(event.buf)
  end,
})

vim.api.nvim_create_user_command("MlirPreview", function(command)
  require("mlir-analyzer.preview").open(command.args, command.bang)
end, {
  desc = "Preview a pipeline in a live split",
  nargs = "*",
  bang = true,
  complete = function(typed)
    return require("mlir-analyzer.preview").complete(typed)
  end,
})

vim.api.nvim_create_user_command("MlirLowering", function(command)
  require("mlir-analyzer.lowering").open(command.fargs[1])
end, {
  desc = "Show how each OpenMP construct will be lowered",
  nargs = "?",
  complete = function()
    return { "host", "device" }
  end,
})

vim.api.nvim_create_user_command("MlirDumpDiff", function()
  require("mlir-analyzer.dumps").open()
end, { desc = "Show what the pass of the dump at the cursor changed" })
