#include "validate/custom/keywords.h"

#include <cmath>

#include "base/spelling.h"
#include "base/text.h"
#include "base/utf8.h"
#include "defaults/shape.h"
#include "validate/custom/formats.h"
#include "validate/custom/numbers.h"
#include "validate/types.h"
#include "value/json_writer.h"

namespace kfast::custom {
namespace {

constexpr std::size_t kLongestValueShown = 80;
constexpr std::size_t kLongestListShown = 240;

std::string shown(Value value) { return shortened(to_json(value), kLongestValueShown); }

bool is_of_type(Value value, Schema::Type type) {
  using enum Schema::Type;
  const auto is_whole = [&] {
    return value.is_integer() || (value.is_number() && is_nearly_whole(value.number()));
  };
  switch (type) {
    case map:
      return value.is_map();
    case list:
      return value.is_list();
    case string:
      return value.is_string();
    case boolean:
      return value.is_bool();
    case number:
      return value.is_number();
    case integer:
      return is_whole();
    case int_or_string:
      return value.is_string() || is_whole();
    case any:
    case quantity:
      break;
  }
  return true;
}

// The server converts a value to the type of each choice. That drops a fraction, and takes an integer
// for the code of a character.
bool is_choice(Value value, const Constraints& constraints) {
  if (value.is_string()) return std::ranges::binary_search(constraints.text_choices, value.text());
  if (value.is_integer()) {
    constexpr std::int64_t kLastCodePoint = 0x10ffff;
    std::string character;
    if (value.integer() >= 0 && value.integer() <= kLastCodePoint)
      append_utf8(character, static_cast<char32_t>(value.integer()));
    return std::ranges::binary_search(constraints.integer_choices, value.integer()) ||
           (!character.empty() &&
            std::ranges::binary_search(constraints.text_choices, std::string_view(character)));
  }
  if (value.is_number() &&
      std::ranges::binary_search(constraints.integer_choices, std::trunc(value.number()), {},
                                 [](std::int64_t one) { return static_cast<double>(one); }))
    return true;
  return value.is_set() && std::ranges::count(constraints.choices, value) > 0;
}

class KeywordCheck {
 public:
  struct Mode {
    int minor = 0;
    bool is_default = false;
    bool is_silent = false;
  };

  explicit KeywordCheck(Mode mode) : mode_(mode) {}

  Fit run(const Field& field, const Schema& schema, const Earlier& earlier) && {
    check_value(field, schema, earlier);
    return fit_;
  }

 private:
  void check_child(const Field& field, const Schema* schema, const Earlier& earlier) {
    if (authored(schema) == nullptr || (earlier.value.exists() && earlier.is_kept_by(field.value()))) return;
    check_value(field, *schema, earlier);
  }

  void check_value(const Field& field, const Schema& schema, const Earlier& earlier) {
    const Value value = field.value();
    if (!check_type(field, schema)) return;
    if (value.is_string() && !schema.format.empty()) check_format(field, schema.format);
    if (value.is_number() && !schema.format.empty()) check_number_format(field, schema);
    if (schema.constraints != nullptr) check_constraints(field, schema);
    if (value.is_map()) check_members(field, schema, earlier);
    if (!value.is_list()) return;
    const EarlierList earlier_items(earlier);
    for (const Field item : field.items()) check_child(item, schema.items, earlier_items.of(item.value()));
  }

  bool check_type(const Field& field, const Schema& schema) {
    using enum Schema::Type;
    const Value value = field.value();
    const Schema::Type type = mode_.is_default && schema.type == int_or_string ? any : schema.type;
    const auto has_format = [&] {
      return !schema.format.empty() && (mode_.is_default || find_format(schema.format) != nullptr);
    };
    const bool is_sequence = value.is_string() || value.is_list();
    if (value.is_null()) {
      if (schema.is_nullable || type == any) return true;
    } else if (type == any) {
      if (is_sequence || !has_format()) return true;
    } else {
      if (is_of_type(value, type)) return true;
      // Beside a format, the server does not tell strings from lists.
      if (is_sequence && type != integer && type != number && type != int_or_string && has_format())
        return true;
    }
    if (fails(Fit::misshapen)) reject_type(field, describe(type == any ? string : type));
    return false;
  }

