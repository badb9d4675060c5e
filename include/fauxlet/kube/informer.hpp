#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task_scope.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/key_map.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

/// A cache of the objects of one resource, kept up by a list and a watch. It may lag behind the API server,
/// and behind its owner's own writes.
class Informer {
 public:
  /// `before` is none for a new object and `after` for a deleted one. A namesake that replaced an object unseen
  /// comes as a deletion and an addition. The cache already holds the change.
  using Handler = std::function<void(const Object& before, const Object& after)>;
  using IndexKeys = std::function<std::vector<std::string>(const Object&)>;

  /// Starts in a later turn. An empty `ns` spans all namespaces.
  Informer(Executor& executor, Client& client, Resource resource, std::string ns, Selection selection);
  Informer(const Informer&) = delete;
  Informer& operator=(const Informer&) = delete;
  ~Informer() = default;

  const Resource& resource() const { return resource_; }
  bool has_synced() const { return synced_.is_open(); }
  /// Ends when the first list has arrived.
  Task<> synced() { return synced_.wait(); }

  /// The handler is first told of the objects that are already there, as new ones. It is called for as long as
  /// the result is kept.
  Subscription subscribe(Handler handler);
  /// Subscribes for the informer's whole life, so what the handler uses must last as long.
  void on_change(Handler handler) { lifelong_.push_back(subscribe(std::move(handler))); }

  /// None if the cache has no such object.
  Object get(const Key& key) const { return objects_.get(key); }
  /// Do not await anything while walking this.
  const std::map<Key, Object>& objects() const { return objects_.ordered(); }
  std::vector<Object> all() const;
  std::vector<Object> in_namespace(std::string_view ns) const;

  /// Files each object under the values that `keys` gives. A second index of one name is ignored.
  void add_index(std::string name, IndexKeys keys);
  /// Sorted by key. The index must have been added.
  std::vector<Object> indexed(std::string_view index, std::string_view value) const;
  /// The objects whose controlling owner has this UID.
  std::vector<Object> controlled_by(std::string_view owner_uid);

 private:
  struct Index {
    IndexKeys keys;
    std::map<std::string, std::set<Key>, std::less<>> entries;

    void move(const Key& key, const Object& before, const Object& after);
  };

  Task<> list();
  void list_again(const ApiError& error);
  void replace(const ObjectList& listed);
  void on_event(const WatchEvent& event);
  void store(const Key& key, const Object& after);

  Executor& executor_;
  Client& client_;
  Resource resource_;
  std::string ns_;
  Selection selection_;
  KeyMap<Object> objects_;
  std::map<std::string, Index, std::less<>> indexes_;
  std::list<std::pair<Subscription::Token, Handler>> handlers_;
  std::vector<Subscription> lifelong_;
  Latch synced_;
  int failures_ = 0;
  Timer retry_;
  Subscription watch_;
  TaskScope tasks_;
};

/// One informer per resource, over all namespaces, shared by the controllers of a program.
class Informers {
 public:
  Informers(Executor& executor, Client& client) : executor_(executor), client_(client) {}

  Informer& of(const Resource& resource);
  /// Ends when every informer asked for so far has synced.
  Task<> synced();

 private:
  Executor& executor_;
  Client& client_;
  std::vector<std::unique_ptr<Informer>> informers_;
};

}  // namespace fauxlet::kube
