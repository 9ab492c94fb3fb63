// Matches the communication calls of the ranks, and aligns their clocks.

#include "Job.h"

#include "aoe/Support/Neighbours.h"
#include "aoe/Support/Rank.h"

#include <set>

using namespace aoe::profile;

namespace aoe::advisor {

static Call::Kind findCallKind(StringRef name) {
  StringRef type = name.split("__").first;
  bool sends = type.contains_insensitive("send");
  bool receives =
      type.contains_insensitive("recv") || type.contains_insensitive("receive");
  if (sends)
    return receives ? Call::Kind::SendAndReceive : Call::Kind::Send;
  return receives ? Call::Kind::Receive : Call::Kind::Collective;
}

/// In `hcom_allReduce__170_1_1`, 170 is the end of the group's number.
static Call makeCall(int64_t start, int64_t duration, StringRef name,
                     StringRef group = "") {
  return {start, start + duration, name,
          group.empty() ? name.split("__").second.split('_').first : group,
          findCallKind(name)};
}

/// Whether `communication.json` has the starts, on the clock of the kernels.
static bool hasPlacedCollectives(const Profile &profile) {
  return llvm::any_of(profile.collectives, [&](const Collective &op) {
    return profile.kernels.empty()
               ? op.start > 0
               : op.start + op.duration >= profile.kernels.front().start &&
                     op.start <= profile.kernels.back().getEnd();
  });
}

static std::vector<Call> listCallsOf(const Profile &profile, bool usesGroups) {
  std::vector<Call> calls;
  bool isFromFile = hasPlacedCollectives(profile);
  bool hasTransit = llvm::any_of(
      profile.collectives, [](const Collective &op) { return op.transit > 0; });
  for (const Collective &op : profile.collectives)
    if (isFromFile && op.start > 0) {
      calls.push_back(makeCall(op.start, op.duration, op.name,
                               usesGroups ? StringRef(op.group) : ""));
      if (hasTransit)
        calls.back().transit = op.transit;
    }
  std::multimap<int64_t, NameId> names(profile.communicationNames.begin(),
                                       profile.communicationNames.end());
  for (const Kernel &kernel : profile.kernels) {
    const Operator &op = profile.getOperator(kernel);
    if (op.unit != Unit::Communication)
      continue;
    StringRef name = op.type;
    if (auto found = names.find(kernel.start); found != names.end()) {
      name = profile.names[found->second];
      names.erase(found);
    }
    if (!isFromFile || op.isCollectiveOnCore)
      calls.push_back(makeCall(kernel.start, kernel.duration, name));
  }
  rankBy(calls, [](const Call &call) { return -call.start; });
  // With rounded times, a call may seem to start before the last one ends.
  constexpr int64_t rounding = 10'000;
  for (auto [before, call] : pairNeighbours(calls))
    if (call.start < before.end && before.end <= call.start + rounding) {
      call.start = before.end;
      call.end = std::max(call.end, call.start);
    }
  return calls;
}

void listCalls(Job &job) {
  // Only the file has a group's whole number, so all ranks must have the file.
  bool usesGroups = llvm::all_of(job.ranks, [](const JobRank &rank) {
    return hasPlacedCollectives(*rank.profile) || !rank.hasKernels();
  });
  for (JobRank &rank : job.ranks)
    rank.calls = listCallsOf(*rank.profile, usesGroups);
}

static const Call &getCall(const Job &job, Meeting::Member member) {
  return job.ranks[member.rank].calls[member.call];
}

/// A name has the call's number in its group. Calls that have no group are
/// matched by their order within a stage.
static std::vector<Meeting> matchByName(const Job &job, bool ofCollectives) {
  std::map<std::tuple<StringRef, StringRef, size_t, int64_t>, Meeting> byName;
  std::map<StringRef, std::set<size_t>> ranksOfGroups;
  for (auto [index, rank] : llvm::enumerate(job.ranks)) {
    std::map<std::pair<StringRef, StringRef>, int64_t> seen;
    for (auto [position, call] : llvm::enumerate(rank.calls)) {
      if ((call.kind == Call::Kind::Collective) != ofCollectives)
        continue;
      StringRef name = ofCollectives ? call.name : call.name.split("__").second;
      ranksOfGroups[call.group].insert(index);
      byName[{name, call.group, call.group.empty() ? rank.stage : 0,
              seen[{name, call.group}]++}]
          .members.push_back({uint32_t(index), uint32_t(position)});
    }
  }
  std::vector<Meeting> meetings;
  // In a longer pipeline, each rank counts its sends and receives by itself.
  for (auto &[key, meeting] : byName)
    if (meeting.members.size() > 1 &&
        (ofCollectives || ranksOfGroups[std::get<1>(key)].size() == 2))
      meetings.push_back(std::move(meeting));
  return meetings;
}

/// The offset that most of the meetings agree on, if there is one.
static std::optional<int64_t> findCommonOffset(std::vector<int64_t> offsets) {
  if (offsets.empty())
    return std::nullopt;
  llvm::sort(offsets);
  int64_t middle = offsets[offsets.size() / 2];
  size_t agreeing = llvm::count_if(offsets, [&](int64_t offset) {
    return std::abs(offset - middle) <= clockTolerance;
  });
  return 2 * agreeing > offsets.size() ? std::optional(middle) : std::nullopt;
}

/// The calls of a meeting end together, whatever the hosts' clocks say.
static void alignClocks(Job &job, llvm::ArrayRef<Meeting> meetings) {
  std::vector<std::vector<std::pair<size_t, int64_t>>> ends(job.ranks.size());
  for (auto [index, meeting] : llvm::enumerate(meetings))
    for (Meeting::Member member : meeting.members)
      ends[member.rank].emplace_back(index, getCall(job, member).end);
  std::vector<std::optional<int64_t>> alignedEnds(meetings.size());
  std::set<size_t> pending;
  for (size_t index = 0; index < job.ranks.size(); ++index)
    pending.insert(index);
  auto settle = [&](size_t index, int64_t offset) {
    job.ranks[index].clockOffset = offset;
    for (auto [meeting, end] : ends[index])
      alignedEnds[meeting] = alignedEnds[meeting].value_or(end + offset);
  };
  auto tryToAlign = [&](size_t index) {
    std::vector<int64_t> offsets;
    for (auto [meeting, end] : ends[index])
      if (alignedEnds[meeting])
        offsets.push_back(*alignedEnds[meeting] - end);
    std::optional<int64_t> offset = findCommonOffset(std::move(offsets));
    if (offset)
      settle(index, *offset);
    return offset.has_value();
  };
  while (!pending.empty())
    if (std::erase_if(pending, tryToAlign) == 0)
      settle(pending.extract(pending.begin()).value(), 0);
}

namespace {
/// The sends and receives of one rank, sorted by their ends on the job's clock.
struct Messages {
  std::multimap<int64_t, uint32_t> byEnd;
  std::set<StringRef> groups;
  /// The rank's position in its stage.
  size_t lane = 0;
};
} // namespace

/// Whether two ranks may be neighbours in one pipeline, or in a ring.
static bool mayExchange(const Job &job, llvm::ArrayRef<Messages> messages,
                        size_t left, size_t right) {
  auto [low, high] = std::minmax(job.ranks[left].stage, job.ranks[right].stage);
  if (left == right || messages[right].byEnd.empty())
    return false;
  if (llvm::any_of(messages[left].groups,
                   [&](StringRef group) {
                     return !group.empty() &&
                            messages[right].groups.contains(group);
                   }) &&
      low == high)
    return job.stages.size() == 1;
  return (high - low == 1 ||
          (high > low && high - low + 1 == job.stages.size())) &&
         (job.stages[low].size() != job.stages[high].size() ||
          messages[left].lane == messages[right].lane);
}

/// The other side of a message ends at the same time. A send that does not wait
/// for its receive may also have ended earlier.
static std::optional<Meeting::Member>
findOtherSide(const Job &job, llvm::ArrayRef<Messages> messages,
              llvm::ArrayRef<size_t> peers, const Call &call, int64_t end) {
  constexpr int mostTried = 8;
  std::optional<Meeting::Member> best;
  int64_t bestDistance = INT64_MAX;
  for (size_t peer : peers) {
    const auto &byEnd = messages[peer].byEnd;
    auto entry = byEnd.upper_bound(end + clockTolerance);
    for (int tried = 0; tried < mostTried && entry != byEnd.begin(); ++tried) {
      --entry;
      const Call &other = job.ranks[peer].calls[entry->second];
      int64_t distance = std::abs(entry->first - end);
      bool fits =
          (other.kind != call.kind ||
           call.kind == Call::Kind::SendAndReceive) &&
          (other.group == call.group ||
           !messages[peer].groups.contains(call.group)) &&
          (distance <= clockTolerance || (call.kind == Call::Kind::Receive &&
                                          other.kind == Call::Kind::Send));
      if (fits && distance < bestDistance) {
        best = {uint32_t(peer), entry->second};
        bestDistance = distance;
      }
    }
  }
  return best;
}

static void matchMessages(Job &job) {
  std::vector<Messages> messages(job.ranks.size());
  for (const std::vector<size_t> &stage : job.stages)
    for (auto [lane, index] : llvm::enumerate(stage)) {
      const JobRank &rank = job.ranks[index];
      messages[index].lane = lane;
      for (auto [position, call] : llvm::enumerate(rank.calls))
        if (call.kind != Call::Kind::Collective) {
          messages[index].byEnd.emplace(call.end + rank.clockOffset, position);
          messages[index].groups.insert(call.group);
        }
    }
  for (auto [index, rank] : llvm::enumerate(job.ranks)) {
    std::vector<size_t> peers;
    for (size_t other = 0; other < job.ranks.size(); ++other)
      if (mayExchange(job, messages, index, other))
        peers.push_back(other);
    for (auto [end, position] : messages[index].byEnd)
      if (auto other =
              findOtherSide(job, messages, peers, rank.calls[position], end))
        job.meetings.push_back({{{uint32_t(index), position}, *other}});
  }
}

void findMeetings(Job &job) {
  job.meetings = matchByName(job, /*ofCollectives=*/true);
  std::vector<Meeting> named = matchByName(job, /*ofCollectives=*/false);
  // A send may end long before its receive, so messages only align the ranks of
  // a job without collectives.
  alignClocks(job, job.meetings.empty() ? named : job.meetings);
  matchMessages(job);
}

} // namespace aoe::advisor
