// A formula of up to four matrices, entry by entry, for C++, CUDA and OpenCL.

enum Formula {
  LINEAR,     // the constant, and each operand times its factor
  WEIGHTED,   // a (b + c)
  PRODUCT,    // a b
  MAGNITUDE,  // |a| b
};

struct Steps {
  long offset, down, across;
};

// The last steps are those of the result, and the last factor is the constant.
GENERIC struct EntryPlan {
  long rows, columns, formula, terms;
  struct Steps steps[5];
  Number factors[5];
};

ROUTINE long place(struct Steps steps, long i, long j) {
  return steps.offset + i * steps.down + j * steps.across;
}

GENERIC ROUTINE Number entry(const PLAN* plan, long i, long j, GLOBAL const Number* a,
                             GLOBAL const Number* b, GLOBAL const Number* c,
                             GLOBAL const Number* d) {
  const Number w = plan->terms > 0 ? a[place(plan->steps[0], i, j)] : 0;
  const Number x = plan->terms > 1 ? b[place(plan->steps[1], i, j)] : 0;
  const Number y = plan->terms > 2 ? c[place(plan->steps[2], i, j)] : 0;
  const Number z = plan->terms > 3 ? d[place(plan->steps[3], i, j)] : 0;
  if (plan->formula == WEIGHTED) return w * (x + y);
  if (plan->formula == PRODUCT) return w * x;
  if (plan->formula == MAGNITUDE) return (w < 0 ? -w : w) * x;
  const Number* f = plan->factors;
  return f[3] * z + f[2] * y + f[1] * x + f[0] * w + f[4];
}
