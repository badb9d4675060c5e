#pragma once

#include "fauxlet/cel/program.hpp"

// Reading a field, an entry or an item. No argument is an error; the result may be.
namespace fauxlet::cel {

/// `container[key]` and `container.key`. Once a chain is optional, it stays so.
Value read_part(const Value& container, const Value& key, Environment::Dialect dialect);

/// `container[?key]` and `container.?key`.
Value read_optional_part(const Value& container, const Value& key, Environment::Dialect dialect);

}  // namespace fauxlet::cel
