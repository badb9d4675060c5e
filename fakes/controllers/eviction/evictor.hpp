#pragma once

#include <map>
#include <optional>
#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// How long the tolerations bear a NoExecute taint: none for ever, zero not at all. Of several that match, the
/// first counts.
std::optional<Duration> patience(const Json& tolerations, const Json& taint);

/// Deletes pods when a NoExecute taint says that their time is up. Its keys name pods.
class Evictor : public Controller {
 public:
  struct Wording {
    std::string controller;
    std::string event_reason;
    std::string condition_reason;
    std::string condition_message;
    /// Whether an Event's message ends with the pod's name.
    bool names_pod = false;
  };

  Evictor(Context& context, Wording wording);

 protected:
  /// When the pod must go, if ever. `noticed` is when it was first found to have an end.
  virtual std::optional<Time> eviction_time(const kube::Pod& pod, Time noticed) = 0;
  /// For when the answer may have changed.
  void consider(const kube::Pod& pod);

  kube::Informer& pods;

 private:
  struct Countdown {
    Time noticed;
    Time due;
    Timer timer;
  };

  Task<Outcome> reconcile(Key key) override;

  Wording wording_;
  std::map<Key, Countdown> countdowns_;
};

}  // namespace fauxlet::fakes::controllers
