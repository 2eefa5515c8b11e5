-- Runs in `nvim --headless -l`, in an empty folder, with the plugin on the runtime path and the server in PATH.

--- Only a test that fails waits this long.
local PATIENCE = (tonumber(vim.env.PATIENCE) or 120) * 1000

local SOURCE = {
  "// RUN: mlir-opt %s --convert-arith-to-llvm --convert-func-to-llvm",
  "func.func @twice(%x: i32) -> i32 {",
  "  %sum = arith.addi %x, %x : i32",
  "  return %sum : i32",
  "}",
}

local function eventually(what, condition)
  assert(vim.wait(PATIENCE, condition, 20), "never saw " .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function shows(buffer, text)
  eventually(text, function()
    return text_of(buffer):find(text, 1, true) ~= nil
  end)
end

local function edit(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  return vim.api.nvim_get_current_buf()
end

local function attached(name, lines)
  local buffer = edit(name, lines)
  eventually("the server", function()
    return #vim.lsp.get_clients({ bufnr = buffer }) == 1
  end)
  return buffer
end

--- Runs a command, and gives the buffer and the window that it opens.
local function split(command)
  vim.cmd(command)
  local window = vim.fn.win_getid(vim.fn.winnr("l"))
  return vim.api.nvim_win_get_buf(window), window
end

local function press(window, keys)
  vim.api.nvim_set_current_win(window)
  vim.api.nvim_feedkeys(vim.keycode(keys), "x", false)
end

local function has_diagnostics(count, severity)
  eventually(count .. " diagnostics", function()
    return #vim.diagnostic.get(0, { severity = severity }) == count
  end)
end

local tests = {}

function tests.file_types_syntax_and_comments()
  local function type_of(name, ...)
    return vim.bo[edit(name, { ... })].filetype
  end
  assert(type_of("a.fir", "", "FIRRTL version 4.0.0", "circuit A:") == "firrtl")
  assert(type_of("b.fir", "circuit A:") == "firrtl")
  assert(type_of("c.fir", "// circuit A:", "func.func private @f()") == "mlir")
  assert(type_of("d.ttir", "") == "mlir")
  assert(type_of("e.ttgir", "%a = arith.constant dense<1> : tensor<4xi32>") == "mlir")
  for column, group in pairs({ [1] = "mlirValue", [6] = "mlirOp", [32] = "mlirType", [41] = "mlirElement" }) do
    assert(vim.fn.synIDattr(vim.fn.synID(1, column, 1), "name") == group, group)
  end
  press(0, "gcc")
  assert(vim.startswith(text_of(0), "// %a"))
end

function tests.a_diagnostic_appears_and_clears()
  attached("diagnostic.mlir", SOURCE)
  vim.cmd("4s/%sum/%some/")
  has_diagnostics(1, vim.diagnostic.severity.ERROR)
  assert(vim.diagnostic.get(0, { lnum = 3 })[1].message:find("undeclared SSA value name '%some'", 1, true))
  vim.cmd("4s/%some/%sum/")
  has_diagnostics(0, vim.diagnostic.severity.ERROR)
end

function tests.a_value_is_renamed()
  local buffer = attached("rename.mlir", SOURCE)
  vim.api.nvim_win_set_cursor(0, { 3, 4 })
  vim.lsp.buf.rename("%total")
  shows(buffer, "%total = arith.addi %x, %x : i32\n  return %total")
end

function tests.the_preview_follows_an_edit_and_steps_through_passes()
  local source = attached("preview.mlir", SOURCE)
  local preview, window = split("MlirPreview")
  shows(preview, "llvm.add")
  vim.cmd("3s/addi/mul/")
  eventually("a note on the old text", function()
    return vim.startswith(vim.wo[window].winbar, "Out of date") and text_of(preview):find("llvm.add")
  end)
  vim.cmd("3s/mul/muli/")
  shows(preview, "llvm.mul")
  local marks =
    vim.api.nvim_buf_get_extmarks(preview, vim.api.nvim_get_namespaces()["mlir-analyzer.preview"], 0, -1, {})
  assert(#marks == 1 and vim.fn.getbufoneline(preview, marks[1][2] + 1):find("llvm.mul"))
  press(window, "[[")
  shows(preview, "func.func")
  assert(vim.wo[window].winbar == "Pass 1 of 2: convert-arith-to-llvm")
  press(window, "<CR>")
  assert(vim.api.nvim_get_current_buf() == source and vim.fn.line(".") == 3)
  press(window, "D")
  shows(preview, "+    %0 = llvm.mul")
  press(window, "q")
  assert(vim.fn.winnr("$") == 1)
end

function tests.a_pipeline_is_completed_and_chosen()
  attached("pipeline.mlir", vim.list_slice(SOURCE, 2))
  assert(vim.fn.getcompletion("MlirPreview cse,convert-func-to-l", "cmdline")[1] == "cse,convert-func-to-llvm")
  local preview = split("MlirPreview convert-func-to-llvm")
  shows(preview, "llvm.func")
  vim.cmd("MlirPreview!")
  shows(preview, "func.func")
end

function tests.the_lowering_tree_switches_sides()
  attached("offload.mlir", vim.fn.readfile(vim.fs.joinpath(arg[1], "offload.mlir")))
  local tree, window = split("MlirLowering host")
  shows(tree, "omp.target [host")
  shows(tree, "mode: generic, as omp.barrier")
  press(window, "S")
  shows(tree, "omp.target [device")
  press(window, "G<CR>")
  assert(vim.trim(vim.fn.getline(".")) == "omp.barrier")
end

function tests.dumps_are_compared_and_their_titles_stay_text()
  local dump = "// -----// IR Dump After %s (p) //----- //\nfunc.func private @f(%s)\n"
  attached("dump.mlir", vim.split(dump:format("A", "i1") .. dump:format("%{6*7}", "i8"), "\n"))
  vim.cmd("4")
  local diff, window = split("MlirDumpDiff")
  shows(diff, "-func.func private @f(i1)\n+func.func private @f(i8)")
  assert(vim.api.nvim_eval_statusline(vim.wo[window].winbar, { use_winbar = true }).str == "After %{6*7} (p)")
end

function tests.a_saved_configuration_takes_effect()
  attached("configured.mlir", { "other.op" })
  has_diagnostics(1, vim.diagnostic.severity.WARN)
  vim.cmd("split mlir-analyzer.toml")
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { 'rules = { unknown-dialect = "off" }' })
  vim.cmd("silent wq")
  has_diagnostics(0, vim.diagnostic.severity.WARN)
  vim.fn.delete("mlir-analyzer.toml")
end

function tests.health_and_help()
  vim.cmd("silent checkhealth mlir-analyzer")
  shows(0, "mlir-analyzer: mlir-analyzer ")
  vim.cmd.help(":MlirPreview")
  local folder = vim.fn.expand("%:p:h")
  vim.fn.writefile(vim.fn.readfile(folder .. "/mlir-analyzer.txt"), "mlir-analyzer.txt")
  vim.cmd.helptags(".")
  assert(vim.deep_equal(vim.fn.readfile("tags"), vim.fn.readfile(folder .. "/tags")), "run :helptags editors/nvim/doc")
end

local failures = 0
for name, test in vim.spairs(tests) do
  local has_passed, fault = xpcall(test, debug.traceback)
  -- A fault in a callback reaches only this variable.
  has_passed, vim.v.errmsg = has_passed and vim.v.errmsg == "", ""
  io.write(has_passed and "ok " or "FAILED ", name, "\n", fault and fault .. "\n" or "")
  failures = failures + (has_passed and 0 or 1)
  vim.cmd("silent %bwipeout!")
end
vim.cmd.cquit({ count = failures })
