module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f() {
    // error[omp-missing-host-eval]: is not a `host_eval` argument
    omp.target {
      %one = llvm.mlir.constant(1 : i32) : i32
      omp.teams {
        omp.distribute {
          omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) {
            omp.yield
          }
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%n: i32) {
    omp.target host_eval(%n -> %host : i32) {
      omp.teams {
        omp.distribute {
          omp.loop_nest (%i) : i32 = (%host) to (%host) step (%host) {
            omp.yield
          }
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

llvm.func @f() {
  // error[omp-missing-location]: has no file and line
  omp.target {
    omp.terminator
  } loc("name")
  omp.target {
    omp.terminator
  } loc(fused["name", "a.f90":1:2])
  llvm.return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  // error[omp-unmapped-private]: @copied reads the original variable
  omp.target private(@copied %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  omp.target private(@copied %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // error[omp-unmapped-private]: @copied reads the original variable
  omp.target map_entries(%map -> %b : !llvm.ptr) private(@copied %p -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}
llvm.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%map -> %a : !llvm.ptr) private(@copied %p -> %b [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr, %wide: i64) {
    // error[omp-invalid-map]: needs both `lower_bound` and `upper_bound`
    %bounds = omp.map.bounds extent(%wide : i64)
    %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<4 x i32>) map_clauses(to) capture(ByRef) bounds(%bounds) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr, %n: i32) {
    // error[omp-invalid-map]: bounds of type 'i32'
    %bounds = omp.map.bounds lower_bound(%n : i32) upper_bound(%n : i32)
    %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.array<4 x i32>) map_clauses(to) capture(ByRef) bounds(%bounds) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // error[omp-invalid-map]: '!llvm.void' has no size
    %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.void) map_clauses(to) capture(ByRef) -> !llvm.ptr
    %unused = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.void) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
    %member = omp.map.info var_ptr(%q : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    // error[omp-invalid-map]: a member of this map is not listed
    %map = omp.map.info var_ptr(%p : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(to) capture(ByRef) members(%member : [0] : !llvm.ptr) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  omp.declare_mapper @mapper : i32 {
  ^bb0(%v: !llvm.ptr):
    %zero = llvm.mlir.zero : !llvm.ptr
    // error[omp-invalid-map]: lists something other than a map
    omp.declare_mapper.info map_entries(%zero : !llvm.ptr)
  }
  llvm.func @f(%p: !llvm.ptr) {
    %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) mapper(@mapper) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // error[omp-invalid-map]: Unhandled capture kind
    %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(This) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

llvm.func @f(%p: !llvm.ptr, %n: i32) {
  // error[omp-unsupported-operand]: has no value in LLVM IR
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  llvm.store %n, %map : i32, !llvm.ptr
  llvm.return
}

// -----

module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @f(%p: !llvm.ptr) {
    %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%map -> %a : !llvm.ptr) {
      // error[omp-unsupported-operand]: names a mapped argument of the kernel directly
      omp.task depend(taskdependin -> %a : !llvm.ptr) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // warning[omp-unknown-map-word]: unknown map word 'alloc'
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(alloc) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%map -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}
