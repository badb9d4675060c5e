#pragma once

#include <string>
#include <vector>

#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver::http {

/// An event as a watch sends it, with its newline.
std::string event_line(kube::WatchEvent::Type type, const Json& object);

/// The lines of the latest changes, so that each is written once however many watch it.
class EventLines {
 public:
  /// For an object that was added, modified or deleted. Good until the next call.
  const std::string& line_of(const kube::WatchEvent& event);

 private:
  struct Line {
    kube::WatchEvent::Type type = kube::WatchEvent::Type::Error;
    std::string resource_version;
    std::string api_version;
    std::string text;
  };

  std::vector<Line> lines_;
};

}  // namespace fauxlet::fakes::apiserver::http
