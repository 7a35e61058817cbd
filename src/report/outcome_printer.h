#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kfast/apply.h"
#include "report/jsonpath.h"
#include "report/output.h"

namespace kfast {

std::string_view to_string(Outcome::Action action);

/// Prints outcomes in one of kubectl's formats.
class OutcomePrinter {
 public:
  struct Style {
    std::string format;         ///< What `-o` takes; empty for a line with a word.
    std::string template_text;  ///< For a format that is given without one.
    DryRun dry_run = DryRun::none;
    bool is_server_side = false;
    bool is_forced_deletion = false;
    bool shows_managed_fields = false;
    bool allows_missing_keys = true;
  };

  static Result<OutcomePrinter> create(Style style);

  /// Whether outcomes must carry their objects.
  [[nodiscard]] bool needs_objects() const { return !style_.format.empty() && style_.format != "name"; }

  /// Lines go out at once. Objects wait for `finish`, which is for a run in which nothing failed.
  void print(Output& output, const Outcome& outcome);
  Result<> finish(Output& output);

 private:
  explicit OutcomePrinter(Style style) : style_(std::move(style)) {}
  [[nodiscard]] std::string line_for(const Outcome& outcome) const;
  Result<> print_objects(Output& output, std::span<const std::string> objects);

  Style style_;
  std::optional<JsonPath> template_;
  std::vector<std::string> applied_;
  std::vector<std::string> pruned_;
  bool has_printed_object_ = false;
};

}  // namespace kfast
