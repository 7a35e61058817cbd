#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cel/datum.h"

namespace kfast::cel {

class Pattern;
class PatternCache;

/// What a function is given. The arguments fit its signature, and none is a failure. A list whose
/// signature names the type of its items can be read with Datum::child.
struct Call {
  Workspace& workspace;
  std::span<const Datum> arguments;  ///< The receiver of a method comes first.
  const Pattern* pattern;            ///< The second argument, compiled, if it is a constant pattern.
  PatternCache* computed_patterns = nullptr;

  const Datum& operator[](std::size_t index) const { return arguments[index]; }
  [[nodiscard]] std::string_view text(std::size_t index) const { return arguments[index].text(); }
  [[nodiscard]] std::int64_t integer(std::size_t index, std::int64_t if_left_out = 0) const {
    return index < arguments.size() ? arguments[index].integer() : if_left_out;
  }
};

using Implementation = Datum (*)(const Call&);

struct Overload {
  bool is_method = false;
  std::vector<const Type*> parameters;
  const Type* result = nullptr;
  Implementation run = nullptr;
  int since = 0;  ///< The first minor version of Kubernetes that takes it in a new rule.
};

/// The functions and operators that Kubernetes gives to the rules of a CRD.
class Library {
 public:
  /// Built on first use; safe to share between threads.
  static const Library& standard();

  [[nodiscard]] std::span<const Overload> find(std::string_view name) const;

  /// A signature reads `(int, int) bool`, or `string.(int) string` for a method. `A` and `B` stand for
  /// any type.
  void add(std::string_view name, std::string_view signature, Implementation run, int since = 0);
  /// Adds one overload for each of the space-separated `types`, which takes the place of `#`.
  void add_each(std::string_view types, std::string_view name, std::string_view signature, Implementation run,
                int since = 0);

 private:
  const Type* read_type(std::string_view& text);

  Types types_;
  std::map<std::string, std::vector<Overload>, std::less<>> functions_;
};

constexpr int kIncludesSince = 37;

constexpr std::string_view kOrderedTypes = "int uint double bool string bytes duration timestamp";

// One for each file named *_functions.cc.
void add_operators(Library& library);
void add_conversions(Library& library);
void add_time_functions(Library& library);
void add_optional_functions(Library& library);
void add_string_functions(Library& library);
void add_list_functions(Library& library);
void add_pattern_functions(Library& library);
void add_url_functions(Library& library);
void add_network_functions(Library& library);
void add_quantity_functions(Library& library);
void add_format_functions(Library& library);
void add_semver_functions(Library& library);
void add_patch_functions(Library& library);

/// One of `+-*/%` on two numbers or durations of one kind.
Datum calculate(char operation, const Datum& left, const Datum& right);

/// Adds compareTo, isLessThan and isGreaterThan for a type that `compare` orders.
void add_comparing_methods(Library& library, std::string_view type, int since);

/// The error for text that does not spell what it should, such as "a duration".
Datum not_a(const Call& call, std::string_view text, std::string_view what);

}  // namespace kfast::cel
