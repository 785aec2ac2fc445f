jerboa_library(npc
  avoidance.cc flow_field.cc move_to.cc path_follower.cc spatial_grid.cc steering.cc tactics.cc
  walk_grid.cc)
target_link_libraries(jerboa_npc
  PUBLIC absl::function_ref absl::status absl::statusor PRIVATE absl::strings)
# A fused multiply-add rounds once instead of twice, so trails would differ between processors.
target_compile_options(jerboa_npc PRIVATE -ffp-contract=off -fno-math-errno)
