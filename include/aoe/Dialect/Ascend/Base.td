#ifndef AOE_DIALECT_ASCEND_BASE_TD
#define AOE_DIALECT_ASCEND_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Ascend_Dialect : Dialect {
  let name = "ascend";
  let cppNamespace = "::aoe::ascend";
  let summary = "Neural network graphs, and what the tuner found out about them";
  let description = [{
    Every importer maps its operators onto these ops, so that one set of
    analyses serves all sources. The dialect models only what the tuner
    analyses; any other operator becomes an `ascend.opaque`.

    A graph is a `func.func` of one block. Types are plain tensors of the
    logical shape, and layouts are attributes of `ascend.subgraph`. Integers are
    signed unless their type is `ui<N>`. An axis may be negative, and then
    counts from the end. Each op's location is the name of its source node.

    Attribute | Stands on | Meaning
    ---|---|---
    `ascend.source` | module | Where the graph came from
    `ascend.search` | module | How the last tuning went
    `ascend.name` | argument, result | The input's or output's name
    `ascend.dims` | argument, result | A symbol for each dimension, or `""`
    `ascend.specializes` | function | The graph of which this is a clone with fixed shapes
    `ascend.dynamic_dims` | function | Each dynamic dimension and its origin
    `ascend.suggestions` | function | Rewrites that the user could make
    `ascend.dynamic` | op | The symbols that make its shapes dynamic
    `ascend.fusion` | op | The fusion opportunity that it is part of
    `ascend.device` | module | What the source shows of its chip
    `ascend.skipped` | module | The files and entries that were left out
    `ascend.warnings` | module | What the shapes given for tuning would break
    `ascend.atc_flags` | module | ATC's flags for the gears
    `ascend.gear_candidates` | module | The shapes among which the gears were chosen
    `ascend.gear` | function | The sizes of the gear that this clone stands for
    `ascend.observed` | function | How often it ran, and for how long
    `ascend.compiled` | function | Its element types are those that the device runs
    `ascend.origin` | op | What a dump or a profile says of its node
    `ascend.after` | op | The nodes that its control edges wait for
    `ascend.implied` | op | It restates an operand for another op, and needs no kernel
    `ascend.changes` | function | Rewrites that were applied, undone or blocked
    `ascend.checks` | function | How its rewrites and its precision were checked
    `ascend.precision` | function | ATC's precision mode, where it is not `force_fp16`
    `ascend.fp16_hazards` | function | The nodes that overflow or lose accuracy in fp16
    `ascend.excerpt` | function | It is a part of a larger graph
    `ascend.model_file` | module | Where the optimised model was written
    `ascend.keep_dtype_file` | module | Where the list for ATC's `--keep_dtype` was written
    `ascend.keep_dtype` | op | It is on that list
    `ascend.pinned` | op | One of ATC's flags names it, so it is never rewritten. Its results are exported under these names
    `ascend.fp32` | op | ATC leaves its fp32 tensors as they are
    `ascend.folded` | op | It reads only weights, and the optimised model holds its result
    `ascend.overridable` | op | It is the default of the graph input that has this name
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

def Ascend_ForeignType : TypeDef<Ascend_Dialect, "Foreign"> {
  let mnemonic = "foreign";
  let summary = "An element that is not a number, or whose type is unknown";
  let description = [{
    Strings, sequences and the undeclared results of opaque operators are
    tensors of this element, as in `tensor<*x!ascend.foreign<"unknown">>`.
  }];
  let parameters = (ins StringRefParameter<"what the source calls it">:$kind);
  let assemblyFormat = "`<` $kind `>`";
}

def Ascend_ShapeFunctionOpInterface : OpInterface<"ShapeFunctionOpInterface"> {
  let cppNamespace = "::aoe::ascend";
  let description = [{
    An op whose result types follow from its operands. The one function serves
    the verifier, symbolic shape inference and the reference interpreter.
  }];
  let methods = [
    InterfaceMethod<"Derives the results, or says which constraint is broken.",
      "::llvm::Expected<::aoe::ascend::FactsList>", "inferResults",
      (ins "::llvm::ArrayRef<::aoe::ascend::TensorFacts>":$in)>
  ];
  let verify = "return ::aoe::ascend::verifyShapeFunction($_op);";
}

class Ascend_Op<string mnemonic, list<Trait> traits = []>
    : Op<Ascend_Dialect, mnemonic, traits>;

// An operator of the user's model.
class Ascend_Operator<string mnemonic, list<Trait> traits = []>
    : Ascend_Op<mnemonic, traits # [
        Pure, DeclareOpInterfaceMethods<Ascend_ShapeFunctionOpInterface>]> {
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

// An operator that stands for a family, whose member is named by `kind`.
class Ascend_OperatorFamily<string mnemonic> : Ascend_Operator<mnemonic> {
  let assemblyFormat = "$kind operands attr-dict `:` functional-type(operands, results)";
}

defvar Ascend_Ints = DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">;

// An I64Attr whose accessor is signed, since axes may be negative.
def Ascend_Int : SignlessIntegerAttrBase<I64, "64-bit integer attribute"> {
  let returnType = "int64_t";
  let convertFromStorage = "$_self.getInt()";
}

def Ascend_Float : FloatAttrBase<F32, "32-bit float attribute"> {
  let returnType = "double";
  let convertFromStorage = "$_self.getValueAsDouble()";
}

#endif // AOE_DIALECT_ASCEND_BASE_TD
