#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// Must come before any other use of gRPC, which a process that needs none thereby never starts.
void start_grpc();

grpc::ByteBuffer to_buffer(const std::string& bytes);
std::string from_buffer(const grpc::ByteBuffer& buffer);

/// Brings what a completion queue reports to the reactor's thread. Its own thread touches nothing but the tags.
class Completions {
 public:
  using Handler = std::function<void(bool ok)>;

  Completions(Reactor& reactor, grpc::CompletionQueue& queue);
  Completions(const Completions&) = delete;
  Completions& operator=(const Completions&) = delete;
  /// Waits for the operations under way, so cancel them first. Their handlers are dropped.
  ~Completions();

  /// The tag for one operation. The handler is kept until it has run, and with it what the operation writes to.
  void* tag(Handler handler);

 private:
  using Pending = std::map<void*, std::unique_ptr<Handler>>;

  grpc::CompletionQueue& queue_;
  std::shared_ptr<Pending> pending_ = std::make_shared<Pending>();
  std::thread thread_;
};

}  // namespace fauxlet::wire
