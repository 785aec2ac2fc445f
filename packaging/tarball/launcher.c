// The tarball's bin/jerboa. It starts the program with the tarball's own loader and libraries, so
// that the host needs none; and it is no script, since an empty image has no shell.

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

int main(int count, char** arguments) {
  // Not /proc/self/exe, which an empty root lacks.
  char self[PATH_MAX];
  if (realpath((const char*)getauxval(AT_EXECFN), self) == NULL) {
    perror("jerboa: cannot find its own folder");
    return 127;
  }
  const char* root = dirname(dirname(self));
  char libraries[PATH_MAX + 32];
  char loader[PATH_MAX + 32];
  char program[PATH_MAX + 32];
  snprintf(libraries, sizeof libraries, "%s/lib", root);
  snprintf(loader, sizeof loader, "%s/lib/jerboa", root);  // Its name is what `top` shows.
  snprintf(program, sizeof program, "%s/libexec/jerboa", root);

  char* first[] = {loader, "--inhibit-cache", "--library-path", libraries, program};
  char* all[sizeof first / sizeof *first + count];
  memcpy(all, first, sizeof first);
  memcpy(all + sizeof first / sizeof *first, arguments + 1, count * sizeof *arguments);
  execv(loader, all);
  perror(loader);
  return 127;
}
