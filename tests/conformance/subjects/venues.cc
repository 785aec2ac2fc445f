#include <array>

#include "tests/conformance/dice.h"
#include "tests/conformance/models/venue_model.h"
#include "tests/conformance/subject.h"
#include "tests/maps/venue/sketch.h"

namespace jerboa::conformance {
namespace {

// Three floors of 3x2 rooms, drawn at once as a file and as the model's sketch. Doors and rides
// cost far more than a room is wide, so that the model's bound tells the right ones from the wrong.
class Building {
 public:
  explicit Building(std::mt19937& random) : random_(random) {
    const Place filled = 1 + Pick(random, kPerFloor - 2);
    for (Place room = 0; room < kFloors * kPerFloor; ++room) AddRoom(room, room == filled);
    for (Place room = 0; room < kFloors * kPerFloor; ++room) {
      if (room % kAcross > 0) AddDoor(room - 1, room);
      if (room % kPerFloor >= kAcross) AddDoor(room - kAcross, room);
    }
    AddShaft("stairs", 0, 0);
    AddShaft("lift", kPerFloor - 1, PickFrom(random, std::array{0.0, 40.0}));
  }

  indoor::Sketch file;
  VenueSketch venue;

 private:
  static constexpr Place kAcross = 3;
  static constexpr Place kPerFloor = 6;
  static constexpr int kFloors = 3;
  static constexpr double kHalf = VenueSketch::kRoomSide / 2;

  static int FloorOf(Place room) { return static_cast<int>(room / kPerFloor); }

  void AddRoom(Place room, bool filled) {
    const auto along = [](Place count) { return kHalf * static_cast<double>(2 * count + 1); };
    const Point at{along(room % kAcross), along(room % kPerFloor / kAcross), 1.0 * FloorOf(room)};
    const std::string square = indoor::Rect(at.x - kHalf, at.y - kHalf, at.x + kHalf, at.y + kHalf);
    file.Add("room", absl::StrCat("room", room), square, "", FloorOf(room));
    if (filled) file.Add("obstacle", "furniture", square, "", FloorOf(room));
    venue.rooms.push_back({at, filled});
  }

  // Narrower than twice the clearance, and so passed through its middle.
  void AddDoor(Place a, Place b) {
    if (venue.rooms[a].filled || venue.rooms[b].filled || OneIn(random_, 8)) return;
    if (OneIn(random_, 2)) std::swap(a, b);
    const Point& from = venue.rooms[a].middle;
    const Point& to = venue.rooms[b].middle;
    const Point along = from.x == to.x ? Point{1, 0} : Point{0, 1};
    const double aside = (Pick(random_, 7) - 3) / 2.0;
    const Point at{(from.x + to.x) / 2 + along.x * aside, (from.y + to.y) / 2 + along.y * aside,
                   from.z};
    VenueSketch::Passage door{absl::StrCat("door", a, "to", b),
                              {a, at},
                              {b, at},
                              PickFrom(random_, std::array{0.0, 0.0, 25.0, 90.0}),
                              !OneIn(random_, 6)};
    const bool one_way = OneIn(random_, 5);
    file.Add("door", door.id,
             indoor::Stroke(at.x - 0.45 * along.x, at.y - 0.45 * along.y, at.x + 0.45 * along.x,
                            at.y + 0.45 * along.y),
             absl::StrCat(R"("cost":)", door.cost, door.accessible ? "" : R"(,"accessible":false)",
                          one_way ? absl::StrFormat(R"(,"from":"room%d")", a) : ""),
             FloorOf(a));
    venue.passages.push_back(door);
    std::swap(door.from, door.to);
    if (!one_way) venue.passages.push_back(door);
  }

  void AddShaft(const std::string& kind, Place lowest, double boarding) {
    const double per_floor = PickFrom(random_, std::array{2.0, 30.0});
    const auto stop_on = [&](int floor) {
      const Place room = lowest + floor * kPerFloor;
      const Point& middle = venue.rooms[room].middle;
      return Spot{room, {middle.x + 1, middle.y - 1, middle.z}};
    };
    for (int floor = 0; floor < kFloors; ++floor) {
      const Spot stop = stop_on(floor);
      file.Add(kind, kind, indoor::Spot(stop.at.x, stop.at.y),
               absl::StrFormat(R"("boarding_cost":%g,"floor_cost":%g)", boarding, per_floor),
               floor);
      for (int other = 0; other < kFloors; ++other) {
        if (other == floor) continue;
        venue.passages.push_back({kind, stop, stop_on(other),
                                  boarding + per_floor * std::abs(other - floor), kind == "lift"});
      }
    }
  }

  std::mt19937& random_;
};

void DrawVenue(std::mt19937& random, const Examine& examine) {
  const Building building(random);
  const MapSource source = building.file.Source();
  const auto bare = ReadWorld(source).value();
  std::set<std::string> some;
  for (int i = 0; i < 3; ++i) some.insert(PickFrom(random, building.venue.passages).id);
  for (const std::set<std::string>& shut : {{}, some}) {
    const auto world = shut.empty() ? bare : Shutting(*bare, shut);
    const std::string text =
        absl::StrCat(source.read(source.file).value(), "\nshut: ", absl::StrJoin(shut, " "));
    if (OneIn(random, 2)) {
      ASSERT_EQ(world->BuildIndex({}), absl::OkStatus());
    }
    for (const bool accessible : {false, true}) {
      examine({*world, VenueModel(building.venue, accessible, shut), text, "", accessible});
    }
  }
}

const Enrolment kVenues({{"Venues", {"FindRoute"}, 12, DrawVenue}});

}  // namespace
}  // namespace jerboa::conformance
