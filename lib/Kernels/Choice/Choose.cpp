// Prices each candidate against the model without kernels, and takes the best
// ones that do not overlap.

#include "Choose.h"

#include "Candidates.h"
#include "ModelPricer.h"
#include "Rivals.h"

#include "aoe/Dialect/Ascend/Operators.h"
#include "aoe/Support/Progress.h"
#include "aoe/Support/Rank.h"

using namespace mlir;
using namespace aoe::ascend;

namespace aoe::kernels {
namespace {

/// The share of a group's time that its kernel must save. No gain is claimed
/// until a device has measured it, so this only keeps out the noise.
constexpr double leastKernelGain = 0.05;

/// A candidate with its times, which are for one place.
struct Offer {
  const Candidate *candidate = nullptr;
  double timeUs = 0, savingUs = 0;
  StringRef rival = "atc";
  /// Empty if the kernel wins.
  std::string cause, reason;
};

class Chooser {
public:
  Chooser(Graph graph, const ChoiceSettings &settings, ShapeAnalysis &shapes,
          ArrayRef<ShapeAnalysis *> samples)
      : graph(graph), settings(settings), shapes(shapes),
        sizes(*samples.front()), catalog(settings.chip),
        candidates(findCandidates(graph, settings.chip, shapes, samples,
                                  catalog, settings)),
        pricer(graph, sizes, settings.chip, settings.target),
        rivals{settings.chip, settings.target,
               llvm::all_of(
                   graph.getArguments(),
                   [](Value input) { return typeOf(input).hasStaticShape(); }),
               sizes},
        selection{settings.chip} {}

  Expected<Selection> run() {
    AOE_TRY(ModelPrice baseline, pricer.predict({}));
    selection.baselineUs = baseline.totalUs;
    AOE_TRY(std::vector<Offer> offers, makeOffers());
    rankBy(offers, [&](const Offer &offer) {
      return settings.keepsAll
                 ? double(offer.candidate->places.front().ops.size())
                 : offer.savingUs;
    });
    for (const Offer &offer : offers)
      if (settings.keepsAll || offer.cause.empty())
        accept(offer);
    AOE_TRY(ModelPrice price, uses.empty() ? Expected<ModelPrice>(baseline)
                                           : pricer.predict(uses));
    selection.timeUs = price.totalUs;
    listDeclined(std::move(offers));
    replacePlaces();
    for (GeneratedOperator *generated : used)
      selection.operators.push_back(std::move(*generated));
    rankBy(selection.operators, std::mem_fn(&GeneratedOperator::getSavingUs));
    return std::move(selection);
  }

private:
  /// Each price takes a pass over the model, so a large model gets fewer.
  Expected<std::vector<Offer>> makeOffers() {
    size_t mostVisits = settings.isQuick ? 2000 : 300000;
    size_t fewestPrices = settings.isQuick ? 4 : 8;
    size_t mostPrices = std::max(
        fewestPrices, mostVisits / graph.front().getOperations().size());
    rankBy(candidates.compiled, [](const Candidate &candidate) {
      return candidate.places.size() * candidate.places.front().ops.size();
    });
    Phase phase(message("kernels:pricing"),
                int64_t(candidates.compiled.size()));
    std::vector<Offer> offers;
    for (const Candidate &candidate : candidates.compiled) {
      Offer &offer = offers.emplace_back(Offer{&candidate});
      if (offers.size() <= mostPrices)
        AOE_CHECK(price(offer));
      else
        decline(offer, "not-priced", message("kernels:not-priced", mostPrices));
      phase.advance(1);
    }
    return offers;
  }

  static void decline(Offer &offer, StringRef cause, std::string reason) {
    offer.cause = cause;
    offer.reason = std::move(reason);
  }

  Error price(Offer &offer) {
    const Candidate &candidate = *offer.candidate;
    // Variants of neighbouring groups may be equal, and yet overlap.
    Claims own(candidates);
    std::vector<Use> trial;
    for (const Place &place : candidate.places)
      if (own.take(place))
        trial.push_back({&place, candidate.generated});
    AOE_TRY(ModelPrice with, pricer.predict(trial));
    offer.savingUs =
        (selection.baselineUs - with.totalUs) / double(trial.size());
    // A kernel that loses more than its own time does so by the conversions
    // around it, which then count as its time.
    offer.timeUs =
        std::max(with.kernelsUs / double(trial.size()), -offer.savingUs);
    auto wins = [&] {
      return offer.savingUs > leastKernelGain * (offer.timeUs + offer.savingUs);
    };
    const Group &ops = candidate.places.front().ops;
    // The cost model has a price for only these two opaque operators of a
    // group.
    const auto *opaque = llvm::find_if(ops, [](Operation *op) {
      return isa<OpaqueOp>(op) && !isOpaque(op, "RMSNormalization") &&
             !isOpaque(op, "SoftmaxCrossEntropyLoss");
    });
    if (!wins() && opaque != ops.end())
      decline(offer, "not-priced",
              message("kernels:no-rival-price", getOperatorName(*opaque)));
    else if (offer.savingUs <= 0)
      decline(offer, "slower", message("kernels:slower", -offer.savingUs));
    else if (!wins())
      decline(offer, "small-gain",
              message("kernels:small-gain", offer.savingUs,
                      offer.timeUs + offer.savingUs, 100 * leastKernelGain));
    std::optional<Rival> rival = rivals.find(ops);
    if (!rival || rival->leftUs >= offer.savingUs)
      return Error::success();
    offer.savingUs = rival->leftUs;
    offer.rival = rival->kind;
    if (!wins())
      decline(offer, rival->kind,
              rival->kind == "autofuse"
                  ? message("kernels:autofuse")
                  : message("kernels:built-in", rival->name));
    return Error::success();
  }

