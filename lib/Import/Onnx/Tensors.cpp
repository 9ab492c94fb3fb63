#include "Tensors.h"

#include "aoe/Dialect/Ascend/Constants.h"
#include "aoe/Dialect/Ascend/OnnxTypes.h"
#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Dialect/Ascend/ShapeAnalysis.h"
#include "aoe/Import/Onnx.h"
#include "aoe/Support/Files.h"

#include "llvm/Support/Path.h"

using namespace mlir;
using namespace aoe::ascend;
namespace path = llvm::sys::path;

namespace aoe::onnx_import {
namespace {

struct ExternalData {
  std::string file;
  uint64_t offset = 0;
};

bool isExternal(const onnx::TensorProto &tensor) {
  return tensor.data_location() == onnx::TensorProto::EXTERNAL;
}

uint64_t byteCount(RankedTensorType type) { return getTensorBytes(type); }

Error wrongLength(RankedTensorType type, uint64_t bytes) {
  return makeError("it has {} bytes of data, but {} needs {}", bytes,
                   formatType(type), byteCount(type));
}

/// Whether links lead from `location` out of `folder`. Model caches link all of
/// a model's files into one store, so a linked model's own place counts too.
bool isLinkedOutside(StringRef folder, StringRef location) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<256> target, place;
  if (fs::real_path(joinPath(folder, location), target) ||
      fs::real_path(folder.empty() ? "." : folder, place))
    return false;
  if (target.starts_with(joinPath(place, "/")))
    return false;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    if (StringRef(entry->path()).ends_with(".onnx") &&
        !fs::real_path(entry->path(), place) &&
        path::parent_path(place) == path::parent_path(target))
      return false;
  return true;
}

Expected<ExternalData> locateData(const onnx::TensorProto &tensor,
                                  RankedTensorType type, StringRef folder) {
  llvm::SmallString<128> location;
  int64_t offset = 0;
  auto length = int64_t(byteCount(type));
  for (const onnx::StringStringEntryProto &entry : tensor.external_data()) {
    StringRef value = entry.value();
    if (entry.key() == "location")
      location = value;
    int64_t *number = entry.key() == "offset"   ? &offset
                      : entry.key() == "length" ? &length
                                                : nullptr;
    if (number && (value.getAsInteger(10, *number) || *number < 0))
      return makeError("its {} '{}' is not a number of bytes", entry.key(),
                       value);
  }
  if (uint64_t(length) != byteCount(type))
    return wrongLength(type, length);
  std::string written(location);
  path::remove_dots(location, /*remove_dot_dot=*/true);
  if (location.empty() || path::is_absolute(location) ||
      *path::begin(location) == ".." || isLinkedOutside(folder, location))
    return makeError("its data file '{}' is not inside the model's folder",
                     written);
  return ExternalData{joinPath(folder, location), uint64_t(offset)};
}

/// The low `width` bytes of each entry of one of the typed data fields.
template <typename Field>
std::string packEntries(const Field &field, size_t width) {
  std::string bytes;
  for (auto entry : field)
    bytes.append(reinterpret_cast<const char *>(&entry),
                 std::min(width, sizeof(entry)));
  return bytes;
}

std::string packTypedData(const onnx::TensorProto &tensor, size_t width) {
  return packEntries(tensor.float_data(), width) +
         packEntries(tensor.double_data(), width) +
         packEntries(tensor.int32_data(), width) +
         packEntries(tensor.int64_data(), width) +
         packEntries(tensor.uint64_data(), width);
}

/// As in "optional of sequence of f32", from which export rebuilds the type.
std::string describeContainer(const onnx::TypeProto &proto,
                              MLIRContext *context) {
  if (proto.has_sequence_type())
    return "sequence of " +
           describeContainer(proto.sequence_type().elem_type(), context);
  if (proto.has_optional_type())
    return "optional of " +
           describeContainer(proto.optional_type().elem_type(), context);
  if (proto.has_tensor_type())
    return formatType(RankedTensorType::get(
        {}, elementFromOnnxCode(proto.tensor_type().elem_type(), context)));
  return proto.has_map_type() ? "map" : "unknown";
}

} // namespace

