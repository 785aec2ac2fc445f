#pragma once

// The binary runs on any x86-64, and uses newer instructions in its hot loops where it finds them.

namespace jerboa {

#if defined(__x86_64__) && defined(NDEBUG)

inline bool CpuHasAvx2() {
  static const bool has = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  return has;
}

// Every processor with AVX2 and BMI2 has the rest of this list.
template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt,lzcnt"), gnu::flatten]] auto RunWithAvx2(Work& work) {
  return work();
}

// Returns work(), for which `work` and all that it calls inline is compiled twice: for any
// processor, and for one with AVX2. Both give the same result.
template <class Work>
auto RunTuned(Work work) {
  return CpuHasAvx2() ? RunWithAvx2(work) : work();
}

#else

// Debug builds take this branch too, so the sanitizer runs test the portable code.
template <class Work>
auto RunTuned(Work work) {
  return work();
}

#endif

}  // namespace jerboa
