#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::fakes::host {

/// One inotify instance for all the nodes of a world, since a user may have as few as 128.
class Notifier {
 public:
  /// Gets inotify's mask and the name of the entry. After IN_Q_OVERFLOW anything may have changed.
  using Handler = std::function<void(std::uint32_t mask, const std::string& name)>;

  static Result<std::shared_ptr<Notifier>> of(wire::Reactor& reactor);
  Notifier(wire::Reactor& reactor, wire::Descriptor inotify);

  /// Gives the watch's number. A later watch of the same directory replaces this one.
  Result<int> watch(const wire::Descriptor& directory, Handler handler);
  void unwatch(int number);
  /// Hands out all that has happened so far, in order. Handlers may call anything here.
  void drain();

 private:
  struct Event {
    int watch = 0;
    std::uint32_t mask = 0;
    std::string name;
  };

  /// Gives the number of bytes read.
  std::size_t read_events();
  void hand_out(const Event& event);

  wire::Descriptor inotify_;
  wire::Handle readable_;
  std::map<int, Handler> handlers_;
  std::deque<Event> pending_;
};

}  // namespace fauxlet::fakes::host
