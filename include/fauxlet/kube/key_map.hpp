#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <unordered_set>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

/// Values in the order of their keys, found by hash: among thousands, a walk down the tree costs far more.
template <class Value>
class KeyMap {
 public:
  KeyMap() = default;
  KeyMap(const KeyMap&) = delete;
  KeyMap& operator=(const KeyMap&) = delete;
  ~KeyMap() = default;

  const std::map<Key, Value>& ordered() const { return ordered_; }

  /// An empty value if there is none.
  Value get(const Key& key) const {
    const auto found = places_.find(key);
    return found != places_.end() ? (*found)->second : Value();
  }

  Value& operator[](const Key& key) {
    const auto found = places_.find(key);
    return (found != places_.end() ? *found : *places_.insert(ordered_.try_emplace(key).first).first)->second;
  }

  void erase(const Key& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return;
    const Place place = *found;
    places_.erase(found);
    ordered_.erase(place);
  }

 private:
  using Place = typename std::map<Key, Value>::iterator;

  struct ByKey {
    using is_transparent = void;

    static const Key& key_of(const Key& key) { return key; }
    static const Key& key_of(Place place) { return place->first; }

    std::size_t operator()(const auto& entry) const {
      const std::hash<std::string> hash;
      return hash(key_of(entry).name) + 31 * hash(key_of(entry).ns);
    }
    bool operator()(const auto& left, const auto& right) const { return key_of(left) == key_of(right); }
  };

  std::map<Key, Value> ordered_;
  std::unordered_set<Place, ByKey, ByKey> places_;
};

}  // namespace fauxlet::kube
