#include "repo/other_file.h"

namespace kfast::repo {

std::string_view describe(Reason reason) {
  switch (reason) {
    case Reason::ignored_by_git:
      return "git ignores it";
    case Reason::ignored_by_flag:
      return "it matches --ignore-filename-pattern";
    case Reason::special_file:
      return "it is a pipe, a socket or a device";
    case Reason::patch:
      return "it is a patch of a kustomization";
    case Reason::generator_input:
      return "it goes into a generated ConfigMap or Secret";
    case Reason::kustomize_settings:
      return "it configures a kustomization";
    case Reason::unused_component:
      return "it is a component that no overlay uses";
    case Reason::chart:
      return "it is part of a Helm chart";
    case Reason::template_file:
      return "it is a template";
    case Reason::tool_settings:
      return "it configures a tool";
    case Reason::encrypted:
      return "SOPS has encrypted all of it";
    case Reason::fragment:
      return "it looks like a patch that no kustomization names";
    case Reason::no_object:
      break;
  }
  return "it holds no Kubernetes object";
}

}  // namespace kfast::repo
