omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %wide: i64) {
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.parallel operation
  // error[omp-unsupported-clause]: Unhandled clause reduction with modifier in omp.parallel operation
  omp.parallel allocate(%wide : i64 -> %p : !llvm.ptr) reduction(mod: task, @sum %q -> %b : !llvm.ptr) {
    // error[omp-unsupported-clause]: Unhandled clause allocate in omp.wsloop operation
    // error[omp-unsupported-clause]: Unhandled clause order in omp.wsloop operation
    // error[omp-unsupported-clause]: Unhandled clause reduction with modifier in omp.wsloop operation
    omp.wsloop allocate(%wide : i64 -> %p : !llvm.ptr) order(concurrent) reduction(mod: inscan, @sum %q -> %d : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = private} @own : i32
llvm.func @f(%p: !llvm.ptr, %n: i32, %wide: i64) {
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.teams operation
  // error[omp-unsupported-clause]: Unhandled clause privatization in omp.teams operation
  omp.teams allocate(%wide : i64 -> %p : !llvm.ptr) private(@own %p -> %a : !llvm.ptr) {
    // error[omp-unsupported-clause]: Unhandled clause allocate in omp.distribute operation
    // error[omp-unsupported-clause]: Unhandled clause order in omp.distribute operation
    omp.distribute allocate(%wide : i64 -> %p : !llvm.ptr) order(concurrent) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

// -----

omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%q: !llvm.ptr, %n: i32) {
  // error[omp-unsupported-clause]: Unhandled clause reduction with modifier in omp.simd operation
  omp.simd order(concurrent) reduction(mod: task, @sum %q -> %b : !llvm.ptr) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  llvm.return
}

// -----

omp.private {type = private} @own : i32
llvm.func @f(%p: !llvm.ptr, %wide: i64) {
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.sections operation
  // error[omp-unsupported-clause]: Unhandled clause privatization in omp.sections operation
  omp.sections allocate(%wide : i64 -> %p : !llvm.ptr) private(@own %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.single operation
  // error[omp-unsupported-clause]: Unhandled clause privatization in omp.single operation
  omp.single allocate(%wide : i64 -> %p : !llvm.ptr) private(@own %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %wide: i64) {
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.taskgroup operation
  // error[omp-unsupported-clause]: Unhandled clause task_reduction in omp.taskgroup operation
  omp.taskgroup allocate(%wide : i64 -> %p : !llvm.ptr) task_reduction(@sum %q -> %b : !llvm.ptr) {
    // error[omp-unsupported-clause]: Unhandled clause allocate in omp.task operation
    // error[omp-unsupported-clause]: Unhandled clause in_reduction in omp.task operation
    omp.task allocate(%wide : i64 -> %p : !llvm.ptr) in_reduction(@sum %q -> %d : !llvm.ptr) {
      omp.terminator
    }
    // error[omp-unsupported-clause]: Unhandled clause depend in omp.taskwait operation
    // error[omp-unsupported-clause]: Unhandled clause nowait in omp.taskwait operation
    omp.taskwait depend(taskdependin -> %p : !llvm.ptr) nowait
    omp.terminator
  }
  llvm.return
}

// -----

omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %wide: i64) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.taskloop operation
  // error[omp-unsupported-clause]: Unhandled clause in_reduction in omp.taskloop operation
  // error[omp-unsupported-clause]: Unhandled clause reduction in omp.taskloop operation
  omp.taskloop allocate(%wide : i64 -> %p : !llvm.ptr) in_reduction(@sum %p -> %a : !llvm.ptr) reduction(@sum %q -> %b : !llvm.ptr) {
    // error[omp-unsupported-clause]: Unhandled clause collapse in omp.loop_nest operation
    omp.loop_nest (%i, %j) : i32 = (%one, %one) to (%n, %n) step (%one, %one) collapse(2) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f(%n: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  omp.taskloop {
    omp.simd {
      omp.loop_nest (%i, %j) : i32 = (%one, %one) to (%n, %n) step (%one, %one) collapse(2) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  llvm.return
}

// -----

llvm.func @f() {
  // error[omp-unsupported-clause]: Unhandled clause parallelization-level in omp.ordered.region operation
  omp.ordered.region par_level_simd {
    omp.terminator
  }
  llvm.return
}

// -----

omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %wide: i64) {
  // error[omp-unsupported-clause]: Unhandled clause allocate in omp.target operation
  // error[omp-unsupported-clause]: Unhandled clause ompx_bare in omp.target operation
  // error[omp-unsupported-clause]: Unhandled clause in_reduction in omp.target operation
  omp.target allocate(%wide : i64 -> %p : !llvm.ptr) ompx_bare in_reduction(@sum %q -> %b : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // error[omp-unsupported-clause]: Unhandled clause depend in omp.target_update operation
  omp.target_update depend(taskdependin -> %p : !llvm.ptr) map_entries(%map : !llvm.ptr)
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // warning[omp-discarded-hint]: hint clause discarded
  omp.atomic.write %p = %n hint(contended) : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // error[untranslatable-operation]: not yet implemented: omp.loop
  omp.loop {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // error[untranslatable-operation]: not yet implemented: omp.workshare
  omp.workshare {
    omp.terminator
  }
  // error[untranslatable-operation]: not yet implemented: omp.allocate_dir
  omp.allocate_dir(%p : !llvm.ptr)
  llvm.return
}

// -----

// error[untranslatable-operation]: missing `LLVMTranslationDialectInterface` registration for dialect for op: func.func
func.func @f() {
  omp.barrier
  return
}

// -----

llvm.func @f(%n: i32) {
  // error[untranslatable-operation]: LLVM Translation failed for operation: builtin.unrealized_conversion_cast
  %0 = builtin.unrealized_conversion_cast %n : i32 to i64
  llvm.return
}

// -----

// A declaration is translated only where it is used.
omp.declare_reduction @unused : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.taskwait nowait
  omp.yield(%a : i32)
}
omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  // error[omp-unsupported-clause]: Unhandled clause nowait in omp.taskwait operation
  omp.taskwait nowait
  omp.yield(%a : i32)
}
llvm.func @f(%q: !llvm.ptr) {
  omp.parallel reduction(@sum %q -> %b : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

// A nested module is skipped.
module {
  module {
    llvm.func @f() {
      omp.taskwait nowait
      llvm.return
    }
  }
}

// -----

// error[omp-invalid-attribute]: 'omp.is_gpu' must be `true` or `false`
module attributes {omp.is_gpu = "yes", omp.other = 1} {}

// -----

// error[omp-invalid-attribute]: 'omp.target_triples' must be an array of strings
module attributes {omp.target_triples = [1]} {}

// -----

// error[omp-invalid-attribute]: has no `capture_clause`
llvm.mlir.global external @g(0 : i32) {omp.declare_target = #omp.declaretarget<device_type = (any)>} : i32
