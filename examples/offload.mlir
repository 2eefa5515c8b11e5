// Verifies, but has a slow kernel and a clause that translation refuses. Try `lowering` and `check --translate`.
module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @clear(%data: !llvm.ptr) {
    %map = omp.map.info var_ptr(%data : !llvm.ptr, !llvm.array<64 x i32>) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%map -> %array : !llvm.ptr) {
      %zero = llvm.mlir.constant(0 : i32) : i32
      %one = llvm.mlir.constant(1 : i32) : i32
      %size = llvm.mlir.constant(64 : i32) : i32
      omp.parallel {
        omp.wsloop order(concurrent) {
          omp.loop_nest (%i) : i32 = (%zero) to (%size) step (%one) {
            %at = llvm.getelementptr %array[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
            llvm.store %zero, %at : i32, !llvm.ptr
            omp.yield
          }
        }
        omp.barrier
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
