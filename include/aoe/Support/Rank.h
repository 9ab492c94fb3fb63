#ifndef AOE_SUPPORT_RANK_H
#define AOE_SUPPORT_RANK_H

#include <functional>
#include <map>

namespace aoe {

/// Puts the entry with the largest key first, and keeps equal ones in order.
/// libstdc++ 12's stable_sort does not compile without a warning under
/// Clang 22.
template <typename Entries, typename KeyOf>
void rankBy(Entries &entries, KeyOf keyOf) {
  using Entry = Entries::value_type;
  using Key = std::decay_t<std::invoke_result_t<KeyOf, const Entry &>>;
  std::multimap<Key, Entry, std::greater<>> ranked;
  for (Entry &entry : entries) {
    Key key = std::invoke(keyOf, entry);
    ranked.emplace(key, std::move(entry));
  }
  entries.clear();
  for (auto &[key, entry] : ranked)
    entries.push_back(std::move(entry));
}

} // namespace aoe

#endif // AOE_SUPPORT_RANK_H
