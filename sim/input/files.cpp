#include "sim/input/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <set>

#include "fauxlet/core/text.hpp"
#include "sim/input/field.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::sim {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> entries_of(const fs::path& folder) {
  try {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
  } catch (const fs::filesystem_error& error) {
    throw InputError{{folder.string()}, "cannot be read: " + to_lower(error.code().message())};
  }
}

bool is_document(const fs::path& path) {
  const std::string extension = to_lower(path.extension().string());
  std::error_code error;
  return (extension == ".yaml" || extension == ".yml" || extension == ".json") &&
         (fs::is_regular_file(path, error) || !fs::exists(path, error));
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::size_t most_mebibytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 16384> block;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > most_mebibytes << 20) return Error{fmt::format("the file is larger than {} MiB", most_mebibytes)};
  }
  if (!file || std::ferror(file.get()) != 0) return Error{"cannot be read: " + to_lower(std::strerror(errno))};
  return text;
}

std::string read_text(const std::string& path, std::size_t most_mebibytes) {
  Result<std::string> text = read_file(path, most_mebibytes);
  if (text) text = decode_text(*std::move(text));
  if (!text) throw InputError{{path}, text.error().message};
  return *std::move(text);
}

std::vector<std::string> documents_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::path& entry : entries_of(folder)) {
    if (is_document(entry)) paths.push_back(entry.string());
  }
  return paths;
}

std::vector<std::string> documents_beneath(const std::string& folder) {
  std::vector<std::string> paths;
  std::set<fs::path> visited;
  std::error_code error;
  for (std::deque<fs::path> waiting{folder}; !waiting.empty();) {
    const fs::path next = std::move(waiting.front());
    waiting.pop_front();
    if (!visited.insert(fs::weakly_canonical(next, error)).second) continue;
    for (const fs::path& entry : entries_of(next)) {
      if (entry.filename().string().starts_with('.')) continue;
      if (is_document(entry)) paths.push_back(entry.string());
      if (!fs::is_directory(entry, error)) continue;
      // Links come last, so that a folder which is also linked is found under its own name.
      waiting.insert(fs::is_symlink(entry, error) ? waiting.end() : waiting.begin(), entry);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace fauxlet::sim
