add_subdirectory(npc)
