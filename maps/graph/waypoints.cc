#include "maps/graph/waypoints.h"

namespace jerboa {

size_t Waypoints::Bytes() const {
  size_t bytes = sizeof(*this) + graph.Bytes() + tree.Bytes();
  // An id is held twice, once in a node of the hash table.
  for (const std::string& id : ids)
    bytes += 2 * (sizeof(std::string) + id.size()) + 4 * sizeof(void*);
  for (const std::string& name : names) bytes += sizeof(std::string) + name.size();
  return bytes;
}

}  // namespace jerboa
