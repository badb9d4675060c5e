#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/kubelet/containers/pod_inputs.hpp"
#include "fakes/kubelet/context.hpp"
#include "fauxlet/kube/informer.hpp"

namespace fauxlet::fakes::kubelet {

/// The watches that the pods of a node share. Each lasts while a pod holds it.
class SharedWatches {
 public:
  struct Watch {
    Watch(Context& context, const kube::Resource& resource, const kube::Key& key);

    kube::Informer informer;
    /// This holds its objects as one list, from when that is first needed until one of them changes or goes.
    std::shared_ptr<std::vector<kube::Object>> listed;
    std::vector<std::pair<Subscription::Token, Callback>> listeners;
  };

  explicit SharedWatches(Context& context) : context_(context) {}

  /// Of one object, or of a whole namespace if the key has no name.
  std::shared_ptr<Watch> of(const kube::Resource& resource, const kube::Key& key);

 private:
  Context& context_;
  std::map<std::pair<std::string, kube::Key>, std::weak_ptr<Watch>> watches_;
};

/// The objects that one pod reads: ConfigMaps, Secrets, Services, its service account and its RuntimeClass.
class PodSources {
 public:
  struct Handlers {
    Callback on_loaded;
    /// Something that a volume shows has changed.
    Callback on_volume_change;
  };

  PodSources(Context& context, SharedWatches& watches, Handlers handlers)
      : context_(context), watches_(watches), handlers_(std::move(handlers)) {}

  /// Watches what the pod names. If false, something is not read yet, and `on_loaded` will be called.
  bool load(const kube::Pod& pod);
  void fill(PodInputs& around) const;
  void release();

 private:
  using WatchPointer = std::shared_ptr<SharedWatches::Watch>;

  void watch_data(const kube::Pod& pod);
  WatchPointer hold(const kube::Resource& resource, const kube::Key& key);
  bool has_synced() const;

  Context& context_;
  SharedWatches& watches_;
  Handlers handlers_;
  /// The generation of the spec that the watches are for.
  std::int64_t generation_ = -1;
  std::map<DataName, WatchPointer> data_;
  std::vector<WatchPointer> services_;
  /// Each is null if the pod does not need it.
  WatchPointer account_;
  WatchPointer runtime_class_;
  Subscription alive_ = Subscription::open();
};

}  // namespace fauxlet::fakes::kubelet
