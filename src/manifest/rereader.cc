#include "manifest/rereader.h"

#include <filesystem>

namespace kfast {
namespace {

bool can_be_opened_again(const InputFile& file) {
  std::error_code ignored;
  return file.kind == InputFile::Kind::file && std::filesystem::is_regular_file(file.path, ignored);
}

}  // namespace

std::optional<Chunk> Rereader::next() {
  if (!next_record_) return read_first_time();
  if (*next_record_ == records_.size()) return std::nullopt;
  Result<Chunk> chunk = read_again(records_[*next_record_]);
  *next_record_ = chunk ? *next_record_ + 1 : records_.size();
  if (chunk) return std::move(*chunk);
  note_failure(chunk.error().message);
  return std::nullopt;
}

void Rereader::rewind() {
  next_record_ = 0;
  spool_.rewind();
}

std::optional<Chunk> Rereader::read_first_time() {
  std::optional<Chunk> chunk = first_.next();
  for (; chunk && chunk->start.file.empty(); chunk = first_.next()) note_failure(chunk->failure);
  if (!chunk) return chunk;
  const std::size_t file = first_.files_begun() - 1;
  const bool goes_on = !records_.empty() && records_.back().file == file;
  const bool is_spooled =
      goes_on ? records_.back().spooled.has_value() : !can_be_opened_again(first_.files()[file]);
  Record& record = records_.emplace_back(Record{file, chunk->text.size()});
  if (!is_spooled) return chunk;
  std::string text = std::exchange(chunk->text, {});
  record.spooled = chunk;
  if (spooling_) spooling_ = spool_.push(text);
  chunk->text = std::move(text);
  return chunk;
}

Result<Chunk> Rereader::read_again(const Record& record) {
  if (record.spooled) {
    if (!spooling_) return pass_on(spooling_);
    Result<std::optional<std::string>> text = spool_.pop();
    if (!text) return pass_on(text);
    Chunk chunk = *record.spooled;
    chunk.text = std::move(*text).value_or("");
    return chunk;
  }
  const InputFile& file = first_.files()[record.file];
  if (*next_record_ == 0 || records_[*next_record_ - 1].file != record.file)
    reopened_.emplace(std::vector{file}, Fetcher());
  std::optional<Chunk> chunk = reopened_->next();
  if (!chunk || chunk->text.size() != record.size)
    return fail("{} changed while it was read; run again", file.name());
  return std::move(*chunk);
}

void Rereader::note_failure(const std::string& message) {
  if (failure_.empty()) failure_ = message;
}

}  // namespace kfast
