// Which tilings may go into CANN's bank.

#include "aoe/Target/Ascend/BankFolder.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"
#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Target/Ascend/Safety.h"
#include "aoe/Tuning/Bank.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace aoe::npu {
namespace {

/// CANN reads the user's bank before its own, so ours would hide these records.
Expected<std::set<int64_t>> findVendorIds(StringRef name,
                                          StringRef bankFolder) {
  std::string text;
  for (auto [variable, below] :
       {std::pair("ASCEND_OPP_PATH", "built-in/data/op"),
        {"ASCEND_HOME_PATH", "opp/built-in/data/op"}}) {
    const char *root = std::getenv(variable);
    if (std::string path =
            root ? getRuntimeKbPath(joinPath(root, below), name) : "";
        llvm::sys::fs::exists(path)) {
      AOE_TRY(auto file, readFile(path));
      text += file->getBuffer().str() + "\n";
    }
  }
  AOE_TRY(auto bank, tuning::Bank::openForReading(bankFolder));
  if (bank) {
    AOE_TRY(auto imported, bank->listAttachments());
    text += dropByteOrderMark(imported[name.str()]);
  }
  std::set<int64_t> ids;
  for (StringRef line : llvm::split(text, '\n'))
    if (std::optional<int64_t> id = findRecordId(line))
      ids.insert(*id);
  return ids;
}

class Exporter {
public:
  Exporter(const Chip &chip, BankFolder &folder,
           const std::set<int64_t> &vendorIds, bool exportsUnchecked)
      : chip(chip), folder(folder), name(getRuntimeKbName(chip)),
        vendorIds(vendorIds), exportsUnchecked(exportsUnchecked) {}

  /// Returns why the tiling is not in the file.
  Expected<std::string> place(const Offer &offer) {
    int64_t id = getRuntimeKbId(offer.problem);
    if (!offer.tiling) {
      if (offer.isMeasured && settled.insert(id).second)
        AOE_CHECK(folder.withdraw(name, id));
      return "";
    }
    using enum BankFolder::Owner;
    AOE_TRY(BankFolder::Owner owner, folder.findOwner(name, id));
    if (!offer.isMeasured && vendorIds.contains(id)) {
      if (owner == OurPrediction)
        AOE_CHECK(folder.withdraw(name, id));
      return "the vendor's bank has a record for it, which a prediction must "
             "not hide";
    }
    if (std::string risk = findRisk(offer); !risk.empty())
      return risk;
    std::string record = formatRuntimeKbRecord(offer.problem, *offer.tiling);
    if (owner == Others || (owner == OurMeasurement && !offer.isMeasured) ||
        !settled.insert(id).second) {
      AOE_TRY(bool isHeld, folder.holds(name, record));
      return isHeld
                 ? ""
                 : "CANN's bank file already has another record for this key";
    }
    AOE_CHECK(folder.put(name, record, offer.isMeasured));
    return "";
  }

private:
  std::string findRisk(const Offer &offer) const {
    if (Error error = checkRecord(chip, offer.problem, *offer.tiling))
      return "the record would be unsafe, by " + toString(std::move(error));
    StringRef trait = findUncheckedTrait(chip, offer.problem, *offer.tiling);
    if (trait.empty() || offer.isMeasured || exportsUnchecked)
      return "";
    return describeUnchecked(trait);
  }

  const Chip &chip;
  BankFolder &folder;
  std::string name;
  const std::set<int64_t> &vendorIds;
  bool exportsUnchecked;
  /// The keys that an earlier offer has decided.
  std::set<int64_t> settled;
};

} // namespace

Expected<std::vector<std::string>> exportTilings(const Chip &chip,
                                                 llvm::ArrayRef<Offer> offers,
                                                 const ExportOptions &options) {
  std::vector<std::string> reasons(offers.size());
  if (llvm::none_of(offers, [](const Offer &offer) {
        return offer.tiling || offer.isMeasured;
      }))
    return reasons;
  AOE_TRY(std::set<int64_t> vendorIds,
          findVendorIds(getRuntimeKbName(chip), options.bank));
  auto placeAll = [&](BankFolder &folder) -> Error {
    Exporter exporter(chip, folder, vendorIds, options.exportsUnchecked);
    for (bool isMeasured : {true, false})
      for (auto [offer, reason] : llvm::zip(offers, reasons))
        if (offer.isMeasured == isMeasured)
          AOE_CHECK(exporter.place(offer).moveInto(reason));
    return Error::success();
  };
  AOE_CHECK(BankFolder::edit(options.output, placeAll, options.isShared));
  return reasons;
}

std::string describeUnchecked(StringRef trait) {
  return fmt::format("no tiling has been checked on a device for {}; "
                     "export-unchecked writes it all the same",
                     trait);
}

} // namespace aoe::npu
