#include "sim/check/check_context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/steps/writes.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr Duration kShortestPause = 5ms;
constexpr Duration kLongestPause = 100ms;

}  // namespace

void CheckContext::tell(std::string line) {
  cluster().world().note("scenario", StepBegun{runner_.scenario().steps.size() + story_.size() + 1, line});
  story_.push_back({std::move(line), 0, cluster().world().elapsed()});
}

bool CheckContext::until(const std::function<bool()>& condition, Duration limit) {
  const Time deadline = runner_.now() + limit;
  for (Duration pause = kShortestPause; !condition(); pause = std::min(pause + pause / 2, kLongestPause)) {
    if (runner_.now() >= deadline) return false;
    runner_.run_until(runner_.now() + pause);
  }
  return true;
}

std::string CheckContext::in_time() const { return "within " + format_duration(target_.patience); }

void CheckContext::apply(const Json& manifest) {
  const kube::ApiResult<> applied = apply_manifest(runner_, manifest);
  if (!applied)
    give_up(fmt::format("the API server refused a {}: {}", manifest["kind"].str(), applied.error().message));
}

void CheckContext::send(kube::Request request) {
  const auto answer = runner_.send(std::move(request));
  if (!answer) give_up("the API server refused a request: " + answer.error().message);
}

void fail(std::string seen, std::vector<kube::Object> pods) {
  throw Ending{Ending::Kind::Broken, std::move(seen), std::move(pods)};
}

void give_up(std::string why, std::vector<kube::Object> pods) {
  throw Ending{Ending::Kind::Hindered, std::move(why), std::move(pods)};
}

void skip(std::string why) { throw Ending{Ending::Kind::Skipped, std::move(why), {}}; }

}  // namespace fauxlet::sim::check
