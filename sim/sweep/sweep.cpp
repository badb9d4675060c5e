#include "sim/sweep/sweep.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <deque>
#include <list>
#include <map>

#include "fauxlet/core/text.hpp"
#include "reports/requirements.hpp"
#include "sim/run/runner.hpp"
#include "sim/sweep/fingerprint.hpp"

namespace fauxlet::sim {
namespace {

/// Fixed, so that neither the number of jobs nor of shards changes what a batch holds.
constexpr std::uint64_t kSeedsPerBatch = 25;
constexpr int kPollMilliseconds = 100;
/// A live run stops by itself when its time is up, and says where it stood. Its worker gets this long for that.
constexpr Duration kWindingDownTime = 15s;

class Sweep {
 public:
  Sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems, const SweepOptions& options,
        const SweepListener& listener)
      : scenarios_(scenarios),
        systems_(systems),
        options_(options),
        listener_(listener),
        every_fault_(systems),
        // Every shard lists the places, and then takes its share of them.
        stride_(options.style.every_fault ? 1 : options.shards),
        next_batch_(options.shard % stride_),
        gathered_(scenarios.size()) {
    for (std::uint64_t number = next_batch_; number < batch_count(); number += stride_) {
      const Batch batch = batch_numbered(number);
      ++gathered_[batch.scenario].batches_left;
      runs_ += batch.seeds;
    }
  }

  reports::Report run() {
    report_.shards = {
        options_.shards, {options_.shard + 1}, options_.shards > 1 ? fingerprint_of(scenarios_, options_) : ""};
    report_.probes = known_probes();
    while (announced_ < scenarios_.size() && !report_.interrupted) {
      options_.jobs == 0 ? play_here() : play_in_workers();
      announce(false);
      report_.interrupted =
          listener_.on_progress && !listener_.on_progress(runs_done_, runs_) && announced_ < scenarios_.size();
    }
    for (Worker& worker : workers_) {
      if (worker.batch() && is_live(*worker.batch())) worker.ask_to_stop(kWindingDownTime);
    }
    // A run that is interrupted leaves its trace so far.
    for (Worker& worker : workers_) {
      if (worker.batch()) keep_trace(*worker.batch(), worker.take_trace());
    }
    workers_.clear();
    announce(true);
    return std::move(report_);
  }

 private:
  struct Gathered {
    reports::ScenarioResult result;
    /// By first seed and place.
    std::map<std::pair<std::uint64_t, std::uint64_t>, TracePart> traces;
    std::uint64_t batches_left = 0;
  };

  std::uint64_t batch_size() const { return options_.style.every_fault ? 1 : kSeedsPerBatch; }
  std::uint64_t batches_per_scenario() const { return (options_.seeds + batch_size() - 1) / batch_size(); }
  std::uint64_t batch_count() const { return batches_per_scenario() * scenarios_.size(); }

  Batch batch_numbered(std::uint64_t number) const {
    const std::size_t scenario = (number / batches_per_scenario() + options_.first_scenario) % scenarios_.size();
    const std::uint64_t skipped = number % batches_per_scenario() * batch_size();
    return {scenario, options_.first_seed.value_or(scenarios_[scenario].seed) + skipped,
            std::min(batch_size(), options_.seeds - skipped)};
  }

  std::optional<Batch> take_batch() {
    if (!added_.empty()) {
      Batch batch = std::move(added_.front());
      added_.pop_front();
      return batch;
    }
    if (next_batch_ >= batch_count()) return std::nullopt;
    return batch_numbered(std::exchange(next_batch_, next_batch_ + stride_));
  }

  bool is_live(const Batch& batch) const { return scenarios_[batch.scenario].cluster.live.on(); }
  Duration timeout_of(const Batch& batch) const { return options_.timeout.value_or(is_live(batch) ? 15min : 2min); }
  std::string timeout_text(const Batch& batch) const {
    return fmt::format(" after {} of real time; see --timeout", format_duration(timeout_of(batch)));
  }

