// The rule file that a user has installed, and the command `update`.

#include "aoe/Advisor/RuleBook.h"
#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"
#include "aoe/Support/TextFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using llvm::StringRef;

namespace aoe::advisor {

static Expected<std::string> findSettingsFile(StringRef name) {
  llvm::SmallString<128> folder;
  // With an empty HOME, LLVM gives a folder below the working one.
  if (!llvm::sys::path::user_config_directory(folder) || folder == ".config")
    return makeError("advisor:update.no-home");
  return joinPath(joinPath(folder, "aoe"), name);
}

constexpr llvm::StringLiteral bookName = "advisor-rules.json",
                              sourceName = "advisor-rules-source";

RuleBook loadRuleBook() {
  const RuleBook &builtIn = RuleBook::getBuiltIn();
  auto path = llvm::expectedToOptional(findSettingsFile(bookName));
  if (!path || !llvm::sys::fs::exists(*path))
    return builtIn;
  Expected<std::string> text = readTextFile(*path);
  Expected<RuleBook> book = text ? RuleBook::parse(*text) : text.takeError();
  if (book)
    return book->revision >= builtIn.revision ? *book : builtIn;
  llvm::errs() << toPrintable(message("advisor:rule-file.ignored", *path,
                                      toString(book.takeError())))
               << '\n';
  return builtIn;
}

/// Uses curl, because it knows the system's proxies and certificates.
static Expected<std::string> download(StringRef url) {
  llvm::ErrorOr<std::string> curl = llvm::sys::findProgramByName("curl");
  if (!curl)
    return makeError("advisor:update.no-curl");
  llvm::SmallString<128> body, errors;
  for (auto *path : {&body, &errors})
    if (auto code = llvm::sys::fs::createTemporaryFile("aoe", "", *path))
      return makeError("advisor:update.cannot-make-temporary-file",
                       code.message());
  llvm::FileRemover bodyRemover(body), errorsRemover(errors);
  int status = llvm::sys::ExecuteAndWait(
      *curl,
      {"curl", "--silent", "--show-error", "--fail", "--location", "--globoff",
       "--proto-redir", url.starts_with("https:") ? "=https" : "=http,https",
       "--max-time", "60", "--max-filesize", "16M", "--output", body, "--url",
       url},
      std::nullopt, {std::nullopt, std::nullopt, errors.str()});
  if (status == 0)
    return readTextFile(body);
  AOE_TRY(std::string cause, readTextFile(errors));
  return makeError("advisor:update.cannot-download", url,
                   StringRef(cause).trim());
}

static Expected<std::string> findSource(const std::string &sourceFile) {
  if (const char *source = std::getenv("AOE_ADVISOR_RULES_SOURCE");
      source && *source)
    return source;
  if (!llvm::sys::fs::exists(sourceFile))
    return makeError("advisor:update.no-source", loadRuleBook().revision);
  AOE_TRY(std::string text, readTextFile(sourceFile));
  return StringRef(text).trim().str();
}

Expected<std::string> updateRuleBook(StringRef givenSource, bool remembers) {
  AOE_TRY(std::string path, findSettingsFile(bookName));
  AOE_TRY(std::string sourceFile, findSettingsFile(sourceName));
  llvm::SmallString<128> source(givenSource);
  if (givenSource.empty()) {
    AOE_TRY(source, findSource(sourceFile));
  }
  bool isUrl = source.starts_with("http://") || source.starts_with("https://");
  if (source.starts_with("file://"))
    source = source.substr(StringRef("file://").size()).str();
  AOE_TRY(std::string text, isUrl ? download(source) : readTextFile(source));
  Expected<RuleBook> book = RuleBook::parse(text);
  if (!book)
    return makeError("advisor:update.refused", source.str(),
                     toString(book.takeError()));
  if (book->revision < RuleBook::getBuiltIn().revision)
    return makeError("advisor:update.too-old", source.str(), book->revision,
                     RuleBook::getBuiltIn().revision);
  int64_t previous = loadRuleBook().revision;
  AOE_CHECK(createFolder(llvm::sys::path::parent_path(path)));
  AOE_CHECK(writeFile(path, text));
  if (remembers && !isUrl)
    source = makeAbsolute(source);
  if (remembers)
    AOE_CHECK(writeFile(sourceFile, source));
  return message("advisor:update.done", book->revision, previous, path);
}

} // namespace aoe::advisor
