#include "classes/loader.h"
#include "code/interpreter.h"
#include "command_line.h"
#include "gc/handles.h"
#include "runtime/thread.h"

#include <locale.h>
#include <signal.h>

int main(int argc, char **argv) {
  vm_options options = parse_command_line(argc, (const char *const *)argv);
  (void)signal(SIGPIPE, SIG_IGN); // Java reports a closed pipe as a failed write.
  (void)setlocale(LC_CTYPE, "C.UTF-8");

  java_thread *thread = vm_start(&options);
  java_method *run =
      library_method(thread, "java/lang/Thread", "liveAsMain", "([Ljava/lang/String;)V");
  slot arguments[] = {(slot)new_string_array(thread, options.command, options.command_count)};
  // This returns only by throwing.
  if (arguments[0]) call_method(thread, run, arguments);
  fatal("the main thread failed with a %s", class_of(thread->gc, thread->exception)->name);
}
