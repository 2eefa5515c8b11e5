--- Talking to the language server.
local M = {}

M.NAME = "mlir_analyzer"

---@param message string
function M.complain(message)
  vim.notify("mlir-analyzer: " .. vim.fn.strtrans(message), vim.log.levels.ERROR)
end

--- Nothing if the user starts the server from a function.
---@return string?
function M.program()
  local command = vim.lsp.config[M.NAME].cmd
  return type(command) == "table" and command[1] or nil
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
end

--- Whether the current buffer has a server, which may still be starting. If not, the user is told.
---@return boolean
function M.is_ready()
  local is_ready = vim.bo.filetype == "mlir" and vim.wait(3000, function()
    return M.client(0) ~= nil
  end, 20)
  if not is_ready then
    M.complain("the server is not attached to this buffer; see :checkhealth mlir-analyzer")
  end
  return is_ready
end

---@param buffer integer
---@param method string
---@param params table
---@param on_answer fun(fault: string?, result: any)
function M.request(buffer, method, params, on_answer)
  local client = M.client(buffer)
  if not client then
    return on_answer("the server is not running")
  end
  params.textDocument = { uri = vim.uri_from_bufnr(buffer) }
  client:request(method, params, function(fault, result)
    on_answer(fault and fault.message, result)
  end, buffer)
end

---@param window integer
---@return lsp.Position
function M.position(window)
  local client = M.client(vim.api.nvim_win_get_buf(window))
  return vim.lsp.util.make_position_params(window, client and client.offset_encoding or "utf-8").position
end

--- An optional field, whose `null` may come as `nil` or as `vim.NIL`.
---@generic T
---@param value T
---@return T?
function M.optional(value)
  return value ~= vim.NIL and value or nil
end

---@param buffer integer
function M.file_changed(buffer)
  local changes = { { uri = vim.uri_from_bufnr(buffer), type = vim.lsp.protocol.FileChangeType.Changed } }
  for _, client in ipairs(vim.lsp.get_clients({ name = M.NAME })) do
    client:notify("workspace/didChangeWatchedFiles", { changes = changes })
  end
end

return M
