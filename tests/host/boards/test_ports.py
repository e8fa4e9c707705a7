"""Choosing a port, and what is said of one that does not serve."""

import os
import time

import pytest
from serial.tools.list_ports_common import ListPortInfo

from pocketron.boards.connection import connect
from pocketron.boards.ports import only_board, open_serial
from pocketron_codegen.errors import PocketronError


def listed(**vendors):
    ports = [ListPortInfo(name, skip_link_detection=True) for name in vendors]
    for port in ports:
        port.vid = vendors[port.device]
    return ports


def test_only_a_single_board_is_chosen_unasked():
    assert only_board(listed(builtin=None, modem=0x12D1, pico=0x2E8A)) == "pico"
    with pytest.raises(PocketronError, match="--port emulator"):
        only_board(listed(builtin=None))
    with pytest.raises(PocketronError, match="modem"):
        only_board(listed(modem=0x12D1))
    with pytest.raises(PocketronError, match=r"(?s)pico.*uno"):
        only_board(listed(pico=0x2E8A, uno=0x2341))


def test_a_port_that_the_user_may_not_open_gets_the_remedy():
    ends, user = os.openpty(), os.geteuid()
    port = os.ttyname(ends[1])
    os.fchmod(ends[1], 0)
    os.seteuid(user or 65534)  # root may open anything, so it becomes nobody
    try:
        with pytest.raises(PocketronError, match=r"may not be opened.*dialout"), connect(port):
            pass
    finally:
        os.seteuid(user)
        for end in ends:
            os.close(end)


def test_a_port_that_does_not_serve_gets_a_remedy_within_seconds(tmp_path):
    def complaint(port):
        with pytest.raises(PocketronError) as caught, connect(str(port)):
            pass
        return str(caught.value)

    (tmp_path / "file").touch()
    assert "does not exist" in complaint(tmp_path / "absent")
    assert "does not open as a serial port" in complaint(tmp_path / "file")
    ends = os.openpty()
    port, start = os.ttyname(ends[1]), time.monotonic()
    with open_serial(port):
        assert "is in use" in complaint(port)
    assert "does not answer as MicroPython: it is silent" in complaint(port)
    assert time.monotonic() - start < 15
    for end in ends:
        os.close(end)
