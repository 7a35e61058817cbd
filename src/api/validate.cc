#include "kfast/validate.h"

#include <re2/re2.h>

#include "base/text.h"
#include "cluster/download.h"
#include "kustomize/input.h"
#include "offline/load_kinds.h"
#include "offline/stream.h"
#include "repo/validate_repository.h"
#include "validate/newer_release.h"

namespace kfast {
namespace {

using PathTest = std::function<bool(const std::string&)>;

Result<PathTest> matches_any(const std::vector<std::string>& patterns) {
  std::vector<std::shared_ptr<const RE2>> expressions;
  for (const std::string& pattern : patterns) {
    const RE2& expression = *expressions.emplace_back(std::make_shared<const RE2>(pattern, RE2::Quiet));
    if (!expression.ok())
      return fail("--ignore-filename-pattern: {}; it takes a regular expression such as \\.json$, not a glob",
                  expression.error());
  }
  return [expressions](const std::string& path) {
    return std::ranges::any_of(expressions, [&](const auto& one) { return RE2::PartialMatch(path, *one); });
  };
}

// None for a repository.
Result<std::vector<InputFile>> files_to_validate(const ValidateOptions& options,
                                                 const PathTest& is_left_out) {
  if (!options.repository.empty()) {
    if (options.input.paths.empty() && options.input.kustomization.empty()) return {};
    return fail("--repo cannot be used together with -f, -k or other paths; keep one");
  }
  auto files = kustomize::expand_input(options.input);
  if (files) std::erase_if(*files, [&](const InputFile& file) { return is_left_out(file.path); });
  return files;
}

}  // namespace

ValidateSummary validate(const ValidateOptions& options,
                         const std::function<void(const Verdict&)>& on_verdict) {
  const auto selector = Selector::parse(options.input.selector);
  if (!selector) return {.error = selector.error().message};
  const auto ignored = IgnoredRules::parse(options.ignore_rules);
  if (!ignored) return {.error = ignored.error().message};
  const Result<PathTest> is_left_out = matches_any(options.ignore_filename_patterns);
  if (!is_left_out) return {.error = is_left_out.error().message};
  auto files = files_to_validate(options, *is_left_out);
  if (!files) return {.error = files.error().message};
  KnownKinds known;
  const Result<Release> release = load_release(options, known);
  if (!release) return {.error = release.error().message};
  Result<CrdFiles> crds = CrdFiles::open(options.crds);
  if (!crds) return {.error = crds.error().message};
  const Result<Manifests> given = load_given(options);
  if (!given) return {.error = given.error().message};
  const Finding note{.severity = Severity::note,
                     .location = {options.schemas},
                     .message = describe_rules_in_use(release->minor),
                     .rule = id_of(Rule::not_checked)};
  if (!note.message.empty() && !ignored->covers(note))
    on_verdict({.location = note.location, .findings = {note}});
  const Criteria criteria{options, known, *release, *ignored, given->objects};
  if (!options.repository.empty()) {
    const Result<repo::Repository> repository =
        repo::read_repository(options.repository, options.input, *is_left_out);
    if (!repository) return {.error = repository.error().message};
    return repo::validate_repository(*repository, *selector, criteria, *crds, on_verdict);
  }
  if (const Result<> loaded = crds->load({}, given->objects, known); !loaded)
    return {.error = loaded.error().message};
  ChunkReader chunks(std::move(*files), download);
  return validate_stream(chunks, *selector, criteria, crds->is_large() ? &*crds : nullptr, on_verdict);
}

}  // namespace kfast
