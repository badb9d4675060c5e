#include "fakes/host/real/notifier.hpp"

#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "fakes/host/real/confined_root.hpp"

namespace fauxlet::fakes::host {

namespace {

/// Closing a file is no change: one that is closed only after its rename would seem to be overwritten in place.
constexpr std::uint32_t kChanges = IN_CREATE | IN_DELETE | IN_MODIFY | IN_MOVE | IN_EXCL_UNLINK;
constexpr std::size_t kEventBufferSize = 16384;

}  // namespace

Result<std::shared_ptr<Notifier>> Notifier::of(wire::Reactor& reactor) {
  static std::map<const wire::Reactor*, std::weak_ptr<Notifier>> notifiers;
  std::erase_if(notifiers, [](const auto& entry) { return entry.second.expired(); });
  if (auto shared = notifiers[&reactor].lock()) return shared;

  wire::Descriptor inotify(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  if (!inotify) return Error{"cannot watch files (see fs.inotify.max_user_instances): " + last_failure().message};
  auto made = std::make_shared<Notifier>(reactor, std::move(inotify));
  notifiers[&reactor] = made;
  return made;
}

Notifier::Notifier(wire::Reactor& reactor, wire::Descriptor inotify)
    : inotify_(std::move(inotify)), readable_(reactor.on_readable(inotify_.get(), [this] { drain(); })) {}

Result<int> Notifier::watch(const wire::Descriptor& directory, Handler handler) {
  const int number = ::inotify_add_watch(inotify_.get(), proc_path(directory).c_str(), kChanges | IN_ONLYDIR);
  if (number < 0) return errno == ENOSPC ? Error{"fs.inotify.max_user_watches is too low"} : last_failure();
  handlers_.insert_or_assign(number, std::move(handler));
  return number;
}

void Notifier::unwatch(int number) {
  if (handlers_.erase(number) > 0) ::inotify_rm_watch(inotify_.get(), number);
}

void Notifier::drain() {
  // What is queued now, and no more: a program that never stops writing must not hold the world up.
  int queued = 0;
  if (::ioctl(inotify_.get(), FIONREAD, &queued) != 0) queued = 0;
  for (auto left = static_cast<std::size_t>(queued); left > 0;) {
    const std::size_t got = read_events();
    if (got == 0) break;
    left -= std::min(left, got);
  }
  while (!pending_.empty()) {
    const Event event = std::move(pending_.front());
    pending_.pop_front();
    hand_out(event);
  }
}

std::size_t Notifier::read_events() {
  std::array<char, kEventBufferSize> buffer{};
  const ssize_t got = ::read(inotify_.get(), buffer.data(), buffer.size());
  if (got <= 0) return 0;
  const auto size = static_cast<std::size_t>(got);
  for (std::size_t at = 0; at + sizeof(inotify_event) <= size;) {
    inotify_event head{};
    std::memcpy(&head, buffer.data() + at, sizeof head);
    at += sizeof head;
    pending_.push_back({head.wd, head.mask, std::string(buffer.data() + at, ::strnlen(buffer.data() + at, head.len))});
    at += head.len;
  }
  return size;
}

void Notifier::hand_out(const Event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0) {
    for (const auto& [number, handler] : std::map(handlers_)) {
      if (handlers_.contains(number)) handler(event.mask, "");
    }
    return;
  }
  const auto found = handlers_.find(event.watch);
  if (found == handlers_.end() || event.name.empty()) return;
  const Handler handler = found->second;
  handler(event.mask, event.name);
}

}  // namespace fauxlet::fakes::host
