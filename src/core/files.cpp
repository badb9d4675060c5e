#include "fauxlet/core/files.hpp"

#include <algorithm>

namespace fauxlet {
namespace {

template <class Write>
Result<> replace_file(Files& files, std::string_view path, const Write& write) {
  if (Result<> made = files.make_directories(parent_path(path)); !made) return made;
  const std::string aside = std::string(path) + ".tmp";
  if (Result<> written = write(aside); !written) return written;
  Result<> renamed = files.rename(aside, path);
  // The failed rename is the error worth reporting, whether or not this succeeds.
  if (!renamed) static_cast<void>(files.remove(aside));
  return renamed;
}

/// True for most paths. It is false for a few that are clean, too.
bool is_clean(std::string_view path) {
  const auto is_suspect = [](char left, char right) { return left == '/' && (right == '/' || right == '.'); };
  return path.starts_with('/') && !path.ends_with('/') && std::ranges::adjacent_find(path, is_suspect) == path.end();
}

}  // namespace

Result<> Files::copy(std::string_view from, std::string_view to) {
  Result<std::string> content = read(from);
  return content ? write(to, *std::move(content)) : content.error();
}

Result<> write_atomically(Files& files, std::string_view path, std::string content) {
  return replace_file(files, path, [&](const std::string& aside) { return files.write(aside, std::move(content)); });
}

Result<> copy_atomically(Files& files, std::string_view from, std::string_view to) {
  return replace_file(files, to, [&](const std::string& aside) { return files.copy(from, aside); });
}

std::string clean_path(std::string_view path) {
  if (is_clean(path)) return std::string(path);
  std::string clean;
  clean.reserve(path.size() + 1);
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (part == "..") {
      if (!clean.empty()) clean.erase(clean.rfind('/'));
    } else if (!part.empty() && part != ".") {
      clean += '/';
      clean += part;
    }
  }
  if (clean.empty()) clean = "/";
  return clean;
}

std::string join_path(std::string_view directory, std::string_view name) {
  std::string joined;
  joined.reserve(directory.size() + 1 + name.size());
  joined.append(directory).append(1, '/').append(name);
  if (is_clean(joined)) return joined;
  return clean_path(joined);
}

std::string parent_path(std::string_view path) {
  std::string clean = clean_path(path);
  clean.erase(std::max<std::size_t>(clean.rfind('/'), 1));
  return clean;
}

std::string base_name(std::string_view path) {
  const std::string clean = clean_path(path);
  return clean.substr(clean.rfind('/') + 1);
}

bool is_within(std::string_view path, std::string_view directory) {
  if (directory.ends_with('/')) directory.remove_suffix(1);
  return path.starts_with(directory) && (path.size() == directory.size() || path[directory.size()] == '/');
}

}  // namespace fauxlet
