llvm.func @f(%p: !llvm.ptr) {
  // error[omp-unknown-privatizer]: @own is not an 'omp.private'
  omp.task private(@own %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%small: i16) {
  omp.wsloop {
    // error[omp-unsupported-type]: the induction variable of a shared loop has type 'i16'
    omp.loop_nest (%i) : i16 = (%small) to (%small) step (%small) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f(%small: i16) {
  omp.simd {
    omp.loop_nest (%i) : i16 = (%small) to (%small) step (%small) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f(%wide: i64) {
  // error[omp-unsupported-type]: `num_teams` has type 'i64'
  // error[omp-unsupported-type]: `thread_limit` has type 'i64'
  omp.teams num_teams(to %wide : i64) thread_limit(%wide : i64) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%wide: i64) {
  // error[omp-unsupported-type]: `filter` has type 'i64'
  omp.masked filter(%wide : i64) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%n: i32, %x: f32) {
  // error[omp-unsupported-type]: the chunk size of `schedule` has type 'f32'
  omp.wsloop schedule(dynamic = %x : f32) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  llvm.return
}

// -----

omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}
llvm.func @f(%q: !llvm.ptr) {
  // error[omp-unsupported-type]: `byref` passes pointers
  omp.parallel reduction(byref @sum %q -> %b : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %c: i1) {
  // error[omp-unsupported-type]: 'omp.atomic.write' of 'i1'
  omp.atomic.write %p = %c : !llvm.ptr, i1
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
  // error[omp-unsupported-type]: 'omp.atomic.read' of '!llvm.ptr'
  omp.atomic.read %q = %p : !llvm.ptr, !llvm.ptr, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // error[omp-unsupported-type]: 'omp.atomic.update' of 'f80'
  omp.atomic.update %p : !llvm.ptr {
  ^bb0(%old: f80):
    %new = llvm.fmul %old, %old : f80
    omp.yield(%new : f80)
  }
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // error[omp-unsupported-operand]: no atomic update operation with region argument as operand
  omp.atomic.update %p : !llvm.ptr {
  ^bb0(%old: i32):
    %new = llvm.add %n, %n : i32
    omp.yield(%new : i32)
  }
  llvm.return
}

// -----

llvm.func @f(%n: i32) {
  %step = llvm.add %n, %n : i32
  // error[omp-unsupported-operand]: the step of 'omp.taskloop' is not a constant
  omp.taskloop {
    omp.loop_nest (%i) : i32 = (%step) to (%step) step (%step) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %step = llvm.add %one, %one : i32
  omp.taskloop {
    omp.loop_nest (%i) : i32 = (%step) to (%step) step (%step) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f() {
  %zero = llvm.mlir.zero : !llvm.ptr
  // error[omp-unsupported-operand]: Addressing symbol not found
  %own = omp.threadprivate %zero : !llvm.ptr -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  %self = llvm.mlir.addressof @f : !llvm.ptr
  // error[omp-unsupported-operand]: only a global variable can be threadprivate
  %own = omp.threadprivate %self : !llvm.ptr -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%n: i32) {
  %loop = omp.new_cli
  // error[omp-misplaced-operation]: comes before the loop that it names
  omp.unroll_heuristic(%loop)
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    omp.terminator
  }
  llvm.return
}

// -----

// error[omp-misplaced-operation]: 'omp.parallel' outside a function
omp.parallel {
  omp.terminator
}

// -----

llvm.func @f() {
  // error[omp-misplaced-operation]: ends a block of a function
  omp.terminator
}
