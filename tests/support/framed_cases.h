#pragma once

#include "base/text.h"
#include "support/judging.h"

// Tables of cases that differ in one place of an object, which `@` marks in a frame.
namespace kfast {

struct FramedCase {
  std::string_view yaml;
  std::string_view fields;  ///< The refused paths, without the table's prefix.
  int minor = kServerMinor;
  std::vector<std::string> gates;
};

struct FramedUpdate {
  std::string_view before;
  std::string_view after;
  std::string_view fields;
  int minor = kServerMinor;
  std::vector<std::string> gates;
};

inline std::string with_replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  replace_all(result, from, to);
  return result;
}

inline void expect_framed(std::string_view frame, std::string_view prefix,
                          std::initializer_list<FramedCase> cases) {
  for (const FramedCase& one : cases) {
    const std::string fields = refused_fields(with_replaced(frame, "@", one.yaml), {}, one.minor, one.gates);
    EXPECT_EQ(with_replaced(fields, prefix, ""), one.fields) << one.yaml << " in 1." << one.minor;
  }
}

inline void expect_framed_updates(std::string_view frame, std::string_view prefix,
                                  std::initializer_list<FramedUpdate> cases) {
  for (const FramedUpdate& one : cases) {
    const std::string fields = refused_fields(with_replaced(frame, "@", one.after),
                                              with_replaced(frame, "@", one.before), one.minor, one.gates);
    EXPECT_EQ(with_replaced(fields, prefix, ""), one.fields)
        << one.before << " to " << one.after << " in 1." << one.minor;
  }
}

}  // namespace kfast
