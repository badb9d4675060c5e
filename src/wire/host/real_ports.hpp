#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/ports.hpp"
#include "fauxlet/real/program.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// "127.0.0.1:8080", "[::1]:0" or ":8080".
Result<PortBinding> parse_bind_address(std::string_view text);

/// A port whose subscription is dropped answers nothing more, and is closed within a second or at the next `listen`.
class RealPorts final : public Ports {
 public:
  RealPorts(Reactor& reactor, Executor& executor, PortOptions options);
  RealPorts(const RealPorts&) = delete;
  RealPorts& operator=(const RealPorts&) = delete;
  ~RealPorts() override;

  Result<Subscription> listen(int port, PortService service) override;

 private:
  struct Listener;

  void tend();
  void renew_certificate(Listener& listener);

  Reactor& reactor_;
  Executor& executor_;
  PortOptions options_;
  std::list<std::unique_ptr<Listener>> listeners_;
  Timer next_tending_;
};

}  // namespace fauxlet::wire
