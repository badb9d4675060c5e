#include "src/wire/grpc/completions.hpp"

#include <grpc/grpc.h>
#include <grpc/support/log.h>

#include <cstdlib>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

namespace fauxlet::wire {

void start_grpc() {
  // It is never shut down: that would end and start its threads around every probe.
  static std::once_flag once;
  std::call_once(once, [] {
    // Each failure also reaches a caller, as a status.
    if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
    grpc_init();
  });
}

grpc::ByteBuffer to_buffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string from_buffer(const grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  std::ignore = buffer.Dump(&slices);
  std::string bytes;
  for (const grpc::Slice& slice : slices) bytes.append(slice.begin(), slice.end());
  return bytes;
}

Completions::Completions(Reactor& reactor, grpc::CompletionQueue& queue)
    : queue_(queue), thread_([&queue, mailbox = reactor.mailbox(), weak = std::weak_ptr(pending_)] {
        void* tag = nullptr;
        bool ok = false;
        while (queue.Next(&tag, &ok)) {
          mailbox.post([weak, tag, ok] {
            if (const auto pending = weak.lock()) (*pending->extract(tag).mapped())(ok);
          });
        }
      }) {}

Completions::~Completions() {
  queue_.Shutdown();
  thread_.join();
}

void* Completions::tag(Handler handler) {
  auto kept = std::make_unique<Handler>(std::move(handler));
  void* tag = kept.get();
  pending_->emplace(tag, std::move(kept));
  return tag;
}

}  // namespace fauxlet::wire
