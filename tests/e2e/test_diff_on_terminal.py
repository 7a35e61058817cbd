"""A diff must read on a terminal as it is stored."""

from samples import config_map

HIDDEN = "\u00ad\u061c\u200b\u200e\u200f\u202a\u202e\u2060\u2066\u2069\u3164\ufe0f"


def test_terminal_gets_escapes_and_a_pipe_gets_kubectls_bytes(work):
    work.write("in.yaml", config_map("a", line=f"\u00e9{HIDDEN}x", block=f"one\n{HIDDEN}\n"))
    shown = work.on_terminal("diff", "-f", "in.yaml", status=1)
    escapes = "".join(f"\\u{ord(character):04x}" for character in HIDDEN)
    assert f"line: \u00e9{escapes}x" in shown and not set(HIDDEN) & set(shown)

    def data_lines(done):
        return done.stdout[done.stdout.index("+data:") : done.stdout.index("+kind:")]

    piped = data_lines(work.kfast("diff", "-f", "in.yaml", status=1))
    assert HIDDEN in piped and piped == data_lines(work.kubectl("diff", "-f", "in.yaml", status=1))
