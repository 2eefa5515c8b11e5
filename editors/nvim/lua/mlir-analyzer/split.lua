--- A read-only window beside a source, which is loaded again when the source changes.
local server = require("mlir-analyzer.server")

---@class mlir.Split
---@field source integer
---@field buffer integer
---@field load fun(split: mlir.Split)
---@field private group integer
---@field private turn integer Counts the refreshes, so that a late answer can be dropped.
local Split = {}
Split.__index = Split

--- Keys that are held down repeat faster than this, in milliseconds.
local PAUSE = 60

---@type table<string, mlir.Split>
local open = {}

--- The split of this kind for the current buffer, and whether it is new.
---@param kind string
---@param load fun(split: mlir.Split)
---@return mlir.Split, boolean
function Split.open(kind, load)
  local source = vim.api.nvim_get_current_buf()
  local name = ("mlir-%s://%d"):format(kind, source)
  if open[name] then
    return open[name], false
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  local group = vim.api.nvim_create_augroup(name, {})
  local self = setmetatable({ source = source, buffer = buffer, load = load, group = group, turn = 0 }, Split)
  open[name] = self
  vim.api.nvim_buf_set_name(buffer, name)
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modeline = false
  local window = vim.api.nvim_open_win(buffer, false, { split = "right", win = 0 })
  vim.wo[window][0].linebreak, vim.wo[window][0].breakindent = true, true

  self:map("q", "Close", function()
    self:close()
  end)
  self:on("BufWipeout", buffer, function()
    open[name] = nil
    vim.api.nvim_del_augroup_by_id(group)
  end)
  self:on("BufUnload", source, function()
    vim.schedule(function()
      -- `:edit` unloads a buffer only for a moment.
      if not vim.api.nvim_buf_is_loaded(source) then
        self:close()
      end
    end)
  end)
  self:on("LspAttach", source, function()
    self:refresh()
  end)
  -- Unlike `TextChanged`, this also sees a rename or a fix that is made from another window.
  self:on("LspNotify", source, function(event)
    if event.data.method == "textDocument/didChange" then
      self:refresh()
    end
  end)
  return self, true
end

---@param event string
---@param buffer integer
---@param callback fun(event: table)
function Split:on(event, buffer, callback)
  vim.api.nvim_create_autocmd(event, { group = self.group, buffer = buffer, callback = callback })
end

---@param keys string
---@param description string
---@param callback fun()
function Split:map(keys, description, callback)
  vim.keymap.set("n", keys, callback, { buffer = self.buffer, desc = description, nowait = true })
end

function Split:close()
  if vim.api.nvim_buf_is_valid(self.buffer) then
    vim.api.nvim_buf_delete(self.buffer, { force = true })
  end
end

--- A callback that does nothing once the split is closed or refreshed.
---@private
---@param callback function
---@return function
function Split:while_current(callback)
  local turn = self.turn
  return function(...)
    if turn == self.turn and vim.api.nvim_buf_is_valid(self.buffer) then
      callback(...)
    end
  end
end

function Split:refresh()
  self.turn = self.turn + 1
  vim.defer_fn(
    self:while_current(function()
      self:load()
    end),
    PAUSE
  )
end

--- Without `on_fault`, a fault takes the place of the split's text.
---@param method string
---@param params table
---@param on_result fun(result: any)
---@param on_fault? fun()
function Split:request(method, params, on_result, on_fault)
  server.request(
    self.source,
    method,
    params,
    self:while_current(function(fault, result)
      if not fault then
        on_result(result)
      elseif on_fault then
        on_fault()
      else
        self:show("Not available", fault)
      end
    end)
  )
end

---@param title string
---@param text string
---@param syntax? string
function Split:show(title, text, syntax)
  local options = vim.bo[self.buffer]
  options.modifiable = true
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, vim.split(text, "\n", { plain = true, trimempty = true }))
  options.modifiable = false
  if options.syntax ~= (syntax or "") then
    options.syntax = syntax or ""
  end
  self:set_title(title)
end

---@param title string
function Split:set_title(title)
  for _, window in ipairs(vim.fn.win_findbuf(self.buffer)) do
    -- In a window's bar, `%{…}` would be run.
    vim.wo[window][0].winbar = vim.fn.strtrans(title):gsub("%%", "%%%%")
  end
end

--- Goes to a line of the source, counted from 0.
---@param line integer
function Split:jump(line)
  if vim.fn.win_gotoid(vim.fn.bufwinid(self.source)) == 1 then
    vim.cmd(("normal! %dG^"):format(line + 1))
  end
end

return Split
