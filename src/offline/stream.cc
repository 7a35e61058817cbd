#include "offline/stream.h"

#include <atomic>
#include <set>

#include "base/pipeline.h"
#include "base/spool.h"
#include "base/text.h"
#include "value/edit.h"

namespace kfast {
namespace {

Result<> push_chunk(Spool& spool, const Chunk& chunk, std::string_view text) {
  const Location& start = chunk.start;
  const std::string numbers =
      fmt::format("{} {} {:d} {:d}", start.line, start.column, chunk.is_json, chunk.is_linked_folder);
  for (const std::string_view part :
       {std::string_view(numbers), std::string_view(start.file), std::string_view(chunk.failure), text}) {
    if (auto pushed = spool.push(part); !pushed) return pushed;
  }
  return {};
}

Result<std::optional<Chunk>> pop_chunk(Spool& spool) {
  Chunk chunk;
  std::string numbers;
  for (std::string* part : {&numbers, &chunk.start.file, &chunk.failure, &chunk.text}) {
    auto popped = spool.pop();
    if (!popped) return pass_on(popped);
    if (!*popped) return std::nullopt;
    *part = std::move(**popped);
  }
  const std::vector<std::string_view> fields = split(numbers, ' ');
  chunk.start.line = parse_integer(fields[0]).value_or(0);
  chunk.start.column = parse_integer(fields[1]).value_or(0);
  chunk.is_json = fields[2] == "1";
  chunk.is_linked_folder = fields[3] == "1";
  return chunk;
}

class StreamValidation {
 public:
  StreamValidation(const Selector& selector, const Criteria& criteria,
                   const std::function<void(const Verdict&)>& on_verdict)
      : selector_(selector), criteria_(criteria), on_verdict_(on_verdict) {}

  ValidateSummary run(ChunkReader& chunks) {
    for (const InputFile& file : chunks.files()) {
      if (file.is_pipe) empty_pipes_.insert(file.name());
    }
    Pipeline<Chunk, ReadChunk>([&] { return next_readable(chunks); },
                               [this](Chunk chunk) { return read_chunk(std::move(chunk)); },
                               [this](ReadChunk read) { deliver_or_spool(read); })
        .run();
    for (const Value crd : crds_) criteria_.known.add_crd(crd);
    if (summary_.error.empty()) {
      Pipeline<Chunk, Verdicts>(
          [this] { return next_spooled(); },
          [this](Chunk chunk) { return judge_batch(parse_chunk(std::move(chunk), selector_), criteria_); },
          [this](const Verdicts& judged) { deliver(judged); })
          .run();
    }
    if (summary_.error.empty()) summary_.error = unreadable_;
    if (summary_.error.empty()) warn_of_empty_pipes();
    return summary_;
  }

 private:
  // A chunk after the first pass, which judges built-in kinds and collects CRDs.
  struct ReadChunk {
    Chunk chunk;  // Without its text if that went to the batch.
    Batch batch;
    std::optional<Verdicts> judged;
  };

  std::optional<Chunk> next_readable(ChunkReader& chunks) {
    std::optional<Chunk> chunk = chunks.next();
    for (; chunk && chunk->start.file.empty(); chunk = chunks.next()) {
      if (unreadable_.empty()) unreadable_ = chunk->failure;
    }
    return chunk;
  }

  ReadChunk read_chunk(Chunk chunk) {
    if (is_spooling_ && !contains(chunk.text, "CustomResourceDefinition")) return {std::move(chunk)};
    ReadChunk read{{chunk.start, {}, chunk.is_json, chunk.failure, chunk.is_linked_folder}};
    read.batch = parse_chunk(std::move(chunk), selector_);
    if (!is_spooling_) read.judged = judge_builtin_batch(read.batch, criteria_);
    return read;
  }

  void deliver_or_spool(const ReadChunk& read) {
    for (const Object& object : read.batch.objects) {
      if (object.is_crd()) crds_.push_back(deep_copy(crd_memory_, object.root));
    }
    if (!read.judged) is_spooling_ = true;
    if (!is_spooling_) return deliver(*read.judged);
    const Chunk& chunk = read.chunk;
    const auto pushed = push_chunk(spool_, chunk, read.batch.source ? read.batch.source->text() : chunk.text);
    if (!pushed) summary_.error = pushed.error().message;
  }

  std::optional<Chunk> next_spooled() {
    auto chunk = pop_chunk(spool_);
    if (!chunk) unreadable_ = chunk.error().message;
    return std::move(chunk).value_or(std::nullopt);
  }

  void deliver(const Verdicts& judged) {
    summary_.valid += judged.counts.valid;
    summary_.invalid += judged.counts.invalid;
    summary_.skipped += judged.counts.skipped;
    empty_pipes_.erase(judged.file);
    for (const Verdict& verdict : judged.kept) on_verdict_(verdict);
  }

  void warn_of_empty_pipes() {
    Verdicts warnings{.warnings_as_errors = criteria_.options.warnings_as_errors,
                      .ignored = criteria_.ignored};
    for (const std::string& name : empty_pipes_) {
      warnings.add_input_warning({.severity = Severity::warning,
                                  .location = {name},
                                  .message = "there was no object to check in this pipe",
                                  .hint = "check whether the command that writes to it failed",
                                  .rule = id_of(Rule::incomplete_input)});
    }
    deliver(warnings);
  }

  const Selector& selector_;
  const Criteria& criteria_;
  const std::function<void(const Verdict&)>& on_verdict_;
  std::atomic<bool> is_spooling_ = false;
  Spool spool_;
  Arena crd_memory_;
  std::vector<Value> crds_;
  std::string unreadable_;
  std::set<std::string> empty_pipes_;
  ValidateSummary summary_;
};

}  // namespace

ValidateSummary validate_stream(ChunkReader& chunks, const Selector& selector, const Criteria& criteria,
                                const std::function<void(const Verdict&)>& on_verdict) {
  return StreamValidation(selector, criteria, on_verdict).run(chunks);
}

}  // namespace kfast
