#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "base/source.h"
#include "kfast/finding.h"
#include "value/value.h"

// Builds kustomizations in memory, with the result of kustomize 5.7.1. It runs no program and opens no
// connection.
namespace kfast::kustomize {

/// Why there is no result. The finding has a file, a line and a cause, and never a Secret's value.
struct Fault {
  enum class Kind : std::uint8_t {
    faulty,         ///< kustomize refuses it too, or it is past a limit.
    needs_program,  ///< Only kustomize itself can tell the result.
  };

  Kind kind = Kind::faulty;
  Finding finding;
};

struct Build {
  /// In the order of the output. Each key and list item has the offset at which it was last set.
  std::vector<Value> objects;
  /// Locates those offsets in their files. Its own `file()` is the kustomization file that was built.
  std::shared_ptr<const Source> source;
  /// What the objects refer to. They may outlive the loader.
  std::shared_ptr<const void> memory;
  /// What replacements and vars have taken out of Secrets, in this build or another of the same loader.
  std::vector<std::string> copied_secrets;
};

/// Something that a kustomization names, and that exists.
struct Include {
  enum class Role : std::uint8_t {
    kustomization,    ///< A folder: a base, a component, or one that yields transformers.
    resource,         ///< A file of objects.
    patch,            ///< A strategic or JSON patch.
    generator_input,  ///< A file that goes into a ConfigMap or Secret.
    configuration,    ///< Field specs, replacements, transformers, Helm values and the like.
  };

  Role role = Role::resource;
  std::string path;  ///< Absolute, with no links in it.
};

struct LoadOptions {
  /// A kustomization may read only files in or below its own folder, as with LoadRestrictionsRootOnly.
  bool restricts_files = true;
  /// If given, nothing outside this folder is read, whatever bases and links say.
  std::string boundary;
  /// Findings name files by their absolute paths, not by the way from the working directory.
  bool has_absolute_names = false;
};

/// `kustomization.yaml`, `kustomization.yml` or `Kustomization`.
bool is_kustomization_name(std::string_view file_name);

/// Reads each file and builds each base once, for any number of builds. Safe to share between threads.
class Loader {
 public:
  explicit Loader(const LoadOptions& options = {});

  [[nodiscard]] tl::expected<Build, Fault> build(const std::string& folder) const;

  /// Builds a kustomization that stands in no file, and whose paths start at the working directory. Its
  /// values must outlive the result, and have no offsets or those of one of this loader's builds.
  [[nodiscard]] tl::expected<Build, Fault> build_given(Value kustomization, const std::string& name) const;

  /// What the kustomization in `folder` names itself, as far as it can be read, whether it builds or not.
  [[nodiscard]] std::vector<Include> includes(const std::string& folder) const;

  /// What findings call the file at an absolute path.
  [[nodiscard]] std::string name_of(const std::string& path) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace kfast::kustomize
