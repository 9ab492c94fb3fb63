// A file has the length of its header in 8 bytes, the header as a Protobuf
// message, and then the elements of the inputs and of the outputs.

#include "aoe/Accuracy/OperatorDump.h"

#include "Sources.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/TextFile.h"
#include "aoe/Tensors/Layouts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>

using llvm::ArrayRef;
using llvm::StringRef;

namespace aoe::accuracy {
namespace {

using WireField = google::protobuf::UnknownField;

constexpr uint64_t mostHeaderBytes = 1 << 20;
constexpr size_t mostDumpedAxes = 32;

Error visitWireFields(StringRef bytes,
                      llvm::function_ref<Error(const WireField &)> visit) {
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromArray(bytes.data(), int(bytes.size())))
    return makeError("offline:damaged-header");
  for (int index = 0; index < fields.field_count(); ++index)
    AOE_CHECK(visit(fields.field(index)));
  return Error::success();
}

int64_t getWireInteger(const WireField &field) {
  return field.type() == WireField::TYPE_VARINT ? int64_t(field.varint()) : 0;
}

StringRef getWireBytes(const WireField &field) {
  return field.type() == WireField::TYPE_LENGTH_DELIMITED
             ? StringRef(field.length_delimited())
             : "";
}

Error parseDumpedShape(StringRef bytes, Extents &shape) {
  return visitWireFields(bytes, [&](const WireField &field) -> Error {
    if (field.number() != 1)
      return Error::success();
    if (field.type() == WireField::TYPE_VARINT)
      shape.push_back(getWireInteger(field));
    StringRef packed = getWireBytes(field);
    google::protobuf::io::CodedInputStream list(packed.bytes_begin(),
                                                int(packed.size()));
    for (uint64_t size = 0; list.ReadVarint64(&size);)
      shape.push_back(int64_t(size));
    return shape.size() > mostDumpedAxes
               ? makeError("offline:too-many-axes", mostDumpedAxes)
               : Error::success();
  });
}

Error parseOriginalOutput(StringRef bytes, DumpedTensor &tensor) {
  enum : uint8_t { Name = 1, Index = 2, Format = 4 };
  return visitWireFields(bytes, [&](const WireField &field) {
    if (field.number() == Name)
      tensor.originalNode = getWireBytes(field);
    else if (field.number() == Index)
      tensor.originalIndex = getWireInteger(field);
    else if (field.number() == Format)
      tensor.originalOrder = nameLayout(getWireInteger(field));
    return Error::success();
  });
}

Error parseDumpedTensor(StringRef bytes, bool isOutput, DumpedTensor &tensor) {
  // These are an output's numbers. An input has no field `Original`.
  enum : uint8_t {
    Type = 1,
    Format = 2,
    Shape = 3,
    Original = 4,
    Size = 6,
    OriginalShape = 7,
    Groups = 8,
    Address = 9
  };
  return visitWireFields(bytes, [&](const WireField &field) -> Error {
    int number = field.number() + (!isOutput && field.number() >= Original);
    int64_t integer = getWireInteger(field);
    if (number == Shape || number == OriginalShape)
      return parseDumpedShape(getWireBytes(field), number == Shape
                                                       ? tensor.shape
                                                       : tensor.originalShape);
    if (number == Original)
      return parseOriginalOutput(getWireBytes(field), tensor);
    if (number == Type)
      tensor.typeCode = integer;
    else if (number == Format)
      tensor.layoutCode = integer & 0xFF; // The other bits give a block's size.
    else if (number == Size)
      tensor.size = integer;
    else if (number == Groups)
      tensor.groups = integer;
    else if (number == Address)
      tensor.address = integer;
    return Error::success();
  });
}

bool parseOperatorFileName(StringRef name, OperatorDump &dump) {
  llvm::SmallVector<StringRef> parts;
  name.split(parts, '.');
  std::vector<int64_t> numbers;
  for (int64_t number = 0;
       parts.size() > 2 && !parts.back().getAsInteger(10, number);
       parts.pop_back())
    numbers.push_back(number);
  if (numbers.size() < 2 || parts.front().empty())
    return false;
  dump.type = parts.front();
  dump.name = llvm::join(llvm::drop_begin(parts), ".");
  dump.task = numbers.back();
  // The numbers of a context and a thread may follow the time.
  dump.time = *llvm::max_element(numbers);
  return true;
}

Error readOperatorHeader(OperatorDump &dump) {
  AOE_TRY(auto file, readFile(dump.file));
  Error error = parseOperatorDump(file->getBuffer(), dump);
  return inContext(dump.file, std::move(error));
}

/// CANN numbers a file whose name would be too long, and lists the name here.
Expected<llvm::StringMap<std::string>> readLongNames(StringRef folder) {
  llvm::StringMap<std::string> names;
  std::string path = joinPath(folder, "mapping.csv");
  if (!llvm::sys::fs::exists(path))
    return names;
  AOE_TRY(std::string text, readTextFile(path));
  for (StringRef line : llvm::split(text, '\n'))
    names[line.split(',').first.trim()] = line.split(',').second.trim();
  return names;
}

Expected<Tensor> readDumpedTensor(const DumpedTensor &tensor,
                                  mlir::MLIRContext &context,
                                  ArrayRef<int64_t> wanted) {
  AOE_TRY(mlir::Type element, findElementType(tensor.getTypeName(), context));
  AOE_TRY(mlir::RankedTensorType type, makeTensorType(tensor.shape, element));
  if (type.getNumElements() == 0)
    return Tensor::allocate(type);
  uint64_t bytes = getTensorBytes(type), fileBytes = 0;
  std::ignore = llvm::sys::fs::file_size(tensor.file, fileBytes);
  if (tensor.size < bytes ||
      fileBytes < llvm::SaturatingAdd(tensor.offset, bytes))
    return makeError("offline:cut-tensor");
  AOE_TRY(Tensor stored, Tensor::mapFile(type, tensor.file, tensor.offset));
  std::string layout = nameLayout(tensor.layoutCode);
  bool isBlocked =
      StringRef(layout).contains("FRACTAL") || StringRef(layout).contains("C0");
  ArrayRef<int64_t> shape = tensor.originalShape;
  if (shape.empty() && isBlocked)
    shape = wanted;
  if (shape.empty())
    return stored;
  if (tensor.groups > 1 && StringRef(layout).starts_with("FRACTAL_Z"))
    return makeError("offline:grouped-layout", layout, tensor.groups);
  return undoLayout(stored, layout, shape, tensor.originalOrder);
}

} // namespace

