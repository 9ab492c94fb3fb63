// A folder that CANN reads as `TUNE_BANK_PATH`. A record cannot say who wrote
// it, so a ledger beside the files lists ours. Every other line is left as it
// is.

#ifndef AOE_TARGET_ASCEND_BANKFOLDER_H
#define AOE_TARGET_ASCEND_BANKFOLDER_H

#include "aoe/Target/Ascend/Chip.h"
#include "aoe/Target/Ascend/CubeTiling.h"

#include <set>

namespace aoe::npu {

class BankFolder {
public:
  static constexpr llvm::StringLiteral ledgerName = "aoe_exported.jsonl";

  /// Calls `action` while no other process edits the folder, and saves what it
  /// changed.
  static Error edit(llvm::StringRef folder,
                    llvm::function_ref<Error(BankFolder &)> action,
                    bool isShared = false);

  enum class Owner : uint8_t { Nobody, Others, OurPrediction, OurMeasurement };

  /// Each takes the name of a bank file.
  Expected<Owner> findOwner(llvm::StringRef name, int64_t id);
  Expected<bool> holds(llvm::StringRef name, llvm::StringRef record);
  /// Replaces our record with that id, if there is one.
  Error put(llvm::StringRef name, llvm::StringRef record, bool isMeasured);
  Error withdraw(llvm::StringRef name, int64_t id);
  /// Adds the lines of someone else's file, but for those whose id another
  /// record of theirs, or a measured one of ours, has here. Returns their
  /// number.
  Expected<int64_t> adopt(llvm::StringRef name, llvm::StringRef contents);

  /// Returns how many of our records there were.
  Expected<int64_t> withdrawAll();

private:
  struct Entry {
    std::string name, record;
    bool isMeasured = false;
    auto operator<=>(const Entry &) const = default;
  };
  struct Line {
    /// With its line end, which the last may lack.
    std::string text;
    std::optional<int64_t> id;
  };
  struct File {
    std::vector<Line> lines;
    std::string original;
  };

  BankFolder(llvm::StringRef folder, bool isShared)
      : folder(folder), isShared(isShared) {}
  static std::vector<Line> splitLines(llvm::StringRef contents);
  static void append(File &file, Line line);
  Owner findOwner(llvm::StringRef name, const Line &line) const;
  Expected<File *> open(llvm::StringRef name);
  Error readLedger();
  Error writeLedger(const std::set<Entry> &entries) const;
  Error replace(llvm::StringRef path, llvm::StringRef contents) const;
  Error save() const;
  void share() const;

  std::string folder;
  bool isShared;
  std::set<Entry> originalLedger, ledger;
  std::map<std::string, File> files;
};

/// What a search or a measurement found for one product.
struct Offer {
  CubeProblem problem;
  /// Absent if the default is best.
  std::optional<CubeTiling> tiling;
  bool isMeasured = false;
};

struct ExportOptions {
  /// The folder of our own bank, which may hold imported vendor files, and the
  /// one to write.
  std::string bank, output;
  /// Whether to export predictions of a kind that no device has checked.
  bool exportsUnchecked = false;
  /// Whether every user may write the files.
  bool isShared = false;
};

/// Writes each tiling that is safe and shadows nothing better, and withdraws
/// those that a measurement has refuted. Returns, for each offer, why its
/// tiling is not in the file, or nothing.
Expected<std::vector<std::string>> exportTilings(const Chip &chip,
                                                 llvm::ArrayRef<Offer> offers,
                                                 const ExportOptions &options);

/// Why a prediction with such a trait is not exported.
std::string describeUnchecked(llvm::StringRef trait);

/// The key in our bank of a plain MatMul. `chip` is from `getKeyName`.
std::string formatMatMulKey(llvm::StringRef chip, const CubeProblem &problem);

/// Its operands as they are stored, as in "128x768xf16".
std::vector<std::string> formatMatMulOperands(const CubeProblem &problem);

/// The chip and the product, if `key` is such a key.
std::optional<std::pair<std::string, CubeProblem>>
parseMatMulKey(llvm::StringRef key);

} // namespace aoe::npu

#endif // AOE_TARGET_ASCEND_BANKFOLDER_H