  /// The places that have been given to kernels.
  class Claims {
  public:
    explicit Claims(const Candidates &candidates)
        : regions(candidates.regions) {}

    bool has(Operation *op) const { return owners.contains(op); }

    bool take(const Place &place) {
      if (llvm::any_of(place.ops, [&](Operation *op) { return has(op); }) ||
          closesCycle(place))
        return false;
      for (Operation *op : place.ops)
        owners[op] = &place;
      return true;
    }

  private:
    /// Two groups may each need a result of the other.
    bool closesCycle(const Place &place) const {
      auto region = regions.find(place.ops.back());
      SmallVector<Operation *> pending;
      for (Value result : place.results)
        for (Operation *user : result.getUsers())
          if (!llvm::is_contained(place.ops, user))
            pending.push_back(user);
      DenseSet<Operation *> seen;
      while (region != regions.end() && !pending.empty()) {
        Operation *op = pending.pop_back_val();
        if (llvm::is_contained(place.ops, op))
          return true;
        if (regions.lookup_or(op, SIZE_MAX) != region->second ||
            !seen.insert(op).second)
          continue;
        llvm::append_range(pending, op->getUsers());
        if (const Place *owner = owners.lookup(op))
          llvm::append_range(pending, owner->ops);
      }
      return false;
    }

    const DenseMap<Operation *, size_t> &regions;
    DenseMap<Operation *, const Place *> owners;
  };

  void accept(const Offer &offer) {
    GeneratedOperator &generated = *offer.candidate->generated;
    for (const Place &place : offer.candidate->places) {
      if (!claims.take(place))
        continue;
      uses.push_back({&place, &generated});
      used.insert(&generated);
      addOccurrence(generated.places, place.ops, sizes);
      auto count = double(generated.places.count);
      generated.timeUs += (offer.timeUs - generated.timeUs) / count;
      generated.rivalUs +=
          (offer.timeUs + offer.savingUs - generated.rivalUs) / count;
      generated.rival = offer.rival;
    }
  }

  /// Each operator is reported once: in a group that a rival takes, or else in
  /// the largest group.
  void listDeclined(std::vector<Offer> offers) {
    rankBy(offers, [](const Offer &offer) {
      return std::pair(offer.rival != "atc",
                       offer.candidate->places.front().ops.size());
    });
    DenseSet<Operation *> reported;
    std::map<std::string, size_t> indices;
    auto add = [&](const Group &ops, StringRef cause, StringRef reason) {
      if (llvm::any_of(ops, [&](Operation *op) {
            return claims.has(op) || reported.contains(op);
          }))
        return;
      reported.insert_range(ops);
      Occurrences one;
      addOccurrence(one, ops, sizes);
      std::string key = fmt::format("{}{}{}", one.operators, one.shape, cause);
      auto [entry, isNew] = indices.try_emplace(key, selection.declined.size());
      if (isNew)
        selection.declined.push_back({{}, cause.str(), reason.str()});
      addOccurrence(selection.declined[entry->second].places, ops, sizes);
    };
    for (const Offer &offer : offers)
      for (const Place &place : offer.candidate->places)
        if (!offer.cause.empty())
          add(place.ops, offer.cause, offer.reason);
    for (const RefusedGroup &group : candidates.refused)
      add(group.ops, "unsupported", group.reason);
    rankBy(selection.declined, [](const DeclinedGroup &group) {
      return group.places.count * product(group.places.shape);
    });
  }

  void replacePlaces() {
    Builder builder(graph.getContext());
    SmallVector<Call> calls;
    SmallVector<ArrayAttr> symbols;
    for (const Use &use : uses) {
      calls.push_back({use.place, use.generated->name});
      SmallVector<Attribute> lists;
      for (Value result : use.place->results)
        lists.push_back(builder.getArrayAttr(llvm::map_to_vector(
            *shapes.getFacts(result).shape, [&](const Dim &size) -> Attribute {
              return builder.getStringAttr(size.isConstant() ? "" : size.str());
            })));
      symbols.push_back(builder.getArrayAttr(lists));
    }
    for (auto [op, dims] : llvm::zip(replaceByCalls(calls, {}), symbols))
      if (!hasStaticShapes(op))
        op.setResultDimsAttr(dims);
  }

  Graph graph;
  const ChoiceSettings &settings;
  ShapeAnalysis &shapes, &sizes;
  OperatorCatalog catalog;
  Candidates candidates;
  ModelPricer pricer;
  RivalFinder rivals;
  Selection selection;
  Claims claims{candidates};
  std::vector<Use> uses;
  llvm::SetVector<GeneratedOperator *> used;
};

} // namespace

Expected<Selection> chooseKernels(Graph graph, const ChoiceSettings &settings) {
  AOE_CHECK(ascendc::checkChip(settings.chip));
  ShapeAnalysis shapes(graph);
  if (failed(shapes.visitAll(graph.front())))
    return makeError("rewrite:contradictory-shapes");
  std::vector<rewrite::Sample> samples =
      rewrite::chooseSamples(graph, settings.examples);
  if (samples.empty())
    return makeError("kernels:needs-shapes");
  auto sizes = llvm::map_to_vector(samples, [](const rewrite::Sample &sample) {
    return sample.sizes.get();
  });
  AOE_TRY(Selection selection, Chooser(graph, settings, shapes, sizes).run());
  if (!llvm::equal(samples.front().inputs, graph.getArgumentTypes()))
    selection.pricedShapes =
        rewrite::formatShapes(graph, samples.front().inputs);
  return selection;
}

} // namespace aoe::kernels
