#include "loadtest/swarm/trails.h"

#include <utility>

#include "service/picture/map_picture.h"

namespace jerboa::swarm {
namespace {

constexpr size_t kMostTrails = 600;
constexpr size_t kTicksPerFrame = 2;
constexpr size_t kMostFrames = 60 * kTicksPerSecond / kTicksPerFrame;
constexpr float kLongestStride = 3;  // A longer move between frames was by a link.

// By role.
constexpr std::pair<const char*, Color> kRoles[] = {
    {"guards", {40, 100, 220}}, {"hunters", {235, 130, 20}}, {"wolves", {120, 80, 40}},
    {"hares", {230, 110, 170}}, {"horde", {150, 60, 180}},   {"travellers", {20, 150, 70}}};
constexpr Color kShutDoor{220, 20, 40};
constexpr Color kOpenDoor{0, 175, 190};
constexpr Color kStuck{0, 0, 0};

Point ToPoint(npc::Vec2 at) { return {at.x, at.y}; }

MapView ViewOf(const v1::GetMapResponse& map) {
  return {.grid = GridView{.width = map.width(),
                           .height = map.height(),
                           .world_units = true,  // Of one to a cell: the zone's own.
                           .window = {{0, 0}, {map.width() - 1, map.height() - 1}},
                           .walkable = map.walkable()}};
}

void DrawLegend(Canvas& canvas) {
  std::vector<std::pair<const char*, Color>> entries(std::begin(kRoles), std::end(kRoles));
  entries.insert(entries.end(),
                 {{"shut door", kShutDoor}, {"open door", kOpenDoor}, {"was stuck", kStuck}});
  Point at{24, canvas.height() - 2 * Canvas::kTextHeight - 5.0};
  for (const auto& [name, color] : entries) {
    canvas.Disc({at.x, at.y + 8}, 7, color);
    canvas.Text({at.x + 14, at.y}, name, {40, 40, 40}, 2);
    at.x += Canvas::TextWidth(name, 2) + 48;
  }
}

}  // namespace

void Trails::Record(const Zone& zone) {
  if (ticks_++ % kTicksPerFrame != 0) return;
  const std::span<const npc::Body> bodies = zone.cast().bodies();
  stride_ = zone.cast().monsters() / kMostTrails + 1;
  if (frames_.size() == kMostFrames) frames_.pop_front();
  std::vector<npc::Vec2>& frame = frames_.emplace_back();
  for (size_t i = 0; i < bodies.size(); i += stride_) frame.push_back(bodies[i].position);
}

absl::Status Trails::WritePng(const Zone& zone, const std::string& file) const {
  MapPicture picture(ViewOf(zone.map()), {.size = 2048});
  const Cast& cast = zone.cast();
  const auto color_of = [&](size_t npc, uint8_t alpha) {
    const Role role = npc < cast.monsters() ? cast.actor(npc).role : Role::kTraveller;
    Color color = kRoles[static_cast<int>(role)].second;
    color.a = alpha;
    return color;
  };
  for (size_t trail = 0; trail * stride_ < cast.bodies().size(); ++trail) {
    std::vector<Point> line;
    for (size_t i = 0; i < frames_.size(); ++i) {
      if (trail >= frames_[i].size()) continue;
      line.push_back(ToPoint(frames_[i][trail]));
      if (i + 1 == frames_.size() || trail >= frames_[i + 1].size() ||
          Distance(frames_[i][trail], frames_[i + 1][trail]) > kLongestStride) {
        picture.DrawLine(std::exchange(line, {}), color_of(trail * stride_, 150), 1.2);
      }
    }
  }
  for (size_t i = 0; i < cast.bodies().size(); ++i) {
    picture.DrawDot(ToPoint(cast.bodies()[i].position), color_of(i, 255), 1.5);
  }
  for (const Door& door : zone.doors().all()) {
    const Point ends[] = {{door.cells.min.x + 0.5, door.cells.min.y + 0.5},
                          {door.cells.max.x + 0.5, door.cells.max.y + 0.5}};
    picture.DrawLine(ends, door.shut ? kShutDoor : kOpenDoor, 6);
  }
  for (const npc::Vec2 place : zone.stuck().places()) picture.DrawMarker(ToPoint(place), kStuck);
  DrawLegend(picture.canvas());
  return picture.canvas().WritePng(file);
}

}  // namespace jerboa::swarm
