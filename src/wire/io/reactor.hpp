#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "fauxlet/core/time.hpp"
#include "src/wire/io/supervisor.hpp"

namespace fauxlet::wire {

/// Keeps a wait or a call alive. Dropping it ends that at once, and its callbacks never run again. It may be dropped
/// inside its own callback, and after its reactor is gone.
class [[nodiscard]] Handle {
 public:
  Handle() = default;
  explicit Handle(std::function<void()> release) : release_(std::move(release)) {}
  Handle(Handle&& other) noexcept : release_(std::exchange(other.release_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(release_, other.release_);
    return *this;
  }
  ~Handle() { reset(); }

  /// True until it is reset, even if its timer has fired.
  explicit operator bool() const { return static_cast<bool>(release_); }
  void reset() {
    if (release_) std::exchange(release_, nullptr)();
  }

 private:
  std::function<void()> release_;
};

/// The one way into a reactor from another thread. Copies are one mailbox.
class Mailbox {
 public:
  /// Runs the callback on the reactor's thread, in the order posted; once the reactor is gone, drops it.
  void post(std::function<void()> callback) const;

 private:
  friend class Reactor;
  struct Slot;
  explicit Mailbox(std::shared_ptr<Slot> slot) : slot_(std::move(slot)) {}

  std::shared_ptr<Slot> slot_;
};

/// Waits for descriptors, signals, timers and mail on one thread. Callbacks run only inside `poll`, never inside the
/// call that registers them, and their exceptions leave through `poll`. Making one ignores SIGPIPE in this process.
class Reactor {
 public:
  Reactor();
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  /// Waits until something is ready or `limit` has passed, then runs what is ready. False if nothing was.
  /// With a limit of zero it costs about one system call. Never call it from a callback.
  bool poll(Duration limit);
  /// Polls until `done` holds. False if `limit` passed first.
  bool poll_until(const std::function<bool()>& done, Duration limit);

  /// Runs the callback in the next poll, in the order posted.
  void post(std::function<void()> callback);
  Mailbox mailbox() const;

  /// The clock of `after`, which is the steady clock until it is stopped. Stop it before any timer is set; it then
  /// moves only by `advance_clock`, while the limit of a poll stays real.
  Duration now() const;
  void stop_clock();
  void advance_clock(Duration length);
  /// How far a stopped clock must advance for a timer to be due, or for one that is not housekeeping.
  std::optional<Duration> next_timer() const;
  std::optional<Duration> next_deadline() const;

  /// Every child that is started on this reactor goes through it. Null restores the plain one.
  void set_supervisor(Supervisor* supervisor) { supervisor_ = supervisor; }
  Supervisor& supervisor() { return supervisor_ != nullptr ? *supervisor_ : plain_supervisor_; }

  /// Once, by this reactor's clock.
  Handle after(Duration delay, std::function<void()> callback);
  /// The same for housekeeping, such as closing an idle connection, where nobody awaits an answer.
  Handle after_idling(Duration delay, std::function<void()> callback);
  /// In every poll while a read would not block, its end included. The descriptor becomes non-blocking. It may have
  /// one handle for each direction; drop them before it is closed.
  Handle on_readable(int descriptor, std::function<void()> callback);
  Handle on_writable(int descriptor, std::function<void()> callback);
  /// Each time that the signal comes. With its last handle the signal gets its default action back.
  Handle on_signal(int signal, std::function<void()> callback);

 private:
  class Core;
  std::shared_ptr<Core> core_;
  Supervisor plain_supervisor_;
  Supervisor* supervisor_ = nullptr;
};

}  // namespace fauxlet::wire
