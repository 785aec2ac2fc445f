#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <string>
#include <vector>

namespace jerboa {

// Server reflection, under both its names: gRPC 1.51 has only v1alpha. It lists `services`, health
// and itself.
std::unique_ptr<grpc::Service> MakeReflection(std::vector<std::string> services);

}  // namespace jerboa
