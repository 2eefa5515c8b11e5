// A stand-in with the few classes and fields of ODS that the tests use, so that they need no MLIR.
#ifndef STAND_IN_OP_BASE
#define STAND_IN_OP_BASE

def ins;
def outs;

class Pred;
class CPred<code text> : Pred { code predExpr = "(" # text # ")"; }
class Constraint<Pred p, string words> { Pred predicate = p; string summary = words; }
class TypeConstraint<Pred p, string words, string cpp = "::mlir::Type"> : Constraint<p, words> { string cppType = cpp; }
def AnyType : TypeConstraint<CPred<"true">, "any type">;
def I32 : TypeConstraint<CPred<"$_self.isSignlessInteger(32)">, "32-bit signless integer">;

class Documented { string summary = ""; string description = ""; }
class Dialect : Documented {
  string name = ?;
  string cppNamespace = name;
  bit useDefaultTypePrinterParser = 0;
  bit useDefaultAttributePrinterParser = 0;
}

class Trait;
class Op<Dialect dialect, string mnemonic, list<Trait> all = []> : Documented {
  Dialect opDialect = dialect;
  string opName = mnemonic;
  string cppNamespace = dialect.cppNamespace;
  list<Trait> traits = all;
  dag arguments = (ins);
  dag results = (outs);
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0;
}

class AttrOrTypeDef<Dialect owner, string className> : Documented {
  Dialect dialect = owner;
  string cppClassName = className;
  string mnemonic = ?;
  dag parameters = (ins);
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = 0;
}
class TypeDef<Dialect owner, string className> : AttrOrTypeDef<owner, className>;
class AttrDef<Dialect owner, string className> : AttrOrTypeDef<owner, className>;

class EnumCase<string name, int number> { string symbol = name; string str = name; int value = number; }
class EnumInfo<string name, string namespace, list<EnumCase> cases> : Documented {
  string className = name;
  string cppNamespace = namespace;
  list<EnumCase> enumerants = cases;
}

class PassBase<string name> { string argument = name; }
class Pass<string name> : PassBase<name>;

#endif
