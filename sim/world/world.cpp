#include "sim/world/world.hpp"

#include <algorithm>

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::sim {
namespace {

/// Empty if the request is about the slices of no one driver.
std::string driver_named_in(const kube::Request& request) {
  if (request.verb >= kube::Verb::Create) return request.body["spec"]["driver"].str();
  for (const kube::FieldTerm& term : kube::parse_field_selector(request.selection.fields).value_or({})) {
    if (term.field == "spec.driver" && !term.negated) return term.value;
  }
  return "";
}

}  // namespace

class World::Life final : public fakes::Component {
 public:
  Life(World& world, VirtualExecutor& executor, ApiLink& client)
      : world_(world), executor_(executor), client_(client) {}
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life() override {
    executor_.crash();
    world_.note(world_.executor_ids_.at(&executor_), ComponentStopped{});
  }

  Executor& executor() override { return executor_; }
  kube::Client& api() override { return client_; }

 private:
  World& world_;
  VirtualExecutor& executor_;
  ApiLink& client_;
};

World::World(const fakes::Features& features, std::uint64_t seed, Trace& trace, std::unique_ptr<Exterior> exterior)
    : features_(features),
      seed_(seed),
      trace_(trace),
      exterior_(std::move(exterior)),
      loop_(seed),
      executor_(
          loop_.start("world", {.on_log = [this](const std::string& line) { note("world", Logged{line}); },
                                .on_probe = [this](const Probe& probe) { note(actor(), ProbeReached{&probe}); }})),
      node_delays_(seed, "nodes"),
      faults_([this](FaultStruck struck) { note("world", std::move(struck)); }) {
  if (exterior_) loop_.follow(exterior_->pace());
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
  VirtualExecutor& executor = loop_.start(spec.name.str(), hooks);
  executor_ids_.emplace(&executor, spec.name);

  ComponentNames names = names_of(spec.name);
  note(spec.name, ComponentStarted{names.size() > 1 ? names[1].str() : ""});
  ApiLink::Identity identity{std::move(names), std::move(spec.user), std::move(spec.agent)};
  return std::make_unique<Life>(*this, executor, links_.emplace_back(*this, executor, std::move(identity)));
}

World::~World() { shut_down(); }

fakes::Outside* World::outside() { return exterior_.get(); }

ComponentNames World::names_of(const fakes::ComponentId& component) const {
  ComponentNames names = operator_.aliases ? operator_.aliases(component) : ComponentNames();
  names.insert(names.begin(), component);
  const auto [first, last] = driver_names_.equal_range(component);
  for (auto driver = first; driver != last; ++driver) names.push_back(driver->second);
  return names;
}

void World::learn_driver_name(ComponentNames& container, const kube::Request& about_slices) {
  const std::string driver = driver_named_in(about_slices);
  if (driver.empty() || !operator_.node_of) return;
  const auto name =
      fakes::ComponentId::of_plugin(fakes::ComponentId::Kind::Driver, driver, operator_.node_of(container.front()));
  if (std::ranges::find(container, name) != container.end()) return;
  driver_names_.emplace(container.front(), name);
  container.push_back(name);
}

std::shared_ptr<fakes::apiserver::http::Route> World::route_for(const fakes::ComponentId& container) {
  ApiLink& link = links_.emplace_back(*this, executor_, ApiLink::Identity{names_of(container)});
  return {std::shared_ptr<void>(), &link};
}

void World::strike(const fakes::ComponentId& component, const Fault& fault) const {
  if (operator_.crash) operator_.crash(component, fault);
}

void World::record(fakes::Record record) {
  std::visit([this](auto& happening) { note(actor(), std::move(happening)); }, record);
}

void World::note(const fakes::ComponentId& component, Happening happening) {
  if (shut_down_) return;
  const TraceEntry entry{elapsed(), component, std::move(happening)};
  history_.add(entry);
  trace_.add(entry);
}

void World::act_for(const fakes::ComponentId& component) {
  acting_for_ = &component;
  acting_in_turn_ = loop_.turns();
}

const fakes::ComponentId& World::actor() {
  const VirtualExecutor* current = loop_.current();
  if (current != nullptr && acting_in_turn_ == loop_.turns() && acting_for_ != nullptr) return *acting_for_;
  if (current == nullptr) current = &executor_;
  return executor_ids_.try_emplace(current, current->name()).first->second;
}

void World::shut_down() {
  shut_down_ = true;
  loop_.shut_down();
  if (exterior_) exterior_->withdraw();
}

}  // namespace fauxlet::sim
