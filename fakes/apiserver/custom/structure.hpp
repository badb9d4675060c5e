#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// A custom resource's Schema, for pruning and field ownership.
class Structure {
 public:
  explicit Structure(const Json& openapi) : root_(&add(openapi, true)) {}
  Structure(const Structure&) = delete;
  Structure& operator=(const Structure&) = delete;
  ~Structure() = default;

  const Schema& schema() const { return *root_; }

 private:
  const Schema& add(const Json& node, bool is_resource);
  void describe_list(const Json& node, Schema& list);
  void describe_object(const Json& node, bool is_resource, Schema& object);
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  std::deque<Schema> schemas_;
  std::deque<std::vector<Field>> fields_;
  std::deque<std::string> texts_;
  const Schema* root_;
};

}  // namespace fauxlet::fakes::apiserver
