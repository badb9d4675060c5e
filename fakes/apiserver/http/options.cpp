#include "fakes/apiserver/http/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

using kube::Verb;

constexpr std::size_t kLongestManager = 128;

kube::ApiResult<> refuse_options(const FieldErrors& errors, std::string_view kind) {
  if (errors.empty()) return {};
  return errors.to_api_error("meta.k8s.io", kind, "");
}

bool is_control_character(unsigned char letter) { return letter < ' ' || letter == '\x7f'; }

void read_field_manager(const Visit& visit, kube::Request& request, FieldErrors& errors) {
  const FieldPath path("fieldManager");
  const bool applies = request.verb == Verb::Patch && request.patch_type == kube::PatchType::Apply;
  std::string& manager = request.field_manager;
  manager = visit.query().get("fieldManager");
  if (manager.size() > kLongestManager) errors.too_long(path, kLongestManager);
  if (std::ranges::any_of(manager, is_control_character)) errors.invalid(path, manager, "invalid character");
  if (manager.empty() && applies) errors.required(path, "is required for apply patch");
  if (manager.empty()) {
    const std::string_view agent = visit.header("User-Agent");
    manager = agent.substr(0, std::min(agent.find('/'), kLongestManager));
  }
  if (request.verb != Verb::Patch || !visit.query().has("force")) return;
  request.force = visit.flag("force");
  if (!applies) errors.forbidden(FieldPath("force"), "may not be specified for non-apply patch");
}

kube::ApiResult<> read_write_options(const Visit& visit, kube::Request& request) {
  FieldErrors errors;
  read_field_manager(visit, request, errors);
  const std::vector<std::string> dry_run = visit.query().all("dryRun");
  request.dry_run = !dry_run.empty();
  if (std::ranges::any_of(dry_run, [](const std::string& stage) { return stage != "All"; })) {
    errors.not_supported(FieldPath("dryRun"), Json::list_from(dry_run), {"All"});
  }

  const std::string_view validation = visit.query().get("fieldValidation");
  if (validation == "Strict") {
    request.field_validation = kube::FieldValidation::Strict;
  } else if (validation == "Ignore") {
    request.field_validation = kube::FieldValidation::Ignore;
  } else if (!validation.empty() && validation != "Warn") {
    errors.not_supported(FieldPath("fieldValidation"), validation, {"", "Ignore", "Strict", "Warn"});
  }
  if (request.verb == Verb::Create) return refuse_options(errors, "CreateOptions");
  return refuse_options(errors, request.verb == Verb::Update ? "UpdateOptions" : "PatchOptions");
}

/// The query counts only if there is no body.
kube::ApiResult<> read_deletion_query(const Visit& visit, Json& options) {
  if (!options.is_null()) return {};
  const wire::http::Query& query = visit.query();
  const auto grace = integer_option(visit, "gracePeriodSeconds");
  if (!grace) return grace.error();
  if (const auto seconds = *grace) options.set("gracePeriodSeconds", *seconds);
  if (query.has("propagationPolicy")) options.set("propagationPolicy", query.get("propagationPolicy"));
  if (query.has("orphanDependents")) options.set("orphanDependents", visit.flag("orphanDependents"));
  if (query.has("dryRun")) options.set("dryRun", Json::list_from(query.all("dryRun")));
  for (const char* member : {"uid", "resourceVersion"}) {
    if (query.has(member)) options.set_at({"preconditions", member}, query.get(member));
  }
  return {};
}

void check_watch_options(const kube::Request& request, FieldErrors& errors) {
  const FieldPath path("resourceVersionMatch");
  const std::string& match = request.body["resourceVersionMatch"].str();
  const bool streams = request.body.has("sendInitialEvents");
  if (streams && match != "NotOlderThan") {
    errors.forbidden(path, "sendInitialEvents requires setting resourceVersionMatch to NotOlderThan");
  }
  if (match.empty()) return;
  if (!streams) {
    errors.forbidden(path, "resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided");
  }
  if (match != "NotOlderThan") errors.not_supported(path, match, {"NotOlderThan"});
}

void check_list_options(const kube::Request& request, FieldErrors& errors) {
  const FieldPath path("resourceVersionMatch");
  if (request.body.has("sendInitialEvents")) {
    errors.forbidden(FieldPath("sendInitialEvents"), "sendInitialEvents is forbidden for list");
  }
  const std::string& match = request.body["resourceVersionMatch"].str();
  if (match.empty()) return;
  if (request.resource_version.empty()) {
    errors.forbidden(path, "resourceVersionMatch is forbidden unless resourceVersion is provided");
  }
  if (match != "Exact" && match != "NotOlderThan") errors.not_supported(path, match, {"Exact", "NotOlderThan", ""});
  if (match == "Exact" && request.resource_version == "0") {
    errors.forbidden(path, R"(resourceVersionMatch "exact" is forbidden for resourceVersion "0")");
  }
}

kube::ApiResult<> read_list_options(const Visit& visit, kube::Request& request) {
  const wire::http::Query& query = visit.query();
  const auto limit = integer_option(visit, "limit");
  const auto timeout = integer_option(visit, "timeoutSeconds");
  if (!limit || !timeout) return (limit ? timeout : limit).error();
  request.limit = limit->value_or(0);
  request.continue_token = query.get("continue");
  request.resource_version = query.get("resourceVersion");
  if (const auto seconds = *timeout) request.body.set("timeoutSeconds", *seconds);
  for (const char* name : {"sendInitialEvents", "allowWatchBookmarks"}) {
    if (query.has(name)) request.body.set(name, visit.flag(name));
  }

  FieldErrors errors;
  if (const std::string_view match = query.get("resourceVersionMatch"); !match.empty()) {
    request.body.set("resourceVersionMatch", match);
    if (!request.continue_token.empty()) {
      errors.forbidden(FieldPath("resourceVersionMatch"),
                       "resourceVersionMatch is forbidden when continue is provided");
    }
  }
  (request.verb == Verb::Watch ? check_watch_options : check_list_options)(request, errors);
  return refuse_options(errors, "ListOptions");
}

}  // namespace

kube::ApiResult<> read_options(const Visit& visit, kube::Request& request) {
  switch (request.verb) {
    case Verb::Get:
      request.resource_version = visit.query().get("resourceVersion");
      return {};
    case Verb::List:
    case Verb::Watch:
      return read_list_options(visit, request);
    case Verb::Delete:
      return read_deletion_query(visit, request.body);
    case Verb::DeleteCollection: {
      const auto limit = integer_option(visit, "limit");
      if (!limit) return limit.error();
      request.limit = limit->value_or(0);
      return read_deletion_query(visit, request.body);
    }
    default:
      return read_write_options(visit, request);
  }
}

kube::ApiResult<std::optional<std::int64_t>> integer_option(const Visit& visit, std::string_view name) {
  if (!visit.query().has(name)) return std::nullopt;
  const std::string_view text = visit.query().get(name);
  if (const std::optional<std::int64_t> number = parse_integer(text)) return number;
  return refusal::bad_request(fmt::format("the parameter {} must be an integer, not {}", name, quote(text)));
}

}  // namespace fauxlet::fakes::apiserver::http
