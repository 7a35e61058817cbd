#include "base/task.h"

namespace kfast {
namespace {

Task<> work_through(std::size_t& next, std::size_t count, const std::function<Task<>(std::size_t)>& job) {
  while (next < count) co_await job(next++);
}

}  // namespace

Task<> all_of(std::vector<Task<>> tasks) {
  for (Task<>& task : tasks) co_await std::move(task);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the job must live as long as the coroutine.
Task<> for_each_index(std::size_t count, std::size_t limit, std::function<Task<>(std::size_t)> job) {
  std::size_t next = 0;
  std::vector<Task<>> workers;
  while (workers.size() < limit && next < count) workers.push_back(work_through(next, count, job));
  co_await all_of(std::move(workers));
}

}  // namespace kfast