  void check_format(const Field& field, std::string_view name) {
    const rules::TextRule* format = find_format(name);
    if (format != nullptr && !format->holds(field.text()) && fails(Fit::misshapen)) {
      field.reject("{} must be {}", shown(field.value()), format->demand);
    }
  }

  void check_number_format(const Field& field, const Schema& schema) {
    if (mode_.minor < kNumberFormatsSince) return;
    const std::string fault = beyond_format(field.value(), schema);
    if (!fault.empty() && fails(Fit::flawed)) field.reject("{}", fault);
  }

  void check_members(const Field& map, const Schema& schema, const Earlier& earlier) {
    const bool forbids_others = schema.constraints != nullptr && schema.constraints->forbids_other_keys;
    for (const auto [key, field] : map.entries()) {
      const Schema* child = schema.child(key);
      if (child == nullptr && forbids_others && fails(Fit::flawed))
        field.reject(Rule::forbidden_field, "is not allowed");
      check_child(field, child, earlier.member(key));
    }
    for (const std::string_view name : schema.required) {
      if (map.value()[name].exists() || !fails(Fit::misshapen)) continue;
      // check_embedded_resources answers for these.
      if (!schema.is_embedded_resource || !is_one_of(name, {"apiVersion", "kind"}))
        map[name].reject(Rule::required_field, "is required");
    }
  }

  void check_constraints(const Field& field, const Schema& schema) {
    const Constraints& constraints = *schema.constraints;
    const Value value = field.value();
    if (!constraints.malformed_keyword.empty() && !mode_.is_silent) {
      field.report(Severity::note, Rule::not_checked,
                   fmt::format("the schema's {} is not checked: it is malformed",
                               in_quotes(constraints.malformed_keyword)),
                   "validate the CRD itself");
    }
    if (!constraints.choices.empty()) check_choices(field, constraints);
    if (value.is_null()) return;
    if (value.is_string()) check_string(field, constraints);
    if (value.is_list()) check_size(field, value.size(), constraints.items, "item");
    if (value.is_map()) check_size(field, value.size(), constraints.keys, "key");
    if (value.is_number()) {
      const std::string demand = unmet_demand(value, constraints);
      if (!demand.empty() && fails(Fit::flawed)) field.reject("{} must be {}", shown(value), demand);
    }
    check_combinations(field, constraints);
  }

  void check_choices(const Field& field, const Constraints& constraints) {
    constexpr std::size_t kMostChoicesTold = 300;
    const Value value = field.value();
    if (is_choice(value, constraints) || !fails(Fit::misshapen)) return;
    std::vector<std::string> names;
    for (const Value choice :
         constraints.choices.first(std::min(constraints.choices.size(), kMostChoicesTold)))
      names.push_back(choice.text().empty() ? to_json(choice) : std::string(choice.text()));
    const std::vector<std::string_view> candidates(names.begin(), names.end());
    field.report(
        Severity::error, Rule::unsupported_value,
        fmt::format("{} is not one of {}{}", shown(value), shortened(join(names, ", "), kLongestListShown),
                    names.size() < constraints.choices.size() ? ", ..." : ""),
        value.is_string() ? did_you_mean(value.text(), candidates) : "");
  }

  void check_string(const Field& field, const Constraints& constraints) {
    const std::string_view text = field.text();
    // A character takes one to four bytes, so counting is seldom needed.
    const auto bytes = static_cast<std::int64_t>(text.size());
    if (bytes > constraints.characters.most || (bytes + 3) / 4 < constraints.characters.least) {
      check_size(field, count_characters(text), constraints.characters, "character");
    }
    const CompiledPattern* pattern = constraints.pattern;
    if (pattern == nullptr) return;
    if (!pattern->has_value()) {
      ++doubts_;
      if (!mode_.is_silent)
        field.report(Severity::note, Rule::not_checked,
                     "the schema's pattern is not checked: " + pattern->error().message);
    } else if (!pattern->value()->is_found_in(text) && fails(Fit::flawed)) {
      field.reject("{} must match {}", shown(field.value()),
                   shortened(constraints.pattern_source, kLongestListShown));
    }
  }

