#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::controllers {

/// One cache for every resource that the API serves, Events aside. Custom resources come and go with their
/// definitions.
class Catalog {
 public:
  /// Gives the handler for a new cache, which hears of the deletion of all that is left in it when it goes.
  using Visitor = std::function<kube::Informer::Handler(const kube::Resource&)>;

  Catalog(Executor& executor, kube::Client& api);

  /// For a built-in resource, whose cache lasts.
  kube::Informer& of(const kube::Resource& resource);
  /// By `Resource::qualified_name`. These two give null for what is not served; keep neither across an await.
  kube::Informer* find(std::string_view qualified_name) const;
  kube::Informer* find_kind(std::string_view api_version, std::string_view kind) const;
  std::vector<kube::Resource> resources() const;
  bool all_synced() const;

  /// The visitor sees the caches that there are, and all to come. It may return an empty handler.
  void follow_all(Visitor visitor);
  /// Discovers the resources, and ends when the lasting caches are filled.
  Task<> open();
  /// Ends when the caches that `of` has given so far are filled.
  Task<> filled();

 private:
  struct Entry {
    std::unique_ptr<kube::Informer> informer;
    std::vector<kube::Informer::Handler> handlers;
    bool lasting = false;
    bool visited = false;
  };

  Entry& entry_for(const kube::Resource& resource);
  static void visit(Entry& entry, const Visitor& visitor);
  Task<kube::Outcome> rediscover();
  void adopt(const std::vector<kube::Resource>& served);
  void drop_withdrawn(const std::vector<kube::Resource>& served);
  void drop(const std::string& name);

  Executor& executor_;
  kube::Client& api_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::multimap<std::string, kube::Informer*, std::less<>> by_kind_;
  std::vector<Visitor> visitors_;
  Latch discovered_;
  kube::WorkQueue discoveries_;
};

}  // namespace fauxlet::fakes::controllers
