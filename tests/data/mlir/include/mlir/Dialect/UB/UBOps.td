// A stand-in for the file of a bundled dialect, with an op that the bundled one lacks.
include "mlir/IR/OpBase.td"

def UB_Dialect : Dialect { let name = "ub"; }
def UB_PoisonOp : Op<UB_Dialect, "poison"> { let summary = "Read from the installed file"; }
def UB_NewerOp : Op<UB_Dialect, "newer"> { let assemblyFormat = "attr-dict"; }
