#include "manifest/reader.h"

#include <set>

#include "base/pipeline.h"

namespace kfast {

namespace {

bool ends_file(Batch::Remark::Damage damage, AfterFault after_fault) {
  using enum Batch::Remark::Damage;
  return damage == syntax ? after_fault != AfterFault::read_on
                          : damage == not_an_object && after_fault == AfterFault::stop_at_any;
}

}  // namespace

std::optional<Chunk> ChunkReader::next() {
  while (!stop_.stop_requested()) {
    if (splitter_) {
      if (std::optional<Chunk> chunk = splitter_->next()) return chunk;
      splitter_.reset();
    }
    if (!built_.empty()) {
      Chunk chunk = std::move(built_.front());
      built_.pop_front();
      return chunk;
    }
    if (files_begun_ == files_.size()) break;
    const InputFile& file = files_[files_begun_++];
    if (file.kind == InputFile::Kind::unread_folder) continue;
    if (file.kind == InputFile::Kind::linked_folder)
      return Chunk{.start = {file.path}, .is_linked_folder = true};
    if (file.build) {
      std::ranges::move(file.build(stop_), std::back_inserter(built_));
      continue;
    }
    auto stream = TextStream::open(file, fetch_, stop_);
    if (!stream) return Chunk{.failure = stream.error().message};
    splitter_.emplace(file.name(), std::move(*stream));
  }
  return std::nullopt;
}

Manifests read_manifests(ChunkReader& chunks, const Selector& selector, AfterFault after_fault) {
  using FileChunk = std::pair<std::size_t, Chunk>;
  using FileBatch = std::pair<std::size_t, Batch>;
  Manifests manifests;
  std::size_t abandoned_file = 0;
  std::set<std::size_t> filled_files;
  const auto next = [&]() -> std::optional<FileChunk> {
    std::optional<Chunk> chunk = chunks.next();
    if (!chunk) return std::nullopt;
    return FileChunk(chunks.files_begun(), std::move(*chunk));
  };
  const auto parse = [&](FileChunk job) {
    return FileBatch(job.first, parse_chunk(std::move(job.second), selector));
  };
  const auto keep = [&](FileBatch parsed) {
    auto& [file, batch] = parsed;
    if (file == abandoned_file) return;
    if (!batch.is_empty()) filled_files.insert(file);
    for (Batch::Remark& remark : std::exchange(batch.remarks, {})) {
      if (ends_file(remark.damage, after_fault)) {
        if (remark.finding.location.line > 0) remark.finding.message += "; the rest of this file is skipped";
        abandoned_file = file;
        batch.objects.resize(remark.objects_before);
      }
      remark.objects_before += manifests.objects.size();
      manifests.remarks.push_back(std::move(remark));
      if (file == abandoned_file) break;
    }
    for (const Object& object : std::exchange(batch.objects, {})) manifests.objects.push_back(object);
    for (const Object& object : std::exchange(batch.unselected, {})) manifests.unselected.push_back(object);
    manifests.memory.push_back(std::move(batch));
  };
  Pipeline<FileChunk, FileBatch>(next, parse, keep).run();
  for (std::size_t number = 0; const InputFile& file : chunks.files()) {
    if (!filled_files.contains(++number) && file.is_pipe) manifests.empty_pipes.push_back(file.name());
    if (file.kind == InputFile::Kind::unread_folder) manifests.unread_folders.push_back(file.path);
  }
  return manifests;
}

}  // namespace kfast
