#include "fakes/apiserver/http/discovery.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/offers.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/tls/secrets.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr std::string_view kAggregatedType = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

void add_other_names(Json& entry, const Backend& backend, const Served& served) {
  if (!served.short_names.empty()) entry.set("shortNames", Json::list_from(served.short_names));
  if (const auto categories = categories_of(backend, served); !categories.empty()) {
    entry.set("categories", Json::list_from(categories));
  }
}

std::string storage_version_hash(const kube::Resource& stored) {
  return encode_base64(wire::tls::sha256(stored.group + "/" + stored.version + "/" + stored.kind).substr(0, 8));
}

Json resource_list(const Backend& backend, const GroupVersion& version) {
  Json entries = Json::list();
  for (const ServedPointer& served : version.resources) {
    for (const Offer& offer : offers_of(*served)) {
      const bool whole = offer.subresource.empty();
      Json entry = Json::map({{"name", served->resource.plural + (whole ? "" : "/") + offer.subresource},
                              {"singularName", whole ? served->singular : ""},
                              {"namespaced", served->resource.namespaced},
                              {"kind", offer.form.kind},
                              {"verbs", Json::list_from(offer.verbs)}});
      if (offer.form.group != version.group) entry.set("group", offer.form.group).set("version", offer.form.version);
      if (whole) add_other_names(entry, backend, *served);
      if (whole && served->stored && !served->read_only)
        entry.set("storageVersionHash", storage_version_hash(served->stored_as));
      entries.push(std::move(entry));
    }
  }
  return Json::map(
      {{"apiVersion", "v1"}, {"kind", "APIResourceList"}, {"groupVersion", version.name()}, {"resources", entries}});
}

Json aggregated_resource(const Backend& backend, const Served& served) {
  Json entry;
  for (const Offer& offer : offers_of(served)) {
    // Kubernetes leaves out what a built-in resource's own path says.
    const bool implied = !served.custom && offer.form.group == served.resource.group;
    const kube::Resource form = implied ? kube::Resource{.kind = offer.form.kind} : offer.form;
    Json described = Json::map({{"verbs", Json::list_from(offer.verbs)}});
    described.set("responseKind", Json::map({{"group", form.group}, {"version", form.version}, {"kind", form.kind}}));
    if (offer.subresource.empty()) {
      entry = std::move(described);
    } else {
      entry.edit("subresources").push(described.set("subresource", offer.subresource));
    }
  }
  add_other_names(entry, backend, served);
  return entry.set("resource", served.resource.plural)
      .set("singularResource", served.singular)
      .set("scope", served.resource.namespaced ? "Namespaced" : "Cluster");
}

Json aggregated_groups(const Backend& backend, const std::vector<GroupVersion>& versions) {
  std::vector<Json> groups;
  for (const GroupVersion& version : versions) {
    if (groups.empty() || groups.back()["metadata"]["name"].str() != version.group) {
      groups.push_back(
          Json::map({{"metadata", version.group.empty() ? Json::map() : Json::map({{"name", version.group}})}}));
    }
    Json entry = Json::map({{"version", version.version}, {"freshness", "Current"}});
    for (const ServedPointer& served : version.resources) {
      entry.edit("resources").push(aggregated_resource(backend, *served));
    }
    groups.back().edit("versions").push(std::move(entry));
  }
  return Json::map({{"apiVersion", "apidiscovery.k8s.io/v2"},
                    {"kind", "APIGroupDiscoveryList"},
                    {"metadata", Json::map()},
                    {"items", std::move(groups)}});
}

Json plain_groups(const std::vector<GroupVersion>& versions) {
  std::vector<Json> groups;
  for (const GroupVersion& version : versions) {
    const Json entry = Json::map({{"groupVersion", version.name()}, {"version", version.version}});
    if (groups.empty() || groups.back()["name"] != version.group) {
      groups.push_back(Json::map({{"name", version.group}, {"preferredVersion", entry}}));
    }
    groups.back().edit("versions").push(entry);
  }
  return groups;
}

bool prefers_aggregated(std::string_view accept) {
  for (const Media& media : parse_accept(accept)) {
    if (media.parameter("as").empty()) return false;
    if (media.parameter("as") == "APIGroupDiscoveryList" && media.parameter("v") == "v2") return true;
  }
  return false;
}

Json core_versions(const Visit& visit) {
  const Json address = Json::map({{"clientCIDR", "0.0.0.0/0"}, {"serverAddress", visit.header("Host")}});
  return Json::map({{"kind", "APIVersions"},
                    {"versions", Json::list({"v1"})},
                    {"serverAddressByClientCIDRs", Json::list({address})}});
}

}  // namespace

kube::ApiResult<> serve_discovery(Visit& visit, std::span<const std::string> segments) {
  const Backend& backend = visit.front.backend;
  const bool core = segments.front() == "api";
  const std::size_t version_at = core ? 1 : 2;
  std::vector<GroupVersion> versions = group_versions(backend.catalog);
  std::erase_if(versions, [&](const GroupVersion& version) {
    return version.group.empty() != core || (!core && segments.size() > 1 && version.group != segments[1]) ||
           (segments.size() > version_at && version.version != segments[version_at]);
  });
  if (versions.empty()) return refusal::no_such_path();

  if (segments.size() == 1 && prefers_aggregated(visit.header("Accept"))) {
    visit.reply(200, kAggregatedType, aggregated_groups(backend, versions).dump());
    return {};
  }
  const kube::ApiResult<Wanted> wanted = negotiate(visit.header("Accept"));
  if (!wanted) return wanted.error();
  visit.wanted = *wanted;
  if (segments.size() > version_at) {
    visit.reply(200, resource_list(backend, versions.front()));
  } else if (core) {
    visit.reply(200, core_versions(visit));
  } else if (segments.size() == 1) {
    visit.reply(200, Json::map({{"apiVersion", "v1"}, {"kind", "APIGroupList"}, {"groups", plain_groups(versions)}}));
  } else {
    Json group = plain_groups(versions).item(0);
    visit.reply(200, group.set("apiVersion", "v1").set("kind", "APIGroup"));
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
