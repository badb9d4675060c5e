#include "fauxlet/plugin/claim_specs.hpp"

#include <fmt/format.h>

#include <utility>

namespace fauxlet::plugin {

namespace {

constexpr std::string_view kSpecExtension = ".json";

std::string device_name_of(std::string_view claim_uid) { return fmt::format("claim-{}", claim_uid); }

}  // namespace

ClaimSpecs::ClaimSpecs(Files& files, std::string kind) : files_(files), kind_(std::move(kind)) {}

std::string ClaimSpecs::path_of(std::string_view claim_uid) const {
  return join_path(cdi::kDynamicDirectory, cdi::transient_file_name(kind_, device_name_of(claim_uid)));
}

Result<std::string> ClaimSpecs::write(std::string_view claim_uid, cdi::Edits edits) {
  cdi::Spec spec;
  spec.kind = kind_;
  spec.devices.push_back({device_name_of(claim_uid), std::move(edits)});
  if (auto written = cdi::write_spec(files_, path_of(claim_uid), spec); !written) return written.error();
  return cdi::DeviceId{kind_, device_name_of(claim_uid)}.str();
}

Result<> ClaimSpecs::remove(std::string_view claim_uid) { return files_.remove(path_of(claim_uid)); }

Result<cdi::Edits> ClaimSpecs::read(std::string_view claim_uid) const {
  const auto text = files_.read(path_of(claim_uid));
  if (!text) return text.error();
  const auto spec = cdi::parse_spec(*text);
  if (!spec) return spec.error();
  return spec->devices.front().edits;
}

std::map<std::string, Result<cdi::Edits>> ClaimSpecs::read_all() const {
  std::string prefix = base_name(path_of(""));
  prefix.resize(prefix.size() - kSpecExtension.size());

  std::map<std::string, Result<cdi::Edits>> specs;
  for (const std::string& name : files_.list(cdi::kDynamicDirectory).value_or({})) {
    if (!name.starts_with(prefix) || !name.ends_with(kSpecExtension)) continue;
    const std::string uid = name.substr(prefix.size(), name.size() - prefix.size() - kSpecExtension.size());
    specs.emplace(uid, read(uid));
  }
  return specs;
}

}  // namespace fauxlet::plugin
