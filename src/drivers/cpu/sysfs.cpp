#include "src/drivers/cpu/sysfs.hpp"

#include <fmt/format.h>

#include <limits>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::drivers::cpu {

namespace {

std::string in_sysfs(const std::string& path) { return clean_path("/sys/devices/" + path); }

}  // namespace

Result<Sysfs> Sysfs::open(const Files& files, const std::string& overlay) {
  Sysfs sysfs(files);
  if (overlay.empty()) return sysfs;
  const auto failure = [&](const std::string& reason) {
    return Error{fmt::format("sysfs overlay {}: {}", overlay, reason)};
  };
  const auto text = files.read(overlay);
  if (!text) return failure(text.error().message);
  const auto document = parse_yaml(*text);
  if (!document) return failure(document.error().message);
  if (!document->is_map()) return failure("expected a map from paths to texts");

  for (const auto& [path, content] : document->members()) {
    if (!is_within(clean_path(path), "/sys")) return failure(path + " is not in /sys");
    if (!content.is_string() && !content.is_int()) return failure(path + " must be given a string");
    sysfs.overlay_[clean_path(path)] = content.is_string() ? content.str() : content.dump();
  }
  return sysfs;
}

Result<std::string> Sysfs::text(const std::string& path) const {
  const auto overlaid = overlay_.find(in_sysfs(path));
  const auto content =
      overlaid != overlay_.end() ? Result<std::string>(overlaid->second) : files_->read(in_sysfs(path));
  if (!content) return content.error();
  return std::string(trim(*content));
}

std::optional<int> Sysfs::number(const std::string& path) const {
  const auto parsed = parse_integer(text(path).value_or(""));
  if (!parsed || *parsed < 0 || *parsed > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*parsed);
}

Result<CpuSet> Sysfs::cpus(const std::string& path) const {
  const auto list = text(path);
  if (!list) return list.error();
  return CpuSet::parse(*list);
}

std::optional<std::set<std::string>> Sysfs::entries(const std::string& directory) const {
  const auto listed = files_->list(in_sysfs(directory));
  std::set<std::string> names;
  if (listed) names.insert(listed->begin(), listed->end());

  const std::string prefix = in_sysfs(directory) + "/";
  for (auto file = overlay_.lower_bound(prefix); file != overlay_.end() && file->first.starts_with(prefix); ++file) {
    names.insert(split(file->first.substr(prefix.size()), '/').front());
  }
  if (!listed && names.empty()) return std::nullopt;
  return names;
}

}  // namespace fauxlet::drivers::cpu
