#pragma once

#include <map>
#include <string>

#include "cluster/http.h"
#include "value/edit.h"

namespace kfast {

/// The storage of a simulated API server: versions, preconditions and patches, with no admission.
class SimulatedStore {
 public:
  /// `path` has no query. `body` is absent for a read.
  Response serve(std::string_view method, const std::string& path, std::string_view content_type, Value body);

  /// Writes as someone else would. An absent value deletes.
  void put(const std::string& path, Value object);
  [[nodiscard]] Value find(const std::string& path) const;
  [[nodiscard]] const std::map<std::string, Value>& objects() const { return objects_; }

  /// The value lives as long as the store.
  Value parse(std::string json);

  Arena arena;

 private:
  Response list(const std::string& path);
  Response patch(const std::string& path, std::string_view content_type, Value body);
  Value apply_json_patch(Value live, Value operations);

  std::map<std::string, Value> objects_;
  int version_ = 0;
};

Response status_response(int status, std::string_view message);

}  // namespace kfast
