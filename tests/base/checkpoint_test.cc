#include "base/checkpoint.h"

#include <gmock/gmock.h>

#include <string>

#include "base/json_reader.h"

namespace jerboa {
namespace {

absl::Status Under(size_t most, size_t bytes) {
  return bytes > most ? absl::ResourceExhaustedError(std::to_string(most)) : absl::OkStatus();
}

TEST(Checkpoint, EndsWorkWithTheErrorOfAnySupervisorAndOnlyMeanwhile) {
  const auto take = [](size_t bytes) {
    return Supervised([](size_t asked) { return Under(10, asked); },
                      [&] {
                        return Supervised([](size_t asked) { return Under(20, asked); },
                                          [&] {
                                            Checkpoint(bytes);
                                            return absl::OkStatus();
                                          });
                      });
  };
  EXPECT_EQ(take(10), absl::OkStatus());
  EXPECT_EQ(take(11).message(), "10");
  EXPECT_EQ(take(21).message(), "20");
  EXPECT_EQ(AskSupervisors(21), absl::OkStatus());
}

TEST(Checkpoint, WhatASupervisorRunsIsNotUnderIt) {
  int asked = 0;
  const auto supervisor = [&](size_t) {
    ++asked;
    return AskSupervisors();
  };
  EXPECT_EQ(Supervised(supervisor, [] { return AskSupervisors(); }), absl::OkStatus());
  EXPECT_EQ(asked, 1);
}

TEST(Checkpoint, JsonSaysWhatItWillTakeBeforeItTakesIt) {
  std::string text = "[0";
  for (int i = 0; i < 100'000; ++i) text += ",0";
  const auto parse = [&](size_t most) {
    return Supervised([&](size_t bytes) { return Under(most, bytes); },
                      [&] { return Json::Parse(text + "]", "list").status(); });
  };
  EXPECT_TRUE(absl::IsResourceExhausted(parse(1'600'000)));
  EXPECT_EQ(parse(10'000'000), absl::OkStatus());
}

}  // namespace
}  // namespace jerboa
