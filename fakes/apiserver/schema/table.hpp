#pragma once

#include <span>
#include <string_view>

#include "fakes/apiserver/schema/schema.hpp"

namespace fauxlet::fakes::apiserver::table {

struct Kind {
  std::string_view api_version;
  std::string_view kind;
  const Schema* schema;
};

/// Written by tools/schemagen.
extern const std::span<const Kind> kKinds;

}  // namespace fauxlet::fakes::apiserver::table
