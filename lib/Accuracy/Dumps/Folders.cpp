// Finds the dumps of a run, and reads each with the files beside it.

#include "aoe/Accuracy/Analysis.h"

#include "Sources.h"

#include "aoe/Accuracy/OperatorDump.h"
#include "aoe/Support/Files.h"
#include "aoe/Support/Json.h"
#include "aoe/Support/Progress.h"
#include "aoe/Support/TextFile.h"

#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace aoe::accuracy {

/// The names of the folders above a dump give its step and rank.
static std::string spellWithAllFolders(StringRef given) {
  llvm::SmallString<256> absolute(makeAbsolute(given));
  path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return std::string(absolute);
}

static DumpPlace makePlace(StringRef file) {
  DumpPlace place{file.str()};
  std::string absolute = spellWithAllFolders(file);
  StringRef folder = path::parent_path(absolute);
  for (int level = 0; level < 2; ++level, folder = path::parent_path(folder))
    for (auto [word, field] :
         {std::pair("step", &place.step), {"rank", &place.rank}}) {
      StringRef name = path::filename(folder);
      int64_t number = 0;
      if (!*field && name.consume_front(word) && !name.getAsInteger(10, number))
        *field = number;
    }
  return place;
}

/// ATB's folder is `device_pid/round`, and CANN's is `device/model/id/run`.
static DumpPlace makeFolderPlace(StringRef folder, DumpPlace::Source source) {
  std::string absolute = spellWithAllFolders(folder);
  auto readNumber = [&](int levelsUp) -> std::optional<int64_t> {
    StringRef above = absolute;
    while (levelsUp-- > 0)
      above = path::parent_path(above);
    int64_t number = 0;
    if (path::filename(above).split('_').first.getAsInteger(10, number))
      return std::nullopt;
    return number;
  };
  DumpPlace place{.file = folder.str(), .source = source};
  if (readNumber(0) && readNumber(1)) {
    place.step = readNumber(0);
    place.rank = readNumber(source == DumpPlace::Source::Atb ? 1 : 3);
  }
  return place;
}

static void collectDumps(StringRef folder, int levels,
                         std::vector<DumpPlace> &places) {
  if (std::string file = joinPath(folder, "dump.json"); fs::exists(file))
    return places.push_back(makePlace(file));
  std::vector<std::string> folders;
  size_t known = places.size();
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code)) {
    if (isPartOfAtbRound(entry->path()))
      return places.push_back(makeFolderPlace(folder, DumpPlace::Source::Atb));
    if (isOperatorDumpName(path::filename(entry->path())) &&
        !StringRef(entry->path()).contains("events.out.tfevents") &&
        fs::is_regular_file(entry->path()))
      return places.push_back(
          makeFolderPlace(folder, DumpPlace::Source::Operators));
    if (StringRef(entry->path()).ends_with(".pkl"))
      places.push_back(makePlace(entry->path()));
    else if (levels > 0 && fs::is_directory(entry->path()))
      folders.push_back(entry->path());
  }
  if (places.size() == known)
    for (StringRef inner : folders)
      collectDumps(inner, levels - 1, places);
}

/// `given` is a dump's own file, or the folder of a rank, a step or a run. The
/// result is sorted by step and rank, and is never empty.
static Expected<std::vector<DumpPlace>> findDumps(StringRef given) {
  constexpr int levels = 6;
  if (std::error_code code = fs::access(given, fs::AccessMode::Exist))
    return makeError("support:cannot-read", given, code.message());
  std::vector<DumpPlace> places;
  if (fs::is_directory(given))
    collectDumps(given, levels, places);
  else if (isPartOfAtbRound(given))
    collectDumps(path::has_parent_path(given) ? path::parent_path(given) : ".",
                 0, places);
  else
    places.push_back(makePlace(given));
  if (places.empty())
    return makeError("accuracy:no-dump", given);
  llvm::sort(places, [](const DumpPlace &left, const DumpPlace &right) {
    return std::tie(left.step, left.rank, left.file) <
           std::tie(right.step, right.rank, right.file);
  });
  return places;
}

