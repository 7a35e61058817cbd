#include "repo/repository_kinds.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "offline/load_kinds.h"

namespace kfast::repo {
namespace {

// A patch for a CRD has its kind too, and so has one in the form that servers no longer take.
bool defines_a_kind(const Object& object) {
  const Value spec = object.root["spec"];
  const auto has_schema = [](Value version) { return version["schema"]["openAPIV3Schema"].is_map(); };
  return object.is_crd() && spec["names"]["kind"].is_string() && spec["versions"].size() > 0 &&
         std::ranges::all_of(spec["versions"].items(), has_schema);
}

bool is_same_definition(const Object& a, const Object& b) {
  return a.root["spec"]["scope"] == b.root["spec"]["scope"] &&
         a.root["spec"]["versions"] == b.root["spec"]["versions"];
}

bool serves_version(const Object& crd, std::string_view version) {
  return std::ranges::any_of(crd.root["spec"]["versions"].items(), [&](Value one) {
    return one["name"].text() == version && one["served"].is_true();
  });
}

std::size_t folders_in_common(const std::string& a, const std::string& b) {
  const std::vector<std::string_view> ours = split(a, '/');
  return std::ranges::mismatch(ours, split(b, '/')).in1 - ours.begin();
}

}  // namespace

WantedKinds kinds_in(const Repository& repository) {
  WantedKinds wanted;
  for (const ManifestSet& set : repository.sets) wanted.add(set.batch.objects);
  return wanted;
}

RepositoryKinds::RepositoryKinds(const Repository& repository, const Criteria& criteria, CrdFiles& crd_files)
    : criteria_(criteria), crd_files_(crd_files), wanted_(kinds_in(repository)) {
  for (const ManifestSet& set : repository.sets) {
    for (const Object& object : set.batch.objects) {
      if (!defines_a_kind(object)) continue;
      const Value spec = object.root["spec"];
      Definitions& all = by_group_and_kind_[{spec["group"].text(), spec["names"]["kind"].text()}];
      if (all.empty()) criteria.known.add_crd(object.root);
      const auto same = std::ranges::find_if(
          all, [&](const Definition& one) { return is_same_definition(*one.crd, object); });
      const Object* first = same == all.end() ? &object : same->crd;
      all.push_back({&set, first});
    }
  }
}

const Object* RepositoryKinds::choose(const Definitions& all, const ManifestSet& set,
                                      std::string_view version) {
  const auto merit = [&](const Definition& one) {
    return std::tuple(one.set == &set, serves_version(*one.crd, version),
                      one.set->kind != ManifestSet::Kind::unbuilt,
                      folders_in_common(one.set->folder, set.folder));
  };
  return std::ranges::max_element(all, {}, merit)->crd;
}

Result<KnownKinds*> RepositoryKinds::kinds_for(const ManifestSet& set) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  std::vector<const Object*> chosen;
  bool is_usual = true;
  for (const Object& object : set.batch.objects) {
    const auto all = by_group_and_kind_.find({object.group(), object.kind});
    if (all == by_group_and_kind_.end() || !seen.emplace(object.api_version, object.kind).second) continue;
    chosen.push_back(choose(all->second, set, cut(object.api_version, '/').second));
    is_usual = is_usual && chosen.back() == all->second[0].crd;
  }
  if (is_usual) return &criteria_.known;
  std::unique_ptr<KnownKinds>& known = others_[chosen];
  if (known) return known.get();
  known = std::make_unique<KnownKinds>();
  if (const Result<Release> loaded = load_release(criteria_.options, *known); !loaded) return pass_on(loaded);
  if (const Result<> loaded = crd_files_.load(wanted_, criteria_.given, *known); !loaded)
    return pass_on(loaded);
  for (const Object* crd : chosen) known->add_crd(crd->root);
  return known.get();
}

}  // namespace kfast::repo
