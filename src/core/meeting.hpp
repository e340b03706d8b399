// Brings together what many ranks hold under one key, and takes an answer back to each. Values of a key are merged at
// every stage of RankGroups, so a rank hears from a few others however many share the key.
#pragma once
#include <plenum/core/rank_groups.hpp>

namespace plenum {

class Meeting {
 public:
  /// Collective.
  explicit Meeting(const Communicator& comm) : stages_{RankGroups(comm)} {
    while (!stages_.back().are_single_ranks()) stages_.push_back(stages_.back().within_own());
  }

  /// Those that this rank takes part in, from the widest on.
  [[nodiscard]] const std::vector<RankGroups>& stages() const { return stages_; }

  /// A key goes to group_of(stage, key) at each stage, and merge(value, other) joins its values in a fixed order. The
  /// rank where it ends calls settle(key, value), whose result replaces the value on all that gave one. Collective.
  template <class Key, class Value, class GroupOf, class Merge, class Settle>
  void hold(std::map<Key, Value>& values, const GroupOf& group_of, const Merge& merge, const Settle& settle,
            std::size_t stage = 0) const {
    if (stage == stages_.size() || stages_[stage].comm().size() == 1) {
      for (auto& [key, value] : values) value = settle(key, value);
      return;
    }
    struct Item {
      Key key;
      Value value;
    };
    const RankGroups& groups = stages_[stage];
    Mail<Item> mail;
    for (const auto& [key, value] : values) mail[groups.partner(group_of(stage, key))].push_back({key, value});
    mail = groups.comm().deliver(mail);
    std::map<Key, Value> merged;
    for (const auto& [from, items] : mail) {
      for (const Item& item : items) {
        const auto [entry, is_new] = merged.try_emplace(item.key, item.value);
        if (!is_new) merge(entry->second, item.value);
      }
    }
    hold(merged, group_of, merge, settle, stage + 1);
    for (auto& [from, items] : mail) {
      for (Item& item : items) item.value = merged[item.key];
    }
    for (const auto& [to, items] : groups.comm().deliver(mail)) {
      for (const Item& item : items) values[item.key] = item.value;
    }
  }

 private:
  std::vector<RankGroups> stages_;
};

}  // namespace plenum
