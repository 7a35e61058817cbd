#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "verbs/export_schemas.h"

namespace kfast::cli {
namespace {

class ExportSchemasCommand : public ClusterCommand {
 public:
  Usage usage() override {
    return {
        "schemas export",
        "Save a cluster's schemas for validate --schemas",
        "kfast schemas export --context production schemas/\n"
        "kfast validate --schemas schemas/ manifests/",
        joined({{{"admission", 0, &with_admission_, "", "Also save policies, limits, quotas and Namespaces"}},
                cluster_flags()}),
        &folders_,
        "DIR"};
  }

 private:
  Result<Ending> execute(const Run& run) override {
    if (folders_.size() != 1)
      return fail("name one folder to export to, as in: kfast schemas export schemas/");
    return Ending{export_schemas(run.caller, folders_[0], with_admission_)};
  }

  std::vector<std::string> folders_;
  bool with_admission_ = false;
};

}  // namespace

std::unique_ptr<Command> export_schemas_command() { return std::make_unique<ExportSchemasCommand>(); }

}  // namespace kfast::cli
