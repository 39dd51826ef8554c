// The commands that need no other rank.
#pragma once

#include "master/options.hpp"

namespace viaduct {

void check_command(const Options& options);
void init_command(const Options& options);
void schema_command();
void trains_command(const Options& options);
void history_command(const Options& options);
void devices_command();
void bench_command(const Options& options);
void batch_command(const Options& options);

/// These return the exit status, which may be that of a job.
int answer_command(const Options& options);
int submit_command(const Options& options);
int status_command(const Options& options);
int cancel_command(const Options& options);

}  // namespace viaduct
