#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "sim/explain/reading/collection.hpp"

// The readers of pasted text. Each is given the lines from the one at hand on, and says how many it has taken.
namespace fauxlet::sim::explain {

using Lines = std::span<const std::string>;

/// What the lines before have said of those at hand.
struct PasteContext {
  reports::Place place;
  /// The object that a command or a description has named; either part of its key may be empty.
  const kube::Resource* kind = &kube::kPods;
  kube::Key subject;
  /// Whether the lines are the subject's own log.
  bool own_log = false;
  /// The kinds that the last command has listed in full.
  std::vector<const kube::Resource*> listed;
};

inline std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }
inline bool is_blank(std::string_view line) { return indent_of(line) == line.size(); }
/// True for a line that stands for what was left out, such as "..." or "<snip>".
bool is_ellipsis(std::string_view line);
/// True for the fence of a block of Markdown.
bool is_fence(std::string_view line);
/// The words after kubectl in a line with a prompt, or between backticks; none for any other line.
std::optional<std::vector<std::string>> command_in(std::string_view line);

/// False, with nothing taken, unless the text is YAML or JSON throughout, and nothing was cut from it. Documents that
/// are no objects are passed over if `mixed`.
bool read_documents(Collection& collection, const std::string& file, std::string_view text, bool mixed);
/// Reads whatever is of use in any text.
void read_paste(Collection& collection, const std::string& file, std::string_view text);
/// Reads the errors that a log of any size holds. `writer` is the pod whose log it is, if that is known.
void read_log(Collection& collection, std::string_view text, const kube::Key& writer);

std::size_t read_yaml_block(Collection& collection, PasteContext& context, Lines lines);
std::size_t read_json_block(Collection& collection, PasteContext& context, Lines lines);
std::size_t read_description(Collection& collection, PasteContext& context, Lines lines);
std::size_t read_event_table(Collection& collection, PasteContext& context, Lines lines);
/// For a row of `kubectl get pods` or `kubectl get nodes`.
std::size_t read_table_row(Collection& collection, PasteContext& context, Lines lines);
std::size_t read_log_line(Collection& collection, PasteContext& context, Lines lines);
/// Takes any line, and keeps an error that it quotes.
std::size_t read_prose(Collection& collection, PasteContext& context, Lines lines);

}  // namespace fauxlet::sim::explain
