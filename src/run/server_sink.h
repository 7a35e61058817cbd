#pragma once

#include "run/requests.h"
#include "run/session.h"
#include "run/sink.h"

namespace kfast {

/// What the sinks that send requests share.
class ServerSink : public Sink {
 protected:
  ServerSink(Session& session, const WriteOptions& options, bool keeps_objects)
      : session_(session), options_(options), keeps_objects_(keeps_objects) {}

  /// Gives a receipt that says `created`, `applied`, or for a delete what the change expects. For a change
  /// that is not sent, it is complete.
  Task<Answer<Receipt>> send(const Target& target, Change& change, Tries& tries);

  Session& session_;
  WriteOptions options_;
  bool keeps_objects_;
};

}  // namespace kfast
