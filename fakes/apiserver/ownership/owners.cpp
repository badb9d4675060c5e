#include "fakes/apiserver/ownership/owners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <tuple>

#include "fakes/apiserver/ownership/parts.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

struct Owners::Entry {
  std::string manager;
  std::string subresource;
  bool applies = false;
  Time time;
  FieldSet fields;

  bool is(const Writer& writer, bool applying) const {
    return applies == applying && manager == writer.manager && subresource == writer.subresource;
  }
};

/// A write whose fields have not been worked out, or else the entries as they stand.
struct Owners::Note {
  std::optional<Writer> writer;
  bool applies = false;
  Json before;
  Json after;
  Owners earlier;
  int depth = 0;
  Entries entries;
};

namespace {

/// Each note keeps two versions of the object alive.
constexpr int kMostNotes = 12;

/// Without what the server sets, and what a write through this door cannot change.
FieldSet ownable(FieldSet places, const Writer& writer) {
  FieldSet metadata = places.under("f:metadata") - FieldSet::self();
  for (const char* step : {"f:name", "f:namespace", "f:uid", "f:resourceVersion", "f:generation", "f:creationTimestamp",
                           "f:selfLink", "f:managedFields"}) {
    metadata.set_under(step, {});
  }
  places.set_under("f:metadata", metadata);
  places.set_under("f:apiVersion", {});
  places.set_under("f:kind", {});
  if (writer.separate_status) places.set_under(writer.subresource == "status" ? "f:spec" : "f:status", {});
  return places - FieldSet::self();
}

constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/// What kubectl applied on the client's side, and nobody has changed since, it may take over without a conflict.
FieldSet left_by_kubectl(const Json& live, const Schema& schema) {
  const Result<Json> applied = parse_json(live["metadata"]["annotations"][kLastApplied].str());
  if (!applied) return {};
  const Difference since = difference_between(*applied, live, schema);
  return places_in(*applied, schema) - since.changed - since.removed;
}

Time whole_seconds(Time time) { return std::chrono::floor<std::chrono::seconds>(time); }

}  // namespace

Owners::Owners(Note note) : last_(std::make_shared<const Note>(std::move(note))) {}

Owners::Owners(Entries entries) : Owners(Note{.entries = std::move(entries)}) {}

Owners Owners::from_managed_fields(const Json& entries) {
  Entries read;
  for (const Json& entry : entries.items()) {
    read.push_back({entry["manager"].str(), entry["subresource"].str(), entry["operation"] == "Apply",
                    parse_time(entry["time"].str()).value_or(Time()), FieldSet::from_fields_v1(entry["fieldsV1"])});
  }
  return Owners(std::move(read));
}

Owners::Entries Owners::entries(const Schema& schema) const {
  if (!last_) return {};
  Entries entries = last_->writer ? last_->earlier.entries(schema) : last_->entries;
  if (last_->writer) take_over(entries, *last_, schema);
  std::erase_if(entries, [](const Entry& entry) { return entry.fields.empty(); });
  return entries;
}

void Owners::take_over(Entries& entries, const Note& note, const Schema& schema) {
  const Writer& writer = *note.writer;
  const Difference difference =
      note.applies ? Difference{places_in(note.after, schema), {}}
                   : difference_between(note.before.is_null() ? zero_value(schema) : note.before, note.after, schema);
  const FieldSet changed = ownable(difference.changed, writer);
  const FieldSet removed = ownable(difference.removed, writer);
  for (Entry& entry : entries) entry.fields = entry.fields - changed - removed;
  if (changed.empty()) return;

  auto own = std::ranges::find_if(entries, [&](const Entry& entry) { return entry.is(writer, note.applies); });
  if (own == entries.end()) own = entries.insert(own, {writer.manager, writer.subresource, note.applies, {}, {}});
  own->fields = own->fields | changed;
  own->time = whole_seconds(writer.time);
}

Json Owners::managed_fields(const std::string& api_version, const Schema& schema) const {
  // A write's watchers and its writer ask for the same.
  thread_local std::tuple<Owners, std::string, Json> latest;
  if (const auto& [owners, version, shown] = latest; owners.last_ == last_ && version == api_version) return shown;

  Entries sorted = entries(schema);
  std::ranges::sort(sorted, [](const Entry& left, const Entry& right) {
    return std::tie(right.applies, left.time, left.manager, left.subresource) <
           std::tie(left.applies, right.time, right.manager, right.subresource);
  });
  Json list = Json::list();
  for (const Entry& entry : sorted) {
    Json item = Json::map({{"manager", entry.manager},
                           {"operation", entry.applies ? "Apply" : "Update"},
                           {"apiVersion", api_version},
                           {"time", format_time(entry.time)},
                           {"fieldsType", "FieldsV1"},
                           {"fieldsV1", entry.fields.fields_v1()}});
    if (!entry.subresource.empty()) item.set("subresource", entry.subresource);
    list.push(std::move(item));
  }
  latest = {*this, api_version, list};
  return list;
}

