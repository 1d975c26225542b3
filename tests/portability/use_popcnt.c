// Succeeds only if popcnt faults, which shows that an emulated processor would catch its use.
#include <signal.h>
#include <stdlib.h>

static void succeed(int signal_number) {
  (void)signal_number;
  _Exit(EXIT_SUCCESS);
}

int main(void) {
  (void)signal(SIGILL, succeed);
  __asm__ volatile("popcnt %%rax, %%rax" : : : "rax", "cc");
  return EXIT_FAILURE;
}
