// The machine that a job is about to run on.

#include "Rules/Rules.h"

#include "aoe/Support/Files.h"

#include "llvm/Support/Path.h"

#include <sched.h>
#include <set>
#include <unistd.h>

namespace aoe::advisor {
namespace {

/// The kernel's files report a wrong size, so they are read as streams.
std::string readSystemFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFileAsStream(path);
  return file ? (*file)->getBuffer().trim().str() : "";
}

/// The numbers after `prefix` in a folder's names.
std::set<int> listNumbered(const std::string &folder, StringRef prefix) {
  std::set<int> numbers;
  std::error_code code;
  for (llvm::sys::fs::directory_iterator entry(folder, code), end;
       !code && entry != end; entry.increment(code)) {
    StringRef name = llvm::sys::path::filename(entry->path());
    if (int number = 0;
        name.consume_front(prefix) && !name.getAsInteger(10, number))
      numbers.insert(number);
  }
  return numbers;
}

/// Reads a list such as `0-3,8`.
std::set<int> parseCpus(StringRef list) {
  std::set<int> cpus;
  for (StringRef range : llvm::split(list, ',')) {
    auto [from, to] = range.split('-');
    uint16_t first = 0, last = 0;
    if (!from.getAsInteger(10, first) &&
        !(to.empty() ? from : to).getAsInteger(10, last))
      for (int cpu = first; cpu <= last; ++cpu)
        cpus.insert(cpu);
  }
  return cpus;
}

std::string formatCpus(const std::set<int> &cpus) {
  std::vector<std::string> ranges;
  for (int first : cpus) {
    if (cpus.contains(first - 1))
      continue;
    int last = first;
    while (cpus.contains(last + 1))
      ++last;
    ranges.push_back(first == last ? fmt::to_string(first)
                                   : fmt::format("{}-{}", first, last));
  }
  return llvm::join(ranges, ",");
}

struct Cpu {
  int node = 0, core = 0, id = 0;

