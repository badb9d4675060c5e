#pragma once

#include "src/controllers/module/modules/module_plan.hpp"

namespace fauxlet::controllers::module {

inline constexpr const char* kHealthPortVariable = "HEALTHCHECK_PORT";

/// The user's port, or the one that the Module holds already, or the first from 51515 that no other Module has.
/// 0 without a DRA driver, or if the user's variable is no literal port number.
int choose_health_port(const ModuleFacts& facts, Problems& problems);

}  // namespace fauxlet::controllers::module
