#include "kfast/validate.h"

#include <re2/re2.h>

#include "base/text.h"
#include "cluster/download.h"
#include "offline/load_kinds.h"
#include "offline/stream.h"
#include "validate/newer_release.h"

namespace kfast {
namespace {

Result<std::vector<InputFile>> files_to_validate(const ValidateOptions& options) {
  auto files = expand_paths(options.input);
  if (!files) return files;
  for (const std::string& pattern : options.ignore_filename_patterns) {
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok())
      return fail("--ignore-filename-pattern: {}; it takes a regular expression such as \\.json$, not a glob",
                  expression.error());
    std::erase_if(*files, [&](const InputFile& file) { return RE2::PartialMatch(file.path, expression); });
  }
  return files;
}

}  // namespace

ValidateSummary validate(const ValidateOptions& options,
                         const std::function<void(const Verdict&)>& on_verdict) {
  const auto selector = Selector::parse(options.input.selector);
  if (!selector) return {.error = selector.error().message};
  const auto ignored = IgnoredRules::parse(options.ignore_rules);
  if (!ignored) return {.error = ignored.error().message};
  auto files = files_to_validate(options);
  if (!files) return {.error = files.error().message};
  KnownKinds known;
  const Result<Release> release = load_kinds(options, known);
  if (!release) return {.error = release.error().message};
  const Result<Manifests> given = load_given(options, known);
  if (!given) return {.error = given.error().message};
  const Finding note{.severity = Severity::note,
                     .location = {options.schemas},
                     .message = describe_rules_in_use(release->minor),
                     .rule = id_of(Rule::not_checked)};
  if (!note.message.empty() && !ignored->covers(note))
    on_verdict({.location = note.location, .findings = {note}});
  ChunkReader chunks(std::move(*files), download);
  return validate_stream(chunks, *selector, {options, known, *release, *ignored, given->objects}, on_verdict);
}

}  // namespace kfast
