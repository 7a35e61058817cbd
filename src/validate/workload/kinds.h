#pragma once

#include <span>

#include "validate/rules.h"

// Pods, the kinds that make them, and those that watch over their number.
namespace kfast::rules::workload {

std::span<const KindRules> kinds();

void check_deployment(const Subject& deployment);
void check_replica_set(const Subject& set);
void check_replication_controller(const Subject& controller);
void check_daemon_set(const Subject& set);
void check_selector_unchanged(const Subject& controller);

void check_stateful_set(const Subject& set);
void check_stateful_set_update(const Subject& set);
void check_controller_revision(const Subject& revision);
void check_controller_revision_update(const Subject& revision);

void check_job(const Subject& job);
void check_job_update(const Subject& job);
void check_cron_job(const Subject& cron_job);

void check_autoscaler(const Subject& autoscaler);
void check_disruption_budget(const Subject& budget);

}  // namespace kfast::rules::workload
