#include "fakes/apiserver/http/watch.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "fakes/apiserver/http/shapes.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr Duration kBookmarkPeriod = 1min;
/// A last bookmark comes this long before a watch's time is up.
constexpr Duration kLastBookmarkLead = 2s;

/// Its exchange holds it while that is open.
class WatchStream {
 public:
  WatchStream(const Visit& visit, const ServedPointer& served)
      : front_(visit.front), exchange_(visit.exchange), served_(served), shaper_(visit, served) {}

  Subscription::Token token() const { return subscription_.token(); }

  void keep_time(const Json& options, bool with_bookmarks) {
    if (const std::int64_t seconds = options["timeoutSeconds"].integer(); seconds != 0) {
      const Duration limit = from_seconds(std::max<std::int64_t>(seconds, 0));
      last_bookmark_ = front_.executor().now() + limit - kLastBookmarkLead;
      // Not a Deadline: a cluster is at rest however long its clients mean to watch.
      timeout_ = front_.executor().after(limit, Wait::Periodic, [this] { end(); });
    }
    if (with_bookmarks) await_bookmark();
  }

  void send(const kube::WatchEvent& event) {
    using Type = kube::WatchEvent::Type;
    const Json& object = event.object.json();
    if (event.type == Type::Error) {
      if (object["code"].integer() == 0) exchange_->abort();
      // A watch whose definition is gone just ends.
      if (object["code"].integer() != 404) exchange_->write(event_line(event.type, object));
      end();
    } else if (event.type == Type::Bookmark) {
      exchange_->write(event_line(event.type, shaper_.bookmark(object)));
    } else if (shaper_.keeps_objects_whole()) {
      exchange_->write(front_.event_lines.line_of(event));
    } else {
      Json shown = shaper_.object(object);
      // A table's columns are sent once.
      if (std::exchange(has_sent_object_, true) && shown.has("rows")) shown.set("columnDefinitions", nullptr);
      exchange_->write(event_line(event.type, shown));
    }
  }

 private:
  void await_bookmark() {
    const Time now = front_.executor().now();
    if (now >= last_bookmark_) return;
    bookmark_ = front_.executor().after(std::min(now + kBookmarkPeriod, last_bookmark_) - now, Wait::Periodic, [this] {
      send(bookmark_event(*served_, front_.backend.store.version()));
      await_bookmark();
    });
  }

  void end() {
    subscription_.cancel();
    bookmark_.cancel();
    exchange_->end();
  }

  FrontState& front_;
  std::shared_ptr<wire::http::Exchange> exchange_;
  ServedPointer served_;
  Shaper shaper_;
  Subscription subscription_ = Subscription::open();
  Time last_bookmark_ = Time::max();
  bool has_sent_object_ = false;
  Timer timeout_;
  Timer bookmark_;
};

/// What is refused with an HTTP status. The rest, such as a version that is too old, comes as an event.
kube::ApiResult<> check_watch(const Served& served, const kube::Request& request) {
  if (!served.stored || served.read_only || !request.subresource.empty()) return refusal::wrong_method();
  if (const auto filter = Filter::parse(request.key.ns, request.selection, *served.rules); !filter) {
    return filter.error();
  }
  if (request.resource_version.empty() || parse_integer(request.resource_version).value_or(-1) >= 0) return {};
  return refusal::bad_request("invalid resource version: " + quote(request.resource_version));
}

}  // namespace

kube::ApiResult<> serve_watch(Visit& visit, const ServedPointer& served, const kube::Request& request) {
  if (auto checked = check_watch(*served, request); !checked) return checked;
  if (!served->warning.empty()) visit.warnings.push_back(served->warning);
  visit.exchange->begin(200, visit.reply_headers(kJsonType));

  const auto stream = std::make_shared<WatchStream>(visit, served);
  visit.exchange->on_closed([stream] {});
  // On a route, or behind a conversion webhook, a bookmark from here could overtake events.
  stream->keep_time(request.body, request.body["allowWatchBookmarks"].boolean() && !visit.route && !served->conversion);
  kube::WatchHandler handler = [weak = std::weak_ptr(stream)](const kube::WatchEvent& event) {
    if (const auto open = weak.lock()) open->send(event);
  };
  if (visit.route) {
    visit.route->watch(request, visit.user, stream->token(), std::move(handler));
  } else {
    visit.front.server.watch(request, visit.user, stream->token(), std::move(handler));
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
