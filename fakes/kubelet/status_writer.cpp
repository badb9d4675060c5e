#include "fakes/kubelet/status_writer.hpp"

#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/text.hpp"
#include "src/core/merge_diff.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr int kConflictsInARow = 5;

std::int64_t version_of(const kube::Object& object) { return parse_integer(object.resource_version()).value_or(0); }

}  // namespace

bool StatusWriter::adopt(const kube::Object& object) {
  if (object.uid() != object_.uid() || version_of(object) <= version_of(object_)) return false;
  object_ = object;
  return true;
}

void StatusWriter::observe(const kube::Object& object) {
  if (!adopt(object) || !wanted_ || abandoned_ || repair_.active()) return;
  if (object_.status() == accepted_ || object_.status() == wanted_(object_)) return;
  repair_ = context_.executor.after(kStatusRepairPeriod, Wait::Deadline, [this] { start(); });
}

void StatusWriter::abandon() {
  abandoned_ = true;
  repair_.cancel();
}

void StatusWriter::want(Wanted wanted) {
  wanted_ = std::move(wanted);
  start();
}

Task<> StatusWriter::flushed() {
  while (working_) co_await idle_.wait();
}

void StatusWriter::start() {
  dirty_ = true;
  if (!std::exchange(working_, true)) context_.executor.spawn(work(shared_from_this()));
}

Task<> StatusWriter::work(std::shared_ptr<StatusWriter> self) {
  int failures = 0;
  while (self->dirty_ && !self->abandoned_) {
    self->dirty_ = false;
    const bool written = co_await self->write();
    failures = written ? 0 : failures + 1;
    if (written) continue;
    self->dirty_ = true;
    co_await sleep(self->context_.executor, kApiBackOff.after(failures), Wait::Retry);
  }
  self->working_ = false;
  self->idle_.notify();
}

Task<bool> StatusWriter::write() {
  for (int attempt = 0; attempt < kConflictsInARow && !abandoned_; ++attempt) {
    Json changes = merge_patch_between(object_.status(), wanted_(object_));
    if (changes.empty()) co_return true;

    // Lists are replaced whole, so the patch holds only for the version that it was made from.
    const Json version = Json::map({{"resourceVersion", object_.resource_version()}});
    Json patch = Json::map({{"metadata", version}, {"status", std::move(changes)}});
    const auto stored =
        co_await context_.api.patch_status(resource_, object_.key(), kube::PatchType::Merge, std::move(patch));
    if (stored) {
      adopt(*stored);
      accepted_ = stored->status();
      if (object_.status() == accepted_) repair_.cancel();
      co_return true;
    }
    if (!stored.error().conflict() && !stored.error().not_found()) {
      context_.executor.log("cannot write the status of " + object_.key().str() + ": " + stored.error().message);
      co_return false;
    }
    const bool current = co_await reread();
    if (!current) co_return false;
  }
  co_return abandoned_;
}

Task<bool> StatusWriter::reread() {
  const auto stored = co_await context_.api.get(resource_, object_.key());
  if (!stored && !stored.error().not_found()) co_return false;
  if (stored && stored->uid() == object_.uid()) {
    adopt(*stored);
  } else {
    abandon();
  }
  co_return true;
}

}  // namespace fauxlet::fakes::kubelet
