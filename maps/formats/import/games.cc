#include <array>

#include "maps/formats/import/import.h"
#include "maps/formats/landsandboat/landsandboat.h"
#include "maps/formats/ragnarok/ragnarok.h"
#include "maps/formats/runescape/runescape.h"
#include "maps/formats/tibia/tibia.h"
#include "maps/formats/trinity/trinity.h"

namespace jerboa {

std::span<const Game> Games() {
  static constexpr auto kGames = std::to_array<Game>({{"ragnarok", ragnarok::ImportWorld},
                                                      {"runescape", runescape::ImportWorld},
                                                      {"tibia", tibia::ImportWorld},
                                                      {"trinity", trinity::ImportWorld},
                                                      {"landsandboat", landsandboat::ImportWorld}});
  return kGames;
}

}  // namespace jerboa
