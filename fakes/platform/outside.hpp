#pragma once

#include <memory>
#include <string>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::wire {
class Reactor;
}

namespace fauxlet::fakes {

/// The real world, for the fakes of a world that follows the wall clock. It outlives them all.
class Outside {
 public:
  virtual ~Outside() = default;

  /// Its handlers run between turns, and hand over through an executor or a Promise.
  virtual wire::Reactor& reactor() = 0;
  /// Private to this run and made on first use. It is removed when the run ends, however that happens.
  virtual Result<std::string> folder() = 0;
  /// True if containers may run outside programs, so that nodes need real folders and sockets.
  virtual bool runs_programs() const = 0;

  /// Signs the API server's certificate, which covers loopback and the `kubernetes` Service's address and names.
  virtual const std::string& ca_pem() = 0;
  /// Serves the API on a listening socket, which it takes over, for as long as the result is kept.
  virtual Result<std::shared_ptr<void>> serve_api(int listening_descriptor) = 0;
  /// For the pod's service account, bound to the pod and its node. Faults and the trace know its requests as those
  /// of this container; an empty name stands for the pod's first that runs a program.
  virtual Result<std::string> token_for(const kube::Object& pod, const std::string& container) = 0;

  /// Something outside has just acted, so more may follow: counts, negations and the end state wait for a short
  /// quiet. Not for what repeats for ever, such as probes and log lines. API requests count by themselves.
  virtual void note_activity() = 0;
  /// The same for as long as the result is kept: for a call that awaits its answer, or a process being started.
  virtual Subscription keep_busy() = 0;
};

}  // namespace fauxlet::fakes
