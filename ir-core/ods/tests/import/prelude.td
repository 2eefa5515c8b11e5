// The fields of ODS's classes that the importer reads, so that tests need no MLIR.
class Pred;
class CPred<code text> : Pred { code predExpr = "(" # text # ")"; }
class Kind;
def PredCombinerAnd : Kind;
def PredCombinerOr : Kind;
def PredCombinerSubstLeaves : Kind;
def PredCombinerConcat : Kind;
class Combined<Kind k, list<Pred> parts> : Pred { Kind kind = k; list<Pred> children = parts; }
class And<list<Pred> parts> : Combined<PredCombinerAnd, parts>;
class Or<list<Pred> parts> : Combined<PredCombinerOr, parts>;
class Subst<string from, string to, Pred part> : Combined<PredCombinerSubstLeaves, [part]> {
  string pattern = from;
  string replacement = to;
}
class Concat<string before, Pred part, string after> : Combined<PredCombinerConcat, [part]> {
  string prefix = before;
  string suffix = after;
}

class Constraint<Pred p> { Pred predicate = p; string summary = ""; }
class TypeConstraint<Pred p, string builder = ""> : Constraint<p> { string builderCall = builder; }
class Ty<code text, string builder = ""> : TypeConstraint<CPred<text>, builder>;
class Variadic<TypeConstraint t> : TypeConstraint<t.predicate> { TypeConstraint baseType = t; }
class Attr<code text, string builder = "", string value = ""> : Constraint<CPred<text>> {
  string constBuilderCall = builder;
  string defaultValue = value;
}
def Any : Ty<"true">;

class Trait;
class NativeTrait<string name> : Trait { string trait = name; }
class StructuralOpTrait;
class TraitList<list<Trait> all> : Trait { list<Trait> traits = all; }
class Interface<string name, list<Trait> bases = []> : Trait {
  string cppInterfaceName = name;
  list<Trait> baseInterfaces = bases;
}
class TypeInterface<string name> : Interface<name>;
class PredTrait<code text> : Trait, Constraint<CPred<text>>;
class TypesMatchWith<string from, string to, code how> : PredTrait<"true"> {
  string lhs = from;
  string rhs = to;
  string transformer = how;
}
def InferTypeOpInterface : Interface<"InferTypeOpInterface">;

class Dialect { string name = "toy"; string cppNamespace = "::mlir::toy"; }
def Toy : Dialect;
def ins;
class Op<string name, dag inputs = (ins), dag outputs = (ins), list<Trait> all = []> {
  Dialect opDialect = Toy;
  string cppNamespace = Toy.cppNamespace;
  string opName = name;
  dag arguments = inputs;
  dag results = outputs;
  list<Trait> traits = all;
  string assemblyFormat = ?;
  code extraClassDeclaration = "";
}
class AttrOrTypeDef<string className, string name, dag all> {
  Dialect dialect = Toy;
  string cppClassName = className;
  string mnemonic = name;
  dag parameters = all;
  list<Trait> traits = [];
}
class TypeDef<string className, string name, dag all = (ins)> : AttrOrTypeDef<className, name, all>;
class AttrDef<string className, string name, dag all = (ins)> : AttrOrTypeDef<className, name, all>;
class Case<string name, int number> { string symbol = name; string str = name; int value = number; }
class EnumInfo<string name, list<Case> cases> {
  string className = name;
  string cppNamespace = Toy.cppNamespace;
  list<Case> enumerants = cases;
}
