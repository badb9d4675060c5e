#include "fakes/scripted/nri.hpp"

#include <utility>
#include <vector>

#include "fauxlet/plugin/links.hpp"

namespace fauxlet::fakes::scripted {
namespace {

class ScriptedNriPlugin final : public plugin::NriPlugin {
 public:
  ScriptedNriPlugin(std::string name, std::string error) : name_(std::move(name)), error_(std::move(error)) {}

  Task<plugin::RpcResult<plugin::ContainerUpdates>> synchronize(
      std::vector<plugin::NriContainer> /*containers*/) override {
    co_return plugin::ContainerUpdates();
  }

  Task<plugin::RpcResult<plugin::ContainerAdjustment>> create_container(plugin::NriContainer /*container*/) override {
    const plugin::RpcError refusal{plugin::RpcCode::Unknown, error_};
    if (!error_.empty()) co_return refusal;
    plugin::ContainerAdjustment adjustment;
    adjustment.env["NRI_PLUGIN"] = name_;
    co_return adjustment;
  }

  Task<plugin::RpcResult<plugin::ContainerUpdates>> stop_container(plugin::NriContainer /*container*/) override {
    co_return plugin::ContainerUpdates();
  }

  Task<plugin::RpcResult<>> remove_container(plugin::NriContainer /*container*/) override {
    co_return plugin::RpcResult<>();
  }

 private:
  std::string name_;
  std::string error_;
};

}  // namespace

Task<> serve_nri(Process& process, std::string name, std::string error) {
  ScriptedNriPlugin answers(name, std::move(error));
  const std::string socket(plugin::kNriSocket);
  const plugin::NriIdentity identity{name, "50"};
  while (true) {
    const Error reason = co_await process.links.run_nri(socket, identity, answers);
    process.executor.log("the NRI connection has ended: " + reason.message);
    co_await sleep(process.executor, 5s, Wait::Retry);
  }
}

}  // namespace fauxlet::fakes::scripted
