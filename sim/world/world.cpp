#include "sim/world/world.hpp"

#include "sim/live/real_world.hpp"

namespace fauxlet::sim {

class World::Life final : public fakes::Component {
 public:
  Life(World& world, VirtualExecutor& executor, SimulatedClient& client)
      : world_(world), executor_(executor), client_(client) {}
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life() override {
    executor_.crash();
    world_.note(executor_.name(), ComponentStopped{});
  }

  Executor& executor() override { return executor_; }
  kube::Client& api() override { return client_; }

 private:
  World& world_;
  VirtualExecutor& executor_;
  SimulatedClient& client_;
};

World::World(const fakes::Features& features, std::uint64_t seed, Trace& trace, const LiveSpec& live)
    : features_(features),
      seed_(seed),
      trace_(trace),
      real_world_(live.on() ? std::make_unique<RealWorld>(live) : nullptr),
      loop_(seed),
      executor_(
          loop_.start("world", {.on_log = [this](const std::string& line) { note("world", Logged{line}); },
                                .on_probe = [this](const Probe& probe) { note(actor(), ProbeReached{&probe}); }})),
      node_delays_(seed, "nodes"),
      faults_([this](std::string what) { note("world", FaultStruck{std::move(what)}); }) {
  if (real_world_) loop_.follow_wall_clock([this](Duration longest) { real_world_->reactor().poll(longest); });
  api_server_ = std::make_unique<fakes::apiserver::ApiServer>(*this);
}

std::unique_ptr<fakes::Component> World::launch(fakes::ComponentSpec spec) {
  VirtualExecutor::Hooks hooks;
  hooks.on_probe = [this, name = spec.name](const Probe& probe) { note(name, ProbeReached{&probe}); };
  hooks.on_log = [this, name = spec.name, on_log = spec.on_log](const std::string& line) {
    if (on_log) on_log(line);
    note(name, Logged{line});
  };
  if (spec.on_exception) {
    hooks.on_exception = [this, tell = spec.on_exception](const std::string& what) {
      executor_.post([tell, what] { tell(what); });
    };
  }
  VirtualExecutor& executor = loop_.start(spec.name, hooks);

  const auto on_crash_fault = [this, &executor, die = hooks.on_exception](const Fault& fault) {
    if (strike(executor.name(), fault) || !die) return;
    executor.crash();
    die("crashed by a fault");
  };
  ComponentNames names = names_of(spec.name);
  note(spec.name, ComponentStarted{names.size() > 1 ? names[1] : ""});
  SimulatedClient::Identity identity{std::move(names), std::move(spec.user), std::move(spec.agent)};
  return std::make_unique<Life>(*this, executor,
                                clients_.emplace_back(*this, executor, std::move(identity), on_crash_fault));
}

World::~World() { shut_down(); }

fakes::Outside* World::outside() { return real_world_.get(); }

ComponentNames World::names_of(const std::string& component) const {
  ComponentNames names = operator_.aliases ? operator_.aliases(component) : ComponentNames();
  names.insert(names.begin(), component);
  return names;
}

bool World::strike(const std::string& component, const Fault& fault) const {
  return operator_.crash && operator_.crash(component, fault);
}

void World::record(fakes::Record record) {
  std::visit([this](auto& happening) { note(actor(), std::move(happening)); }, record);
}

void World::note(std::string_view component, Happening happening) {
  if (shut_down_) return;
  const TraceEntry entry{elapsed(), component, std::move(happening)};
  history_.add(entry);
  trace_.add(entry);
}

void World::act_for(std::string_view component) {
  acting_for_ = component;
  acting_in_turn_ = loop_.turns();
}

std::string_view World::actor() const {
  if (loop_.current() == nullptr) return executor_.name();
  return acting_in_turn_ == loop_.turns() ? std::string_view(acting_for_) : loop_.current()->name();
}

void World::shut_down() {
  shut_down_ = true;
  loop_.shut_down();
  if (real_world_) real_world_->withdraw();
}

}  // namespace fauxlet::sim
