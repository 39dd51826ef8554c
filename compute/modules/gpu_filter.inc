// A GPU's threads for compute/filter_kernel.inc. It follows gpu_algebra.inc.

GENERIC KERNEL filter_kernel(struct FilterPlan plan, GLOBAL const Number* weights,
                             GLOBAL const Number* in, GLOBAL Number* out) {
  const long at = GROUP * GROUP_SIZE + THREAD;
  if (at < plan.rows * plan.pairs)
    filter_rows(plan, at % plan.rows, at / plan.rows, weights, in, out);
}

GENERIC KERNEL moduli_kernel(long runs, long run, GLOBAL const Number* parts,
                             GLOBAL Number* largest, long offset) {
  const long i = GROUP * GROUP_SIZE + THREAD;
  if (i < runs) largest[offset + i] = largest_modulus(parts + 2 * run * i, run);
}
