// A graph as CANN's graph engine (GE) has it, whichever file it was read from.

#ifndef AOE_LIB_IMPORT_GE_MODEL_H
#define AOE_LIB_IMPORT_GE_MODEL_H

#include "aoe/Dialect/Ascend/Graph.h"

namespace aoe::ge {

constexpr size_t maxNodes = 1'000'000;
constexpr size_t maxRank = 32;

/// One input or output of a node.
struct Desc {
  /// The logical type; null for an input that is left out.
  mlir::TensorType type;
  /// How it is stored, and what the axes of `type` are, such as NC1HWC0 and
  /// NCHW.
  mlir::StringAttr format, order;
  /// The names of its dynamic sizes, or null.
  mlir::ArrayAttr symbols;
  /// It lists no sizes, so it is a scalar or has not been inferred yet.
  bool isBlank = false;
  /// The sizes come from a blocked format, and so include its padding.
  bool isPadded = false;
};

struct Edge {
  /// Empty for an input that is left out.
  std::string node;
  int64_t port = 0;
};

struct Node {
  std::string name, type;
  llvm::SmallVector<Edge, 0> inputs;
  llvm::SmallVector<std::string, 0> controls;
  llvm::SmallVector<Desc, 0> inputDescs, outputDescs;
  /// Booleans and types are integers, and a list of lists is one list.
  mlir::DictionaryAttr attributes;
  /// A constant's elements, if the source has them and they are few.
  mlir::DenseElementsAttr value;
  llvm::SmallVector<std::string, 0> subgraphs;
  /// Its names before the compiler fused or replaced it.
  llvm::SmallVector<std::string, 0> originalNames;
  /// It stands for several operators.
  bool isFused = false;
  /// An attribute that is absent is unknown, rather than its default.
  bool lacksAttributes = false;
  /// Attributes or sizes were chosen to fit its shapes, and others would fit
  /// too.
  bool isGuessed = false;
  bool ranOnAiCpu = false;

  /// Takes "node:port", where port -1 is a control edge.
  void addEdge(llvm::StringRef text);
};

struct Graph {
  std::string name;
  std::vector<Node> nodes;
  std::vector<Edge> outputs;
};

struct Model {
  /// As result.json calls it.
  std::string format;
  std::string chip;
  /// The main one first.
  std::vector<Graph> graphs;
  /// Its element types are those that the device runs.
  bool isCompiled = false;
  /// A person wrote it, so a node that does not add up is a mistake of theirs
  /// rather than a gap in our knowledge.
  bool isHandWritten = false;
};

Edge parseEdge(llvm::StringRef text);

/// A descriptor as a file spells it.
struct DescFields {
  std::string type, format, originFormat;
  Extents shape, originShape;
  /// TorchAir's note of PyTorch's shape.
  std::string meta;
  /// Whether no sizes means a scalar.
  bool isInferred = false;
};

Expected<Desc> makeDesc(const DescFields &fields, mlir::MLIRContext *context);

/// Takes each of CANN's spellings, such as DT_FLOAT16, FLOAT16 and float16.
mlir::Type parseElement(llvm::StringRef spelling, mlir::MLIRContext *context);

/// For the numbers of the schema's enum, and of the runtime's.
llvm::StringRef nameOfSchemaType(int64_t code);
llvm::StringRef nameOfRuntimeType(int64_t code);

/// A constant's elements, or null if `bytes` are not all of them or too many.
mlir::DenseElementsAttr makeValue(const Desc &desc, llvm::StringRef bytes);

/// What a node is for, by its type.
enum class Role : uint8_t { Input, Weight, Output, Scheduling, Operator };
Role getRole(const Node &node);

/// A graph of `node` alone, which reads the given constants, and otherwise
/// inputs.
Graph isolate(Node node,
              llvm::ArrayRef<mlir::DenseElementsAttr> constants = {});

} // namespace aoe::ge

#endif // AOE_LIB_IMPORT_GE_MODEL_H
