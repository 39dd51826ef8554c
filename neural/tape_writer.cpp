// Instructions onto a tape. A device with no row of a batch skips its work, but still has sums of
// zero to give to the others.
#include "neural/tape_writer.hpp"

#include <algorithm>

namespace viaduct {

void TapeWriter::label(std::string_view layer, std::string_view operation) {
  layer_ = layer;
  operation_ = operation;
}

void TapeWriter::append(const Instruction& instruction) {
  if (tape_.empty() || tape_.back().layer != layer_ || tape_.back().operation != operation_)
    tape_.push_back({layer_, operation_});
  std::get<std::vector<Instruction>>(tape_.back().work).push_back(instruction);
}

void TapeWriter::add(const TensorCall& call) {
  if (call.rows > 0) append(call);
}

void TapeWriter::add(const TensorProduct& product) {
  if (product.k == 0) return add(TensorCall{SUM_ROWS, product.m, product.n, {product.c}});
  if (product.m > 0) append(product);
}

void TapeWriter::add(const Convolution& convolution) {
  if (arena.convolves && convolution.examples > 0) return append(convolution);
  add_unfolded(convolution);
}

void TapeWriter::add(const Pooling& pooling) {
  if (share.is_shared) tape_.push_back({layer_, "exchange", pooling});
}

void TapeWriter::add_for(const Extent& extent, TensorCall call) {
  call.rows = pixels(extent);
  if (call.lanes == 0) call.lanes = extent.channels;
  call.to = extent;
  add(call);
}

void TapeWriter::add_sum(TensorCall call, int per_lane, Place result) {
  const int width = per_lane * call.lanes;
  for (int stage = 0;; ++stage) {
    call.rows =
        static_cast<int>(std::max<long>(1, (call.count + ROWS_IN_A_SUM - 1) / ROWS_IN_A_SUM));
    call.at[0] = call.rows == 1 ? result : arena.partial_sums.at(stage % 2);
    add(call);
    if (call.rows == 1) return;
    call = {.kind = SUM_ROWS, .lanes = width, .at = {0, call.at[0]}, .count = call.rows};
  }
}

void TapeWriter::add_unfolded(const Convolution& c) {
  const int places = pixels(c.to);
  const int patch = c.window.height * c.window.width * c.from.channels;
  const int filters = c.to.channels;
  if (c.find == Convolution::Find::x) {
    add(TensorProduct{c.y, c.filters, arena.patches, places, patch, filters});
    return add_for(c.from,
                   {.kind = FOLD, .at = {arena.patches, c.x}, .from = c.to, .window = c.window});
  }
  add_for(c.to, {.kind = UNFOLD,
                 .lanes = c.from.channels,
                 .at = {c.x, arena.patches},
                 .from = c.from,
                 .window = c.window});
  add(c.find == Convolution::Find::y
          ? TensorProduct{arena.patches, c.filters, c.y, places, filters, patch, false, true}
          : TensorProduct{c.y, arena.patches, c.filters, filters, patch, places, true, false});
}

}  // namespace viaduct
