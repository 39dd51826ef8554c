// The table of one crossing's time history.
#pragma once

#include "bridge/model/history.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// history.csv, or history.f32 for a script: the same header, and then each column's floats. Their
/// digits would take longer to write and read than the crossing takes.
enum class HistoryForm { text, floats };

std::string history_table(const History& history);
/// Nothing if the history is empty, as that of a user's solver is.
void write_history(const History& history, HistoryForm form, ResultFiles& files);

}  // namespace viaduct::bridge
