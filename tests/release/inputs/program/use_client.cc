// Takes the address of a server.

// Every header that the release installed.
#include "headers.inc"
#include "show.h"

using namespace jerboa;
using namespace std::chrono_literals;

namespace {

v1::Answer AskNow(Client& client, const v1::Query& query) {
  const Ticket ticket = client.Ask(query);
  client.Wait(60s);
  const Reply reply = client.Collect().at(0);
  SHOW(reply.ticket == ticket, reply.npc.has_value(), reply.latency > 0us);
  return reply.answer.value();
}

void UseMaps(Client& client, const v1::GetMapResponse& map) {
  SHOW(ToWalkGrid(map)->IsFree(16, 1), ToWalkGrid(map)->frame().width);
  v1::Query query;
  query.mutable_get_flow_field()->set_map("keep");
  *query.mutable_get_flow_field()->add_goals() = MakePoint(0, 0);
  const npc::FlowField field = ToFlowField(AskNow(client, query).get_flow_field(), map).value();
  SHOW(field.DirectionAt({1.5F, 0.5F}));
  const Projection mesh = Projection::ForMesh([](npc::NpcId, Projection::End end, npc::Vec2) {
    return end == Projection::End::kStart ? 1.0F : 2.0F;
  });
  SHOW(mesh.to_map(1, Projection::End::kGoal, {3, 4}).y(), mesh.from_map(1, 2, 3));
}

void UseInstance(Client& client, const Projection& projection) {
  const InstanceName raid{.map = "keep", .instance = "raid"};
  v1::Patch crate;
  crate.set_id("crate");
  *crate.mutable_min() = MakePoint(9, 0, 0);
  client.SetInstance(raid, {}, InstanceOptions{.route = "zone", .idle_seconds = 60});
  SHOW(client.UpdateInstance(raid, {"none"}, {crate}).code(), raid < InstanceName{"vale", ""});

  v1::FindPathRequest request;
  request.set_map(raid.map);
  request.set_instance(raid.instance);
  ServiceNavigator navigator(client, request, projection);
  navigator.Observe([&](const Reply& reply) {
    const v1::FindPathResponse& path = reply.answer->find_path();
    SHOW(path.outcome(), path.cost(), ToPath(path, projection).points.size());
  });
  const uint64_t changes = navigator.MapChanges();
  for (const float x : {5.5F, 9.5F}) {
    navigator.Request(1, {0.5F, 0.5F}, {x, 0.5F});
    client.Wait(60s);
    client.Collect();
    SHOW(navigator.Take(1)->kind);
  }
  navigator.Cancel(1);
  SHOW(client.InstanceStatus(raid).code(), client.InstanceRevision(raid) > 0);
  SHOW(client.DeleteInstance(raid).code());
  SHOW(navigator.MapChanges() != changes);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const ClientTls tls{
      .root_certificates = "", .certificate_chain = "a", .private_key = "", .server_name = ""};
  SHOW(Client::Connect({.address = argv[1], .tls = tls}).status().code());
  const ClientOptions options{.address = argv[1],
                              .tls = std::nullopt,
                              .token = "",
                              .deadline = 60s,
                              .min_backoff = 20ms,
                              .max_backoff = 500ms,
                              .max_batch = 4096,
                              .max_calls_per_route = 16,
                              .max_pending = 1000};
  const std::unique_ptr<Client> client = Client::Connect(options).value();
  v1::Query query;
  query.mutable_get_map()->set_map("keep");
  const v1::GetMapResponse map = AskNow(*client, query).get_map();
  UseMaps(*client, map);
  UseInstance(*client, Projection::ForGrid(map));

  query.mutable_get_map()->set_map("nowhere");
  const AskOptions ask{.npc = 7, .route = "zone", .deadline = 60s, .on_reply = [](Reply& reply) {
                         SHOW(*reply.npc, reply.answer.status().code());
                       }};
  client->Ask(query, ask);
  client->Ask(query, {.npc = 8});
  client->Cancel(8);
  client->Flush();
  SHOW(client->IsPending(7), client->IsPending(8), client->pending());
  SHOW(client->Wait(60s));
  SHOW(client->Collect().size());
  const ClientStats& stats = client->stats();
  SHOW(stats.queries, stats.batches > 0, stats.retried_queries, stats.superseded_queries);
  SHOW(stats.instance_resends);
}