Expected<DeclaredType> convertType(const onnx::TypeProto &proto,
                                   MLIRContext *context) {
  if (!proto.has_tensor_type()) {
    return DeclaredType{UnrankedTensorType::get(
        ForeignType::get(context, describeContainer(proto, context)))};
  }
  const onnx::TypeProto::Tensor &tensor = proto.tensor_type();
  TensorFacts facts{elementFromOnnxCode(tensor.elem_type(), context)};
  if (!tensor.has_shape())
    return DeclaredType{facts.toType()};
  facts.shape.emplace();
  SmallVector<StringRef> symbols;
  for (const onnx::TensorShapeProto::Dimension &dim : tensor.shape().dim()) {
    bool isStatic = dim.has_dim_value() && dim.dim_value() >= 0;
    facts.shape->push_back(isStatic ? dim.dim_value() : Dim::unknown());
    // Some exporters call every unknown size "?", which equates nothing.
    symbols.push_back(dim.dim_param() == "?" ? StringRef() : dim.dim_param());
  }
  AOE_CHECK(checkSizes(facts));
  bool hasSymbols = !llvm::all_of(symbols, std::mem_fn(&StringRef::empty));
  return DeclaredType{facts.toType(),
                      hasSymbols ? Builder(context).getStrArrayAttr(symbols)
                                 : nullptr};
}

Expected<RankedTensorType> typeOfTensor(const onnx::TensorProto &tensor,
                                        MLIRContext *context) {
  TensorFacts facts{elementFromOnnxCode(tensor.data_type(), context),
                    Dims(tensor.dims().begin(), tensor.dims().end())};
  AOE_CHECK(checkSizes(facts));
  return cast<RankedTensorType>(facts.toType());
}

Expected<DenseElementsAttr> loadElements(const onnx::TensorProto &tensor,
                                         StringRef folder,
                                         MLIRContext *context) {
  AOE_TRY(RankedTensorType type, typeOfTensor(tensor, context));
  if (isa<ForeignType>(type.getElementType()))
    return makeError("its type {} does not hold numbers", formatType(type));
  if (isExternal(tensor)) {
    AOE_TRY(ExternalData data, locateData(tensor, type, folder));
    AOE_TRY(auto bytes, readFileRange(data.file, data.offset, byteCount(type)));
    return elementsFromBytes(type, bytes->getBuffer());
  }
  std::string packed =
      packTypedData(tensor, getElementBytes(type.getElementType()));
  StringRef bytes = tensor.has_raw_data() ? tensor.raw_data() : packed;
  if (bytes.size() != byteCount(type))
    return wrongLength(type, bytes.size());
  return elementsFromBytes(type, bytes);
}

/// A constant whose elements the dialect cannot hold, kept as the source has
/// it.
static Value importForeignTensor(const onnx::TensorProto &tensor,
                                 RankedTensorType type, OpBuilder &builder,
                                 Location location) {
  OperationState state(location, OpaqueOp::getOperationName());
  state.addTypes(type);
  auto op = cast<OpaqueOp>(builder.create(state));
  op.setOpType("Constant");
  op.setSourceAttributesAttr(builder.getDictionaryAttr(builder.getNamedAttr(
      "tensor_proto", builder.getStringAttr(tensor.SerializeAsString()))));
  return op.getResult(0);
}

Expected<Value> importTensor(const onnx::TensorProto &tensor, StringRef folder,
                             OpBuilder &builder, Location location) {
  AOE_TRY(RankedTensorType type, typeOfTensor(tensor, builder.getContext()));
  if (isa<ForeignType>(type.getElementType()))
    return importForeignTensor(tensor, type, builder, location);
  if (isExternal(tensor)) {
    AOE_TRY(ExternalData data, locateData(tensor, type, folder));
    // Shapes and patterns depend on sizes and scalars, wherever they are kept.
    constexpr int64_t maxScaleElements = 8;
    bool steersAnalysis =
        type.getNumElements() <= (type.getElementType().isInteger()
                                      ? maxTrackedElements
                                      : maxScaleElements);
    if (!steersAnalysis || !llvm::sys::fs::exists(data.file))
      return WeightOp::create(builder, location, type, data.file, data.offset);
  }
  AOE_TRY(DenseElementsAttr elements,
          loadElements(tensor, folder, builder.getContext()));
  return ConstantOp::create(builder, location, type, elements);
}

} // namespace aoe::onnx_import

aoe::Expected<aoe::NamedElements> aoe::importOnnxTensor(StringRef file,
                                                        MLIRContext &context) {
  AOE_TRY(auto bytes, readFile(file));
  onnx::TensorProto tensor;
  if (bytes->getBufferSize() > INT_MAX ||
      !tensor.ParseFromArray(bytes->getBufferStart(),
                             int(bytes->getBufferSize())) ||
      !tensor.has_data_type())
    return makeError("'{}' is not an ONNX tensor", file);
  Expected<DenseElementsAttr> elements =
      onnx_import::loadElements(tensor, path::parent_path(file), &context);
  if (!elements)
    return inContext(fmt::format("'{}'", file), elements.takeError());
  return NamedElements{tensor.name(), *elements};
}
