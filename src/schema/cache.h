#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "schema/builtin.h"
#include "schema/compiler.h"
#include "value/json_reader.h"

namespace kfast {

class CelRules;

/// Room for a kind's rules in CEL, which the first object to need them compiles.
struct CelRulesSlot {
  std::once_flag compiled;
  std::shared_ptr<const CelRules> rules;
};

/// How the server sees the objects of one kind.
struct KindSchema {
  const Schema* root = nullptr;
  /// A CRD defines it: its schema is all that the server enforces, and it takes no strategic patch.
  bool is_custom = false;
  /// ObjectMeta, which a CRD's schema leaves out.
  const Schema* metadata = nullptr;
  /// The CRD's entry in `spec.versions`, if the CRD itself is at hand.
  Value crd_version;
  std::shared_ptr<CelRulesSlot> cel;  ///< Only for a custom kind.
};

/// Schemas by group, version and kind. Each document is parsed once, before it gets here, and a kind
/// is compiled on first use. Safe to share between threads; what it gives lives as long as it does.
class SchemaCache {
 public:
  /// An OpenAPI v3 document or a bundle. Kinds that are known already keep their schema.
  void add_document(JsonDocument document);

  /// Makes a built-in release answer for the kinds that nothing else defines, and gives its resources
  /// as a bundle. The first call chooses the release.
  Value use_builtin(int minor);

  /// Copies what it needs. A CRD outranks every document, and an earlier CRD.
  void add_crd(Value crd);

  [[nodiscard]] const KindSchema* find(std::string_view api_version, std::string_view kind);

 private:
  struct Document {
    JsonDocument json;
    SchemaCompiler compiler;
  };
  struct Entry {
    SchemaCompiler* compiler = nullptr;
    std::string_view definition_name;
    KindSchema schema;
  };

  void add_kinds(SchemaCompiler& compiler, std::string_view name, Value definition,
                 const std::vector<std::string>& custom);
  const Schema* object_meta();

  std::mutex mutex_;
  std::deque<Document> documents_;
  std::optional<BuiltinBundle> builtin_;
  SchemaCompiler builtin_compiler_{[this](std::string_view name) { return builtin_->definition(name); }};
  Arena crds_;
  SchemaCompiler crd_compiler_;
  const Schema* object_meta_ = nullptr;
  std::deque<Entry> entries_;
  std::map<std::string, Entry*> by_kind_;
};

/// `apps/v1 Deployment` for an entry of `x-kubernetes-group-version-kind`.
std::string kind_key(Value group_version_kind);

/// Group, version and kind of each kind that an OpenAPI document or a bundle shows to be defined by a CRD.
std::vector<Value> custom_kinds(Value document);

}  // namespace kfast
