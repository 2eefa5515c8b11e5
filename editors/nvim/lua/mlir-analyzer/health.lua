--- `:checkhealth mlir-analyzer`.
local M = {}

function M.check()
  vim.health.start("mlir-analyzer")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local server = require("mlir-analyzer.server")
  local program = server.program()
  if not program then
    vim.health.info("The server is started by a function of yours")
  elseif vim.fn.executable(program) == 0 then
    vim.health.error(program .. " is not found", {
      "Run `cargo install --locked --path server` in a checkout of mlir-analyzer",
      "Or name it: vim.lsp.config('mlir_analyzer', { cmd = { '/path/to/mlir-analyzer' } })",
    })
  else
    local ran = vim.system({ program, "--version" }):wait(10000)
    local report = ran.code == 0 and vim.health.ok or vim.health.error
    report(("%s: %s"):format(vim.fn.exepath(program), vim.trim(ran.stdout .. ran.stderr)))
  end
  vim.health.info(("Running servers: %d"):format(#vim.lsp.get_clients({ name = server.NAME })))
  if #vim.lsp.get_clients({ name = "mlir_lsp_server" }) > 0 then
    vim.health.warn(
      "mlir_lsp_server runs too, so diagnostics may show twice",
      "vim.lsp.enable('mlir_lsp_server', false)"
    )
  end
end

return M
