#include "jerboa/v1/admin_service.pb.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"
#include "show.h"

namespace v1 = jerboa::v1;

int main() {
  v1::BatchRequest batch;
  v1::FindPathRequest& request = *batch.add_queries()->mutable_find_path();
  request.set_map("keep");
  request.set_solver(v1::SOLVER_ASTAR);
  request.mutable_goal()->set_x(4);
  v1::BatchRequest copy;
  SHOW(copy.ParseFromString(batch.SerializeAsString()), batch.ByteSizeLong());
  SHOW(copy.queries(0).kind_case() == v1::Query::kFindPath, copy.queries(0).find_path().map());
  SHOW(v1::Outcome_Name(v1::OUTCOME_FOUND), v1::PutMapRequest::descriptor()->full_name());
  SHOW(v1::SetInstanceRequest::kPatchesFieldNumber);
}
