#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "fakes/kubelet/context.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::kubelet {

/// Keeps one object's status as the kubelet wants it: writes in the background, retries for ever, and after a
/// while undoes what others changed. Own it through a shared_ptr.
class StatusWriter : public std::enable_shared_from_this<StatusWriter> {
 public:
  /// The whole status that the stored object ought to have.
  using Wanted = std::function<Json(const kube::Object& stored)>;

  StatusWriter(Context& context, const kube::Resource& resource, kube::Object object)
      : context_(context), resource_(resource), object_(std::move(object)), idle_(context.executor) {}

  /// The newest version seen, whether from the watch or from a write.
  const kube::Object& object() const { return object_; }
  /// An older version, or a namesake, is ignored.
  void observe(const kube::Object& object);
  /// The object is gone.
  void abandon();

  void want(Wanted wanted);
  /// Ends when nothing is left to write. For one waiter.
  Task<> flushed();

 private:
  static Task<> work(std::shared_ptr<StatusWriter> self);
  void start();
  /// False if it must be tried again.
  Task<bool> write();
  Task<bool> reread();
  bool adopt(const kube::Object& object);

  Context& context_;
  const kube::Resource& resource_;
  kube::Object object_;
  Wanted wanted_;
  /// As the API server stored the last write, which may differ from it in form.
  Json accepted_;
  bool dirty_ = false;
  bool working_ = false;
  bool abandoned_ = false;
  Timer repair_;
  Signal idle_;
};

}  // namespace fauxlet::fakes::kubelet
