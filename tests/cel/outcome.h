#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "cel/printing.h"
#include "cel/program.h"

namespace kfast::cel {

/// What an expression without variables comes to: its value as `format` prints it, `error`, `unchecked`,
/// or `refused` if it does not compile.
inline std::string outcome(std::string_view source) {
  const Compiled<Program> program = Program::compile(source, {});
  if (!program) return program.error().is_certain ? "refused" : "unchecked";
  Workspace workspace;
  const Datum result = program->evaluate({}, workspace);
  if (result.failed()) return std::string(name_of(result.kind()));
  return std::string(fill_template(workspace, "%s", workspace.list({&result, 1})).text());
}

struct Example {
  std::string_view source;
  std::string_view outcome;
};

inline void expect_outcomes(std::initializer_list<Example> examples) {
  for (const Example& example : examples)
    EXPECT_EQ(outcome(example.source), example.outcome) << example.source;
}

}  // namespace kfast::cel
