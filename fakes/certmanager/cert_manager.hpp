#pragma once

#include "fauxlet/system.hpp"

namespace fauxlet::fakes::certmanager {

/// A stand-in for cert-manager, as "cert-manager": self-signed and CA issuers, and CA injection. Its keys are real, so
/// they are the one thing in a simulation that the seed does not decide.
System system();

}  // namespace fauxlet::fakes::certmanager
