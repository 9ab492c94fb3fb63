// A profile's operator table: `kernel_details.csv` or `op_summary_*.csv`.

#ifndef AOE_PROFILE_KERNELTABLE_H
#define AOE_PROFILE_KERNELTABLE_H

#include "aoe/Support/Error.h"
#include "aoe/Support/Math.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace aoe::profile {

/// A tensor as the device stored it.
struct StoredTensor {
  Extents shape;
  std::string type, format;
};

enum class Unit : uint8_t { Other, Cube, Vector, AiCpu, Communication };

/// From a name such as `AI_VECTOR_CORE`.
Unit parseUnit(llvm::StringRef core);

struct KernelRow {
  std::string name, type;
  /// As written, since it has more digits than a double holds.
  std::string start;
  Unit unit = Unit::Other;
  double durationUs = 0;
  int64_t blocks = 0;
  /// By its cycle count; 0 where it has none, or is too short to tell.
  double megahertz = 0;
  /// Empty where the profiler recorded no shapes.
  std::vector<StoredTensor> inputs, outputs;
};

/// Parses the profiler's cells, such as `"16,3;2"`, `FLOAT;INT64` and `ND;ND`.
Expected<std::vector<StoredTensor>> parseTensors(llvm::StringRef shapes,
                                                 llvm::StringRef types,
                                                 llvm::StringRef formats);

/// `text` may be only the start of the file.
bool isKernelTable(llvm::StringRef text);

/// `path` itself, or the tables below it if it is a folder. There is at least
/// one. Where a profile has both kinds, which repeat each other, only one is
/// listed.
Expected<std::vector<std::string>> findKernelTables(llvm::StringRef path);

/// Calls `onRow` for each row in order, and `onBadRow` with the line and the
/// cause for each that cannot be read, or that `onRow` refuses.
Error readKernelTable(llvm::StringRef text,
                      llvm::function_ref<Error(const KernelRow &)> onRow,
                      llvm::function_ref<void(int64_t, Error)> onBadRow);

/// What rows show of their chip. Each figure is 0 where they show nothing.
struct ChipEvidence {
  /// The most that one kernel used.
  int64_t cubeCores = 0, vectorCores = 0;
  int64_t megahertz = 0;
};

class ChipObserver {
public:
  void observe(const KernelRow &row);
  ChipEvidence conclude() const;

private:
  struct Tally {
    ChipEvidence evidence;
    double durationUs = 0;
  };
  std::map<int64_t, Tally> byClock;
};

} // namespace aoe::profile

#endif // AOE_PROFILE_KERNELTABLE_H
