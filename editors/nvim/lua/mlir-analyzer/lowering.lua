--- `:MlirLowering`.
local Split = require("mlir-analyzer.split")
local server = require("mlir-analyzer.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("mlir-analyzer.lowering")
local NEXT_SIDE = { auto = "host", host = "device", device = "auto" }

---@class mlir.Lowering: mlir.Split
---@field side "auto"|"host"|"device"
---@field rows mlir.Row[]

---@alias mlir.Row { indent: string, head: string, rest: string, group: string, range: lsp.Range }

---@param rows mlir.Row[]
---@param constructs table[]
---@param indent string
---@return mlir.Row[]
local function add_rows(rows, constructs, indent)
  for _, it in ipairs(constructs) do
    local rest = (" [%s, %s]: %s"):format(it.side, it.treatment, it.becomes)
    table.insert(rows, { indent = indent, head = it.op, rest = rest, group = "Function", range = it.range })
    local kernel = server.optional(it.kernel)
    if kernel then
      local obstacle = server.optional(kernel.obstacle)
      table.insert(rows, {
        indent = indent .. "  ",
        head = "mode: " .. kernel.mode,
        rest = obstacle and (", as %s %s"):format(obstacle.op, obstacle.reason) or "",
        group = obstacle and "DiagnosticWarn" or "DiagnosticOk",
        range = (obstacle or it).range,
      })
    end
    add_rows(rows, it.children, indent .. "  ")
  end
  return rows
end

---@param view mlir.Lowering
local function load(view)
  view.rows = {}
  view:request("mlir/lowering", { side = view.side ~= "auto" and view.side or nil }, function(result)
    view.rows = add_rows({}, server.optional(result) and result.constructs or {}, "")
    local lines = vim.tbl_map(function(row)
      return vim.fn.strtrans(row.indent .. row.head .. row.rest)
    end, view.rows)
    view:show("OpenMP lowering: " .. view.side, #lines > 0 and table.concat(lines, "\n") or "No OpenMP constructs")
    vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
    for number, row in ipairs(view.rows) do
      local mark = { end_col = #row.indent + #row.head, hl_group = row.group, strict = false }
      vim.api.nvim_buf_set_extmark(view.buffer, namespace, number - 1, #row.indent, mark)
    end
  end)
end

---@param side string?
function M.open(side)
  if not NEXT_SIDE[side or "auto"] then
    return server.complain("the side is host or device")
  elseif not server.is_ready() then
    return
  end
  local view = Split.open("lowering", load)
  ---@cast view mlir.Lowering
  view.side, view.rows = side or "auto", {}
  view:map("S", "Switch between host and device", function()
    view.side = NEXT_SIDE[view.side]
    view:refresh()
  end)
  view:map("<CR>", "Go to this op", function()
    local row = view.rows[vim.fn.line(".")]
    if row then
      view:jump(row.range.start.line)
    end
  end)
  view:refresh()
end

return M
