// A guard walks into the keep. The gate shuts in front of him, and he finds the postern.

#include <chrono>
#include <iostream>
#include <thread>

#include "client/client.h"
#include "client/npc/move_to.h"
#include "client/service_navigator.h"

using namespace std::chrono_literals;
namespace npc = jerboa::npc;

int Fail(const absl::Status& status) {
  std::cerr << status << "\n";
  return 1;
}

int main(int argc, char** argv) {
  const auto connected =
      jerboa::Client::Connect({.address = argc > 1 ? argv[1] : "127.0.0.1:50051"});
  if (!connected.ok()) return Fail(connected.status());
  jerboa::Client& client = **connected;

  // While loading: fetch the walls, and make an instance.
  jerboa::v1::Query query;
  query.mutable_get_map()->set_map("keep");
  client.Ask(query);
  client.Wait(10s);
  const auto map = client.Collect().at(0).answer;
  if (!map.ok()) return Fail(map.status());
  auto walls = jerboa::ToWalkGrid(map->get_map());
  if (!walls.ok()) return Fail(walls.status());
  const jerboa::InstanceName raid{"keep", "raid-8"};
  client.SetInstance(raid, {});

  jerboa::v1::FindPathRequest request;
  request.set_map(raid.map);
  request.set_instance(raid.instance);
  jerboa::ServiceNavigator navigator(client, request, jerboa::Projection::ForGrid(map->get_map()));
  npc::Body guard{.position = {36.5, 37.5}};
  npc::MoveTo walk(navigator, /*npc=*/1);

  npc::Progress progress = npc::Progress::kRunning;
  for (npc::Tick tick = 0; progress == npc::Progress::kRunning; ++tick) {
    client.Collect();
    if (tick == 5) {
      jerboa::v1::Patch gate;
      gate.set_id("gate");
      *gate.mutable_min() = jerboa::MakePoint(35, 31);
      *gate.mutable_max() = jerboa::MakePoint(37, 31);
      client.UpdateInstance(raid, {}, {gate}).IgnoreError();
      for (int x = 35; x <= 37; ++x) walls->SetFree(x, 31, false);
    }
    progress = walk.Update(guard, {36.5, 27.5}, tick);
    walls->Advance(guard, walk.Steer(guard, 0.1F), 0.1F);
    client.Flush();
    std::this_thread::sleep_for(10ms);  // Ten times as fast as the game would.
  }
  std::cout << (progress == npc::Progress::kSuccess ? "arrived" : "gave up") << "\n";
}
