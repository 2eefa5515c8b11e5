// A snippet in each place where ODS has C++.
include "prelude.td"
defvar snippet = [{ SNIPPET }];
def Mode : EnumInfo<"Mode", [Case<"slow", 0>, Case<"fast", 4>]>;
def Box : TypeDef<"BoxType", "box", (ins "::mlir::Type":$content, "unsigned":$size)> {
  string assemblyFormat = "`<` $content `,` $size `>`";
}
def Typed : Op<"typed", (ins Variadic<Ty<snippet>>:$all)>;
def Built : Op<"built", (ins), (ins Ty<"true", snippet>:$out)> { let assemblyFormat = "attr-dict"; }
def Held : Op<"held", (ins Attr<snippet>:$a, Attr<"true", "$0", snippet>:$b)> { let assemblyFormat = "$a attr-dict"; }
def Pick : Op<"pick", (ins Any:$row, Variadic<Any>:$at, Attr<"true">:$count), (ins Any:$out), [
    PredTrait<snippet>, PredTrait<"own() > 0">, TypesMatchWith<"row", "out", snippet>]> {
  let extraClassDeclaration = "auto own() { return " # snippet # "; }";
}
