// Preloaded, it ends the process as a power cut would, just before its CRASH_AT'th rename or
// unlink.

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void Count(void) {
  static _Atomic int calls;
  if (++calls == atoi(getenv("CRASH_AT"))) _exit(1);
}

int rename(const char* from, const char* to) {
  Count();
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char* path) {
  Count();
  return unlinkat(AT_FDCWD, path, 0);
}
