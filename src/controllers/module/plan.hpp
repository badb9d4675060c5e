#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::controllers::module {

/// An Event about the object that is being reconciled.
struct Notice {
  std::string type;
  std::string reason;
  std::string message;
};

struct Write {
  kube::Request request;
  /// Both count once the write has succeeded.
  std::vector<Notice> notices;
  const Probe* probe = nullptr;
};

/// What one pass does. No write depends on another, so any of them may fail or be cut off by a crash; a step that
/// must follow another is left to the pass that sees the first one done.
struct Plan {
  std::vector<Write> writes;
  /// When to look again though nothing has changed.
  std::optional<Duration> again;

  Write& create(const kube::Resource& resource, const kube::Object& object);
  Write& update(const kube::Resource& resource, const kube::Object& object);
  Write& update_status(const kube::Resource& resource, kube::Object object, Json status);
  /// A null value removes its label.
  Write& patch_labels(const kube::Resource& resource, const kube::Object& object, Json changes);
  /// Fails if the object has changed since it was read.
  Write& write_finalizers(const kube::Resource& resource, const kube::Object& object);
  /// Does nothing for an object that is being deleted.
  void remove(const kube::Resource& resource, const kube::Object& object, const Probe* probe = nullptr);
  /// Clears the way for another attempt, but not so soon that a node which refuses every pod causes a busy loop.
  void remove_failed(const kube::Pod& pod, Time now);

  bool writes_to(const kube::Resource& resource, kube::Verb verb) const;
};

}  // namespace fauxlet::controllers::module
