#include "fakes/controllers/controller_manager.hpp"

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::controllers {

Task<> run_controller_manager(Platform& /*platform*/, Executor& /*executor*/, kube::Client& /*api*/) {
  co_await forever();
}

}  // namespace fauxlet::fakes::controllers
