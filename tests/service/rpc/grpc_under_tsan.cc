// Lets ThreadSanitizer check code that runs on a gRPC which was built without it.
//
// It cannot see the locks and atomics inside gRPC, so it is told the one ordering that gRPC
// promises: what a thread did before it started an operation is seen by the thread that takes the
// operation's tag from a completion queue. These definitions stand in front of the library's.

#include <dlfcn.h>
#include <grpc/grpc.h>

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>

#define JERBOA_NEXT(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

extern "C" {

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t count, void* tag,
                                      void* reserved) {
  static const auto next = JERBOA_NEXT(grpc_call_start_batch);
  __tsan_release(tag);
  return next(call, ops, count, tag, reserved);
}

grpc_call_error grpc_server_request_registered_call(
    grpc_server* server, void* method, grpc_call** call, gpr_timespec* deadline,
    grpc_metadata_array* metadata, grpc_byte_buffer** payload, grpc_completion_queue* call_queue,
    grpc_completion_queue* arrival_queue, void* tag) {
  static const auto next = JERBOA_NEXT(grpc_server_request_registered_call);
  __tsan_release(tag);
  return next(server, method, call, deadline, metadata, payload, call_queue, arrival_queue, tag);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* queue, gpr_timespec deadline,
                                      void* reserved) {
  static const auto next = JERBOA_NEXT(grpc_completion_queue_next);
  const grpc_event event = next(queue, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE) __tsan_acquire(event.tag);
  return event;
}

}  // extern "C"

#endif
#endif
