#include "Check/Compiler.h"

#include "llvm/Support/Regex.h"

#include <unistd.h>

using llvm::StringRef;

namespace aoe::sim {
namespace {

constexpr unsigned compileSeconds = 300;

constexpr std::pair<StringRef, StringRef> ownHeaders[] = {
#include "KernelHeaders.inc"
};

/// CANN's headers, and the one of ours that stands for each.
constexpr std::pair<StringRef, StringRef> cannHeaders[] = {
    {"acl/acl.h", "AoeAcl"},
    {"cpu_debug_launch.h", "AoeAcl"},
    {"impl/dav_c220/kernel_operator_reg_others_impl.h", "kernel_operator"},
    {"kernel_basic_intf.h", "kernel_operator"},
    {"kernel_operator_intf.h", "kernel_operator"},
    {"kernel_tpipe.h", "kernel_operator"},
    {"kernel_type.h", "kernel_operator"},
    {"kernel_tiling/kernel_tiling.h", "kernel_operator"},
    {"lib/matmul_intf.h", "kernel_operator"},
    {"register/op_def_registry.h", "AoeOpDef"},
    {"register/tilingdata_base.h", "AoeTilingMacros"},
    {"tiling/platform/platform_ascendc.h", "AoeHostContexts"},
    {"tiling/tiling_api.h", "AoeHostContexts"}};

Expected<std::string> spellInclude(StringRef path) {
  std::string absolute = makeAbsolute(path);
  if (absolute.find_first_of("\"\n\\") != StringRef::npos)
    return makeError("simulator:odd-path", path);
  return fmt::format("\"{}\"", absolute);
}

/// The functions by which the simulator calls the kernel.
std::string spellEntryPoints(const Kernel &kernel) {
  // Not translated: this is C++.
  std::string code = "aoe::sim::Machine *aoe::sim::aoeMachine;\n";
  if (!kernel.tilingFields.empty()) {
    code += fmt::format("static auto aoeMakeTiling() {{\n  {} tiling{{}};\n"
                        "  tiling.{};\n  return tiling;\n}}\n",
                        kernel.tilingStruct,
                        fmt::join(kernel.tilingFields, ";\n  tiling."));
    code += "extern \"C\" const void *aoeGetTiling(size_t *bytes) {\n"
            "  static auto tiling = aoeMakeTiling();\n"
            "  *bytes = sizeof(tiling);\n  return &tiling;\n}\n";
  }
  if (kernel.callee.empty())
    return code;
  std::vector<std::string> values = kernel.values;
  for (auto [index, value] : llvm::enumerate(values))
    if (value.empty())
      value = fmt::format("aoe::sim::Pointer{{aoeArguments, {}}}", index);

  // Not translated: this is C++.
  return code + fmt::format("extern \"C\" void aoeRunBlock(void *aoeArguments) "
                            "{{\n  {}({});\n}}\n",
                            kernel.callee, fmt::join(values, ", "));
}

} // namespace

Expected<std::unique_ptr<Compiler>>
Compiler::create(const CheckOptions &options) {
  std::string name = options.compiler;
  if (const char *variable = std::getenv("CXX"); name.empty() && variable)
    name = variable;
  if (name.empty())
    name = "c++";
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program))
    return makeError("simulator:no-compiler", name);
  llvm::SmallString<128> folder;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("aoe-kernels", folder))
    return makeError("simulator:no-folder", code.message());
  std::unique_ptr<Compiler> compiler(
      new Compiler(options, *program, folder.str().str()));
  AOE_CHECK(compiler->writeHeaders());
  return compiler;
}

Compiler::~Compiler() {
  std::ignore = llvm::sys::fs::remove_directories(folder);
}

Error Compiler::writeHeaders() const {
  for (auto [stem, text] : ownHeaders)
    AOE_CHECK(writeFile(joinPath(folder, stem.str() + ".h"), text));
  for (auto [name, stem] : cannHeaders) {
    std::string path = joinPath(folder, name);
    AOE_CHECK(createFolder(llvm::sys::path::parent_path(path)));
    AOE_CHECK(writeFile(path, fmt::format("#include <{}.h>\n", stem)));
  }
  return Error::success();
}

