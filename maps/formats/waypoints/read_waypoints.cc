#include "maps/formats/waypoints/read_waypoints.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "maps/formats/link_settings.h"

namespace jerboa {
namespace {

constexpr double kMaxEdgeCost = 1e12;

// People number their nodes as often as they name them.
std::string ReadWaypointId(const Json& id) {
  return id.is_number() ? absl::StrCat(id.Integer(INT64_MIN, INT64_MAX)) : id.String();
}

uint32_t AddFeature(const Json& json, Waypoints& map) {
  std::string id = ReadWaypointId(json);
  const auto feature = static_cast<uint32_t>(map.ids.size());
  if (id.empty()) json.Fail("must not be empty");
  if (!map.features.emplace(id, feature).second) {
    json.Fail(absl::StrCat("the id \"", id, "\" is used twice"));
  }
  map.ids.push_back(std::move(id));
  return feature;
}

NodeKind ReadNodeKind(const Json& type) {
  const std::string name = type.StringOr("waypoint");
  std::string known;
  for (int i = 0; i <= static_cast<int>(NodeKind::kRamp); ++i) {
    const auto kind = static_cast<NodeKind>(i);
    if (name == NameOf(kind)) return kind;
    absl::StrAppend(&known, i > 0 ? ", " : "", NameOf(kind));
  }
  type.Fail(absl::StrCat("unknown type \"", name, "\" (known: ", known, ")"));
  return NodeKind::kWaypoint;
}

std::vector<GraphNode> ReadNodes(const Json& list, Waypoints& map) {
  constexpr double kMax = kMaxWaypointCoordinate;
  std::vector<GraphNode> nodes;
  for (const Json& node : list.Items()) {
    node.AllowOnly({"id", "x", "y", "z", "floor", "type", "name", "data"});
    AddFeature(node["id"], map);
    map.names.push_back(node["name"].StringOr(""));
    CheckpointIfFull(nodes);
    nodes.push_back({{node["x"].Number(-kMax, kMax), node["y"].Number(-kMax, kMax),
                      node["z"].NumberOr(0, -kMax, kMax)},
                     static_cast<int32_t>(node["floor"].IntegerOr(0, -1000, 1000)),
                     ReadNodeKind(node["type"])});
  }
  if (nodes.empty()) list.Fail("a graph needs at least one node");
  return nodes;
}

std::vector<GraphEdge> ReadEdges(const Json& list, const std::vector<GraphNode>& nodes,
                                 Waypoints& map) {
  const auto node_of = [&](const Json& end) -> uint32_t {
    const std::string id = ReadWaypointId(end);
    const auto found = map.features.find(id);
    if (found != map.features.end() && found->second <= nodes.size()) return found->second - 1;
    end.Fail(absl::StrCat("no node has the id \"", id, "\""));
    return 0;
  };
  std::vector<GraphEdge> edges;
  for (const Json& json : list.Items()) {
    json.AllowOnly({"from", "to", "cost", "one_way", "id", "data"});
    GraphEdge edge{node_of(json["from"]), node_of(json["to"])};
    edge.cost = json["cost"].NumberOr(Distance(nodes[edge.from].position, nodes[edge.to].position),
                                      0, kMaxEdgeCost);
    if (json["id"].present()) edge.feature = AddFeature(json["id"], map);
    CheckpointIfFull(edges);
    edges.push_back(edge);
    std::swap(edge.from, edge.to);
    if (!json["one_way"].BoolOr(false)) edges.push_back(edge);
  }
  return edges;
}

}  // namespace

absl::StatusOr<Waypoints> ReadWaypoints(const MapSource& source) {
  Waypoints map;
  const Json settings = Json::ParseSettings(source.settings);
  map.warps = ReadWarps(settings.AllowOnly({"links"})["links"], /*in_venue=*/false);
  JERBOA_RETURN_IF_ERROR(settings.status());
  JERBOA_ASSIGN_OR_RETURN(const std::string text, source.read(source.file));
  const Json root = Json::Parse(text, source.file);
  root.AllowOnly({"nodes", "edges", "up", "data"});

  map.ids.emplace_back();
  const std::string up = root["up"].StringOr("z");
  if (up != "y" && up != "z") root["up"].Fail(R"(must be "y" or "z")");
  map.y_up = up == "y";
  std::vector<GraphNode> nodes = ReadNodes(root["nodes"], map);
  JERBOA_RETURN_IF_ERROR(root.status());
  const std::vector<GraphEdge> edges = ReadEdges(root["edges"], nodes, map);
  JERBOA_RETURN_IF_ERROR(root.status());

  std::vector<PointTree::Entry> entries;
  entries.reserve(nodes.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) entries.push_back({nodes[i].position, i});
  map.tree = PointTree(std::move(entries));
  map.graph = Graph(std::move(nodes), edges);
  return map;
}

}  // namespace jerboa
