#include "repo/batches.h"

namespace kfast::repo {

std::vector<Batch> parse_chunks(std::vector<Chunk> chunks) {
  std::vector<Batch> batches;
  batches.reserve(chunks.size());
  for (Chunk& chunk : chunks) batches.push_back(parse_chunk(std::move(chunk), {}));
  return batches;
}

void append_batch(Batch& whole, const Batch& more) {
  if (!whole.source) whole.source = more.source;
  for (Batch::Remark remark : more.remarks) {
    remark.objects_before += whole.objects.size();
    whole.remarks.push_back(std::move(remark));
  }
  whole.objects.insert(whole.objects.end(), more.objects.begin(), more.objects.end());
}

Batch objects_where(const Batch& batch, const std::function<bool(const Object&)>& is_kept) {
  Batch kept{.source = batch.source};
  auto remark = batch.remarks.begin();
  for (std::size_t index = 0; index <= batch.objects.size(); ++index) {
    const bool keeps = index < batch.objects.size() && is_kept(batch.objects[index]);
    for (; remark != batch.remarks.end() && remark->objects_before == index; ++remark) {
      if (!keeps && !remark->hides_objects && remark->finding.severity == Severity::warning) continue;
      kept.remarks.push_back(*remark);
      kept.remarks.back().objects_before = kept.objects.size();
    }
    if (keeps) kept.objects.push_back(batch.objects[index]);
  }
  return kept;
}

}  // namespace kfast::repo
