// The reader of each format in which loggers save records. Any fault is an InputError.
#pragma once

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

LoggedFile read_text_record(const TableFile& file, int threads);
LoggedFile read_sheet_record(const TableFile& file);
LoggedFile read_npy_record(const TableFile& file);
LoggedFile read_mat_record(const RecordFile& file);
LoggedFile read_universal_record(const TableFile& file);

}  // namespace viaduct::logger