  void check_size(const Field& field, std::size_t size, SizeRange range, std::string_view noun) {
    const auto count = static_cast<std::int64_t>(size);
    if (count < range.least && fails(Fit::flawed))
      field.reject("has {}, and needs at least {}", counted(size, noun), range.least);
    if (count > range.most && fails(Fit::misshapen))
      field.reject("has {}, and may have at most {}", counted(size, noun), range.most);
  }

  // Within these, a value that an update keeps is judged like any other.
  void check_combinations(const Field& field, const Constraints& constraints) {
    for (const Schema* part : constraints.all_of) {
      if (authored(part) != nullptr) check_value(field, *part, {});
    }
    const auto fits = [&](const Schema* branch) { return fits_branch(field, branch); };
    if (!constraints.any_of.empty() && std::ranges::none_of(constraints.any_of, fits))
      reject_all(field, constraints.any_of);
    // Where fitting is a fault, a branch that could not be checked in full must not count.
    const auto surely_fits = [&](const Schema* branch) {
      const int doubts = doubts_;
      return fits(branch) && doubts_ == doubts;
    };
    if (!constraints.one_of.empty()) {
      const int doubts = doubts_;
      const auto fitting = std::ranges::count_if(constraints.one_of, surely_fits);
      if (fitting == 0 && doubts_ == doubts) reject_all(field, constraints.one_of);
      if (fitting > 1 && fails(Fit::flawed)) {
        field.reject("fits {} of the schema's alternatives, and must fit only one{}", fitting,
                     required_by(constraints.one_of));
      }
    }
    if (constraints.excluded != nullptr && surely_fits(constraints.excluded) && fails(Fit::flawed)) {
      field.reject("fits what the schema rules out: {}",
                   shortened(to_json(constraints.excluded->definition), kLongestListShown));
    }
  }

  bool fits_branch(const Field& field, const Schema* branch) {
    KeywordCheck trial({.minor = mode_.minor, .is_default = mode_.is_default, .is_silent = true});
    if (authored(branch) != nullptr) trial.check_value(field, *branch, {});
    doubts_ += authored(branch) == nullptr ? 1 : trial.doubts_;
    return trial.fit_ == Fit::fits;
  }

  // Says what each alternative lacks first.
  void reject_all(const Field& field, std::span<const Schema* const> branches) {
    if (!fails(Fit::flawed)) return;
    std::vector<std::string> complaints;
    for (const Schema* branch : branches) {
      Problems problems(field.value());
      KeywordCheck(mode_).check_value(problems.root(), *branch, {});
      if (problems.all().empty()) continue;
      const Problem& first = problems.all().front();
      complaints.push_back(first.field + (first.field.empty() ? "" : ": ") + first.message);
    }
    field.reject("fits none of the schema's alternatives ({})",
                 shortened(join(complaints, "; or "), kLongestListShown));
  }

  // The usual alternatives each require one field.
  static std::string required_by(std::span<const Schema* const> branches) {
    std::vector<std::string> fields;
    for (const Schema* branch : branches) {
      if (branch->required.empty()) return "";
      fields.push_back(join(branch->required, " and "));
    }
    return ": " + shortened(join(fields, ", or "), kLongestListShown);
  }

  // Records a fault, and says whether to report it.
  bool fails(Fit fit) {
    fit_ = std::max(fit_, fit);
    return !mode_.is_silent;
  }

  Mode mode_;
  Fit fit_ = Fit::fits;
  int doubts_ = 0;
};

}  // namespace

Fit check_keywords(const Field& field, const Schema& schema, int minor, const Earlier& earlier) {
  // An update that changes nothing is never sent.
  if (earlier.value == field.value()) return Fit::fits;
  return KeywordCheck({.minor = minor}).run(field, schema, earlier);
}

Fit check_keywords_of_default(const Field& field, const Schema& schema, int minor) {
  return KeywordCheck({.minor = minor, .is_default = true}).run(field, schema, {});
}

}  // namespace kfast::custom
