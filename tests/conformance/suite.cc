#include "tests/conformance/suite.h"

#include <gmock/gmock.h>

namespace jerboa::conformance {
namespace {

// Sanitizers slow the models down fifteenfold. What they look for shows on a few maps, which are
// too few to meet every case.
#ifdef JERBOA_FEW_SEEDS
constexpr uint32_t kEveryNthSeed = 10;
#else
constexpr uint32_t kEveryNthSeed = 1;
#endif

}  // namespace

void Conformance::Repeat(int times, const std::function<void(Trial&)>& check) {
  for (uint32_t seed = 0; seed < GetParam().seeds && !HasFailure(); seed += kEveryNthSeed) {
    // Apart, so that a seed means the same map to every check.
    std::mt19937 for_map(seed);
    std::mt19937 for_queries(~seed);
    GetParam().draw(for_map, [&](const Specimen& specimen) {
      if (HasFailure()) return;
      Trial trial(specimen, for_queries, workspace_);
      for (int i = 0; i < times && !HasFailure(); ++i) check(trial);
      ASSERT_FALSE(HasFailure()) << "on seed " << seed << " of " << GetParam().name << ":\n"
                                 << specimen.text;
    });
  }
}

bool Conformance::Offers(const std::string& name, const std::function<absl::Status(Trial&)>& ask) {
  if (GetParam().calls.contains(name) || GetParam().only_those)
    return GetParam().calls.contains(name);
  std::mt19937 random(0);
  GetParam().draw(random, [&](const Specimen& specimen) {
    Trial trial(specimen, random, workspace_);
    const absl::Status status = ask(trial);
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr(name));
  });
  return false;
}

void Conformance::ExpectMet(const std::vector<std::string>& names, int at_least) {
  if (HasFailure() || kEveryNthSeed > 1) return;
  for (const std::string& name : names) {
    EXPECT_GE(counts_[name], at_least) << "too few queries met the case: " << name;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Conformance, testing::ValuesIn(AllSubjects()),
                         [](const auto& subject) { return subject.param.name; });

}  // namespace jerboa::conformance