Expected<std::string> Compiler::writeLauncher(const Kernel &kernel,
                                              const std::string &stem) const {
  std::string code = "#include <kernel_operator.h>\n";
  if (!kernel.tilingStruct.empty() && kernel.outline.tilingStruct.empty())
    code += fmt::format("#define AoeTilingStruct {}\n", kernel.tilingStruct);
  for (const std::string &header : options.firstHeaders) {
    AOE_TRY(std::string name, spellInclude(header));
    code += fmt::format("#include {}\n", name);
  }
  AOE_TRY(std::string name, spellInclude(kernel.path));
  const std::string &rewritten = kernel.outline.withPlainLaunches;
  if (rewritten.empty())
    code += fmt::format("#include {}\n", name);
  else
    code +=
        fmt::format("#include <AoeAcl.h>\n#line 1 {}\n{}\n", name, rewritten);
  // An error in the arguments is then shown at the kernel's entry.
  std::string entryPoints = spellEntryPoints(kernel);
  llvm::replace(entryPoints, '\n', ' ');
  code += fmt::format("#line {} {}\n{}\n", std::max(kernel.entry.line, 1), name,
                      entryPoints);
  AOE_CHECK(writeFile(stem + ".cpp", code));
  return stem + ".cpp";
}

std::vector<std::string> Compiler::listFlags(const Kernel &kernel) const {
  auto architecture = int(kernel.architecture);
  // The library takes the C and C++ runtimes from the process that loads it.
  // CANN's compiler is Clang, which refuses narrowing in braces.
  std::vector<std::string> flags = {
      "-std=gnu++17",
      "-O0",
      "-pipe",
      "-fPIC",
      "-shared",
      "-nodefaultlibs",
      "-Wl,-Bsymbolic",
      "-Werror=narrowing",
      "-fsigned-char",
      "-fdiagnostics-color=never",
      fmt::format("-D__NPU_ARCH__={}", architecture),
      fmt::format("-D__CCE_AICORE__={}", architecture / 10),
      fmt::format("-DAOE_UB_BYTES={}", kernel.chip->ubBytes),
      fmt::format("-DAOE_SERIES=\"{}\"",
                  StringRef(kernel.chip->series).lower()),
      "-I" + folder};
  for (const std::string &macro :
       llvm::concat<const std::string>(kernel.macros, options.macros))
    flags.push_back("-D" + macro);
  for (const std::string &path : options.includeFolders)
    flags.push_back("-I" + path);
  // A rewritten source is no longer beside its headers.
  StringRef parent = llvm::sys::path::parent_path(kernel.path);
  flags.push_back(fmt::format("-iquote{}", parent.empty() ? "." : parent));
  return flags;
}

Expected<Compilation> Compiler::start(const Kernel &kernel) {
  std::string stem = joinPath(folder, fmt::format("kernel{}", ++started));
  Compilation compilation{.library = stem + ".so", .log = stem + ".log"};
  std::vector<std::string> words = listFlags(kernel);
  AOE_TRY(words.emplace_back(), writeLauncher(kernel, stem));
  if (!kernel.hostPath.empty()) {
    AOE_TRY(std::string name, spellInclude(kernel.hostPath));
    words.push_back(stem + "-host.cpp");
    AOE_CHECK(writeFile(words.back(), fmt::format("#include {}\n", name)));
  }
  words.push_back("-o" + compilation.library);
  std::vector<StringRef> arguments = {program};
  llvm::append_range(arguments, words);
  // The compiler's messages are read, so they must be in English.
  std::vector<StringRef> environment = {"LC_ALL=C"};
  for (char **variable = environ; *variable; ++variable)
    if (!StringRef(*variable).starts_with("LC_ALL="))
      environment.emplace_back(*variable);
  std::string cause;
  compilation.process = llvm::sys::ExecuteNoWait(
      program, arguments, environment, {"", compilation.log, compilation.log},
      0, &cause);
  if (compilation.process.Pid == llvm::sys::ProcessInfo::InvalidPid)
    return makeError("support:program-failed", program, cause);
  return compilation;
}

std::optional<Fault> Compiler::finish(const Compilation &compilation,
                                      const Kernel &kernel) const {
  std::string cause;
  if (llvm::sys::Wait(compilation.process, compileSeconds, &cause).ReturnCode ==
      0)
    return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(compilation.log);
  StringRef log = file ? (*file)->getBuffer() : "";
  Fault fault{Rule::Compile, kernel.path, kernel.entry.line,
              cause.empty() ? log.take_front(1000).trim().str() : cause};
  // If the first error is in our headers, the user's line is in a note that GCC
  // prints before it, and Clang after it.
  llvm::Regex diagnostic(
      "^([^ ].*):([0-9]+):[0-9]+: +(fatal error: |error: )?(.*)");
  bool hasError = false, hasPlace = false;
  for (StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (!diagnostic.match(line, &parts) || parts[4].starts_with("warning"))
      continue;
    bool isError = !parts[3].empty();
    bool isUsers = !parts[1].starts_with(folder);
    if (isUsers && (isError || hasError || parts[4].starts_with("required"))) {
      fault.file = parts[1];
      parts[2].getAsInteger(10, fault.line);
      hasPlace = true;
    }
    if (isError && !std::exchange(hasError, true))
      fault.text = parts[4];
    if (hasError && hasPlace)
      break;
  }
  return fault;
}

} // namespace aoe::sim
