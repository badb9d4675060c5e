#pragma once

#include <map>
#include <string>
#include <vector>

#include "fauxlet/kube/informer.hpp"

namespace fauxlet::controllers::lvm {

/// Keeps objects of one kind as they are wanted. Whatever lies outside their metadata and status is overwritten.
///
/// It knows none of the API server's defaults. The answer to a write shows how the server stores a wanted object,
/// and nothing more is sent while the cache agrees with that. The first look of each life may thus send an update
/// that changes nothing.
class Keeper {
 public:
  /// An empty `ns` is for a kind that has no namespaces.
  Keeper(Executor& executor, kube::Client& api, const kube::Resource& resource, const std::string& ns,
         kube::Selection selection = {});

  kube::Informer& cache() { return cache_; }
  const kube::Informer& cache() const { return cache_; }

  /// Creates or repairs each in turn, and returns them as they now are. One that is being deleted is left to go.
  Task<kube::ApiResult<std::vector<kube::Object>>> keep(std::vector<kube::Object> wanted);
  /// Deletes the other objects that have these labels.
  Task<kube::ApiResult<>> prune(std::vector<kube::Object> wanted, Json labels);

 private:
  struct Written {
    kube::Object wanted;
    kube::Object stored;
  };

  Task<kube::ApiResult<kube::Object>> keep_one(kube::Object wanted);

  Executor& executor_;
  kube::Client& api_;
  kube::Informer cache_;
  std::map<kube::Key, Written> written_;
};

}  // namespace fauxlet::controllers::lvm
