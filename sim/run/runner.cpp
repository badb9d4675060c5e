#include "sim/run/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/backend.hpp"
#include "fauxlet/kube/node.hpp"
#include "sim/input/references.hpp"
#include "sim/live/real_world.hpp"

namespace fauxlet::sim {
namespace {

/// About what a request takes kubectl, so that a step's effects get a head start on the next step, as in life.
constexpr Duration kRequestTime = 5ms;
/// A cluster that never rests gets the first, and outside programs that never fall quiet the second.
constexpr Duration kLongestWork = 2min;
constexpr Duration kLongestUnrest = 10s;
/// Settling does not wait for timers further off than this.
constexpr Duration kSettlingHorizon = 1h;
constexpr int kScheduledRounds = 2;

/// When any CronJob last started a Job, as text that sorts by time.
std::string last_scheduled_run(const Cluster& cluster) {
  std::string last;
  for (const kube::Object& cron_job : cluster.objects().peek_all({"batch", "v1", "cronjobs", "CronJob", true}))
    last = std::max(last, cron_job.status()["lastScheduleTime"].str());
  return last;
}
/// A crash loop changes something in every round, so settling stops after this many rounds that back-offs drove.
constexpr int kBackOffRounds = 3;

std::unique_ptr<Exterior> exterior_for(const LiveSpec& live) {
  return live.on() ? std::make_unique<RealWorld>(live) : nullptr;
}

bool takes_pods(const kube::Node& node) {
  return node.ready() && node.spec()["taints"].item_with("key", "node.kubernetes.io/not-ready").is_null();
}

kube::Object device_class_for(const std::string& driver) {
  kube::Object device_class(kube::kDeviceClasses, {"", driver});
  const Json selector = Json::map({{"cel", Json::map({{"expression", fmt::format("device.driver == '{}'", driver)}})}});
  device_class.edit().set_at({"spec", "selectors"}, Json::list({selector}));
  return device_class;
}

std::vector<Allowance> tolerated_by(const Scenario& scenario) {
  std::vector<Allowance> tolerated = scenario.allows;
  for (const std::string& invariant : scenario.violates) tolerated.push_back({invariant});
  return tolerated;
}

}  // namespace

void fail_step(std::string message) { throw reports::Failure{.code = "step", .message = std::move(message)}; }

Runner::Runner(const Scenario& scenario, std::uint64_t seed, Trace& trace)
    : scenario_(scenario),
      monitor_(trace, tolerated_by(scenario)),
      findings_(trace, scenario.allows, [this]() -> Cluster& { return cluster_; }),
      cluster_(scenario.cluster, seed, trace, exterior_for(scenario.cluster.live)),
      loop_(cluster_.world().loop()),
      player_(loop_.start("scenario")) {}

RealWorld& Runner::real_world() { return dynamic_cast<RealWorld&>(*cluster_.world().exterior()); }

void Runner::set_up() {
  if (const Result<> prepared = cluster_.prepare_sandboxes(); !prepared) fail_step(prepared.error().message);
  const bool ready = reach([this] {
    const std::vector<kube::Object> nodes = cluster_.objects().peek_all(kube::kNodes);
    return nodes.size() == scenario_.cluster.nodes.size() && std::ranges::all_of(nodes, takes_pods);
  });
  if (!ready) fail_step("the nodes did not become ready");
  start_plugins();
  for (const Expectation& expectation : scenario_.always) always_.emplace_back(cluster_, expectation);
  check();
}

void Runner::start_plugins() {
  for (const PluginSpec& plugin : scenario_.cluster.plugins) {
    for (const auto& [resource, object] : plugin.objects) {
      const auto created = send({.verb = kube::Verb::Create, .resource = resource, .body = object.json()});
      if (!created) fail_step(created.error().message);
    }
    if (!plugin.has_device_class) continue;
    const kube::Object device_class = device_class_for(plugin.name);
    const auto applied = send({.verb = kube::Verb::Patch,
                               .resource = kube::kDeviceClasses,
                               .key = device_class.key(),
                               .body = device_class.json(),
                               .patch_type = kube::PatchType::Apply,
                               .field_manager = "driver",
                               .force = true});
    if (!applied) fail_step(applied.error().message);
  }

  std::vector<std::pair<std::string, const PluginSpec*>> started;
  for (auto& [node, machine] : cluster_.machines()) {
    for (Machine::Plugin& plugin : machine.plugins()) {
      if (!plugin.spec->running) continue;
      plugin.part.start();
      started.emplace_back(node, plugin.spec);
    }
  }
  // A slice that the API server refuses shows only in its driver's log.
  std::string last_words;
  const Subscription logs = cluster_.world().trace().observe([&last_words](const TraceEntry& entry) {
    if (const auto* log = entry.as<Logged>(); log != nullptr && entry.component.is(fakes::ComponentId::Kind::Driver))
      last_words = ": " + log->line;
  });
  finish(Wait::Work);
  for (const auto& [node, plugin] : started) {
    const auto is_up = [this, &node = node, &plugin = *plugin] {
      const bool published =
          !plugin.has_device_class || cluster_.objects().peek(kube::kResourceSlices, {"", node + "-" + plugin.name});
      return published && cluster_.history().registered(node, plugin.name);
    };
    if (!reach(is_up)) fail_step(fmt::format("{} did not come up on {}{}", plugin->name, node, last_words));
  }
}

void Runner::come_to_rest() {
  if (!loop_.pace().skips()) return come_to_rest_in_real_time();
  const Subscription hurrying = loop_.pace().hurry();
  finish(Wait::Work);
  const Time start = now();
  const bool quiet = watch_programs();
  const std::uint64_t progress = monitor_.progress();
  // Polls that have had so long to change something are not waited for again.
  run_out_timers(now() - start >= kLongestBackOff ? Wait::Retry : Wait::Periodic);
  if (quiet && monitor_.progress() != progress) watch_programs();
}

bool Runner::watch_programs() {
  const Pace& pace = loop_.pace();
  const Time limit = now() + kBackOffRounds * kLongestBackOff;
  std::optional<Time> end = pace.last_timer(now() + kLongestBackOff);
  while (end && !monitor_.broken(kConverges)) {
    const std::uint64_t progress = monitor_.progress();
    while (turn(*end) && monitor_.progress() == progress) note_only_watching();
    finish(Wait::Work);
    if (monitor_.progress() == progress) break;
    if (now() >= limit) {
      monitor_.on_restless(cluster_, kLongestBackOff);
      return false;
    }
    end = pace.last_timer(now() + kLongestBackOff);
  }
  return true;
}

void Runner::run_out_timers(Wait least_urgent) {
  int scheduled_rounds = 0;
  for (int back_off_rounds = 0; back_off_rounds < kBackOffRounds && !monitor_.broken(kConverges);) {
    std::optional<Time> last = loop_.last_due(now() + kSettlingHorizon, least_urgent);
    if (!last) break;
    if (loop_.busy_with(Wait::Retry)) last = std::max(*last, now() + kLongestBackOff);
    const std::uint64_t progress = monitor_.progress();
    const std::uint64_t retries = loop_.long_retries();
    const std::string last_run = last_scheduled_run(cluster_);
    // Stops early if the timers are cancelled meanwhile, so that the clock tells when the cluster came to rest.
    while (loop_.next_due().value_or(Time::max()) <= *last && !monitor_.broken(kConverges)) turn(*last);
    finish(Wait::Work);
    if (monitor_.progress() == progress) break;
    // A CronJob never comes to rest, and is not meant to.
    if (last_scheduled_run(cluster_) != last_run && ++scheduled_rounds == kScheduledRounds) break;
    if (loop_.long_retries() != retries && ++back_off_rounds == kBackOffRounds)
      monitor_.on_restless(cluster_, kLongestBackOff);
  }
}

void Runner::settle() {
  come_to_rest();
  monitor_.on_settled(cluster_);
  check();
}

bool Runner::turn(Time limit) {
  if (interrupted_ && interrupted_())
    throw reports::Failure{.code = std::string(kInterruptedCode), .message = "the run was stopped"};
  const bool taken = loop_.step(limit);
  if (!taken) loop_.skip_to(limit);
  monitor_.after_turn(cluster_);
  check();
  return taken;
}

void Runner::check() {
  if (monitor_.breach()) throw *monitor_.breach();
  for (Tally& tally : always_) {
    if (tally.holds()) continue;
    reports::Failure failure = tally.failure("this must always hold, and does not");
    failure.code = "always";
    failure.place = tally.expectation().source().place();
    throw failure;
  }
}

void Runner::run_until(Time time) {
  while (turn(time)) note_only_watching();
}

void Runner::note_only_watching() {
  // An expectation's view may ask a program.
  if (always_.empty()) loop_.pace().note_untouched();
}

void Runner::finish(Wait kind) {
  Pace& pace = loop_.pace();
  pace.look_again();
  const Time start = now();
  const auto busy = [&] {
    return loop_.has_pending(kind) || pace.busy_with(now() < start + kLongestUnrest ? kind : Wait::Transit);
  };
  while (!monitor_.broken(kConverges) && busy() && turn(start + kLongestWork)) {
  }
}

bool Runner::next_moment(Time limit) {
  if (!turn(limit)) return false;
  const Time look = now() + 100ms;
  while (loop_.busy_with(Wait::Transit) && turn(look)) {
  }
  return true;
}

bool Runner::reach(const std::function<bool()>& condition, Duration limit) {
  const Time deadline = now() + limit;
  for (finish(Wait::Work); !condition(); finish(Wait::Work)) {
    if (!next_moment(deadline)) return false;
  }
  return true;
}

void Runner::run_while(const std::function<bool()>& pending) {
  const Time deadline = now() + 10min;
  while (pending()) {
    if (!turn(deadline)) fail_step("a request got no answer within 10m");
  }
}

void Runner::note_disruption() {
  disruption_ = static_cast<std::int64_t>(cluster_.world().api_server().backend().store.version());
}

kube::ApiResult<kube::Response> Runner::send(kube::Request request) {
  const Duration head_start = loop_.pace().length_of(kRequestTime, Wait::Transit);
  head_start > 0s ? run_until(now() + head_start) : finish(Wait::Transit);
  if (request.field_manager.empty()) request.field_manager = "fauxlet";
  auto response = await(cluster_.world().api_server().handle(request, kube::User::privileged("admin")));
  // The scenario's own write makes an object newer without bringing its status up to date.
  if (disruption_) note_disruption();
  return response;
}

Json Runner::resolved(const Json& value) {
  Result<Json> outcome = resolve_references(value, cluster_.objects());
  if (!outcome) fail_step("a reference has no value: " + outcome.error().message);
  return *std::move(outcome);
}

}  // namespace fauxlet::sim
