--- `:MlirPreview`.
local Split = require("mlir-analyzer.split")
local server = require("mlir-analyzer.server")

local M = {}

--- Of a longer file, only the function at the cursor is shown at first.
local MOST_LINES = 5000
local namespace = vim.api.nvim_create_namespace("mlir-analyzer.preview")
vim.api.nvim_set_hl(0, "MlirLinked", { link = "LspReferenceText", default = true })

---@class mlir.Preview: mlir.Split
---@field step integer? How many passes to run. Unset for all.
---@field count integer How many passes there are.
---@field modes { difference: boolean?, only_function: boolean?, generic: boolean? }
---@field links { source: lsp.Range, result: lsp.Range }[]

--- The innermost op on the cursor's line.
---@param preview mlir.Preview
---@param side "source"|"result"
local function link_at(preview, side)
  local line = vim.fn.line(".") - 1
  return vim.iter(preview.links):rfind(function(link)
    return link[side].start.line <= line and line <= link[side]["end"].line
  end)
end

--- Marks the ops on the other side that go with the one at the cursor.
---@param preview mlir.Preview
local function highlight(preview)
  local buffers = { source = preview.source, result = preview.buffer }
  local side = ({ [preview.source] = "source", [preview.buffer] = "result" })[vim.api.nvim_get_current_buf()]
  for _, buffer in pairs(buffers) do
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
  local at, other = side and link_at(preview, side), side == "source" and "result" or "source"
  local window = vim.fn.bufwinid(buffers[other])
  for _, link in ipairs(at and preview.links or {}) do
    local line = link[other].start.line
    if vim.deep_equal(link.source, at.source) and line < vim.api.nvim_buf_line_count(buffers[other]) then
      vim.api.nvim_buf_set_extmark(buffers[other], namespace, line, 0, { line_hl_group = "MlirLinked" })
      if other == "result" and window ~= -1 then
        vim.api.nvim_win_set_cursor(window, { line + 1, 0 })
        window = -1
      end
    end
  end
end

---@param result table
---@return string
local function title_of(result)
  local pass, stopped = result.steps[result.step], server.optional(result.stopped)
  local title = ("Pass %d of %d: %s"):format(result.step, #result.steps, pass and pass.name or "the input")
  return (#result.steps > 0 and title or "No pipeline: use :MlirPreview PASSES") .. (stopped and " | " .. stopped or "")
end

---@param preview mlir.Preview
local function load(preview)
  local window = vim.fn.bufwinid(preview.source)
  local position = preview.modes.only_function and window ~= -1 and server.position(window) or nil
  local function ask(step, on_result, on_fault)
    local params = { step = step, position = position, generic = preview.modes.generic }
    preview:request("mlir/preview", params, on_result, on_fault)
  end
  local function show(after)
    preview.count = #after.steps
    if server.optional(after.stopped) and vim.trim(after.text) == "" then
      -- Half of what is typed does not parse, and the view should not go blank meanwhile.
      return preview:set_title("Out of date: " .. after.stopped)
    elseif preview.modes.difference then
      return ask(math.max(after.step - 1, 0), function(before)
        -- Neovim 0.12 moved this function.
        local diff = (vim.text.diff or vim.diff)(before.text, after.text, { ctxlen = 3 })
        preview:show(title_of(after), diff ~= "" and diff or "No change", "diff")
      end)
    end
    preview:show(title_of(after), after.text, "mlir")
    preview.links = after.map
    highlight(preview)
  end
  preview.links = {}
  highlight(preview)
  -- An edit of the RUN line may have taken the chosen step away.
  ask(preview.step, show, function()
    ask(nil, show)
  end)
end

---@param preview mlir.Preview
local function set_up(preview)
  preview.count, preview.links = 0, {}
  preview.modes = { only_function = vim.api.nvim_buf_line_count(preview.source) > MOST_LINES }
  for keys, distance in pairs({ ["[["] = -1, ["]]"] = 1 }) do
    preview:map(keys, distance > 0 and "Next pass" or "Previous pass", function()
      local step = math.max((preview.step or preview.count) + distance * vim.v.count1, 0)
      preview.step = step < preview.count and step or nil
      preview:refresh()
    end)
  end
  for keys, mode in pairs({ D = "difference", C = "only_function", R = "generic" }) do
    preview:map(keys, "Toggle " .. mode:gsub("_", " "), function()
      preview.modes[mode] = not preview.modes[mode]
      preview:refresh()
    end)
  end
  preview:map("<CR>", "Go to the source of this op", function()
    local link = link_at(preview, "result")
    if link then
      preview:jump(link.source.start.line)
    end
  end)
  preview:on("CursorMoved", preview.buffer, function()
    highlight(preview)
  end)
  preview:on("CursorMoved", preview.source, function()
    highlight(preview)
    if preview.modes.only_function then
      preview:refresh()
    end
  end)
  vim.api.nvim_buf_attach(preview.buffer, false, {
    on_detach = vim.schedule_wrap(function()
      if vim.api.nvim_buf_is_valid(preview.source) then
        vim.api.nvim_buf_clear_namespace(preview.source, namespace, 0, -1)
      end
    end),
  })
end

---@param passes string Empty to keep the pipeline.
---@param resets boolean Whether to go back to the RUN line or the configuration.
function M.open(passes, resets)
  if not server.is_ready() then
    return
  end
  local preview, is_new = Split.open("preview", load)
  ---@cast preview mlir.Preview
  if is_new then
    set_up(preview)
  end
  if passes == "" and not resets then
    return preview:refresh()
  end
  server.request(preview.source, "mlir/setPipeline", { passes = passes ~= "" and passes or vim.NIL }, function(fault)
    if fault then
      server.complain(fault)
    end
    preview.step = nil
    preview:refresh()
  end)
end

--- Completes the last pass of a pipeline.
---@param typed string
---@return string[]
function M.complete(typed)
  local program, found = server.program(), {}
  if program and vim.fn.executable(program) == 1 then
    local before, partial = typed:match("^(.-)([%w_-]*)$")
    for _, pass in ipairs(vim.json.decode(vim.system({ program, "passes", "--format=json" }):wait().stdout)) do
      if pass.previewed and vim.startswith(pass.name, partial) then
        table.insert(found, before .. pass.name)
      end
    end
  end
  return found
end

return M
