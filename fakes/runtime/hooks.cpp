#include "fakes/runtime/hooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/runtime/sandbox/calls/kernel.hpp"
#include "fakes/runtime/sandbox/node_mounts.hpp"
#include "fakes/runtime/start_checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr const char* kBundle = "/.fauxlet/bundle";
constexpr std::size_t kMostHookOutput = 4096;

Json bundle_config_of(const Container& container) {
  const ContainerConfig& config = container.config;
  Json process = Json::map({{"args", Json::list_from(config.command)},
                            {"cwd", clean_path(config.working_directory)},
                            {"user", Json::map({{"uid", config.user}, {"gid", config.group}})}});
  for (const std::string& argument : config.args) process.edit("args").push(argument);
  for (const auto& [name, value] : config.env) process.edit("env").push(fmt::format("{}={}", name, value));
  Json mounts = Json::list();
  for (const host::Mount& mount : config.mounts)
    mounts.push(Json::map({{"destination", mount.container_path}, {"source", mount.host_path}, {"type", "bind"}}));
  return Json::map(
      {{"ociVersion", "1.2.0"}, {"root", Json::map({{"path", "rootfs"}})}, {"process", process}, {"mounts", mounts}});
}

const char* status_at(const Json& stage) {
  if (stage == "poststop") return "stopped";
  if (stage == "poststart") return "running";
  return stage == "startContainer" ? "created" : "creating";
}

}  // namespace

bool HookRun::has_any(const Container& container, std::span<const std::string_view> stages) {
  return std::ranges::any_of(container.config.cdi_hooks,
                             [&](const Json& hook) { return std::ranges::count(stages, hook["hookName"].str()) > 0; });
}

HookRun::HookRun(const Container& container, std::span<const std::string_view> stages, std::vector<sandbox::Bind> root,
                 host::Host& host, std::shared_ptr<sandbox::RealNetwork> network, Done done)
    : sandboxes_(*container.program.sandboxes),
      host_(host),
      network_(std::move(network)),
      container_id_(container.ref.id),
      bundle_config_(bundle_config_of(container)),
      root_(std::move(root)),
      done_(std::move(done)),
      timer_(sandboxes_.outside().reactor().after(0s, [this] { run_next(); })),
      busy_(sandboxes_.outside().keep_busy()) {
  for (const std::string_view stage : stages) {
    std::size_t index = 0;
    for (const Json& hook : container.config.cdi_hooks) {
      if (hook["hookName"].str() == stage) hooks_.push_back({hook, index++});
    }
  }
}

Result<sandbox::Blueprint> HookRun::blueprint_for(const Json& hook) {
  sandbox::Blueprint blueprint{
      .command = hook["args"].strings(), .hostname = host_.name(), .directory = "/", .keeps_input = true};
  blueprint.command.resize(std::max<std::size_t>(blueprint.command.size(), 1));
  blueprint.command.front() = hook["path"].str();
  for (const std::string& variable : hook["env"].strings())
    blueprint.env[variable.substr(0, variable.find('='))] = variable.substr(variable.find('=') + 1);
  if (hook["hookName"] == "startContainer") {
    blueprint.layout.mounted_last = root_;
    return blueprint;
  }
  blueprint.directory = kBundle;
  blueprint.may_mount = true;
  blueprint.layout.files[join_path(kBundle, "config.json")] = bundle_config_.dump();
  for (sandbox::Bind bind : root_) {
    bind.target = clean_path(fmt::format("{}/rootfs/{}", kBundle, bind.target));
    blueprint.layout.mounted_last.push_back(std::move(bind));
  }
  if (const Result<> added = sandbox::add_whole_node(host_, blueprint.layout); !added) return added.error();
  return blueprint;
}

void HookRun::run_next() {
  running_.reset();
  timer_.reset();
  output_.clear();
  if (hooks_.empty()) return std::exchange(done_, nullptr)({});

  const Json& hook = hooks_.front().spec;
  auto blueprint = blueprint_for(hook);
  if (!blueprint) return on_failure(blueprint.error().message);
  sandbox::ContainerSandbox::Handlers handlers;
  handlers.on_entered = [] {};
  handlers.on_output = [this](std::string_view bytes) { output_ += bytes.substr(0, kMostHookOutput - output_.size()); };
  handlers.on_start_error = [this](const std::string& why) { on_failure(why); };
  handlers.on_exit = [this](int code) {
    if (code != 0) return on_failure(fmt::format("exit status {}, output: {}", code, trim(output_)));
    hooks_.pop_front();
    run_next();
  };
  handlers.calls = {sandbox::answer_uname(host_.kernel(), host_.name())};
  const std::string folder = fmt::format("{}-{}", container_id_, hook["hookName"].str());
  auto made = sandbox::ContainerSandbox::make(sandboxes_, folder, *std::move(blueprint), network_, std::move(handlers));
  if (!made) return on_failure(made.error().message);
  running_ = *std::move(made);
  if (const Result<> launched = running_->launch(); !launched) return on_failure(launched.error().message);

  const Json state = Json::map({{"ociVersion", "1.2.0"},
                                {"id", container_id_},
                                {"status", status_at(hook["hookName"])},
                                {"pid", 1},
                                {"bundle", kBundle}});
  running_->console()->write_input(state.dump());
  running_->console()->close_input();
  if (const std::int64_t seconds = hook["timeout"].integer(); seconds > 0) {
    timer_ = sandboxes_.outside().reactor().after(from_seconds(seconds), [this, seconds] {
      on_failure(fmt::format("hook ran past specified timeout of {}.0s", seconds));
    });
  }
}

void HookRun::on_failure(const std::string& why) {
  const Error failure = hook_failure(hooks_.front().spec, hooks_.front().index, why);
  running_.reset();
  timer_.reset();
  std::exchange(done_, nullptr)(failure);
}

}  // namespace fauxlet::fakes::runtime