StringRef DumpedTensor::getTypeName() const {
  constexpr int64_t brainFloat = 27;
  constexpr StringRef names[] = {
      "undefined", "float32", "float16", "int8",   "uint8", "int16",  "uint16",
      "int32",     "int64",   "uint32",  "uint64", "bool",  "float64"};
  if (typeCode == brainFloat)
    return "bfloat16";
  return names[uint64_t(typeCode) < std::size(names) ? typeCode : 0];
}

Expected<Tensor> DumpedTensor::read(mlir::MLIRContext &context,
                                    ArrayRef<int64_t> wanted) const {
  Expected<Tensor> tensor = readDumpedTensor(*this, context, wanted);
  return tensor ? std::move(tensor) : inContext(file, tensor.takeError());
}

bool isOperatorDumpName(StringRef name) {
  OperatorDump unused;
  return parseOperatorFileName(name, unused);
}

Error parseOperatorDump(StringRef bytes, OperatorDump &dump) {
  enum : uint8_t { Output = 3, Input = 4, Name = 6 };
  constexpr size_t start = sizeof(uint64_t);
  uint64_t length = bytes.size() < start
                        ? UINT64_MAX
                        : llvm::support::endian::read64le(bytes.data());
  if (length > mostHeaderBytes || start + length > bytes.size())
    return makeError("offline:damaged-header");
  AOE_CHECK(visitWireFields(
      bytes.substr(start, length), [&](const WireField &field) -> Error {
        if (field.number() == Name && !getWireBytes(field).empty())
          dump.name = getWireBytes(field);
        if (field.number() != Output && field.number() != Input)
          return Error::success();
        bool isOutput = field.number() == Output;
        return parseDumpedTensor(
            getWireBytes(field), isOutput,
            (isOutput ? dump.outputs : dump.inputs).emplace_back(dump.file));
      }));
  uint64_t offset = start + length;
  for (DumpedTensor &tensor :
       llvm::concat<DumpedTensor>(dump.inputs, dump.outputs))
    tensor.offset =
        std::exchange(offset, llvm::SaturatingAdd(offset, tensor.size));
  return Error::success();
}

