#pragma once

#include "apply/patience.h"
#include "apply/stages.h"
#include "apply/writer.h"

namespace kfast {

/// Takes all the open items through their stages, and gives refused ones their second chance.
class Applier {
 public:
  Applier(Session& session, const ApplyJob& job, SchemaLoader& schemas)
      : session_(session), job_(job), preparer_(session, job, schemas), writer_(session, job, preparer_) {}

  /// `before_writing` runs once nothing stands against writing any more; its failure ends the run.
  Task<Result<>> run(std::function<Task<Result<>>()> before_writing);

  /// One item, at once. For `before_writing`.
  Task<> apply_item(Item& item);

 private:
  struct Refused {
    Item* item;
    Refusal refusal;
    Clock::time_point tried_at;
  };

  Task<> run_stages(const std::vector<Stage>& stages);
  Task<> give_second_chances(std::size_t first_index_to_come);
  Task<> wait_for_new_schema(Item& item);
  Task<> give_up_on(Item& item, const Refusal& refusal);

  Session& session_;
  const ApplyJob& job_;
  Preparer preparer_;
  Writer writer_;
  Patience patience_;
  std::vector<Refused> refused_;
};

}  // namespace kfast
