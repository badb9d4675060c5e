#pragma once

#include "fakes/host/host.hpp"
#include "fakes/platform/platform.hpp"
#include "fakes/runtime/runtime.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"

namespace fauxlet::fakes::kubelet {

/// What every part of one kubelet works with.
struct Context {
  Platform& platform;
  Executor& executor;
  kube::Client& api;
  host::Host& host;
  runtime::Runtime& runtime;
  kube::EventRecorder& events;
};

}  // namespace fauxlet::fakes::kubelet
