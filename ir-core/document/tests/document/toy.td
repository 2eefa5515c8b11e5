// A dialect that uses much of TableGen, of the format language and of the C++ that we read.
include "prelude.td"

#ifndef TOY_TD
#define TOY_TD
defvar widths = [8, 16, 32];
class Int<int width> : Ty<"$_self.isSignlessInteger(" # width # ")", "$_builder.getIntegerType(" # width # ")">;
foreach width = widths in def I#width : Int<width>;
def AnyInt : TypeConstraint<Or<!foreach(width, !filter(it, widths, !gt(it, 4)), Int<width>.predicate)>>;
def Row : Ty<[{ ::llvm::isa<::mlir::VectorType>($_self) && ::llvm::cast<::mlir::ShapedType>($_self).getRank() == 1 }]>;
def Count : Attr<[{ ::llvm::isa<::mlir::IntegerAttr>($_self) && ::llvm::cast<::mlir::IntegerAttr>($_self).getInt() % 2 >= 0 }]>;
def Box : TypeDef<"BoxType", "box", (ins "::mlir::Type":$content, "unsigned":$size)> {
  string assemblyFormat = [{ `<` $content `,` struct($size) `>` }];
}

multiclass Binary<string name, bits<2> flags = 0b10> {
  let assemblyFormat = [{ $lhs `,` $rhs attr-dict `:` functional-type(operands, results) }] in
  def Op : Op<!tolower(name) # !if(flags{1}, "", "_x"), (ins AnyInt:$lhs, AnyInt:$rhs), (ins I32:$out)>;
}
defm Add : Binary<"ADD">;
assert !eq(!foldl(0, widths, sum, it, !add(sum, it)), 56), "widths";

def Pick : Op<"pick", !con((ins Row:$row), (ins Variadic<I32>:$at, Count:$count)), (ins Any:$out), [
    TypesMatchWith<"row", "out", [{ ::llvm::cast<::mlir::ShapedType>($_self).getElementType() }]>,
    PredTrait<[{ $at.size() <= 2 || !($row.getType() == $out.getType()) }]>]> {
  let assemblyFormat = [{ $row (`[` $at^ `]`):(`first`)? `by` $count attr-dict-with-keyword `:` type($row) }];
}
if !not(!empty(widths)) then def Keep : Op<"keep", (ins Any:$value)> {
  let assemblyFormat = [{ $value attr-dict `:` qualified(type($value)) }];
}
#endif
