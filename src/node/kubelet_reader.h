#pragma once

#include "node/kubelet.h"

namespace kfast::node {

/// Lays what `fields` sets over `kubelet`, in the spelling of kops if it `is_kops`. Fields of the wrong
/// type or with a mistaken name are reported and left out.
void overlay_settings(const Setting& fields, Kubelet& kubelet, Findings& findings);

Kubelet read_kubelet_configuration(const Object& object, int minor, Findings& findings);

/// A drop-in file is a JSON merge patch: maps are merged key by key, and a null removes.
void overlay_drop_in(const Object& object, Kubelet& kubelet, Findings& findings);

}  // namespace kfast::node
