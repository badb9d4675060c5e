#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "src/wire/io/reactor.hpp"
#include "src/wire/io/real_files.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::wire {

/// Long enough for a machine that is very busy; only a failing test waits it out.
inline constexpr Duration kPatience = 60s;

template <class T, class E>
T must(Result<T, E> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// "ok", or the failure's message.
template <class T, class E>
std::string outcome(const Result<T, E>& result) {
  return result ? "ok" : result.error().message;
}

inline void await(Reactor& reactor, const std::function<bool()>& done) {
  if (!reactor.poll_until(done, kPatience)) throw std::runtime_error("what the test waits for does not happen");
}

class ScratchFolder {
 public:
  ScratchFolder() {
    if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { static_cast<void>(RealFiles().remove(path_)); }

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return join_path(path_, name); }
  /// Gives the file's path.
  std::string write(std::string_view name, std::string content) const {
    RealFiles files;
    must(write_atomically(files, *this / name, std::move(content)));
    return *this / name;
  }

 private:
  std::string path_ = (std::filesystem::temp_directory_path() / "fauxlet-test-XXXXXX").string();
};

/// One end of a connection, which keeps all that it hears.
struct Peer {
  Peer(Reactor& its_reactor, Descriptor socket, std::unique_ptr<Transport> transport = nullptr)
      : reactor(its_reactor),
        stream(reactor, std::move(socket),
               {.on_data = [this](std::string_view bytes) { heard += bytes; },
                .on_end = [this](const Result<>& how) { ended = outcome(how); }},
               std::move(transport)) {}
  Peer(Reactor& its_reactor, int port) : Peer(its_reactor, must(connect_tcp("127.0.0.1", port))) {}

  const std::string& hear(std::string_view text) {
    await(reactor, [&] { return ended || heard.find(text) != std::string::npos; });
    return heard;
  }
  const std::string& hear_all() {
    await(reactor, [&] { return ended.has_value(); });
    return heard;
  }

  Reactor& reactor;
  std::string heard;
  std::optional<std::string> ended;
  Stream stream;
};

}  // namespace fauxlet::wire
