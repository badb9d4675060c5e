#include "sim/explain/reading/dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/reading/lines.hpp"
#include "sim/explain/wording.hpp"
#include "sim/input/files.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::sim::explain {
namespace {

constexpr std::string_view kStandardInput = "standard input";

constexpr std::size_t kLargestDump = 1024;  // In MiB.

std::string read_standard_input() {
  std::string bytes;
  std::array<char, 65536> block;
  while (std::feof(stdin) == 0 && std::ferror(stdin) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stdin));
    if (bytes.size() > kLargestDump << 20)
      throw InputError{{std::string(kStandardInput)}, "a dump may have at most 1 GiB; split it into several files"};
  }
  if (std::ferror(stdin) != 0)
    throw InputError{{std::string(kStandardInput)}, "cannot be read: " + to_lower(std::strerror(errno))};
  return bytes;
}

/// The pod whose log a file of `kubectl cluster-info dump` or of a must-gather is; nobody for a node's log.
kube::Key writer_of(const std::filesystem::path& file) {
  static const Regex kPlace = Regex::of(R"(namespaces/([^/]+)/pods/([^/]+)/.*\.log$|([^/]+)/([^/]+)/logs\.txt$)");
  const std::vector<std::string> parts = kPlace.groups(file.string());
  return parts.empty() ? kube::Key() : kube::Key{parts[1] + parts[3], parts[2] + parts[4]};
}

/// Other documents, such as a node's CDI specs or a chart's values, may lie in a folder too.
void add_file_of_folder(Collection& collection, const std::filesystem::path& file) {
  const std::string type = file.extension().string();
  const bool is_document = type == ".yaml" || type == ".yml" || type == ".json";
  const bool is_log = type == ".log" || file.filename() == "logs.txt";
  if (!is_document && !is_log && type != ".txt" && type != ".md" && type != ".out" && !type.empty()) return;
  try {
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(file, unreadable)) throw InputError{{}, "is no regular file"};
    const std::string text = read_text(file.string(), kLargestDump);
    if (is_log) return read_log(collection, text, writer_of(file));
    if (read_documents(collection, file.string(), text, is_document)) return;
    const std::size_t before = collection.taken();
    collection.take_first_fault();
    read_paste(collection, file.string(), text);
    if (is_document && collection.taken() == before && !collection.take_first_fault())
      throw InputError{{}, "is neither YAML nor JSON"};
  } catch (const InputError& error) {
    collection.note({file.string()}, error.message + "; it is passed over");
  }
}

void add_folder(Collection& collection, const std::filesystem::path& folder) {
  std::error_code fault;
  std::vector<std::filesystem::directory_entry> entries;
  for (auto entry = std::filesystem::directory_iterator(folder, fault);
       !fault && entry != std::filesystem::directory_iterator(); entry.increment(fault)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(*entry);
  }
  if (fault) collection.note({folder.string()}, "cannot be read: " + to_lower(fault.message()) + "; it is passed over");
  std::sort(entries.begin(), entries.end());
  for (const std::filesystem::directory_entry& entry : entries) {
    if (!entry.is_directory(fault)) add_file_of_folder(collection, entry.path());
    if (entry.is_directory(fault) && !entry.is_symlink(fault)) add_folder(collection, entry.path());
  }
}

/// Reads one source, which must give something.
void add_source(Collection& collection, const std::string& name, const std::function<void()>& read) {
  const std::size_t before = collection.taken();
  collection.take_first_fault();
  read();
  if (collection.taken() > before) return;
  throw collection.take_first_fault().value_or(InputError{
      {name},
      "this holds no Kubernetes object, no output of kubectl get or describe, and no error that fauxlet knows"});
}

void add_text(Collection& collection, const std::string& file, const std::string& text) {
  if (trim(text).empty()) return;
  add_source(collection, file, [&] {
    if (!read_documents(collection, file, text, false)) read_paste(collection, file, text);
  });
}

void add_bytes(Collection& collection, const std::string& file, std::string bytes) {
  const Result<std::string> text = decode_text(std::move(bytes));
  if (!text) throw InputError{{file}, text.error().message};
  add_text(collection, file, *text);
}

/// Its namespace is empty unless the reference has one. Throws InputError.
kube::Key key_in(const std::string& reference) {
  const std::vector<std::string> parts = split(reference, '/');
  const bool well_formed = (parts.size() == 2 || parts.size() == 3) && std::ranges::count(parts, "") == 0;
  if (!well_formed || relevant_kind("", parts.front()) != &kube::kPods)
    throw InputError{{}, fmt::format("{} names no pod; write pod/NAME or pod/NAMESPACE/NAME", quote(reference))};
  return {parts.size() == 3 ? parts[1] : "", parts.back()};
}

Reading finish(Collection collection, const std::string& pod) {
  Reading reading = std::move(collection).finish(pod.empty() ? kube::Key() : key_in(pod));
  if (!reading.evidence.covers(kube::kPods) && reading.evidence.all(kube::kPods).empty()) {
    reading.notes.push_back("the dump holds no Pod; collect what is missing with: " +
                            collect_command(missing_kinds(reading.evidence)));
    throw InputError{{}, join(reading.notes, "\n")};
  }
  return reading;
}

}  // namespace

Reading read_dumps(const std::vector<std::string>& paths, const std::string& pod) {
  Collection collection;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (path != "-" && std::filesystem::is_directory(path, unreadable)) {
      add_source(collection, path, [&] { add_folder(collection, path); });
    } else if (path == "-") {
      add_bytes(collection, std::string(kStandardInput), read_standard_input());
    } else {
      add_text(collection, path, read_text(path, kLargestDump));
    }
  }
  return finish(std::move(collection), pod);
}

Reading read_dump_text(const std::string& file, const std::string& text, const std::string& pod) {
  Collection collection;
  add_bytes(collection, file, text);
  return finish(std::move(collection), pod);
}

kube::Pod pod_named(const Evidence& evidence, const std::string& reference, const std::string& usual_ns) {
  const kube::Key asked = key_in(reference);
  const bool qualified = !asked.ns.empty();
  if (kube::Object pod = evidence.find(kube::kPods, {qualified ? asked.ns : usual_ns, asked.name})) return pod;

  kube::Pod namesake;
  std::vector<std::string> namesakes;
  std::vector<std::string> others;
  for (const auto& [key, pod] : evidence.all(kube::kPods)) {
    others.push_back("pod/" + (qualified ? key.str() : key.name));
    if (qualified || key.name != asked.name) continue;
    namesake = pod;
    namesakes.push_back("pod/" + key.str());
  }
  if (namesakes.size() == 1) return namesake;
  if (namesake) throw InputError{{}, fmt::format("{} could be any of {}", reference, listed(namesakes))};
  const std::string hint = others.empty() ? "" : "; the nearest is " + nearest(reference, others);
  throw InputError{{}, fmt::format("there is no {}{}", reference, hint)};
}

}  // namespace fauxlet::sim::explain
