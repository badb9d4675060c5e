#include "sim/run/play.hpp"

#include <fmt/format.h>

#include <chrono>

#include "sim/detail/detail_recorder.hpp"
#include "sim/findings/unused_programs.hpp"
#include "sim/run/clock_holds.hpp"
#include "sim/run/program_logs.hpp"
#include "sim/run/runner.hpp"
#include "sim/trace/secret_values.hpp"
#include "sim/views/mismatch.hpp"

namespace fauxlet::sim {
namespace {

class ScenarioRun {
 public:
  ScenarioRun(const Scenario& scenario, const PlayOptions& options, Trace& trace, reports::RunRecord& record)
      : scenario_(scenario), options_(options), record_(record), runner_(scenario, options.seed, trace) {}

  void run() {
    try {
      play_steps();
    } catch (const reports::Failure& failure) {
      fail(failure);
    } catch (const InputError& error) {
      fail({.code = "step", .place = error.place, .message = error.message});
    } catch (const std::exception& error) {
      fail({.code = "error", .message = fmt::format("an exception ended the simulation: {}", error.what())});
    }
    if (record_.live) record_clock(runner_, record_);
    record_.virtual_time = runner_.cluster().world().elapsed();
    require_programs_to_run(runner_.findings(), runner_.cluster(), scenario_.source["programs"],
                            scenario_.flagged_programs);
    runner_.findings().conclude(options_.strict, record_);
    if (options_.inspect) options_.inspect(runner_.cluster());
  }

  Runner& runner() { return runner_; }

 private:
  void play_steps() {
    runner_.set_interruption(options_.interrupted);
    runner_.findings().set_place(place_);
    runner_.set_up();
    if (options_.before_steps) options_.before_steps(runner_);
    for (const Step& step : scenario_.steps) {
      if (record_.steps.size() == options_.steps) break;
      begin(step);
      step.action(runner_);
    }
    if (options_.steps) return runner_.finish(Wait::Work);

    phase_ = "after the last step";
    place_ = {record_.file};
    runner_.findings().set_place(place_);
    if (options_.ending) return options_.ending(runner_);
    runner_.settle();
    for (const Expectation& expectation : scenario_.always) runner_.findings().note_judged(expectation);
    runner_.findings().on_end();
    for (const Field& invariant : scenario_.source["violates"].items()) {
      if (runner_.monitor().broken(invariant.text())) continue;
      throw reports::Failure{
          .code = invariant.text(),
          .place = invariant.place(),
          .message = fmt::format("the scenario says that it violates {}, but that invariant held", invariant.text())};
    }
  }

  void begin(const Step& step) {
    World& world = runner_.cluster().world();
    place_ = {step.source.place().file, step.source.place().line};
    runner_.findings().set_place(place_);
    record_.steps.push_back({step.title, place_.file == record_.file ? place_.line : 0, world.elapsed()});
    const std::string& name = step.source.json()["name"].str();
    phase_ = fmt::format("step {}{}", record_.steps.size(), name.empty() ? "" : " (" + name + ")");
    world.note("scenario", StepBegun{record_.steps.size(), step.title});
  }

  void fail(reports::Failure failure) {
    if (failure.place.file.empty()) failure.place = place_;
    failure.message = phase_ + ": " + failure.message;
    if (failure.events.empty()) failure.events = last_events(runner_.cluster(), {});
    for (std::string& line : describe_outside_programs(runner_.cluster())) failure.details.push_back(std::move(line));
    record_.failures.push_back(std::move(failure));
  }

  const Scenario& scenario_;
  const PlayOptions& options_;
  reports::RunRecord& record_;
  Runner runner_;
  std::string phase_ = "set-up";
  reports::Place place_{record_.file};
};

}  // namespace

reports::RunRecord play(const Scenario& scenario, const PlayOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  reports::RunRecord record{.scenario = scenario.name,
                            .description = scenario.description,
                            .file = scenario.source.place().file,
                            .seed = options.seed,
                            .live = scenario.cluster.live.on()};

  Trace trace;
  const Subscription outside = options.observer ? trace.observe(options.observer) : Subscription();
  const Subscription probes = trace.observe([&record](const TraceEntry& entry) {
    if (const auto* reached = entry.as<ProbeReached>()) ++record.probes[std::string(reached->probe->name())];
    if (entry.as<FaultStruck>() != nullptr) ++record.faults_struck;
  });
  SecretValues secrets;
  const Subscription secret_writes = trace.observe([&secrets](const TraceEntry& entry) {
    if (const auto* write = entry.write_to(kube::kSecrets)) secrets.add(write->after.json());
  });
  DetailRecorder recorder;
  const Subscription recording = options.detailed
                                     ? trace.observe([&recorder](const TraceEntry& entry) { recorder.observe(entry); })
                                     : Subscription();
  {
    ScenarioRun run(scenario, options, trace, record);
    run.run();
    if (options.on_failure && !record.passed()) {
      secrets.add(scenario.source.json());
      secrets.hide_in(record);
      options.on_failure(run.runner(), record);
    }
  }
  if (options.detailed) {
    record.detail = recorder.detail();
    mark_holds(record.holds, record.detail->timeline);
  }
  if (!record.passed() || record.detail) secrets.add(scenario.source.json());
  secrets.hide_in(record);

  record.wall_time = std::chrono::steady_clock::now() - began;
  return record;
}

}  // namespace fauxlet::sim
