#include "cli/path_flags.h"

namespace jerboa {

void PathOptionFlags::AddFlags(Command& command) {
  command.Add("--solver", solver, "The search to use").OneOf(WordsFor(v1::Solver_descriptor()));
  command.Add("--heuristic", heuristic, "The estimate that guides astar and greedy")
      .OneOf(WordsFor(v1::Heuristic_descriptor()));
  command.Add("--shape", shape, "Which points to give; corners by default")
      .OneOf(WordsFor(v1::Shape_descriptor()));
  command.Add("--snap-radius", snap_radius, "Move an end that is blocked by up to this far");
  command.Add("--allow-partial", allow_partial, "Go as near as possible to an unreachable goal");
  command.Add("--max-expansions", max_expansions, "Give up after this many nodes");
  command.Add("--max-cost", max_cost, "Give up on ways that cost more");
  command.Add("--other-goal", other_goals, "A further goal; the cheapest wins. Repeatable")
      .Label("X,Y[,Z]");
  command.Add("--clip-cost", clip_cost, "Give only as much of the path as costs this");
  command.Add("--has", has, "A word that links may need, such as a key. Repeatable").Label("WORD");
  range.AddFlags(command, "Stop at this distance from the goal");
}

absl::Status PathOptionFlags::Fill(v1::FindPathRequest& request) const {
  JERBOA_RETURN_IF_ERROR(ParsePoints(other_goals, *request.mutable_other_goals()));
  if (!range.range.empty()) JERBOA_RETURN_IF_ERROR(range.Fill(*request.mutable_range()));
  SetEnum(solver, request, &v1::FindPathRequest::set_solver);
  SetEnum(heuristic, request, &v1::FindPathRequest::set_heuristic);
  SetEnum(shape, request, &v1::FindPathRequest::set_shape);
  for (const std::string& word : has) request.add_has(word);
  if (snap_radius != 0) request.set_snap_radius(snap_radius);
  if (allow_partial) request.set_allow_partial(true);
  if (max_expansions != 0) request.set_max_expansions(max_expansions);
  if (max_cost != 0) request.set_max_cost(max_cost);
  if (clip_cost != 0) request.set_clip_cost(clip_cost);
  return absl::OkStatus();
}

}  // namespace jerboa
