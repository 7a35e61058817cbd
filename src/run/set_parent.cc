#include "run/set_parent.h"

#include "run/advice.h"
#include "run/requests.h"

namespace kfast {

Task<Result<>> SetParent::open(bool may_be_forbidden) {
  const Target& parent = set_.parent();
  if (parent.is_custom()) {
    const Collection crds{
        session_.known.resources.find_preferred("apiextensions.k8s.io", "CustomResourceDefinition")};
    if (crds.resource == nullptr)
      co_return fail("the server has no CRDs, so {} cannot be a parent", parent.label());
    const std::string name = parent.resource->crd_name();
    const Answer<JsonDocument> crd = co_await session_.get(crds, name);
    if (!crd) co_return refused("cannot read the CRD of the ApplySet's parent", crd.error());
    if ((*crd)["metadata"]["labels"][kParentType].text() != "true")
      co_return fail("{} cannot be an ApplySet's parent: its CRD lacks the label {}=true",
                     parent.resource->kind, kParentType);
  }
  Answer<JsonDocument> live = co_await session_.get(parent.collection(), parent.name);
  if (!live && may_be_forbidden && live.error().kind == Refusal::Kind::forbidden) co_return Result<>();
  if (!live) co_return refused("cannot read the ApplySet's parent", live.error(), &parent);
  if (parent.is_custom() && !live->root().exists())
    co_return fail("the ApplySet's parent {} must be created first", parent.label());
  const Answer<bool> taken = take(std::move(*live));
  co_return taken ? Result<>() : fail("{}", taken.error().message);
}

Task<Answer<bool>> SetParent::read_again() {
  Answer<JsonDocument> live = co_await session_.get(set_.parent().collection(), set_.parent().name);
  co_return live ? take(std::move(*live)) : pass_on(live);
}

Answer<bool> SetParent::take_locked(JsonDocument live) {
  is_locked_ = true;
  return live.root().exists() ? take(std::move(live)) : true;
}

Answer<bool> SetParent::take(JsonDocument live) {
  const Result<SetContents> contents =
      live.root().exists() ? set_.contents_of(live.root(), session_.known.resources) : SetContents();
  if (!contents) return tl::unexpected(Refusal{.message = contents.error().message});
  live_ = std::move(live);
  contents_ = *contents;
  return true;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): they must live as long as the coroutine.
Task<Answer<bool>> SetParent::update(SetContents needed, SetContents emptied) {
  const auto attempt = [&](const History& history) {
    return try_update(needed, emptied, history.conflicts > 0);
  };
  const Situation situation;
  co_return co_await session_.retrier->persist<bool>(Operation::other, attempt, situation);
}

Task<Answer<bool>> SetParent::try_update(const SetContents& needed, const SetContents& emptied,
                                         bool is_stale) {
  const Target& parent = set_.parent();
  if (is_stale) {
    const SetContents before = contents_;
    if (Answer<bool> read = co_await read_again(); !read) co_return read;
    was_changed_by_others_ = was_changed_by_others_ || (has_written_ && (!is_locked_ || contents_ != before));
  }
  SetContents next = contents_;
  if (!was_changed_by_others_) next.remove(emptied);
  next.add(needed);
  SetContents forgotten = contents_;
  forgotten.remove(next);
  Request request = apply_request(parent, set_.parent_with(next, live_["metadata"]["resourceVersion"].text()),
                                  "kubectl-applyset", true);
  Answer<JsonDocument> written = parse_answer(co_await session_.write(parent, std::move(request)));
  if (!written) co_return pass_on(written);
  live_ = std::move(*written);
  contents_ = next;
  has_written_ = true;
  co_return forgotten != SetContents();
}

}  // namespace kfast