  BatchResult play(const Batch& batch, const Oversight& oversight) {
    std::chrono::steady_clock::time_point deadline;
    const auto begin = [&](std::uint64_t seed) {
      deadline = std::chrono::steady_clock::now() + timeout_of(batch);
      if (oversight.begin) oversight.begin(seed);
    };
    // A simulation in this process may be standing in a debugger, so it has no time limit unless one is given.
    const bool limited = options_.timeout || is_live(batch);
    const auto stop = [&] {
      return (limited && std::chrono::steady_clock::now() >= deadline) || oversight.stop_asked();
    };
    BatchResult played = play_batch(scenarios_[batch.scenario], batch, options_.style, systems_, every_fault_,
                                    {begin, stop, oversight.trace, oversight.always_asks});
    for (reports::Failure& failure : played.result.sample.failures) {
      if (failure.code == kInterruptedCode) failure.message += timeout_text(batch);
    }
    return played;
  }

  void play_here() {
    const std::optional<Batch> batch = take_batch();
    if (!batch) return;
    if (!own_trace_) own_trace_ = new_spool();
    bool stopped = false;
    const auto stop_asked = [&] {
      return stopped = listener_.on_progress && !listener_.on_progress(runs_done_, runs_);
    };
    BatchResult played =
        play(*batch, {.stop_asked = stop_asked, .trace = own_trace_ ? &*own_trace_ : nullptr, .always_asks = true});
    if (own_trace_) keep_trace(*batch, own_trace_->take());
    if (!stopped) gather(*batch, std::move(played));
  }

  void play_in_workers() {
    hand_out_batches();
    std::vector<pollfd> replies;
    for (const Worker& worker : workers_) replies.push_back({.fd = worker.descriptor(), .events = POLLIN});
    if (replies.empty() || poll(replies.data(), replies.size(), kPollMilliseconds) < 0) return;

    auto reply = replies.begin();
    workers_.remove_if([&](Worker& worker) { return !hear_from(worker, (reply++)->revents != 0); });
  }

  void hand_out_batches() {
    for (;;) {
      auto idle = std::ranges::find_if(workers_, [](const Worker& worker) { return !worker.batch(); });
      if (idle == workers_.end() && workers_.size() >= options_.jobs) return;
      const std::optional<Batch> batch = take_batch();
      if (!batch) return;
      if (idle == workers_.end()) {
        idle = workers_.emplace(
            idle, [this](const Batch& given, const Oversight& oversight) { return play(given, oversight).encode(); },
            new_spool());
      }
      idle->assign(*batch);
    }
  }

  /// False if the worker is lost.
  bool hear_from(Worker& worker, bool readable) {
    if (!worker.batch()) return !readable;
    const Batch batch = *worker.batch();
    if (!readable) {
      if (worker.time_on_seed() < timeout_of(batch) + (is_live(batch) ? kWindingDownTime : 0s)) return true;
      worker.end();
      lose(batch, worker, "the run was stopped" + timeout_text(batch));
      return false;
    }
    const std::optional<std::string> reply = worker.take_reply();
    if (reply) {
      keep_trace(batch, worker.take_trace());
      gather(batch, BatchResult::decode(*reply));
    }
    if (!reply)
      lose(batch, worker,
           fmt::format("the run crashed with {}; -j 0 plays it in one process, for a debugger", worker.end()));
    return reply.has_value();
  }

  /// The seeds before the fatal one are played again, and those after it in its batch are given up.
  void lose(const Batch& batch, Worker& worker, std::string why) {
    keep_trace(batch, worker.take_trace());
    const std::uint64_t seed = worker.seed();
    if (!batch.place.empty())
      why += "; the fault came " + FaultPlace::decode(batch.place).fault.text(scenarios_[batch.scenario]);
    const Batch before{batch.scenario, batch.first_seed, seed - batch.first_seed};
    if (before.seeds > 0) {
      added_.push_back(before);
      ++gathered_[batch.scenario].batches_left;
    }
    gather({batch.scenario, seed, batch.seeds - before.seeds, batch.place},
           {reports::ScenarioResult::of(lost_run(scenarios_[batch.scenario], seed, options_.style, std::move(why)))});
  }

