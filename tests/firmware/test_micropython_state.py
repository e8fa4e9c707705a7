"""Saving and loading in MicroPython, on real littlefs and FAT over a disk that can lose power."""

from textwrap import dedent

import pytest

from devices import exported, run_micropython
from learners import with_spares
from pocketron.reference.learner import Learner
from pocketron.reference.state import encode
from programs import ROOM, random_program

PROGRAM = with_spares(ROOM, 1)
PRELUDE = """
import os, sys, vfs, room, room_state

class Disk:
    def __init__(self, image):
        self.data, self.power, self.written = bytearray(image), 1 << 29, 0
    def readblocks(self, block, buffer, offset=0):
        if self.written > self.power:
            return -5
        at = 512 * block + offset
        buffer[:] = memoryview(self.data)[at : at + len(buffer)]
    def writeblocks(self, block, buffer, offset=0):
        if self.written > self.power:
            return -5
        at, size = 512 * block + offset, max(0, min(len(buffer), self.power - self.written))
        self.data[at : at + size] = buffer[:size]
        self.written += len(buffer)
        return 0 if size == len(buffer) else -5
    def ioctl(self, operation, block):
        if operation == 6:
            return self.writeblocks(block, b"\\xff" * 512)
        return {4: len(self.data) // 512, 5: 512}.get(operation, 0)

def mount(image):
    try:
        vfs.umount("/disk")
    except OSError:
        pass
    disk = Disk(image)
    vfs.mount(SYSTEM(disk), "/disk")
    return disk

def formatted():
    disk = Disk(bytes(64 * 512))
    SYSTEM.mkfs(disk)
    return mount(disk.data)

def after(lessons):
    loaded = dict(room._known)
    room.reset()
    room._known.update(loaded)  # as if it had learned its way here
    for n in range(lessons):
        room.learn([137, 127], n % len(room.LABELS))
    return known()

def known():
    return list(room._weights), [room.weights(k) for k in room.LABELS]

def restart(path="/disk/room"):
    room.reset()
    room.load(path)
    return known()

def refusal(*arguments):
    try:
        room.save(*arguments)
    except (OSError, RuntimeError) as error:
        return str(error)
"""
on_each_file_system = pytest.mark.parametrize("system", ["VfsLfs2", "VfsFat"])


def run(script, system="VfsFat", program=PROGRAM, **files):
    """The script states its expectations with `assert`."""
    script = f"{PRELUDE}SYSTEM = vfs.{system}\n{dedent(script)}\nprint('done')"
    # The finalisers of files that a power cut left open print errors of their own.
    assert "done" in run_micropython(exported(program, "micropython") | files, script).split()


@on_each_file_system
def test_a_power_cut_after_any_byte_leaves_the_last_state_or_the_one_before(system):
    script = """
        states = [after(n) for n in range(5)]
        image = formatted().data
        for save in 1, 2, 3:
            cut, finished = 0, False
            while not finished:
                disk = mount(image)
                restart()
                after(save)
                disk.power = disk.written + cut
                finished = refusal("/disk/room") is None
                mount(disk.data)
                assert restart() in states[save - (not finished) : save + 1], (save, cut)
                after(4)
                room.save("/disk/room")
                assert restart() == states[4], (save, cut)
                cut += 1
            assert cut > len(open("/disk/room.state0", "rb").read())
            image = disk.data
    """
    run(script, system, with_spares(ROOM, 8))


@on_each_file_system
def test_a_full_disk_is_reported_and_the_old_state_stays(system):
    script = """
        formatted()
        old = after(1)
        room.save("/disk/room")
        try:
            for n in range(999):
                with open("/disk/log%d" % n, "wb") as file:
                    file.write(bytes(400))
        except OSError:
            pass
        after(2)
        assert "28" in refusal("/disk/room")
        assert restart() == old
    """
    run(script, system, with_spares(ROOM, 60))


def test_a_state_with_any_bit_flipped_is_rejected():
    run("""
        fresh, _ = after(0), after(4)
        room.save()
        good = open("room.state0", "rb").read()
        for bit in range(8 * len(good)):
            bad = bytearray(good)
            bad[bit // 8] ^= 1 << bit % 8
            with open("room.state0", "wb") as file:
                file.write(bad)
            assert restart("room") == fresh and room.load_status == "damaged"
    """)


def test_a_flipped_bit_in_the_older_header_does_not_put_it_before_the_newest():
    run("""
        after(1)
        room.save()
        good = open("room.state0", "rb").read()
        newest = after(4)
        room.save()
        kept = open("room.state1", "rb").read()
        for bit in range(8 * 16):
            bad = bytearray(good)
            bad[bit // 8] ^= 1 << bit % 8
            with open("room.state0", "wb") as file:
                file.write(bad)
            assert restart("room") == newest
            after(5)
            assert room.save(overwrite=True) and open("room.state1", "rb").read() == kept
    """)


def test_saving_spares_the_disk_and_what_was_not_loaded():
    run("""
        disk = formatted()
        assert not room.load("/disk/room") and room.load_status == "nothing saved"
        months = after(9)
        assert room.save("/disk/room")
        written = disk.written
        restart("/disk/elsewhere")
        assert "load() it first" in refusal("/disk/room")
        assert room.load("/disk/room") and known() == months
        assert room.save("/disk/room") is False and disk.written == written
    """)


def test_another_models_state_is_neither_loaded_nor_lost():
    script = """
        assert not room.load() and room.load_status == "other model"
        assert "other model" in refusal()
        assert room.save(overwrite=True) and room.load()
    """
    run(script, **{"room.state1": encode(Learner(ROOM))})


def test_a_board_without_crc32_writes_the_same_bytes():
    files = {**exported(ROOM, "micropython"), "binascii.py": ""}
    script = """
        import room
        room.save()
        import room_state
        print(type(room_state.crc32) is type(room.save), open("room.state0", "rb").read().hex())
    """
    assert run_micropython(files, script).split() == ["True", encode(Learner(ROOM)).hex()]


def test_teaching_a_spare_class_allocates_nothing():
    script = """
        import micropython, room
        def measure(x):
            updates, before = 0, micropython.mem_total()
            for k in range(20):
                x[0] = 12 * k
                updates += room.learn(x, 3 + k % 2)
            print(micropython.mem_total() - before, updates > 0)
        measure(room.new_input())
    """
    assert run_micropython(exported(with_spares(ROOM, 2), "micropython"), script) == "0 True\n"


@pytest.mark.parametrize(
    ("shared", "spares", "single_file"), [(False, 0, False), (True, 0, True), (True, 1, False)]
)
def test_784_inputs_and_10_classes_save_and_load_in_96_kb(shared, spares, single_file):
    program = with_spares(random_program(5, 784, 10, input_type="float", shared=shared), spares)
    script = """
        import room
        room.learn(room.new_input(), room.LABELS[-1])
        print(room.save(), room.load())
    """
    files = exported(program, "micropython", single_file=single_file)
    assert run_micropython(files, script, heap="96K") == "True True\n"
