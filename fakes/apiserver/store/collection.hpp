#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "fakes/apiserver/store/filter.hpp"
#include "fakes/apiserver/store/revision.hpp"
#include "fakes/apiserver/store/watchers.hpp"
#include "fauxlet/kube/key_map.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver {

/// The objects of one resource, their recent changes and their watchers.
class Collection {
 public:
  /// How many changes a watch or a paged list may be behind.
  static constexpr std::size_t kHistoryLength = 4096;

  const std::map<kube::Key, Revision>& objects() const { return objects_.ordered(); }
  Revision find(const kube::Key& key) const { return objects_.get(key); }
  bool is_unused() const { return history_.empty(); }
  bool is_held(HeldValues values_of, const std::string& value) const;
  /// Sorted by key.
  std::vector<Revision> select(const Filter& filter);

  /// The earliest version that the two below take.
  std::uint64_t oldest_version() const { return oldest_version_; }
  std::vector<Revision> select_as_of(std::uint64_t version, const Filter& filter);
  /// Tells the watcher of the changes after this version, and of all that follow.
  void watch_from(std::uint64_t version, Watcher watcher);

  /// The version just before the last so many changes, or the oldest if there are fewer. `changes` is above zero.
  std::uint64_t version_before(std::size_t changes) const;

  void commit(const kube::Key& key, Change change);
  /// Ends the watches and drops the indexes, which use rules that are about to go.
  void forget_rules(const kube::ApiError& why);

 private:
  struct Index {
    const KindRules* rules = nullptr;
    std::map<std::string, std::set<kube::Key>> keys;
  };

  const std::set<kube::Key>& indexed(const kube::FieldTerm& term, const KindRules& rules);
  void reindex(const kube::Key& key, const Change& change);
  std::deque<Change>::const_iterator first_after(std::uint64_t version) const;

  kube::KeyMap<Revision> objects_;
  /// By field; each is made when a list first needs it.
  std::map<std::string, Index> indexes_;
  /// Each of these, too, is made when it is first needed.
  mutable std::map<HeldValues, std::unordered_multiset<std::string>> held_;
  std::deque<Change> history_;
  std::uint64_t oldest_version_ = 0;
  Watchers watchers_;
};

}  // namespace fauxlet::fakes::apiserver
