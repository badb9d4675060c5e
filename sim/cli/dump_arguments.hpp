#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace fauxlet::sim {

/// A pod, and the dumps in which to look for it.
struct DumpArguments {
  std::string pod;
  std::vector<std::string> files;
  bool complete = false;

  /// `-f` takes all the words that follow it, the pod's name among them.
  void take_pod_from_files() {
    const auto names_pod = [](const std::string& word) {
      std::error_code unreadable;
      return (word.starts_with("pod/") || word.starts_with("pods/") || word.starts_with("po/")) &&
             !std::filesystem::exists(word, unreadable);
    };
    const auto found = std::ranges::find_if(files, names_pod);
    if (!pod.empty() || found == files.end()) return;
    pod = *found;
    files.erase(found);
  }
};

}  // namespace fauxlet::sim
