#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "cel/program.h"
#include "ready/verdict.h"

namespace kfast::ready {

/// A condition in CEL. As in Flux, its variables are the top-level fields of an object.
class Expression {
 public:
  /// If it is about Secrets, no message quotes the expression or what it computed.
  static Result<Expression> compile(std::string_view source, bool is_about_secrets);

  /// Fails if the object lacks what the expression reads, or if it costs too much.
  [[nodiscard]] Result<bool> evaluate(Value object) const;

  /// `what`, followed by the source on one line where that is safe.
  [[nodiscard]] std::string quoted_after(std::string_view what) const;

 private:
  Expression(cel::Program program, std::vector<std::string> fields, std::string shown)
      : program_(std::move(program)), fields_(std::move(fields)), shown_(std::move(shown)) {}

  cel::Program program_;
  std::vector<std::string> fields_;
  std::string shown_;  ///< Empty if it is about Secrets.
};

/// The user's own word on when an object is ready.
class Rule {
 public:
  explicit Rule(Expression current, std::optional<Expression> failure = {},
                std::optional<Expression> progress = {})
      : current_(std::move(current)), failed_(std::move(failure)), in_progress_(std::move(progress)) {}

  /// In Flux's order: `observedGeneration`, `inProgress`, `failed`, `current`.
  [[nodiscard]] Verdict judge(Value live) const;

 private:
  Expression current_;
  std::optional<Expression> failed_;
  std::optional<Expression> in_progress_;
};

}  // namespace kfast::ready
