#pragma once

#include <string>
#include <string_view>

#include "base/source.h"
#include "value/tree_builder.h"

// Names the everyday causes behind input that cannot be read.
namespace kfast {

/// `document` is the part of the source's text in which the error arose.
Finding diagnose_syntax(const Source& source, std::string_view document, const SyntaxError& error);

/// What a document without apiVersion or kind probably is, or empty.
std::string_view hint_for_stray_document(std::string_view file, Value document);

}  // namespace kfast