bool Owners::same_as(const Owners& other, const Schema& schema) const {
  if (last_ == other.last_) return true;
  return std::ranges::is_permutation(entries(schema), other.entries(schema), [](const Entry& left, const Entry& right) {
    return std::tie(left.manager, left.subresource, left.applies, left.fields) ==
           std::tie(right.manager, right.subresource, right.applies, right.fields);
  });
}

Owners Owners::after_update(const Writer& writer, const Json& before, const Json& after, const Schema& schema) const {
  const bool same_writer = last_ && last_->writer && !last_->applies && last_->writer->manager == writer.manager &&
                           last_->writer->subresource == writer.subresource;
  // A run of writes to one status counts as one write, which keeps the commonest case from growing.
  if (same_writer && writer.subresource == "status") {
    return Owners(Note{writer, false, last_->before, after, last_->earlier, last_->depth, {}});
  }
  const int depth = last_ ? last_->depth : 0;
  if (depth >= kMostNotes) return Owners(entries(schema)).after_update(writer, before, after, schema);
  return Owners(Note{writer, false, before, after, *this, depth + 1, {}});
}

kube::ApiResult<> Owners::check_conflicts(const Entries& others, const FieldSet& changed, const Json& live) {
  Json causes = Json::list();
  std::vector<std::string> lines;
  for (const Entry& entry : others) {
    const std::vector<std::string> paths = (entry.fields & changed).paths();
    if (paths.empty()) continue;
    std::string owner = quote(entry.manager);
    if (!entry.subresource.empty()) owner += " with subresource " + quote(entry.subresource);
    if (!entry.applies) owner += " using " + live["apiVersion"].str();
    lines.push_back(fmt::format("conflicts with {}:\n- {}", owner, join(paths, "\n- ")));
    for (const std::string& path : paths) {
      causes.push(
          Json::map({{"reason", "FieldManagerConflict"}, {"message", "conflict with " + owner}, {"field", path}}));
    }
  }
  if (causes.empty()) return {};
  const Json& first = causes.item(0);
  std::string message =
      causes.size() == 1
          ? fmt::format("Apply failed with 1 conflict: {}: {}", first["message"].str(), first["field"].str())
          : fmt::format("Apply failed with {} conflicts: {}", causes.size(), join(lines, "\n"));
  return kube::ApiError{409, "Conflict", std::move(message), Json::map({{"causes", causes}})};
}

kube::ApiResult<Owners::Applied> Owners::apply(const Writer& writer, const Json& live, const Json& configuration,
                                               bool force, const Schema& schema) const {
  if (const Result<> checked = check_configuration(configuration, schema); !checked) {
    const Json& metadata = configuration["metadata"];
    return refusal::bad_request(fmt::format("failed to create typed patch object ({}/{}; {}, Kind={}): {}",
                                            metadata["namespace"].str(), metadata["name"].str(),
                                            configuration["apiVersion"].str(), configuration["kind"].str(),
                                            checked.error().message));
  }
  if (live.is_null()) return Applied{configuration, Owners(Note{writer, true, {}, configuration, {}, 1, {}})};

  Entries others = entries(schema);
  FieldSet given_up;
  const auto own = std::ranges::find_if(others, [&](const Entry& entry) { return entry.is(writer, true); });
  if (own != others.end()) {
    given_up = own->fields;
    others.erase(own);
  }
  const FieldSet configured = places_in(configuration, schema);
  FieldSet owned = configured;
  for (const Entry& entry : others) owned = owned | entry.fields;
  Json object = prune(overlay(live, configuration, schema), given_up, owned, schema);

  std::ranges::stable_sort(others, {}, &Entry::manager);
  const Difference difference = difference_between(live, object, schema);
  const FieldSet changed = ownable(difference.changed, writer);
  const bool follows_kubectl = writer.manager == "kubectl" && live["metadata"]["annotations"].has(kLastApplied);
  const FieldSet disputed = follows_kubectl ? changed - left_by_kubectl(live, schema) : changed;
  if (auto checked = force ? kube::ApiResult<>() : check_conflicts(others, disputed, live); !checked) {
    return checked.error();
  }
  for (Entry& entry : others) entry.fields = entry.fields - changed - difference.removed;
  others.push_back({writer.manager, writer.subresource, true, whole_seconds(writer.time), ownable(configured, writer)});
  if (follows_kubectl && writer.subresource.empty()) {
    Json recorded = configuration;
    recorded.erase_at({"metadata", "annotations", kLastApplied});
    object.set_at({"metadata", "annotations", kLastApplied}, recorded.dump() + "\n");
  }
  return Applied{std::move(object), Owners(std::move(others))};
}

}  // namespace fauxlet::fakes::apiserver