  /// A place's shard follows from what the fault is, since runs of outside programs may list them in another order.
  void add_places(const Batch& listing, const std::vector<std::string>& places) {
    for (const std::string& place : places) {
      const std::string fault = FaultPlace::decode(place).fault.text(scenarios_[listing.scenario]);
      if (Random(stable_hash(fault)).below(options_.shards) != options_.shard) continue;
      added_.push_back({listing.scenario, listing.first_seed, 1, place});
      ++gathered_[listing.scenario].batches_left;
      // It counts from now on, so that a sweep which is cut short says how much is left.
      ++gathered_[listing.scenario].result.places.count;
      ++runs_;
    }
  }

  std::optional<TraceSpool> new_spool() const {
    return options_.trace_folder.empty() ? std::nullopt : std::optional(TraceSpool(options_.trace_folder));
  }

  /// Seeds that are played again after a loss are in the lost batch's part already.
  void keep_trace(const Batch& batch, TracePart part) {
    if (!part.file) return;
    const std::uint64_t order = batch.place.empty() ? 0 : FaultPlace::decode(batch.place).order + 1;
    gathered_[batch.scenario].traces.try_emplace({batch.first_seed, order}, std::move(part));
  }

  void gather(const Batch& batch, BatchResult played) {
    Gathered& gathered = gathered_[batch.scenario];
    add_places(batch, played.places);
    for (const reports::Cause& cause : played.result.causes) {
      const auto same = [&](const reports::Cause& known) { return known.example.cause == cause.example.cause; };
      if (!batch.place.empty() && listener_.on_cause && std::ranges::none_of(gathered.result.causes, same))
        listener_.on_cause(cause.example);
    }
    const bool counts_in_first_shard = options_.style.every_fault && batch.place.empty() && played.result.passed();
    if (options_.shard == 0 || !counts_in_first_shard) gathered.result.merge(std::move(played.result));
    if (!played.trace_failure.empty()) listener_.on_trace(Error{played.trace_failure});
    --gathered.batches_left;
    runs_done_ += batch.seeds;
  }

  void announce(bool even_unfinished) {
    for (; announced_ < scenarios_.size() && (even_unfinished || gathered_[announced_].batches_left == 0);
         ++announced_) {
      Gathered gathered = std::move(gathered_[announced_]);
      for (const auto& [order, part] : gathered.traces) {
        if (const Result<> drained = part.drain(listener_.on_trace); !drained) listener_.on_trace(drained.error());
      }
      if (gathered.result.runs == 0) continue;
      gathered.result.position = announced_;
      // Another shard's seeds may meet them, so those of a shard are judged when the reports are merged.
      if (options_.shards == 1 && !even_unfinished) {
        requirements_.judge(gathered.result);
        if (announced_ + 1 == scenarios_.size()) requirements_.finish(gathered.result);
      }
      if (listener_.on_scenario) listener_.on_scenario(gathered.result);
      report_.scenarios.push_back(std::move(gathered.result));
    }
  }

  const std::vector<Scenario>& scenarios_;
  const std::vector<System>& systems_;
  const SweepOptions& options_;
  const SweepListener& listener_;

  /// Each worker goes on with a copy of its own.
  EveryFault every_fault_;
  std::uint64_t stride_;
  std::uint64_t next_batch_;
  /// Seeds to play again, and places to try.
  std::deque<Batch> added_;
  std::list<Worker> workers_;
  /// For what is played in this process.
  std::optional<TraceSpool> own_trace_;
  std::vector<Gathered> gathered_;
  std::size_t announced_ = 0;
  std::uint64_t runs_ = 0;
  std::uint64_t runs_done_ = 0;
  reports::RequirementJudge requirements_;
  reports::Report report_;
};

}  // namespace

reports::Report sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                      const SweepOptions& options, const SweepListener& listener) {
  return Sweep(scenarios, systems, options, listener).run();
}

std::map<std::string, std::string> known_probes() {
  std::map<std::string, std::string> probes;
  for (const Probe* probe : Probe::all()) probes.emplace(probe->name(), probe->description());
  return probes;
}

}  // namespace fauxlet::sim
