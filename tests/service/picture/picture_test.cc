#include <gtest/gtest.h>
#include <stb_image.h>

#include <numbers>

#include "service/picture/map_picture.h"

namespace jerboa {
namespace {

constexpr Color kWhite{255, 255, 255};
constexpr Color kBlack{0, 0, 0};

// The area drawn in black on white.
double Ink(const Canvas& canvas) {
  double ink = 0;
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) ink += 1 - canvas.At(x, y).r / 255.0;
  }
  return ink;
}

Color ColorAt(MapPicture& picture, Point point, size_t floor = 0) {
  const Point pixel = picture.ToPixels(point, floor);
  return picture.canvas().At(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
}

TEST(Canvas, APolygonCoversItsAreaLessItsHoles) {
  Canvas canvas(40, 40, kWhite);
  const std::vector<Point> outline = {{2.5, 2.5}, {32.5, 2.5}, {2.5, 32.5}};
  const std::vector<std::vector<Point>> holes = {{{5, 5}, {10, 5}, {10, 10}, {5, 10}}};
  canvas.FillPolygon(outline, kBlack, holes);
  EXPECT_NEAR(Ink(canvas), 450 - 25, 1);
  EXPECT_EQ(canvas.At(7, 7), kWhite);
}

TEST(Canvas, AStrokeIsNoDarkerWhereItDoublesBack) {
  Canvas canvas(60, 60, kWhite);
  canvas.Stroke(std::vector<Point>{{10, 10}, {40, 50}, {10, 10}}, 4, kBlack);
  EXPECT_NEAR(Ink(canvas), 50 * 4 + std::numbers::pi * 4, 2);
}

TEST(Canvas, ClipsWhatFallsOutside) {
  Canvas canvas(10, 10, kWhite);
  canvas.Disc({-1e30, 1e30}, 5, kBlack);
  canvas.Text({50, 50}, "caf\xC3\xA9\n", kBlack);
  EXPECT_EQ(Ink(canvas), 0);
  canvas.FillPolygon(std::vector<Point>{{-1e9, -1e9}, {1e9, -1e9}, {0, 1e9}}, kBlack);
  EXPECT_EQ(Ink(canvas), 100);
}

TEST(Canvas, ItsPngDecodesToItsPixels) {
  Canvas canvas(3, 2, kWhite);
  canvas.FillBox({{2, 1}, {2, 1}}, {1, 2, 3});
  const std::string png = canvas.Png();
  int width = 0;
  int height = 0;
  stbi_uc* rgb = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), png.size(),
                                       &width, &height, nullptr, 3);
  ASSERT_NE(rgb, nullptr);
  EXPECT_EQ(std::pair(width, height), std::pair(3, 2));
  EXPECT_EQ((Color{rgb[15], rgb[16], rgb[17]}), (Color{1, 2, 3}));
  stbi_image_free(rgb);
}

TEST(MapPicture, APathLiesOnItsCellsInWorldUnits) {
  MapView view;
  view.grid = {.width = 4,
               .height = 2,
               .cell_size = 2,
               .origin = {-10, -10},
               .world_units = true,
               .window = {{0, 0}, {3, 1}},
               .walkable = "\x1F"};
  MapPicture picture(view);
  picture.DrawPath({.points = {{-9, -9}, {-3, -9}}});
  EXPECT_EQ(ColorAt(picture, {-9, -9}), MapPicture::kStartColor);
  EXPECT_EQ(ColorAt(picture, {-6, -9}), MapPicture::kPathColor);
  EXPECT_EQ(ColorAt(picture, {-3, -9}), MapPicture::kGoalColor);
  EXPECT_GT(ColorAt(picture, {-9, -7}).r, 200) << "free";
  EXPECT_LT(ColorAt(picture, {-7, -7}).r, 100) << "wall";
}

TEST(MapPicture, EachLegLiesOnItsOwnFloor) {
  const Figure outline{.kind = "floor", .points = {{0, 0}, {9, 0}, {9, 9}, {0, 9}}, .filled = true};
  MapPicture picture(
      {.floors = {{.id = "ground", .figures = {outline}}, {.id = "upper", .figures = {outline}}}},
      {.size = 200});
  picture.DrawRoute({.legs = {{.floor = "upper", .points = {{1, 1}, {8, 1}}}}});
  EXPECT_EQ(ColorAt(picture, {4, 1}, 1), MapPicture::kPathColor);
  EXPECT_NE(ColorAt(picture, {4, 1}, 0), MapPicture::kPathColor);
  EXPECT_LT(picture.ToPixels({0, 9}).y, picture.ToPixels({0, 0}).y) << "north is up";
}

}  // namespace
}  // namespace jerboa
