#include "kustomize/kustomization.h"

#include <algorithm>

#include "base/text.h"
#include "kustomize/documents.h"
#include "kustomize/files.h"
#include "kustomize/format.h"

namespace kfast::kustomize {
namespace {

constexpr std::array<std::string_view, 3> kFileNames = {"kustomization.yaml", "kustomization.yml",
                                                        "Kustomization"};

void check_header(Context& context, Value fields) {
  const std::string_view kind = fields["kind"].text();
  if (!is_one_of(kind, {"", "Kustomization", "Component"}))
    context.fail(fields["kind"], "the kind must be Kustomization or Component");
  const std::string_view version =
      kind == "Component" ? "kustomize.config.k8s.io/v1alpha1" : "kustomize.config.k8s.io/v1beta1";
  if (!is_one_of(fields["apiVersion"].text(), {"", version}))
    context.fail(fields["apiVersion"], "the apiVersion must be {}", version);
}

bool says_something(const Member& field) {
  if (is_one_of(field.name(), {"apiVersion", "kind"})) return false;
  if (is_one_of(field.name(), {"bases", "imageTags"})) return field.value.size() > 0;
  return !field.value.is_string() || !field.value.text().empty();
}

void check_for_programs(Context& context, Value fields) {
  for (const std::string_view key :
       {"helmCharts", "helmChartInflationGenerator", "validators", "openapi", "crds"}) {
    if (fields[key].size() > 0) context.hand_over(fields.find(key)->key, "`{}` is not built into kfast", key);
  }
  for (const std::string_view key : {"resources", "bases", "components", "generators", "transformers"}) {
    for (const Value path : fields[key].items()) {
      if (!is_inline_yaml(path.text()) && is_remote(path.text()))
        context.hand_over(path, "this resource is remote");
    }
  }
}

using Role = Include::Role;

class IncludeLister {
 public:
  IncludeLister(Context& context, const std::string& folder) : context_(context), folder_(folder) {}

  std::vector<Include> list(Value written) && {
    for (const auto& [key, value] : written.members()) field(to_lower(key.text()), value);
    return std::move(includes_);
  }

 private:
  void field(std::string_view name, Value value) {
    if (name == "openapi") add(value["path"].text(), Role::configuration);
    for (const Value entry : value.items()) {
      if (is_one_of(name, {"resources", "bases", "components"})) {
        add(entry.text(), Role::resource);
      } else if (is_one_of(name, {"patches", "patchesjson6902", "patchesstrategicmerge"})) {
        add(entry.is_map() ? entry["path"].text() : entry.text(), Role::patch);
      } else if (is_one_of(name, {"configmapgenerator", "secretgenerator"})) {
        generator(entry);
      } else if (is_one_of(name, {"generators", "transformers", "validators"})) {
        plugins(entry);
      } else if (is_one_of(name, {"configurations", "crds", "replacements"})) {
        add(entry.is_map() ? entry["path"].text() : entry.text(), Role::configuration);
      } else if (name == "helmcharts") {
        add(entry["valuesFile"].text(), Role::configuration);
        for (const Value path : entry["additionalValuesFiles"].items()) add(path.text(), Role::configuration);
      }
    }
  }

  void generator(Value entry) {
    add(entry["env"].text(), Role::generator_input);
    for (const Value path : entry["envs"].items()) add(path.text(), Role::generator_input);
    for (const Value source : entry["files"].items())
      add(source.text().substr(source.text().find('=') + 1), Role::generator_input);
  }

  void plugins(Value entry) {
    // A fault in one must not hide what the others name.
    Context context(context_.files, context_.arena);
    std::vector<Value> objects;
    if (is_inline_yaml(entry.text())) {
      objects = read_objects(context, Text(*context.files.sources(), entry));
    } else {
      add(entry.text(), Role::configuration);
      if (const auto file = context.files.open(folder_, entry.text()))
        objects = read_objects(context, entry, **file);
    }
    for (const Value object : objects) {
      generator(object);
      add(object["path"].text(), Role::patch);
      field("patches", object["paths"]);
      field("replacements", object["replacements"]);
    }
  }

  void add(std::string_view path, Role role) {
    if (path.empty() || is_remote(path)) return;
    if (auto found = context_.files.find(folder_, path))
      includes_.push_back({found->is_folder ? Role::kustomization : role, std::move(found->path)});
  }

  Context& context_;
  const std::string& folder_;
  std::vector<Include> includes_;
};

}  // namespace

bool is_kustomization_name(std::string_view file_name) {
  return std::ranges::count(kFileNames, file_name) > 0;
}

std::vector<LoadedFile*> kustomization_files(Files& files, const std::string& folder) {
  std::vector<LoadedFile*> found;
  for (const std::string_view name : kFileNames) {
    if (const auto file = files.open(folder, name)) found.push_back(*file);
  }
  return found;
}

Kustomization read_kustomization(Context& context, LoadedFile& file) {
  const Value start = file.text().place_of(0);
  return checked_kustomization(context, {(*file.part)->source.file(), read_settings(context, start, file)},
                               start);
}

Kustomization checked_kustomization(Context& context, Kustomization kustomization, Value start) {
  if (kustomization.written.is_set())
    kustomization.fields =
        conform(context, kustomization.written, format_of("Kustomization"), Fault::Kind::faulty);
  // Flux fills in an empty one.
  if (!context.files.is_in_repository() &&
      std::ranges::none_of(kustomization.fields.members(), says_something))
    context.fail(start, "this kustomization is empty; `resources: []` would do");
  check_header(context, kustomization.fields);
  check_for_programs(context, kustomization.fields);
  return kustomization;
}

std::vector<Include> list_includes(Context& context, const std::string& folder, Value written) {
  return IncludeLister(context, folder).list(written);
}

}  // namespace kfast::kustomize
