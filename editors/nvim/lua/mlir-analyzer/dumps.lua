--- `:MlirDumpDiff`.
local Split = require("mlir-analyzer.split")
local server = require("mlir-analyzer.server")

local M = {}

---@class mlir.DumpDiff: mlir.Split
---@field position lsp.Position

---@param view mlir.DumpDiff
local function load(view)
  view:request("mlir/dumpDiff", { position = view.position }, function(result)
    if server.optional(result) then
      view:show(result.current.title, result.diff ~= "" and result.diff or "No change", "diff")
    else
      view:show("Not available", "No earlier dump shows the op at the cursor.")
    end
  end)
end

function M.open()
  if server.is_ready() then
    local view = Split.open("dump", load)
    ---@cast view mlir.DumpDiff
    view.position = server.position(0)
    view:refresh()
  end
end

return M
