#include "Delivery.h"

#include "Problems.h"

#include "aoe/Support/Files.h"
#include "aoe/Support/Text.h"
#include "aoe/Target/Ascend/RuntimeKb.h"
#include "aoe/Target/Subgraphs.h"

using namespace aoe::ascend;

namespace aoe::npu {

/// Which kernel CANN picks is partly closed. These tall, skinny products are
/// the one family whose records are publicly reported to take effect and to
/// gain.
static bool isKnownToReadBank(const CubeProblem &problem) {
  return problem.k == 16384 && problem.n <= 64 && problem.m >= 1000 &&
         problem.m < 10000 && problem.elementBytes == 2 &&
         !problem.transposeA && !problem.transposeB && !problem.hasBias;
}

static DeliveryVerdict judge(const Chip &chip,
                             const std::optional<CubeProblem> &problem,
                             SubgraphOp subgraph) {
  if (!problem || problem->kind != CubeProblem::Kind::MatMul)
    return {Delivery::Advice, "we can write CANN's bank only for MatMul"};
  if (!problem->isPlain)
    return {Delivery::Advice,
            "no tiling has been checked for these formats and types"};
  if (!chip.is910B)
    return {Delivery::Advice, "no tiling has been checked on this chip family"};
  if (problem->k % problem->getKAlignment() != 0)
    return {Delivery::Advice, "K is unaligned, so the record would also apply "
                              "to other K, and be wrong there"};
  // A profile shows which kernel ran, where a graph shows only the operator.
  OriginAttr origin = getOrigin(subgraph.getMainOperator());
  auto observed =
      subgraph->getParentOfType<Graph>()->getAttrOfType<ObservedAttr>(
          attr::observed);
  bool isProfiled = origin && observed && observed.getTotalNs() > 0;
  if (isProfiled && origin.getOpType() != "MatMulV3")
    return {Delivery::Advice,
            fmt::format("the profile shows {}, which ignores the bank",
                        origin.getOpType())};
  if (origin && origin.getGuessed())
    return {Delivery::Unknown, "the shapes do not show which operands are "
                               "transposed, so the record's key is a guess"};
  if (isProfiled)
    return {Delivery::Bank, "the profile shows MatMulV3, which reads the bank"};
  if (isKnownToReadBank(*problem))
    return {Delivery::Bank,
            "records for such shapes are reported to take effect on a 910B3"};
  return {Delivery::Unknown,
          "CANN may run MatMulV2 here, which ignores the bank"};
}

Expected<Shipment> deliverTilings(const Chip &chip,
                                  llvm::ArrayRef<SubgraphOp> subgraphs,
                                  std::optional<llvm::StringRef> bankFolder) {
  Shipment shipment;
  if (bankFolder) {
    llvm::SmallString<256> folder(*bankFolder);
    std::ignore = llvm::sys::fs::make_absolute(folder);
    // A kernel in the old compile cache would hide its new record.
    shipment.environment = {"TUNE_BANK_PATH=" + quoteForShell(folder),
                            "ENABLE_TUNE_BANK=True",
                            "ASCEND_CACHE_PATH=$(mktemp -d)"};
  }
  std::vector<std::string> records;
  std::vector<size_t> owners;
  for (SubgraphOp subgraph : subgraphs) {
    std::optional<CubeProblem> problem = readCubeProblem(subgraph);
    DeliveryVerdict &verdict =
        shipment.verdicts.emplace_back(judge(chip, problem, subgraph));
    std::optional<tuning::Schedule> schedule = getSchedule(subgraph);
    if (!problem || !schedule || !hasGain(subgraph) ||
        verdict.delivery == Delivery::Advice)
      continue;
    Expected<CubeTiling> tiling = tuning::fromSchedule<CubeTiling>(*schedule);
    if (Error error = tiling ? checkBaseTiling(chip, *problem, *tiling)
                             : tiling.takeError())
      return inContext(fmt::format("the tiling of '{}' is not safe to export",
                                   getNodeNames(subgraph).front()),
                       std::move(error));
    if (!bankFolder) {
      verdict = {Delivery::Advice, "the bank is turned off"};
      continue;
    }
    records.push_back(formatRuntimeKbRecord(*problem, *tiling));
    owners.push_back(shipment.verdicts.size() - 1);
  }
  if (records.empty() || !bankFolder)
    return shipment;

  std::string path = getRuntimeKbPath(chip, *bankFolder);
  AOE_TRY(std::vector<bool> isHeld, mergeIntoRuntimeKb(path, records));
  for (auto [owner, held] : llvm::zip(owners, isHeld))
    if (!held)
      shipment.verdicts[owner] = {
          Delivery::Advice,
          "CANN's bank file already has another record for this key"};
  if (llvm::is_contained(isHeld, true))
    shipment.files.push_back(path);
  return shipment;
}

} // namespace aoe::npu
