#pragma once

#include <deque>
#include <functional>
#include <map>

#include "schema/schema.h"

namespace kfast {

/// Compiles the schemas of one document, each named definition once, and owns the results. They refer
/// to the document's values. For one thread at a time.
class SchemaCompiler {
 public:
  using Definitions = std::function<Value(std::string_view name)>;

  /// `definitions` gives what a `$ref` points to; a CRD has none.
  explicit SchemaCompiler(Definitions definitions = {}) : definitions_(std::move(definitions)) {}

  const Schema* compile(Value definition);
  const Schema* compile_named(std::string_view name);

 private:
  void fill(Schema& schema, Value definition);
  void add_keyword(Schema& schema, std::string_view keyword, Value value);
  bool add_constraint(Constraints& constraints, std::string_view keyword, Value value);
  Property compile_property(const Member& member);
  std::vector<const Schema*> compile_each(Value definitions);
  const CompiledPattern* compile_pattern(std::string_view source);

  Definitions definitions_;
  std::deque<Schema> schemas_;
  std::deque<Constraints> constraints_;
  std::map<std::string_view, const Schema*> named_;
  std::map<std::string_view, CompiledPattern> patterns_;
};

}  // namespace kfast
