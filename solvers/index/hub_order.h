#pragma once

#include "solvers/index/label_draft.h"

namespace jerboa {

// Makes every corner a hub, unless the draft's budget runs out, in an order that keeps the labels
// short: next is always the corner that lies on the most uncovered shortest ways, judging by a
// sample of them (after Delling, Goldberg, Pajor and Werneck, "Robust Distance Queries on Massive
// Networks", 2014). The order depends on the graph alone.
void AddAllHubs(LabelDraft& draft);

}  // namespace jerboa