Expected<std::vector<OperatorDump>> readOperatorDumps(StringRef folder) {
  AOE_TRY(llvm::StringMap<std::string> longNames, readLongNames(folder));
  AOE_TRY(std::vector<std::string> files, listFiles(folder));
  std::vector<OperatorDump> dumps;
  for (StringRef file : files) {
    OperatorDump dump{joinPath(folder, file)};
    if (file.contains('/') ||
        !parseOperatorFileName(
            longNames.contains(file) ? longNames[file] : file.str(), dump))
      continue;
    if (Error error = readOperatorHeader(dump)) {
      dump.problem = toString(std::move(error));
      dump.inputs = dump.outputs = {};
    }
    dumps.push_back(std::move(dump));
  }
  llvm::sort(dumps, [](const OperatorDump &left, const OperatorDump &right) {
    return std::tie(left.time, left.task, left.file) <
           std::tie(right.time, right.task, right.file);
  });
  return dumps;
}

Error readOperatorFolder(Dump &dump) {
  AOE_TRY(std::vector<OperatorDump> files, readOperatorDumps(dump.place.file));
  dump.mode = Dump::Mode::Tensors;
  for (const OperatorDump &file : files) {
    if (!file.problem.empty())
      dump.warnings.push_back(file.problem);
    Call &call = dump.addCall(file.name);
    StringRef family = file.type.starts_with("Hcom") ? "Distributed" : "Cann";
    call = {call.name, dump.save(fmt::format("{}.{}", family, file.type))};
    for (auto [word, tensors] :
         {std::pair("input", &file.inputs), {"output", &file.outputs}})
      for (auto [index, tensor] : llvm::enumerate(*tensors))
        if (tensor.size > 0)
          call.leaves.push_back(
              {.name = dump.save(fmt::format("{}.{}", word, index)),
               .kind = Leaf::Kind::Tensor,
               .role = tensors == &file.inputs ? Leaf::Role::Input
                                               : Leaf::Role::Output,
               .type = tensor.getTypeName(),
               .shape = dump.saveList(tensor.getShape()),
               .file = dump.save(llvm::sys::path::filename(file.file))});
  }
  addStatistics(dump);
  return Error::success();
}

Expected<std::unique_ptr<TensorStream>>
openOperatorTensor(StringRef path, const Leaf &leaf,
                   mlir::MLIRContext &context) {
  OperatorDump dump{path.str()};
  AOE_CHECK(readOperatorHeader(dump));
  ArrayRef<DumpedTensor> tensors = leaf.isResult() ? dump.outputs : dump.inputs;
  size_t index = 0;
  if (leaf.name.split('.').second.getAsInteger(10, index) ||
      index >= tensors.size())
    return inContext(path, makeError("offline:damaged-header"));
  DumpedTensor dumped = tensors[index];
  if (auto tensor = llvm::expectedToOptional(dumped.read(context)))
    return streamTensor(std::move(*tensor));
  // A layout that we cannot undo still shows an overflow, or another run.
  dumped.originalShape.clear();
  AOE_TRY(Tensor tensor, dumped.read(context));
  return streamTensor(std::move(tensor));
}

} // namespace aoe::accuracy
