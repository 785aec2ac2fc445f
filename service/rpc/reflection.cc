#include "service/rpc/reflection.h"

#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include <algorithm>
#include <utility>

#include "google/protobuf/descriptor.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "service/rpc/transport.h"

namespace jerboa {
namespace {

// The two versions have the same messages.
using ReflectionRequest = grpc::reflection::v1::ServerReflectionRequest;
using ReflectionResponse = grpc::reflection::v1::ServerReflectionResponse;

// A file, and then all that it imports.
void DescribeFile(const google::protobuf::FileDescriptor* first, ReflectionResponse& response) {
  std::vector files = {first};
  for (size_t i = 0; i < files.size(); ++i) {
    google::protobuf::FileDescriptorProto described;
    files[i]->CopyTo(&described);
    response.mutable_file_descriptor_response()->add_file_descriptor_proto(
        described.SerializeAsString());
    for (int k = 0; k < files[i]->dependency_count(); ++k) {
      if (std::ranges::count(files, files[i]->dependency(k)) == 0)
        files.push_back(files[i]->dependency(k));
    }
  }
}

class Reflection final : public grpc::Service {
 public:
  explicit Reflection(std::vector<std::string> services) : services_(std::move(services)) {
    for (const auto* message :
         {grpc::health::v1::HealthCheckRequest::descriptor(), ReflectionRequest::descriptor(),
          grpc::reflection::v1alpha::ServerReflectionRequest::descriptor()}) {
      services_.push_back(message->file()->service(0)->full_name());
    }
    std::ranges::sort(services_);
    // As generated code would, but for bytes.
    using Handler =
        grpc::internal::BidiStreamingHandler<Reflection, grpc::ByteBuffer, grpc::ByteBuffer>;
    for (const char* path : {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                             "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"}) {
      AddMethod(new grpc::internal::RpcServiceMethod(
          path, grpc::internal::RpcMethod::BIDI_STREAMING, new Handler(&Reflection::Serve, this)));
    }
  }

 private:
  grpc::Status Serve(grpc::ServerContext* /*context*/,
                     grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>* stream) const {
    for (grpc::ByteBuffer bytes; stream->Read(&bytes);) {
      grpc::Slice joined;
      ReflectionRequest request;
      if (bytes.Length() > kMaxStandardRequestBytes || !bytes.DumpToSingleSlice(&joined).ok() ||
          !request.ParseFromArray(joined.begin(), static_cast<int>(joined.size()))) {
        return {grpc::INVALID_ARGUMENT, "this is not a ServerReflectionRequest"};
      }
      stream->Write(ToByteBuffer(Answer(request).SerializeAsString()));
    }
    return grpc::Status::OK;
  }

  ReflectionResponse Answer(const ReflectionRequest& request) const {
    const google::protobuf::DescriptorPool& pool =
        *google::protobuf::DescriptorPool::generated_pool();
    ReflectionResponse response;
    response.set_valid_host(request.host());
    *response.mutable_original_request() = request;
    const google::protobuf::FileDescriptor* const file =
        request.has_file_by_filename() ? pool.FindFileByName(request.file_by_filename())
        : request.has_file_containing_symbol()
            ? pool.FindFileContainingSymbol(request.file_containing_symbol())
            : nullptr;
    if (file != nullptr) {
      DescribeFile(file, response);
    } else if (request.has_list_services()) {
      for (const std::string& name : services_) {
        response.mutable_list_services_response()->add_service()->set_name(name);
      }
    } else if (const auto* type =
                   pool.FindMessageTypeByName(request.all_extension_numbers_of_type())) {
      // Nothing here has extensions.
      response.mutable_all_extension_numbers_response()->set_base_type_name(type->full_name());
    } else {
      response.mutable_error_response()->set_error_code(grpc::NOT_FOUND);
      response.mutable_error_response()->set_error_message(
          "there is no such file, symbol or extension");
    }
    return response;
  }

  std::vector<std::string> services_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReflection(std::vector<std::string> services) {
  return std::make_unique<Reflection>(std::move(services));
}

}  // namespace jerboa