  auto operator<=>(const Cpu &) const = default;
};

/// The usable CPUs, with those of one node, and then of one core, together.
std::vector<Cpu> listCpus(const std::string &root) {
  std::string system = root + "/sys/devices/system";
  std::set<int> usable = parseCpus(readSystemFile(system + "/cpu/online"));
  if (cpu_set_t allowed;
      root.empty() && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    usable.clear();
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
      if (CPU_ISSET(cpu, &allowed))
        usable.insert(cpu);
  }
  std::map<int, int> nodeOf;
  for (int node : listNumbered(system + "/node", "node"))
    for (int cpu : parseCpus(readSystemFile(
             fmt::format("{}/node/node{}/cpulist", system, node))))
      nodeOf[cpu] = node;
  std::vector<Cpu> cpus;
  for (int cpu : usable) {
    std::set<int> siblings = parseCpus(readSystemFile(fmt::format(
        "{}/cpu/cpu{}/topology/thread_siblings_list", system, cpu)));
    cpus.push_back(
        {nodeOf[cpu], siblings.empty() ? cpu : *siblings.begin(), cpu});
  }
  llvm::sort(cpus);
  return cpus;
}

std::string readVersion(const std::string &path) {
  std::string text = readSystemFile(path);
  for (StringRef line : llvm::split(text, '\n'))
    if (line.consume_front_insensitive("version="))
      return line.trim().str();
  return "";
}

std::string findCannVersion(const std::string &root, StringRef home) {
  for (const std::string &folder :
       {home.str(), root + "/usr/local/Ascend/ascend-toolkit/latest",
        root + "/usr/local/Ascend/cann"})
    for (const char *arch : {"aarch64", "x86_64", "arm64"})
      if (std::string version = readVersion(fmt::format(
              "{}/{}-linux/ascend_toolkit_install.info", folder, arch));
          !folder.empty() && !version.empty())
        return version;
  return "";
}

Table checkSetUp(const std::string &root, size_t devices, const RuleBook &rules,
                 Language say) {
  std::map<std::string, std::string> variables;
  for (char **entry = environ; *entry; ++entry) {
    auto [name, value] = StringRef(*entry).split('=');
    variables[name.str()] = value;
  }
  Table table = makeTable(say, {"check", "status", "found", "cause", "fix"},
                          "checks", say("Set-up", "环境检查"));
  table.briefRows = 100;
  auto check = [&](StringRef name, const std::string &found, StringRef fix) {
    table.rows.push_back(
        {name, found.empty() ? say("missing", "缺失") : say("ok", "正常"),
         found, "", found.empty() ? fix : ""});
  };
  const std::string &home = variables["ASCEND_HOME_PATH"];
  check("CANN", findCannVersion(root, home),
        say("Install CANN's toolkit", "安装 CANN toolkit"));
  check("ASCEND_HOME_PATH", home,
        "source /usr/local/Ascend/ascend-toolkit/set_env.sh");
  check(say("Driver", "驱动"),
        readVersion(root + "/usr/local/Ascend/driver/version.info"),
        say("Install the driver, or mount it in the container",
            "安装驱动，或将其挂载到容器中"));
  check(say("Devices", "设备"), devices ? fmt::to_string(devices) : "",
        say("Make /dev/davinci* visible", "确保 /dev/davinci* 可见"));
  std::string governor = readSystemFile(
      root + "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
  if (!governor.empty() && governor != "performance")
    table.rows.push_back({say("CPU governor", "CPU 调频策略"),
                          say("change", "建议修改"), governor,
                          say("A slow clock delays launches", "低频会拖慢下发"),
                          "cpupower frequency-set -g performance"});
  for (const VariableFault &fault : findVariableFaults(variables, rules, say))
    table.rows.push_back({fault.name, say("change", "建议修改"), fault.value,
                          fault.cause, fault.command});
  return table;
}

} // namespace

Expected<Page> checkEnvironment(StringRef rootFolder, int64_t ranks,
                                const RuleBook &rules, Language say) {
  std::string root = rootFolder.rtrim('/').str();
  std::vector<Cpu> cpus = listCpus(root);
  if (cpus.empty())
    return makeError("'{}/sys/devices/system/cpu/online' lists no CPU", root);
  size_t devices = listNumbered(root + "/dev", "davinci").size();
  Page page = makePage(say, say("This machine", "本机环境"));
  if (ranks == 0 && devices == 0)
    page.notes.push_back(
        say("No device was found, so the loop is for one rank. "
            "Give --ranks for more.",
            "未发现设备，按 1 个 rank 生成；可用 --ranks 指定。"));
  ranks = ranks > 0 ? ranks : std::max<int64_t>(1, int64_t(devices));
  size_t each = std::max<size_t>(1, cpus.size() / ranks);
  if (int64_t(cpus.size()) < ranks)
    page.notes.push_back(say("There are fewer CPUs than ranks, so ranks share.",
                             "CPU 数少于 rank 数，多个 rank 将共用 CPU。"));
  Table binding = makeTable(say, {"rank", "cpus", "numa_nodes", "workers"},
                            "ranks", say("Core binding", "绑核方案"));
  binding.briefRows = size_t(ranks);
  std::string loop;
  for (int64_t rank = 0; rank < ranks; ++rank) {
    std::set<int> ids, nodes;
    for (const Cpu &cpu :
         llvm::ArrayRef(cpus).slice(rank * each % cpus.size(), each)) {
      ids.insert(cpu.id);
      nodes.insert(cpu.node);
    }
    binding.rows.push_back({rank, formatCpus(ids), formatCpus(nodes), each});
    loop += fmt::format("RANK={0} LOCAL_RANK={0} WORLD_SIZE={1} taskset -c {2} "
                        "python train.py --device npu:{0} --workers {3} &\n",
                        rank, ranks, formatCpus(ids), each);
  }
  std::set<int> nodes;
  for (const Cpu &cpu : cpus)
    nodes.insert(cpu.node);
  page.headline = say("CPUs: {}. NUMA nodes: {}. Ascend devices: {}.",
                      "{} 个 CPU，{} 个 NUMA 节点，{} 个昇腾设备。",
                      cpus.size(), nodes.size(), devices);
  page.facts = {makeField(say, "launch", loop + "wait")};
  page.leadingTables = {binding, checkSetUp(root, devices, rules, say)};
  page.notes.push_back(
      say("Put your own script and flags in the loop, and start no process "
          "with mp.spawn. Do not bind cores while tuning.",
          "请在启动脚本中换成自己的程序和参数，不要使用 "
          "mp.spawn；调优时不要绑核。"));
  return page;
}

} // namespace aoe::advisor
