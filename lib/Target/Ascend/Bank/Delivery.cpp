#include "Delivery.h"

#include "../Kernels/KernelView.h"
#include "CompilerSteps.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"
#include "aoe/Target/Ascend/Bank/Export.h"
#include "aoe/Target/Ascend/Bank/RuntimeKb.h"
#include "aoe/Target/Ascend/Device/Device.h"
#include "aoe/Target/Subgraphs.h"
#include "aoe/Tuning/Bank.h"

#include <set>

using namespace aoe::ascend;

namespace aoe::npu {

static bool isMeasured(SubgraphOp subgraph) {
  return subgraph.getTuningAttr().getSource() == TimeSource::Measured;
}

/// Absent unless the subgraph comes from a graph that ATC or GE compiles.
static std::optional<BankRecord::Reach> findCompiledReach(SubgraphOp subgraph) {
  if (isFromProfile(subgraph))
    return std::nullopt;
  auto source =
      subgraph->getParentOfType<mlir::ModuleOp>()->getAttrOfType<SourceAttr>(
          attr::source);
  if (source && source.getFormat() == "onnx")
    return followCompilerSteps("ONNX MatMul");
  if (OriginAttr origin = getOrigin(subgraph.getMainOperator()))
    return followCompilerSteps(origin.getOpType());
  return std::nullopt;
}

/// Whether `aoe-bank verify` has seen the record work in the user's own job.
static Expected<bool> isVerified(const Chip &chip, const KernelProblem &problem,
                                 std::optional<llvm::StringRef> bankFolder) {
  if (!bankFolder)
    return false;
  AOE_TRY(auto bank, tuning::Bank::openForReading(*bankFolder));
  if (!bank)
    return false;
  TaskIdentity identity;
  problem.identify(getKeyName(chip), identity);
  AOE_TRY(std::optional<tuning::Record> record, bank->find(identity.key));
  return record && record->toolchain == twoProfilesToolchain;
}

/// Our runner calls the operator directly, which says nothing about the kernel
/// that a compiler chooses.
static Expected<DeliveryVerdict>
judgeMeasuredGain(const Chip &chip, const KernelProblem &problem,
                  SubgraphOp subgraph,
                  std::optional<llvm::StringRef> bankFolder) {
  if (std::optional<BankRecord::Reach> reach = findCompiledReach(subgraph);
      reach && !reach->isKnownToTakeEffect) {
    AOE_TRY(bool hasWorked, isVerified(chip, problem, bankFolder));
    if (!hasWorked)
      return DeliveryVerdict{
          Delivery::Unknown,
          message("ascend:measured-without-compiler", reach->reason)};
  }
  return DeliveryVerdict{Delivery::Bank,
                         message("ascend:measured-to-take-effect")};
}

static DeliveryVerdict judge(const Chip &chip, const BankRecord &record,
                             SubgraphOp subgraph, bool exportsUnchecked) {
  if (subgraph.getTuningAttr().getNote() == ignoresBankNote)
    return {Delivery::Advice, message("ascend:shape-ignores-bank")};
  if (std::string unchecked = record.describeUnchecked(chip, nullptr);
      !unchecked.empty() && !exportsUnchecked)
    return {Delivery::Advice, unchecked};
  // A profile shows which kernel ran, but a graph shows only the operator.
  OriginAttr origin = getOrigin(subgraph.getMainOperator());
  bool isProfiled = origin && isFromProfile(subgraph);
  if (isProfiled && origin.getOpType() != record.getFormat().getOperator())
    return {Delivery::Advice,
            message("ascend:profiled-kernel-ignores-bank", origin.getOpType())};
  if (origin && origin.getGuessed())
    return {Delivery::Unknown, message("ascend:key-is-guessed")};
  if (chip.idleCores > 0)
    return {Delivery::Unknown, message("ascend:limited-file-unchecked")};
  if (isProfiled)
    return {Delivery::Bank,
            message("ascend:profiled-kernel-reads-bank", origin.getOpType())};
  BankRecord::Reach reach =
      findCompiledReach(subgraph).value_or(record.predictReach(chip));
  return {reach.isKnownToTakeEffect ? Delivery::Bank : Delivery::Unknown,
          reach.reason};
}

static Expected<ExportRequest> makeRequest(const Chip &chip,
                                           const ProblemPointer &problem,
                                           SubgraphOp subgraph) {
  ExportRequest request{
      problem, hasGain(subgraph) ? getSchedule(subgraph) : std::nullopt,
      isMeasured(subgraph)};
  if (request.schedule)
    if (Error error = problem->check(chip, *request.schedule))
      return inContext(
          message("ascend:unsafe-to-export", getNodeNames(subgraph).front()),
          std::move(error));
  return request;
}

static std::vector<std::string> listVariables(llvm::StringRef bankFolder) {
  // A kernel in the old compile cache would hide its new record.
  return {"TUNE_BANK_PATH=" + quoteForShell(makeAbsolute(bankFolder)),
          "ENABLE_TUNE_BANK=True", "ASCEND_CACHE_PATH=$(mktemp -d)"};
}

Expected<DeliveredSchedules>
deliverSchedules(const Chip &chip, llvm::ArrayRef<SubgraphOp> subgraphs,
                 std::optional<llvm::StringRef> bankFolder,
                 const TargetOptions &options) {
  DeliveredSchedules delivered;
  std::vector<ExportRequest> requests;
  std::vector<size_t> owners;
  for (auto [index, subgraph] : llvm::enumerate(subgraphs)) {
    ProblemPointer problem =
        llvm::expectedToOptional(readProblem(subgraph)).value_or(nullptr);
    if (!problem || !problem->getBankRecord()) {
      delivered.verdicts.push_back(
          {Delivery::Advice,
           problem ? problem->explainMissingRecord()
                   : message("ascend:no-record", listBankOperators())});
      continue;
    }
    const BankRecord &record = *problem->getBankRecord();
    if (std::string reason = record.explainUnreadable(chip); !reason.empty()) {
      delivered.verdicts.push_back({Delivery::Advice, reason});
      continue;
    }
    if (isMeasured(subgraph) && hasGain(subgraph)) {
      AOE_TRY(delivered.verdicts.emplace_back(),
              judgeMeasuredGain(chip, *problem, subgraph, bankFolder));
    } else {
      delivered.verdicts.push_back(
          judge(chip, record, subgraph, options.exportsUnchecked));
    }
    // A measurement removes an earlier record, even if it writes no new one.
    if (delivered.verdicts.back().delivery != Delivery::Advice ||
        isMeasured(subgraph)) {
      AOE_TRY(requests.emplace_back(), makeRequest(chip, problem, subgraph));
      owners.push_back(index);
    }
  }
  std::vector<std::string> reasons(requests.size(),
                                   message("ascend:bank-is-off"));
  if (bankFolder && !chip.readsNoBank) {
    AOE_TRY(reasons,
            exportSchedules(chip, requests,
                            {bankFolder->str(), bankFolder->str(),
                             options.exportsUnchecked, options.sharesBank}));
    delivered.environment = listVariables(*bankFolder);
  }
  std::set<std::string> files;
  for (auto [request, owner, reason] : llvm::zip(requests, owners, reasons)) {
    if (request.schedule && !reason.empty())
      delivered.verdicts[owner] = {Delivery::Advice, reason};
    else if (request.schedule)
      files.insert(getRuntimeKbPath(*bankFolder, request.getFileName(chip)));
  }
  delivered.files.assign(files.begin(), files.end());
  return delivered;
}

} // namespace aoe::npu
