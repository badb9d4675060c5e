#include "src/wire/io/reactor.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

namespace fauxlet::wire {

namespace {

namespace asio = boost::asio;
using SteadyClock = std::chrono::steady_clock;
using IoExecutor = asio::io_context::executor_type;
using AsioDescriptor = asio::posix::basic_stream_descriptor<IoExecutor>;

/// A descriptor that Asio waits for but does not own. It can be registered only once, so both directions share it.
struct Borrowed {
  Borrowed(asio::io_context& io, int number) : descriptor(io.get_executor(), number) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { descriptor.release(); }

  AsioDescriptor descriptor;
};

/// One of a timer, a signal, or a descriptor and a direction.
struct Waiter {
  std::shared_ptr<std::function<void()>> callback;
  std::optional<asio::basic_waitable_timer<SteadyClock, asio::wait_traits<SteadyClock>, IoExecutor>> timer;
  /// When a timer on a stopped clock is due.
  std::optional<Duration> due;
  bool housekeeping = false;
  std::optional<asio::basic_signal_set<IoExecutor>> signal;
  std::shared_ptr<Borrowed> borrowed;
  AsioDescriptor::wait_type direction = AsioDescriptor::wait_read;
};

/// Keeps a time point from overflowing.
Duration within_a_year(Duration delay) { return std::clamp<Duration>(delay, 0s, 24h * 365); }

}  // namespace

struct Mailbox::Slot {
  std::mutex mutex;
  asio::io_context* io = nullptr;
  std::vector<std::function<void()>> letters;
};

void Mailbox::post(std::function<void()> callback) const {
  const std::scoped_lock lock(slot_->mutex);
  if (slot_->io == nullptr) return;
  slot_->letters.push_back(std::move(callback));
  if (slot_->letters.size() == 1) asio::post(*slot_->io, [] {});
}

/// Asio's handlers only note what is ready. Callbacks run after Asio has returned, so a busy descriptor gets one turn
/// in a poll and cannot keep it from ending.
class Reactor::Core : public std::enable_shared_from_this<Core> {
 public:
  Core() { slot_->io = &io_; }
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core() {
    std::vector<std::function<void()>> unread;
    const std::scoped_lock lock(slot_->mutex);
    slot_->io = nullptr;
    unread.swap(slot_->letters);
  }

  asio::io_context& io() { return io_; }
  Mailbox mailbox() const { return Mailbox(slot_); }
  void post(std::function<void()> callback) { posted_.push_back(std::move(callback)); }

  template <class Prepare>
  Handle add(std::function<void()> callback, const Prepare& prepare) {
    auto waiter = std::make_unique<Waiter>();
    waiter->callback = std::make_shared<std::function<void()>>(std::move(callback));
    prepare(*waiter);
    const std::uint64_t id = ++last_id_;
    arm(id, *waiter);
    waiters_.emplace(id, std::move(waiter));
    return Handle([weak = weak_from_this(), id] {
      if (const auto core = weak.lock()) core->remove(id);
    });
  }

  Handle watch(int descriptor, AsioDescriptor::wait_type direction, std::function<void()> callback) {
    return add(std::move(callback), [&](Waiter& waiter) {
      waiter.direction = direction;
      waiter.borrowed = borrowed_[descriptor].lock();
      if (!waiter.borrowed) borrowed_[descriptor] = waiter.borrowed = std::make_shared<Borrowed>(io_, descriptor);
    });
  }

  Handle after(Duration delay, bool housekeeping, std::function<void()> callback) {
    return add(std::move(callback), [&](Waiter& waiter) {
      waiter.housekeeping = housekeeping;
      if (stopped_at_) {
        waiter.due = *stopped_at_ + delay;
      } else {
        waiter.timer.emplace(io_.get_executor(), delay);
      }
    });
  }

  Duration now() const { return stopped_at_ ? *stopped_at_ : SteadyClock::now().time_since_epoch(); }
  void set_clock(Duration time) { stopped_at_ = time; }
  std::optional<Duration> next_timer() const { return time_to_first(stopped_timers_); }
  std::optional<Duration> next_deadline() const { return time_to_first(stopped_deadlines_); }

  bool poll(Duration limit) {
    const bool had_posts = run_posted();
    gather();
    if (!had_posts && limit > 0s) {
      const auto deadline = SteadyClock::now() + within_a_year(limit);
      while (ready_.empty() && mail_.empty() && io_.run_one_until(deadline) > 0) gather();
    }
    const bool had_events = !ready_.empty() || !mail_.empty();
    while (!mail_.empty()) take_first(mail_)();
    while (!ready_.empty()) run(take_first(ready_));
    return had_posts || had_events;
  }

 private:
  using StoppedTimers = std::set<std::pair<Duration, std::uint64_t>>;

  std::optional<Duration> time_to_first(const StoppedTimers& timers) const {
    if (timers.empty()) return std::nullopt;
    return std::max<Duration>(timers.begin()->first - now(), 0s);
  }

