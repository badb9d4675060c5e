#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::admission {

/// The reason in the status of a pod that `ClaimReservation` refused.
inline constexpr std::string_view kClaimNotReserved = "ClaimNotReserved";

/// Fails, in the kubelet's words, unless the claim's `reservedFor` has the pod's UID.
Result<> check_reserved(const kube::Pod& pod, const kube::ResourceClaim& claim);

/// A kubelet's admission check that each of a pod's claims is reserved for it.
///
/// A refusal is final, so only a live read of the claim leads to one. A claim that is missing or cannot be read
/// refuses nothing: the same check before preparing still keeps the pod from its devices.
class ClaimReservation {
 public:
  enum class Reads : std::uint8_t {
    /// One read for each claim of each pod.
    Live,
    /// One watch of all claims, and a read only where the cache does not show the reservation.
    Cached,
  };

  ClaimReservation(Executor& executor, kube::Client& client, Reads reads);

  Task<Result<>> admit(kube::Pod pod);

 private:
  Executor& executor_;
  kube::Client& client_;
  std::optional<kube::Informer> cache_;
};

}  // namespace fauxlet::admission
