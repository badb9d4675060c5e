#include "fakes/runtime/sandbox/relay.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr std::size_t kMostUnsentBytes = std::size_t{256} << 10U;

}  // namespace

Relay::Relay(wire::Reactor& reactor, wire::Descriptor one, wire::Descriptor other, std::function<void()> on_done)
    : on_done_(std::move(on_done)) {
  sides_[0].stream.emplace(reactor, std::move(one), handlers_for(sides_[0], sides_[1]));
  sides_[1].stream.emplace(reactor, std::move(other), handlers_for(sides_[1], sides_[0]));
}

wire::Stream::Handlers Relay::handlers_for(Side& side, Side& other) {
  const auto pass_on = [&side, &other](std::string_view bytes) {
    other.stream->write(bytes);
    if (other.stream->unsent() > kMostUnsentBytes) side.stream->pause();
  };
  const auto end = [this, &side, &other](const Result<>& how) {
    side.ended = true;
    other.stream->end();
    if (!how) other.stream->flush();
    finish_if_over(!how);
  };
  const auto ask_for_more = [this, &other] {
    other.stream->resume();
    finish_if_over(false);
  };
  return {pass_on, end, ask_for_more};
}

void Relay::finish_if_over(bool failed) {
  const auto is_over = [](const Side& side) { return side.ended && side.stream->unsent() == 0; };
  if (failed || std::ranges::all_of(sides_, is_over)) std::exchange(on_done_, nullptr)();
}

}  // namespace fauxlet::fakes::runtime::sandbox