  template <class T>
  static T take_first(std::deque<T>& queue) {
    T first = std::move(queue.front());
    queue.pop_front();
    return first;
  }

  bool run_posted() {
    const std::size_t due = posted_.size();
    for (std::size_t done = 0; done < due; ++done) take_first(posted_)();
    return due > 0;
  }

  void gather() {
    for (const std::uint64_t id : std::exchange(to_arm_, {})) {
      if (const auto found = waiters_.find(id); found != waiters_.end()) arm(id, *found->second);
    }
    io_.poll();
    while (next_timer() == Duration())
      ready_.push_back(stopped_timers_.extract(stopped_timers_.begin()).value().second);
    const std::scoped_lock lock(slot_->mutex);
    for (auto& letter : slot_->letters) mail_.push_back(std::move(letter));
    slot_->letters.clear();
  }

  void arm(std::uint64_t id, Waiter& waiter) {
    // Any other error means that the next read or write has something to say.
    const auto note = [this, id](const boost::system::error_code& error, int /*signal*/ = 0) {
      if (error != asio::error::operation_aborted) ready_.push_back(id);
    };
    if (waiter.timer) waiter.timer->async_wait(note);
    if (waiter.due) stopped_timers_.emplace(*waiter.due, id);
    if (waiter.due && !waiter.housekeeping) stopped_deadlines_.emplace(*waiter.due, id);
    if (waiter.signal) waiter.signal->async_wait(note);
    if (waiter.borrowed) waiter.borrowed->descriptor.async_wait(waiter.direction, note);
  }

  void run(std::uint64_t id) {
    const auto found = waiters_.find(id);
    if (found == waiters_.end()) return;
    const auto callback = found->second->callback;
    if (found->second->timer || found->second->due) {
      remove(id);
    } else {
      to_arm_.push_back(id);
    }
    (*callback)();
  }

  void remove(std::uint64_t id) {
    // Out of the table first: what its callback holds may drop other handles.
    const auto removed = waiters_.extract(id);
    if (!removed || !removed.mapped()->due) return;
    for (StoppedTimers* timers : {&stopped_timers_, &stopped_deadlines_}) timers->erase({*removed.mapped()->due, id});
  }

  asio::io_context io_{1};
  asio::executor_work_guard<IoExecutor> never_out_of_work_{io_.get_executor()};
  std::shared_ptr<Mailbox::Slot> slot_ = std::make_shared<Mailbox::Slot>();
  std::unordered_map<int, std::weak_ptr<Borrowed>> borrowed_;
  std::unordered_map<std::uint64_t, std::unique_ptr<Waiter>> waiters_;
  std::optional<Duration> stopped_at_;
  StoppedTimers stopped_timers_;
  StoppedTimers stopped_deadlines_;
  std::uint64_t last_id_ = 0;
  std::vector<std::uint64_t> to_arm_;
  std::deque<std::uint64_t> ready_;
  std::deque<std::function<void()>> posted_;
  std::deque<std::function<void()>> mail_;
};

Reactor::Reactor() : core_(std::make_shared<Core>()) { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

Reactor::~Reactor() = default;

bool Reactor::poll(Duration limit) { return core_->poll(limit); }

bool Reactor::poll_until(const std::function<bool()>& done, Duration limit) {
  const auto deadline = SteadyClock::now() + within_a_year(limit);
  while (!done()) {
    const Duration left = deadline - SteadyClock::now();
    if (left <= 0s) return false;
    poll(left);
  }
  return true;
}

void Reactor::post(std::function<void()> callback) { core_->post(std::move(callback)); }

Mailbox Reactor::mailbox() const { return core_->mailbox(); }

Duration Reactor::now() const { return core_->now(); }

void Reactor::stop_clock() { core_->set_clock(now()); }

void Reactor::advance_clock(Duration length) { core_->set_clock(now() + length); }

std::optional<Duration> Reactor::next_timer() const { return core_->next_timer(); }

std::optional<Duration> Reactor::next_deadline() const { return core_->next_deadline(); }

Handle Reactor::after(Duration delay, std::function<void()> callback) {
  return core_->after(within_a_year(delay), false, std::move(callback));
}

Handle Reactor::after_idling(Duration delay, std::function<void()> callback) {
  return core_->after(within_a_year(delay), true, std::move(callback));
}

Handle Reactor::on_readable(int descriptor, std::function<void()> callback) {
  return core_->watch(descriptor, AsioDescriptor::wait_read, std::move(callback));
}

Handle Reactor::on_writable(int descriptor, std::function<void()> callback) {
  return core_->watch(descriptor, AsioDescriptor::wait_write, std::move(callback));
}

Handle Reactor::on_signal(int signal, std::function<void()> callback) {
  return core_->add(std::move(callback),
                    [&](Waiter& waiter) { waiter.signal.emplace(core_->io().get_executor(), signal); });
}

}  // namespace fauxlet::wire
