#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "sim/sweep/trace_spool.hpp"

namespace fauxlet::sim {

/// Some seeds of one scenario.
struct Batch {
  std::size_t scenario = 0;
  std::uint64_t first_seed = 0;
  std::uint64_t seeds = 0;
  /// Under `--every-fault`, the encoded place to try. It is empty for the run that lists the places.
  std::string place;
};

/// How a batch that is being played keeps in touch with its sweep.
struct Oversight {
  /// To be called before each seed.
  std::function<void(std::uint64_t seed)> begin;
  std::function<bool()> stop_asked;
  /// Null unless the runs are traced.
  const TraceSpool* trace = nullptr;
  /// False if a run that is not live need not ask whether to stop, since it can be killed.
  bool always_asks = false;
};

/// A child process that plays batches, so that a crash or an endless loop in one costs only that batch.
class Worker {
 public:
  /// Runs in the child, and gives the reply.
  using Job = std::function<std::string(const Batch&, const Oversight&)>;

  /// Throws std::system_error if there can be no child.
  Worker(const Job& job, std::optional<TraceSpool> trace);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void assign(const Batch& batch);
  /// None while it is idle.
  const std::optional<Batch>& batch() const { return batch_; }
  /// The seed that it is playing, and for how long it has been.
  std::uint64_t seed() const { return progress_->seed; }
  std::chrono::steady_clock::duration time_on_seed() const;

  /// Readable when the reply, or the child's end, has come.
  int descriptor() const { return socket_; }
  /// Waits for the reply; none if the child has died.
  std::optional<std::string> take_reply();
  /// Destroying the worker then waits up to this long from now for the batch to end.
  void ask_to_stop(std::chrono::steady_clock::duration grace);
  /// Ends the child at once if it still runs, and says how it ended.
  std::string end();
  /// What the child has traced since the last call.
  TracePart take_trace() { return trace_ ? trace_->take() : TracePart(); }

 private:
  /// In memory that both processes share.
  struct Progress {
    std::atomic<std::uint64_t> seed;
    std::atomic<std::chrono::steady_clock::time_point> since;
    std::atomic<bool> stop_asked;

    void begin(std::uint64_t next);
  };

  [[noreturn]] void serve(const Job& job);
  int reap();

  Progress* progress_ = nullptr;
  int socket_ = -1;
  std::optional<TraceSpool> trace_;
  pid_t child_ = 0;
  std::optional<Batch> batch_;
  std::chrono::steady_clock::time_point end_of_grace_;
};

}  // namespace fauxlet::sim
