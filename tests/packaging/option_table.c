// Prints the rows of the table in docs/options.md.
#include <scav/options.h>

#include <stdio.h>

int main(void) {
  for (size_t index = 0; scav_option_at(index); index++) {
    const scav_option_info *option = scav_option_at(index);
    printf("| `%s` | %s | %s | %s |\n", option->name, option->value_kind, option->default_text,
           option->description);
  }
  return 0;
}
