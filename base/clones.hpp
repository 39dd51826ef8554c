// For a function whose loops the compiler should vectorise for the processor that runs it.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)  // which clones no template
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif
