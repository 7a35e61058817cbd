// The least that any tool built on libyaml must spend: reading the events of stdin, and doing nothing.
#include <yaml.h>

int main() {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_file(&parser, stdin);
  for (bool has_ended = false; !has_ended;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) return 1;
    has_ended = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
}
