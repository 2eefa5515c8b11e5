// Flattened and dropped ops are not checked.
module attributes {omp.is_target_device = true} {
  llvm.func @f(%p: !llvm.ptr, %wide: i64) {
    // warning[omp-dropped-on-device]: 'omp.parallel' runs once, as straight code, on the device
    omp.parallel allocate(%wide : i64 -> %p : !llvm.ptr) {
      omp.barrier
      omp.terminator
    }
    // warning[omp-dropped-on-device]: 'omp.taskwait' is dropped on the device
    omp.taskwait nowait
    llvm.return
  }
}

// -----

// Code that launches kernels, or is marked for the host, is meant to vanish.
module attributes {omp.is_target_device = true} {
  llvm.func @f() {
    omp.parallel {
      omp.target {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
  llvm.func @g() attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} {
    omp.barrier
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f() attributes {omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>} {
    // error[omp-unsupported-clause]: Unhandled clause nowait in omp.taskwait operation
    omp.taskwait nowait
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%p: !llvm.ptr, %n: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    // error[omp-unsupported-on-device]: `linear` on 'omp.wsloop'
    omp.wsloop linear(%p = %n : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%n: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
          // error[omp-unsupported-on-device]: cancelling a loop
          omp.cancel cancellation_construct_type(loop)
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @f(%p: !llvm.ptr, %n: i32) {
    // error[omp-unsupported-on-device]: leaves its induction variable undefined
    omp.canonical_loop %i : i32 in range(%n) {
      llvm.store %i, %p : i32, !llvm.ptr
      omp.target {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  llvm.func @on_host() attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} {
    llvm.return
  }
  llvm.func @f() {
    omp.target {
      // error[omp-host-function-call]: @on_host is erased from the device module
      llvm.call @on_host() : () -> ()
      omp.terminator
    }
    llvm.return
  }
}

// -----

module attributes {omp.is_target_device = true} {
  // error[omp-invalid-attribute]: has no `device_type`
  llvm.func @f() attributes {omp.declare_target = #omp.declaretarget<capture_clause = (to)>} {
    omp.target {
      omp.terminator
    }
    llvm.return
  }
}

// -----

// Only the host needs the trip count.
module attributes {omp.is_target_device = true} {
  llvm.func @f() {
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
