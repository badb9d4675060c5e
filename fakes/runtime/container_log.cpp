#include "fakes/runtime/container_log.hpp"

#include <algorithm>
#include <utility>

namespace fauxlet::fakes::runtime {

void ContainerLog::write(Time now, std::string_view bytes) {
  for (const Follower& follower : followers_) {
    if (follower.token.active() && follower.reader.on_bytes) follower.reader.on_bytes(bytes);
  }
  while (!bytes.empty()) {
    const std::size_t length = std::min({bytes.find('\n'), bytes.size(), kLongestLine - unfinished_.size()});
    unfinished_ += bytes.substr(0, length);
    bytes.remove_prefix(length);
    if (bytes.empty()) return;
    if (bytes.front() == '\n') bytes.remove_prefix(1);
    complete_line(now);
  }
}

void ContainerLog::complete_line(Time now) {
  std::erase_if(followers_, [](const Follower& follower) { return !follower.token.active(); });
  for (const Follower& follower : followers_) {
    if (follower.token.active() && follower.reader.on_line) follower.reader.on_line(now, unfinished_);
  }
  // Empty lines take room too.
  const auto size_of = [](const Line& line) { return line.text.size() + sizeof line; };
  bytes_ += size_of(lines_.emplace_back(Line{now, std::exchange(unfinished_, {})}));
  if (bytes_ <= kMostBytes) return;
  auto kept = lines_.begin();
  while (bytes_ > kMostBytes / 2) bytes_ -= size_of(*kept++);
  lines_.erase(lines_.begin(), kept);
}

void ContainerLog::end(Time now) {
  if (!unfinished_.empty()) complete_line(now);
  ended_ = true;
  for (const Follower& follower : std::exchange(followers_, {})) {
    if (follower.token.active() && follower.reader.on_end) follower.reader.on_end();
    follower.token.finish();
  }
}

std::string ContainerLog::text() const {
  std::string all;
  for (const Line& line : lines_) all.append(line.text).push_back('\n');
  return all;
}

Subscription ContainerLog::read(bool following, LogReader reader) {
  for (const Line& line : lines_) reader.on_line(line.written, line.text);
  return following ? follow(std::move(reader)) : Subscription();
}

Subscription ContainerLog::follow(LogReader reader) {
  if (ended_) return {};
  auto following = Subscription::open();
  followers_.push_back({following.token(), std::move(reader)});
  return following;
}

}  // namespace fauxlet::fakes::runtime
