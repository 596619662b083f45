"""A shell in a private tmux server."""

import os
import shlex
import subprocess
import time

from support import COMMAND, tool

PATIENCE = 30


class Terminal:
    def __init__(self, folder):
        self.folder = folder
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, "PS1='ready> ' sh")
        self.wait("ready>")

    def tmux(self, *arguments):
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"}
        words = ("tmux", "-u", "-f", os.devnull, "-S", "socket", *arguments)
        return tool(*words, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL)

    def watch(self, arguments, before=""):
        """Once it ends, the shell prints its status and whether the modes are as they were."""
        (self.folder / "session").write_text(
            "echo earlier output; trap : INT; modes=$(stty -g)\n"
            f"{before} {shlex.quote(COMMAND)} watch {arguments}\n"
            'echo "status $?"; [ "$modes" = "$(stty -g)" ] && echo modes kept\n'
        )
        self.press("sh session", "Enter")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def wait(self, *texts):
        """Returns the screen once it shows them all, however its lines are broken."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen = self.tmux("capture-pane", "-p")
            if all(text in " ".join(screen.split()) for text in texts):
                return screen
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)

    def assert_restored(self, status):
        screen = self.wait("earlier output", f"status {status} modes kept")
        assert "filled" not in screen
        flags = self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{keypad_cursor_flag}")
        assert flags == "010\n"
