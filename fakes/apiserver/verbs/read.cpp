#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/forms.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

const Probe kWatchExpired("apiserver/watch-expired", "A watch started from a version that history no longer holds");

/// Where a paged list goes on.
struct PagePlace {
  std::uint64_t version = 0;
  kube::Key last;

  std::string token() const {
    // Safe in a URL.
    const std::string text = encode_base64(fmt::format("{}/{}/{}", version, last.ns, last.name));
    return replace_all(replace_all(text, "+", "-"), "/", "_");
  }

  static std::optional<PagePlace> parse(const std::string& token) {
    const auto text = decode_base64(replace_all(replace_all(token, "-", "+"), "_", "/"));
    const std::vector<std::string> parts = split(text.value_or(""), '/');
    const auto version = parts.size() == 3 ? parse_integer(parts[0]) : std::nullopt;
    if (!version || *version <= 0) return std::nullopt;
    return PagePlace{static_cast<std::uint64_t>(*version), {parts[1], parts[2]}};
  }
};

/// Zero stands for any.
kube::ApiResult<std::uint64_t> requested_version(const Call& call) {
  const std::string& text = call.request.resource_version;
  const std::optional<std::int64_t> version = text.empty() ? 0 : parse_integer(text);
  if (!version || *version < 0) return refusal::bad_request("invalid resource version: " + quote(text));
  const std::uint64_t latest = call.backend.store.version();
  const bool waits = call.request.verb == kube::Verb::Watch && !call.request.body["sendInitialEvents"].boolean();
  if (waits || std::cmp_less_equal(*version, latest)) return static_cast<std::uint64_t>(*version);
  const Json cause = Json::map({{"reason", "ResourceVersionTooLarge"}, {"message", "Too large resource version"}});
  return kube::ApiError{504, "Timeout",
                        fmt::format("Timeout: Too large resource version: {}, current: {}", *version, latest),
                        Json::map({{"causes", Json::list({cause})}, {"retryAfterSeconds", 1}})};
}

kube::ApiResult<PagePlace> page_start(const Call& call) {
  const kube::Request& request = call.request;
  const auto version = requested_version(call);
  if (!version) return version.error();
  if (request.continue_token.empty()) {
    const Json& match = request.body["resourceVersionMatch"];
    const bool exact = *version != 0 && (match == "Exact" || (match.empty() && request.limit > 0));
    if (exact && *version < call.collection().oldest_version()) {
      return refusal::expired("The resourceVersion for the provided list is too old.");
    }
    return PagePlace{exact ? *version : call.backend.store.version(), {}};
  }
  if (*version != 0) return refusal::bad_request("specifying resource version is not allowed when using continue");
  const std::optional<PagePlace> start = PagePlace::parse(request.continue_token);
  if (!start) return refusal::bad_request("invalid continue token: continue key is not valid");
  if (start->version < call.collection().oldest_version()) {
    return refusal::expired("The provided continue parameter is too old to display a consistent list result.");
  }
  return *start;
}

/// The watchers of a change are told one after another, and share one object.
kube::Object watched_object(const ServedPointer& served, const Revision& revision, bool managed_fields) {
  if (!managed_fields) return kube::Object(object_of(*served, revision, false));
  thread_local std::tuple<ServedPointer, Json, kube::Object> latest;
  auto& [version, stored, shown] = latest;
  if (version != served || !stored.shares(revision.object.json())) {
    latest = {served, revision.object.json(), kube::Object(object_of(*served, revision, true))};
  }
  return shown;
}

}  // namespace

Answer get(Call& call) {
  if (const auto version = requested_version(call); !version) return version.error();
  const Revision found = call.collection().find(call.request.key);
  if (!found) return refusal::not_found(call.served->resource, call.request.key.name);
  return call.respond(200, found);
}

Answer list(Call& call) {
  const kube::Request& request = call.request;
  const auto filter = Filter::parse(request.key.ns, request.selection, call.rules());
  if (!filter) return filter.error();
  const auto start = page_start(call);
  if (!start) return start.error();

  const std::vector<Revision> selected = start->version == call.backend.store.version()
                                             ? call.collection().select(*filter)
                                             : call.collection().select_as_of(start->version, *filter);
  const auto key_of = [](const Revision& revision) { return revision.object.key(); };
  std::span<const Revision> page(std::ranges::upper_bound(selected, start->last, {}, key_of), selected.end());

  Json metadata = Json::map({{"resourceVersion", std::to_string(start->version)}});
  if (request.limit > 0 && request.resource_version != "0" && std::cmp_greater(page.size(), request.limit)) {
    const auto limit = static_cast<std::size_t>(request.limit);
    if (!filter->has_selectors()) metadata.set("remainingItemCount", page.size() - limit);
    page = page.first(limit);
    metadata.set("continue", PagePlace{start->version, key_of(page.back())}.token());
  }
  return call.respond(200, list_of(*call.served, page, std::move(metadata), request.managed_fields));
}

kube::ApiResult<> start_watch(Call& call, Subscription::Token token, const kube::WatchHandler& handler) {
  using Type = kube::WatchEvent::Type;
  auto filter = Filter::parse(call.request.key.ns, call.request.selection, call.rules());
  if (!filter) return filter.error();
  const auto version = requested_version(call);
  if (!version) return version.error();
  Collection& collection = call.collection();
  const Json& options = call.request.body;
  const bool lists_first = options["sendInitialEvents"].boolean(*version == 0);
  if (!lists_first && *version != 0 && *version < collection.oldest_version()) {
    call.backend.platform.executor().reach(kWatchExpired);
    return refusal::expired(fmt::format("too old resource version: {} ({})", *version, collection.oldest_version()));
  }

  const std::uint64_t latest = call.backend.store.version();
  const auto awaited = static_cast<std::int64_t>(*version > latest ? *version : 0);
  const auto deliver = [handler, awaited, served = call.served, managed_fields = call.request.managed_fields](
                           Type type, const Revision& revision) {
    if (awaited > 0 && type != Type::Error && parse_integer(revision.object.resource_version()) <= awaited) return;
    handler({type, type == Type::Error ? revision.object : watched_object(served, revision, managed_fields)});
  };
  if (lists_first) {
    for (const Revision& present : collection.select(*filter)) deliver(Type::Added, present);
  }
  if (lists_first && options["allowWatchBookmarks"].boolean()) {
    kube::WatchEvent end = bookmark_event(*call.served, latest);
    end.object.set_annotation("k8s.io/initial-events-end", "true");
    handler(end);
  }
  collection.watch_from(lists_first || *version == 0 ? latest : *version,
                        {*std::move(filter), std::move(token), deliver});
  return {};
}

kube::WatchEvent bookmark_event(const Served& served, std::uint64_t version) {
  kube::Object marker(served.resource, {});
  marker.edit().set_at({"metadata", "resourceVersion"}, std::to_string(version));
  return {kube::WatchEvent::Type::Bookmark, std::move(marker)};
}

}  // namespace fauxlet::fakes::apiserver
