// Many ranks' profiles: the rank that the others wait for, and the slow link.

#include "Timeline.h"
#include "Wording.h"

#include "aoe/Support/ProgressBar.h"
#include "aoe/Support/Rank.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace aoe::profile;

namespace aoe::advisor {
namespace {

/// All that is kept of one profile. Times are microseconds for one step.
struct Rank {
  std::string root;
  double steps = 1;
  double computing = 0, communicating = 0, idle = 0, waitedFor = 0;
  std::vector<Link> links;
  std::vector<RankGroup> groups;

  double getStep() const { return computing + communicating + idle; }
};

struct Cluster {
  std::map<int64_t, Rank> ranks;
  /// The time that each rank spent in one collective.
  std::map<std::string, std::vector<std::pair<int64_t, double>>> collectives;
  std::vector<std::string> notes;
};

/// The small tables say enough, and a trace takes seconds.
ProfileFiles keepSummaries(ProfileFiles files) {
  using enum FileKind;
  bool hasTimes = files.has(StepTimes);
  if (hasTimes || files.has(KernelTable))
    files.paths.erase(Trace);
  if (hasTimes)
    files.paths.erase(KernelTable);
  for (FileKind kind : {ApiTotals, OperatorMemory, MemoryRecord})
    files.paths.erase(kind);
  return files;
}

std::optional<int64_t> findRankInNames(const ProfileFiles &files) {
  llvm::Regex pattern("(profiler_info_|profiler_|rank[-_]?|device_)([0-9]+)",
                      llvm::Regex::IgnoreCase);
  std::vector<StringRef> names;
  for (const auto &[kind, path] : files.paths)
    names.push_back(llvm::sys::path::filename(path));
  names.push_back(llvm::sys::path::filename(files.root));
  llvm::SmallVector<StringRef> groups;
  uint32_t rank = 0;
  for (StringRef name : names)
    if (pattern.match(name, &groups) && !groups[2].getAsInteger(10, rank))
      return rank;
  return std::nullopt;
}

Error addRank(Cluster &cluster, const ProfileFiles &files, int64_t position) {
  AOE_TRY(Profile profile, readProfile(keepSummaries(files)));
  llvm::append_range(cluster.notes, profile.warnings);
  int64_t id = profile.rank.value_or(findRankInNames(files).value_or(position));
  auto [entry, isNew] = cluster.ranks.try_emplace(id);
  if (!isNew)
    return makeError("'{}' is rank {}, as '{}' is", files.root, id,
                     entry->second.root);
  Timeline timeline(profile);
  entry->second = {files.root,
                   double(timeline.steps.size()),
                   timeline.toStepUs(sumTime(timeline.computing)),
                   timeline.toStepUs(sumTime(timeline.communicating)),
                   timeline.toStepUs(sumTime(timeline.idle)),
                   0,
                   std::move(profile.links),
                   std::move(profile.rankGroups)};
  for (const Collective &op : profile.collectives)
    cluster.collectives[fmt::format("{} {}@{}", op.step, op.name, op.group)]
        .emplace_back(id, double(op.duration) / 1e3);
  return Error::success();
}

/// The last rank to reach a collective spends the least time in it.
void blameLateRanks(Cluster &cluster) {
  for (const auto &times : llvm::make_second_range(cluster.collectives)) {
    auto [least, most] = std::ranges::minmax(
        times, {}, [](const auto &time) { return time.second; });
    Rank &late = cluster.ranks[least.first];
    late.waitedFor += (most.second - least.second) / late.steps;
  }
}

double findMedian(std::vector<double> values) {
  if (values.empty())
    return 0;
  llvm::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// A slow rank waits least in communication. Where all wait alike, it is the
/// one whose own work takes longest.
Table findSlowRanks(const Cluster &cluster, const RuleBook &rules,
                    Language say) {
  Table table = makeTable(say, {"rank", "change_us", "share", "cause"},
                          "slow_ranks", say("Slow ranks", "慢卡"));
  table.columns[1].label =
      say("Delay a step, measured", "每步拖慢的时间（实测）");
  for (bool isByWaiting : {true, false}) {
    for (const auto &entry : cluster.ranks) {
      const Rank &rank = entry.second;
      auto findExcess = [&](double Rank::*part) {
        std::vector<double> others;
        for (const Rank &other : llvm::make_second_range(cluster.ranks))
          if (&other != &rank && other.getStep() > 0)
            others.push_back(other.*part);
        return others.empty() ? 0 : rank.*part - findMedian(others);
      };
      double computing = findExcess(&Rank::computing);
      double idle = findExcess(&Rank::idle);
      double delay =
          isByWaiting ? -findExcess(&Rank::communicating) : computing + idle;
      if (rank.getStep() == 0 ||
          delay < rules["slow_rank_share"] * rank.getStep())
        continue;
      std::string cause =
          computing >= idle
              ? say("It computes for {} longer: balance the load, or check its "
                    "clock",
                    "计算多用 {}：请均衡负载或检查是否降频",
                    formatUs(computing))
              : say("It idles for {} longer: check its host and its loader",
                    "空闲多出 {}：请检查其 Host 和数据加载", formatUs(idle));
      if (std::max(computing, idle) < delay / 4)
        cause = say("It reaches the collectives late, but its work is no "
                    "longer: it started late",
                    "到达集合通信较晚，但自身耗时并不更长：启动较晚");
      table.rows.push_back({entry.first, delay, delay / rank.getStep(), cause});
    }
    if (!table.rows.empty())
      break;
  }
  rankBy(table.rows,
         [](const std::vector<Value> &row) { return *row[1].number; });
  return table;
}

struct Route {
  Traffic traffic;
  std::string transport;
};
using Routes = std::map<std::pair<int64_t, int64_t>, Route>;

/// A group's members by position, as far as its profiled members show them.
using Members = std::map<int64_t, int64_t>;

std::optional<int64_t> findMember(const Members &members, const Rank &rank,
                                  int64_t position) {
  if (auto known = members.find(position); known != members.end())
    return known->second;
  std::set<int64_t> candidates;
  auto holds = [](const RankGroup &group, int64_t index) {
    return index < int64_t(group.ranks.size());
  };
  for (const RankGroup &group : rank.groups)
    if (holds(group, position) && llvm::all_of(members, [&](auto member) {
          return holds(group, member.first) &&
                 group.ranks[member.first] == member.second;
        }))
      candidates.insert(group.ranks[position]);
  if (candidates.size() == 1)
    return *candidates.begin();
  bool isWorld = rank.groups.empty() && llvm::all_of(members, [](auto member) {
                   return member.first == member.second;
                 });
  return isWorld ? std::optional(position) : std::nullopt;
}

Routes findRoutes(Cluster &cluster, Language say) {
  std::map<std::string, Members> groups;
  for (const auto &[id, rank] : cluster.ranks) {
    // A rank's own position is where all its links start.
    std::map<std::string, std::set<int64_t>> starts;
    for (const Link &link : rank.links)
      starts[link.group].insert(link.from);
    for (const auto &[group, positions] : starts)
      if (positions.size() == 1 && !group.empty())
        groups[group][*positions.begin()] = id;
  }
  Routes routes;
  int64_t unplaced = 0;
  for (const Rank &rank : llvm::make_second_range(cluster.ranks))
    for (const Link &link : rank.links) {
      if (link.from == link.to || link.traffic.duration <= 0)
        continue;
      auto from = findMember(groups[link.group], rank, link.from);
      auto to = findMember(groups[link.group], rank, link.to);
      unplaced += !from || !to;
      if (!from || !to)
        continue;
      Route &route = routes[{*from, *to}];
      route.traffic += link.traffic;
      route.transport = link.transport;
    }
  if (unplaced > 0)
    cluster.notes.push_back(
        say("{} links are left out: they lead to ranks that have no profile.",
            "有 {} 条链路未列出：其对端 rank 没有性能数据。", unplaced));
  return routes;
}

void addLinks(const Routes &routes, const RuleBook &rules, Language say,
              Page &page) {
  // Latency, and not the link, limits less than this.
  double leastBytes = rules["small_rdma_bytes"];
  Keys columns{"from", "to", "transport", "bytes", "transit_us", "gb_per_s"};
  Table all = makeTable(say, columns, "links", say("Links", "链路"));
  Table slow =
      makeTable(say, columns, "slow_links", say("Slow links", "慢链路"));
  all.briefRows = 0;
  slow.note = say("Below {} of the usual rate of their kind.",
                  "带宽低于同类链路通常值的 {}。",
                  formatShare(rules["slow_link_ratio"]));
  std::map<StringRef, std::vector<double>> rates;
  for (const Route &route : llvm::make_second_range(routes))
    if (route.traffic.bytes >= leastBytes)
      rates[route.transport].push_back(route.traffic.getBandwidth());
  for (std::vector<double> &list : llvm::make_second_range(rates))
    llvm::sort(list);
  for (const auto &[ends, route] : routes) {
    const Traffic &traffic = route.traffic;
    all.rows.push_back({ends.first, ends.second, route.transport, traffic.bytes,
                        traffic.duration / 1e3, traffic.getBandwidth()});
    if (const std::vector<double> &list = rates[route.transport];
        traffic.bytes >= leastBytes &&
        traffic.getBandwidth() <
            rules["slow_link_ratio"] * list[list.size() / 2])
      slow.rows.push_back(all.rows.back());
  }
  rankBy(slow.rows,
         [](const std::vector<Value> &row) { return -*row[5].number; });
  rankBy(all.rows, [&](const std::vector<Value> &row) {
    return std::pair(*row[3].number >= leastBytes, -*row[5].number);
  });
  if (!all.rows.empty()) {
    const std::vector<Value> &row = (slow.rows.empty() ? all : slow).rows[0];
    page.headline += say(
        " The slowest link is {} -> {}, at {:.1f} GB/s{}.",
        "最慢的链路是 {} -> {}，带宽 {:.1f} GB/s{}。", *row[0].number,
        *row[1].number, *row[5].number,
        slow.rows.empty() ? say(", like others of its kind", "，与同类链路相当")
                          : "");
  }
  page.leadingTables.push_back(std::move(slow));
  page.trailingTables.push_back(std::move(all));
}

Table tabulateMatrix(const Routes &routes, const RuleBook &rules,
                     Language say) {
  constexpr size_t widestBrief = 16;
  std::set<int64_t> ids;
  for (const auto &ends : llvm::make_first_range(routes))
    ids.insert({ends.first, ends.second});
  Table table = makeTable(say, {"from"}, "bandwidth_matrix",
                          say("Bandwidth in GB/s, from row to column",
                              "带宽矩阵（GB/s，由行到列）"));
  table.style = Table::Style::HeatMap;
  table.briefRows = ids.size() > widestBrief ? 0 : widestBrief;
  table.note = say("Measured. A link that moved under {:.0f} MB shows only its "
                   "latency, and is blank.",
                   "实测值。传输量不足 {:.0f} MB 的链路只反映时延，留空。",
                   rules["small_rdma_bytes"] / 1e6);
  for (int64_t from : ids) {
    table.columns.push_back(
        {fmt::to_string(from), fmt::to_string(from), report::Kind::Number});
    std::vector<Value> &row = table.rows.emplace_back(1, from);
    for (int64_t to : ids) {
      auto route = routes.find({from, to});
      row.push_back(route == routes.end() || route->second.traffic.bytes <
                                                 rules["small_rdma_bytes"]
                        ? Value()
                        : Value(route->second.traffic.getBandwidth()));
    }
  }
  return table;
}

} // namespace

Expected<Page> analyzeCluster(llvm::ArrayRef<ProfileFiles> profiles,
                              StringRef path, const RuleBook &rules,
                              Language say) {
  Cluster cluster;
  ProgressBar progress("Reading ranks", "ranks");
  for (auto [index, files] : llvm::enumerate(profiles)) {
    progress.update(ratio(int64_t(index), int64_t(profiles.size())),
                    int64_t(index));
    if (Error error = addRank(cluster, files, int64_t(index)))
      cluster.notes.push_back(say("A profile is left out: {}",
                                  "跳过一份数据：{}",
                                  toString(std::move(error))));
  }
  if (cluster.ranks.empty())
    return makeError("no rank of '{}' can be read. {}", path,
                     fmt::join(cluster.notes, "; "));
  blameLateRanks(cluster);
  Page page = makePage(say, say("The ranks of {}", "{} 的集群分析", path));
  const Table &slow =
      page.leadingTables.emplace_back(findSlowRanks(cluster, rules, say));
  page.headline = slow.rows.empty()
                      ? say("Of {} ranks, none is slow.",
                            "{} 个 rank 中没有慢卡。", cluster.ranks.size())
                      : say("Of {} ranks, the slowest is rank {}.",
                            "{} 个 rank 中最慢的是 rank {}。",
                            cluster.ranks.size(), *slow.rows[0][0].number);
  Routes routes = findRoutes(cluster, say);
  Table ranks =
      makeTable(say,
                {"rank", "step_us", "computing_us", "communication_us",
                 "idle_us", "waited_for_us"},
                "ranks", say("A step on each rank", "各 rank 的单步耗时"));
  ranks.briefRows = 16;
  for (const auto &[id, rank] : cluster.ranks)
    ranks.rows.push_back({id, rank.getStep(), rank.computing,
                          rank.communicating, rank.idle,
                          unlessZero(rank.waitedFor)});
  page.trailingTables = {ranks, tabulateMatrix(routes, rules, say)};
  addLinks(routes, rules, say, page);
  if (routes.empty())
    cluster.notes.push_back(
        say("There is no communication_matrix.json with links between ranks. "
            "Profile with profiler_level=Level1.",
            "缺少包含卡间链路的 communication_matrix.json。请使用 "
            "profiler_level=Level1 采集。"));
  page.notes = std::move(cluster.notes);
  return page;
}

} // namespace aoe::advisor