Expected<std::vector<DumpPlace>> selectDumps(StringRef given,
                                             const Request &request) {
  AOE_TRY(std::vector<DumpPlace> places, findDumps(given));
  auto isLeftOut = [](llvm::ArrayRef<int64_t> wanted,
                      std::optional<int64_t> number) {
    return !wanted.empty() && !llvm::is_contained(wanted, number.value_or(0));
  };
  std::erase_if(places, [&](const DumpPlace &place) {
    return isLeftOut(request.steps, place.step) ||
           isLeftOut(request.ranks, place.rank);
  });
  if (places.empty())
    return makeError("accuracy:none-selected", given);
  return places;
}

/// An entry is the names and their frames, or was once one name's frames.
static void addStack(StringRef key, const llvm::json::Value &entry,
                     Dump &dump) {
  const llvm::json::Array *frames = entry.getAsArray();
  if (!frames)
    return;
  std::vector<StringRef> names{key}, saved;
  if (frames->size() == 2 && frames->front().getAsArray() &&
      frames->back().getAsArray()) {
    for (const llvm::json::Value &name : *frames->front().getAsArray())
      names.push_back(name.getAsString().value_or(""));
    frames = frames->back().getAsArray();
  }
  for (const llvm::json::Value &frame : *frames)
    saved.push_back(dump.save(frame.getAsString().value_or("")));
  llvm::ArrayRef<StringRef> stack = dump.saveList<StringRef>(saved);
  for (StringRef name : names)
    if (Call *call = dump.findCall(name))
      call->stack = stack;
  dump.hasStacks = true;
}

/// Under Megatron, an entry is a list that starts with the parent.
static void addParent(StringRef key, const llvm::json::Value &entry,
                      Dump &dump) {
  const llvm::json::Array *list = entry.getAsArray();
  const llvm::json::Value &parent =
      list && !list->empty() ? list->front() : entry;
  if (Call *call = dump.findCall(key))
    call->parent = dump.save(parent.getAsString().value_or(""));
}

/// These files only say where a call is, so a damaged one is no error.
static void readSideFile(StringRef name, decltype(addStack) add, Dump &dump) {
  std::string file = joinPath(path::parent_path(dump.place.file), name);
  auto read = [&]() -> Error {
    AOE_TRY(std::string text, readTextFile(file));
    AOE_TRY(llvm::json::Value json, parseShallowJson(text));
    if (const llvm::json::Object *entries = json.getAsObject())
      for (const auto &[key, entry] : *entries)
        add(key, entry, dump);
    return Error::success();
  };
  if (!fs::exists(file))
    return;
  if (Error error = read())
    dump.warnings.push_back(
        message("accuracy:side-file", file, toString(std::move(error))));
}

/// ptdbg puts the tensors in a folder with the name of the .pkl file.
static void findPtdbgTensors(Dump &dump) {
  dump.tensorFolder = StringRef(dump.place.file).drop_back(4).str();
  if (!fs::is_directory(dump.tensorFolder))
    return;
  dump.mode = Dump::Mode::Tensors;
  for (Call &call : dump.calls)
    for (Leaf &leaf : call.leaves)
      if (leaf.isTensor())
        leaf.file = dump.save(dump.spellName(call, leaf) + ".npy");
}

Expected<std::unique_ptr<Dump>> readDump(const DumpPlace &place) {
  Phase phase(message("accuracy:reading", place.file));
  auto dump = std::make_unique<Dump>();
  dump->place = place;
  if (place.source != DumpPlace::Source::Msprobe) {
    AOE_CHECK(place.source == DumpPlace::Source::Atb
                  ? readAtbRound(*dump)
                  : readOperatorFolder(*dump));
    if (dump->calls.empty())
      return makeError("accuracy:no-calls", place.file);
    return dump;
  }
  bool isPtdbg = StringRef(place.file).ends_with(".pkl");
  AOE_TRY(std::string text, readTextFile(place.file));
  if (Error error = (isPtdbg ? parsePtdbgDump : parseMsprobeDump)(text, *dump))
    return inContext(place.file, std::move(error));
  if (dump->calls.empty())
    return makeError("accuracy:no-calls", place.file);
  if (isPtdbg) {
    findPtdbgTensors(*dump);
    return dump;
  }
  // The folder that dump.json names is wrong once the dump has been moved.
  dump->tensorFolder =
      joinPath(path::parent_path(place.file), "dump_tensor_data");
  readSideFile("stack.json", addStack, *dump);
  readSideFile("construct.json", addParent, *dump);
  return dump;
}

} // namespace aoe::accuracy
