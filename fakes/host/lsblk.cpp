#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fakes/host/storage.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {
namespace {

/// Those for which `lsblk_row` has no value are blank.
constexpr std::array<std::string_view, 21> kLsblkColumns{
    "fstype", "kname", "label", "maj:min", "model", "mountpoint", "name", "partlabel", "path",   "pkname", "pttype",
    "rm",     "ro",    "rota",  "serial",  "size",  "state",      "type", "uuid",      "vendor", "wwn"};

struct LsblkOptions {
  /// The letters of those that take no value.
  std::set<char> switches;
  std::vector<std::string> columns{"name", "maj:min", "rm", "size", "ro", "type", "mountpoint"};
  std::vector<std::string> devices;

  bool has(char letter) const { return switches.contains(letter); }
};

Result<LsblkOptions> read_lsblk_options(const std::vector<std::string>& arguments) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kLongNames{{{"--all", "-a"},
                                                                                      {"--bytes", "-b"},
                                                                                      {"--json", "-J"},
                                                                                      {"--list", "-l"},
                                                                                      {"--nodeps", "-d"},
                                                                                      {"--noheadings", "-n"},
                                                                                      {"--output", "-o"},
                                                                                      {"--pairs", "-P"},
                                                                                      {"--paths", "-p"},
                                                                                      {"--raw", "-r"}}};
  LsblkOptions options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    std::string word = *next++;
    for (const auto& [long_name, letter] : kLongNames) {
      if (word.substr(0, word.find('=')) == long_name) word.replace(0, long_name.size() + 1, letter);
    }
    if (!word.starts_with('-')) options.devices.push_back(std::exchange(word, "-"));
    const std::size_t end = word.find_first_not_of("abdJlnPpr", 1);
    for (const char letter : word.substr(1, end - 1)) options.switches.insert(letter);
    if (end == std::string::npos) continue;
    if (word[end] != 'o' || (end + 1 == word.size() && next == arguments.end())) return Error{"the option " + word};
    const std::string list = to_lower(end + 1 == word.size() ? *next++ : word.substr(end + 1));
    if (!list.starts_with('+')) options.columns.clear();
    std::ranges::copy(split(list.substr(list.starts_with('+') ? 1 : 0), ','), std::back_inserter(options.columns));
  }
  for (const std::string& column : options.columns) {
    if (std::ranges::count(kLsblkColumns, column) == 0) return Error{"the column " + column};
  }
  return options;
}

/// Such as "1.5G".
std::string human_size(std::int64_t bytes) {
  std::string_view units = "BKMGTPE";
  auto amount = static_cast<double>(bytes);
  for (; amount >= 1024; amount /= 1024) units.remove_prefix(1);
  return fmt::format("{:g}{}", std::round(amount * 10) / 10, units.front());
}

Json lsblk_row(const std::string& path, const Storage::Device& device, int index, const LsblkOptions& options) {
  const std::string name = options.has('p') ? path : base_name(path);
  const std::string signature = device.group.empty() ? device.spec.filesystem : "LVM2_member";
  return Json::map({{"name", name},
                    {"kname", name},
                    {"path", path},
                    {"type", "disk"},
                    {"state", "running"},
                    {"maj:min", fmt::format("8:{}", 16 * (index + 1))},
                    {"size", options.has('b') ? Json(device.spec.bytes) : Json(human_size(device.spec.bytes))},
                    {"fstype", signature.empty() ? Json() : Json(signature)},
                    {"ro", device.spec.read_only},
                    {"rm", false},
                    {"rota", false}});
}

std::string cell_text(const Json& cell) {
  if (cell.is_bool()) return cell.boolean() ? "1" : "0";
  return cell.is_int() ? cell.dump() : cell.str();
}

std::string to_upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return text;
}

std::string lsblk_table(const std::vector<Json>& rows, const LsblkOptions& options) {
  const bool has_heading = !options.has('n') && !options.has('P') && !rows.empty();
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (const std::string& column : options.columns) {
    std::vector<std::string> cells{to_upper_case(column)};
    for (const Json& row : rows) cells.push_back(cell_text(row[column]));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool is_number = column == "size" || column == "ro" || column == "rm" || column == "rota";
    for (std::size_t line = 0; line < cells.size(); ++line) {
      std::string cell = cells[line];
      if (options.has('P')) {
        cell = fmt::format("{}=\"{}\"", cells.front(), cell);
      } else if (!options.has('r') && (is_number || &column != &options.columns.back())) {
        cell.insert(is_number ? 0 : cell.size(), width - cell.size(), ' ');
      }
      lines[line].push_back(std::move(cell));
    }
  }
  std::string text;
  for (std::size_t line = has_heading ? 0 : 1; line < lines.size(); ++line) text += join(lines[line], " ") + "\n";
  return text;
}

}  // namespace

CommandResult run_lsblk(const Invocation& invocation) {
  constexpr int kNoSuchDevice = 32;
  const Result<LsblkOptions> options = read_lsblk_options(invocation.arguments);
  if (!options) {
    const std::string message = fmt::format("lsblk with {} is not modelled, and fails.", options.error().message);
    invocation.host.platform().record(NotModelled{message});
    return {1, "", message + "\n"};
  }

  const auto& devices = invocation.host.state<Storage>().devices;
  for (const std::string& path : options->devices) {
    if (!devices.contains(path)) return {kNoSuchDevice, "", fmt::format("lsblk: {}: not a block device\n", path)};
  }
  std::vector<Json> rows;
  int index = 0;
  for (const auto& [path, device] : devices) {
    const Json whole = lsblk_row(path, device, index++, *options);
    if (!options->devices.empty() && std::ranges::count(options->devices, path) == 0) continue;
    Json& row = rows.emplace_back(Json::map());
    for (const std::string& column : options->columns) row.set(column, whole[column]);
  }
  if (!options->has('J')) return {0, lsblk_table(rows, *options), ""};
  return {0, Json::map({{"blockdevices", Json::list_from(rows)}}).dump(3) + "\n", ""};
}

}  // namespace fauxlet::fakes::host
