#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "base/files.h"
#include "kustomize/loader.h"
#include "manifest/object.h"
#include "support/trees.h"

namespace kfast::kustomize {

/// A tree of files whose top is a kustomization. Places are given from its top.
class KustomizeTree : public testing::Test {
 protected:
  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    ASSERT_TRUE(write_file(path(name), text));
  }
  [[nodiscard]] std::string path(const std::string& name) const { return top_ + "/" + name; }

  [[nodiscard]] Build build(const std::string& folder = ".") const {
    auto built = Loader(options).build(path(folder));
    if (!built)
      ADD_FAILURE() << shown(built.error().finding.location) << ": " << built.error().finding.message;
    return built.value_or(Build());
  }

  /// `file:line: message`.
  [[nodiscard]] std::string fault(Fault::Kind kind, const std::string& folder = ".") const {
    const auto built = Loader(options).build(path(folder));
    if (built) return "it builds";
    EXPECT_EQ(built.error().kind, kind) << built.error().finding.message;
    return shown(built.error().finding.location) + ": " + built.error().finding.message;
  }

  /// A finding about a field of the first object of a kind.
  [[nodiscard]] static Finding finding(const Build& built, std::string_view kind, std::string_view field) {
    for (const Value root : built.objects) {
      if (root["kind"].text() == kind)
        return Object{built.source.get(), root, root["apiVersion"].text(), kind}.quoting_finding(
            Severity::error, Rule::syntax, field, "");
    }
    return {};
  }

  [[nodiscard]] std::string shown(const Location& location) const {
    return fmt::format("{}:{}", std::filesystem::path(location.file).lexically_proximate(top_).string(),
                       location.line);
  }

  LoadOptions options{.has_absolute_names = true};
  Trees yaml;

 private:
  TemporaryFolder folder_ = *TemporaryFolder::create("kustomize");
  std::string top_ = std::filesystem::canonical(folder_.path());
};

constexpr std::string_view kDeployment = R"(apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: main
        image: nginx
        envFrom:
        - configMapRef:
            name: settings
)";

}  // namespace kfast::kustomize
