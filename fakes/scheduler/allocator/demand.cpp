#include "fakes/scheduler/allocator/demand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

Result<Option> read_option(const Inventory& inventory, const Json& spec, std::string name) {
  const std::string& class_name = spec["deviceClassName"].str();
  const kube::Object device_class = inventory.device_class(class_name);
  if (!device_class) return Error{fmt::format("request {}: device class {} does not exist", name, class_name)};
  return Option{.name = std::move(name),
                .all = spec["allocationMode"] == "All",
                .count = std::max<std::int64_t>(spec["count"].integer(1), 1),
                .admin_access = spec["adminAccess"].boolean(),
                .tolerations = spec["tolerations"],
                .capacity_requests = spec["capacity"]["requests"],
                .device_class = device_class,
                .class_selectors = inventory.compile(device_class.spec()["selectors"]),
                .own_selectors = inventory.compile(spec["selectors"])};
}

Result<std::vector<Option>> read_options(const Inventory& inventory, const Json& request) {
  const std::string& name = request["name"].str();
  std::vector<std::pair<std::string, Json>> specs;
  for (const Json& sub : request["firstAvailable"].items()) specs.emplace_back(name + "/" + sub["name"].str(), sub);
  if (specs.empty()) specs.emplace_back(name, request["exactly"]);

  std::vector<Option> options;
  for (auto& [full_name, spec] : specs) {
    Result<Option> option = read_option(inventory, spec, std::move(full_name));
    if (!option) return option.error();
    if (request.has("firstAvailable")) option->rank = std::ssize(options) + 1;
    options.push_back(*std::move(option));
  }
  return options;
}

Result<> add_claim(Demand& demand, const Inventory& inventory, std::size_t index) {
  const kube::ResourceClaim& claim = demand.claims[index];
  const Json& constraints = claim.spec()["devices"]["constraints"];
  for (const Json& request : claim.requests()) {
    Result<std::vector<Option>> options = read_options(inventory, request);
    if (!options) return options.error();
    for (Option& option : *options) {
      option.claim = index;
      for (std::size_t each = 0; each < constraints.size(); ++each) {
        if (option.is_among(constraints.item(each)["requests"])) {
          option.constraints.push_back(demand.constraints.size() + each);
        }
      }
    }
    demand.requests.push_back(*std::move(options));
  }
  for (const Json& constraint : constraints.items()) {
    const bool distinct = constraint.has("distinctAttribute");
    demand.constraints.push_back({constraint[distinct ? "distinctAttribute" : "matchAttribute"].str(), distinct});
  }
  return {};
}

Result<bool> passes_selectors(const Traits& device, const std::vector<const Selector*>& selectors) {
  for (std::size_t index = 0; index < selectors.size(); ++index) {
    const Result<bool>& verdict = device.verdict(*selectors[index]);
    if (!verdict) return Error{fmt::format("selector #{}: {}", index, verdict.error().message)};
    if (!*verdict) return false;
  }
  return true;
}

}  // namespace

bool Option::is_among(const Json& requests) const {
  const std::string_view main = std::string_view(name).substr(0, name.find('/'));
  return requests.empty() ||
         std::ranges::any_of(requests.items(), [&](const Json& each) { return each == name || each == main; });
}

Result<Demand> Demand::of(const Inventory& inventory, std::vector<kube::ResourceClaim> claims) {
  Demand demand{.claims = std::move(claims),
                .all_includes_full_devices = releases::kCountsFullDevicesForAll.in(inventory.minor_version()),
                .config_for_all_lists_none = releases::kOmitsConfigListOfAllRequests.in(inventory.minor_version())};
  for (std::size_t index = 0; index < demand.claims.size(); ++index) {
    if (const Result<> added = add_claim(demand, inventory, index); !added) return added.error();
  }
  return demand;
}

bool Demand::wants_no_device_in(const TraitsPool& traits) const {
  const auto wants_all = [](const std::vector<Option>& options) { return std::ranges::any_of(options, &Option::all); };
  if (std::ranges::any_of(requests, wants_all)) return false;
  return std::ranges::none_of(requests.front(), [&](const Option& option) {
    return traits.any([&](const Traits& each) { return selects(option, each).value_or(true); });
  });
}

Result<bool> Demand::selects(const Option& option, const Traits& device) const {
  const Result<bool> in_class = passes_selectors(device, option.class_selectors);
  if (!in_class) return Error{fmt::format("class {}: {}", option.device_class.name(), in_class.error().message)};
  if (!*in_class) return false;
  const Result<bool> wanted = passes_selectors(device, option.own_selectors);
  if (!wanted) return Error{fmt::format("claim {}: {}", claims[option.claim].key().str(), wanted.error().message)};
  return *wanted;
}

}  // namespace fauxlet::fakes::scheduler
