// What libviaduct.so exports. No exception leaves it.
#include "client/viaduct/calls.h"

#include "algebra/once.hpp"
#include "algebra/streamed.hpp"
#include "base/names.hpp"
#include "client/holding.hpp"

namespace viaduct {
namespace {

thread_local std::string last_error;

template <class Job>
viaduct_status guarded(const Job& job) noexcept {
  const auto noted = [](viaduct_status status, const char* message) {
    last_error = message;
    return status;
  };
  try {
    job();
    return viaduct_done;
  } catch (const OutOfMemory& error) {
    return noted(viaduct_no_room, error.what());
  } catch (const std::bad_alloc&) {
    return noted(viaduct_no_room, "out of memory");
  } catch (const InputError& error) {
    return noted(viaduct_bad_input, error.what());
  } catch (const Disconnected&) {
    return noted(viaduct_failed,
                 "the servers have died, and their matrices with them; open new ones");
  } catch (const std::exception& error) {
    return noted(viaduct_failed, error.what());
  }
}

Command command_of(const viaduct_command& given) {
  Command command;
  command.numbers.assign(given.numbers, given.numbers + given.number_count);
  if (const auto function = find_name(given.operation, function_names)) {
    command.operation = Operation::function;
    command.function = static_cast<Function>(*function);
    command.series = named<Expansion>(given.option, series_names, "series");
    return command;
  }
  command.operation = named<Operation>(given.operation, operation_names, "operation");
  if (command.operation == Operation::solve || command.operation == Operation::inverse)
    command.form = named<Form>(given.option, form_names, "form");
  if (command.operation == Operation::unscale)
    command.function = named<Function>(given.option, function_names, "function");
  return command;
}

Storage storage_of(const viaduct_array& array) {
  return {
      {array.rows, array.columns, array.is_single != 0 ? Precision::float32 : Precision::float64},
      array.by_rows != 0};
}

std::vector<void*> memories_of(std::span<const DeviceMatrix> matrices) {
  std::vector<void*> memories(matrices.size());
  std::ranges::transform(matrices, memories.begin(), &View::memory);
  return memories;
}

void fill_in(const Answer& found, viaduct_answer& answer) {
  answer = {nullptr, found.shape.rows, found.shape.columns, found.value, answer.pivots};
  if (answer.pivots != nullptr) std::ranges::copy(found.pivots, answer.pivots);
}

}  // namespace
}  // namespace viaduct

using namespace viaduct;

/// The C interface's handle to a client's open devices.
struct viaduct_devices {
  std::shared_ptr<Holding> holding;
};

/// The C interface's handle to a resident matrix, which keeps its devices open.
struct viaduct_matrix {
  std::shared_ptr<Holding> holding;
  MatrixId id;
};

const char* viaduct_error() { return last_error.c_str(); }

viaduct_status viaduct_open(const char* device, int servers, viaduct_devices** opened) {
  return guarded(
      [&] { *opened = new viaduct_devices{std::make_shared<Holding>(device, servers)}; });
}

viaduct_status viaduct_set_streaming(viaduct_devices* devices, const double* chunk_mib,
                                     const int* streams) {
  return guarded([&] {
    Streaming chosen;
    if (chunk_mib != nullptr) chosen.chunk_mib = *chunk_mib;
    if (streams != nullptr) chosen.streams = *streams;
    const auto turn = devices->holding->turn();
    devices->holding->set_streaming(chosen);
  });
}

void viaduct_close(viaduct_devices* devices) {
  guarded([&] {
    const auto turn = devices->holding->turn();
    devices->holding->close();
  });
}

void viaduct_forget(viaduct_devices* devices) { delete devices; }

viaduct_status viaduct_store(viaduct_devices* devices, const viaduct_array* from,
                             viaduct_matrix** stored) {
  return guarded([&] {
    Holding& holding = *devices->holding;
    const auto turn = holding.turn();
    const Source source = source_at(from->entries, storage_of(*from));
    const MatrixId id = holding.new_id();
    holding.algebra().perform(
        {.operation = Operation::create, .result = id, .shape = source.shape});
    holding.algebra().store(id, source);
    *stored = new viaduct_matrix{devices->holding, id};
  });
}

viaduct_status viaduct_fetch(const viaduct_matrix* matrix, const viaduct_array* to) {
  return guarded([&] {
    const auto turn = matrix->holding->turn();
    matrix->holding->algebra().fetch(matrix->id, sink_at(to->entries, storage_of(*to)));
  });
}

void viaduct_release(viaduct_matrix* matrix) {
  guarded([&] {
    const auto turn = matrix->holding->turn();
    matrix->holding->algebra().perform({Operation::release, {matrix->id}});
  });
  delete matrix;
}

viaduct_status viaduct_perform(const viaduct_command* command,
                               const viaduct_matrix* const* operands, viaduct_answer* answer) {
  return guarded([&] {
    const std::shared_ptr<Holding>& holding = operands[0]->holding;
    const auto turn = holding->turn();
    Command own = command_of(*command);
    own.result = holding->new_id();
    for (const viaduct_matrix* operand : std::span(operands, command->operand_count)) {
      if (operand->holding != holding)
        throw InputError("the matrices are on different devices; move one of them");
      own.operands.push_back(operand->id);
    }
    const Answer found = holding->algebra().perform(own);
    fill_in(found, *answer);
    if (!found.shape.empty()) answer->matrix = new viaduct_matrix{holding, own.result};
  });
}

viaduct_status viaduct_perform_once(viaduct_devices* devices, const viaduct_command* command,
                                    const viaduct_array* operands, const viaduct_array* result,
                                    viaduct_answer* answer) {
  return guarded([&] {
    Holding& holding = *devices->holding;
    const auto turn = holding.turn();
    const Command own = command_of(*command);
    std::vector<Source> sources;
    for (const viaduct_array& operand : std::span(operands, command->operand_count))
      sources.push_back(source_at(operand.entries, storage_of(operand)));
    const Sink sink = result == nullptr ? Sink() : sink_at(result->entries, storage_of(*result));
    std::function<Pipeline&()> pipeline;
    if (!holding.has_servers())
      pipeline = [&]() -> Pipeline& { return holding.local().all_devices(); };
    fill_in(perform_once(holding.algebra(), pipeline, holding.streams(own), own, sources, sink),
            *answer);
  });
}

viaduct_status viaduct_stream(viaduct_devices* devices, const viaduct_kernel* kernel) {
  return guarded([&] {
    Holding& holding = *devices->holding;
    const auto turn = holding.turn();
    LocalAlgebra& algebra = holding.own_algebra("kernels");
    std::vector<Source> inputs;
    std::vector<Sink> outputs;
    for (const viaduct_array& array : std::span(kernel->inputs, kernel->input_count))
      inputs.push_back(source_at(array.entries, storage_of(array)));
    for (const viaduct_array& array : std::span(kernel->outputs, kernel->output_count))
      outputs.push_back(sink_at(array.entries, storage_of(array)));
    stream_kernel(algebra.all_devices(), inputs, outputs, [&](const KernelChunk& chunk) {
      const std::vector<void*> in = memories_of(chunk.inputs);
      const std::vector<void*> out = memories_of(chunk.outputs);
      const viaduct_chunk given{chunk.first,
                                chunk.count,
                                in.data(),
                                out.data(),
                                chunk.stream->native_queue(),
                                algebra.device().kind.c_str()};
      int status = 0;
      holding.run_kernel([&] { status = kernel->launch(&given, kernel->context); });
      if (status != 0) throw std::runtime_error("the kernel failed");
    });
  });
}
