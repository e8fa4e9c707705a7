import struct
import zlib
from dataclasses import replace

import pytest

from pocketron import Model, PocketronError, load
from pocketron.reference.learner import Learner
from pocketron.reference.state import decode, encode
from pocketron_codegen.state import fingerprint
from programs import ROOM


def test_the_bytes_are_those_of_the_specification(taught):
    data = encode(taught(1, 1), sequence=7)
    assert struct.unpack("<3sBIII3i3i6h8sI", data) == (
        *(b"PKS", 1, fingerprint(ROOM), 7, zlib.crc32(data[:12])),
        *(400, 760, -1560),
        *(6464, 64, 1),
        *(200, -235, 35, -80, -61, 301),
        *(bytes(8), zlib.crc32(data[:12] + data[16:-4])),
    )


def test_the_newest_whole_state_is_found_anywhere_in_a_dump(taught):
    old, new = encode(taught(1, 2), 8), encode(taught(1, 3), 9)
    assert decode(ROOM, [b"\xff" * 5 + new + b"PKS" + old]).frozen() == taught(1, 3).frozen()
    assert decode(ROOM, [old, new[:-1]]).examples == 2


def test_any_flipped_bit_is_damage(taught):
    data = encode(taught(1, 3))
    for bit in range(8 * len(data)):
        flipped = (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))
        with pytest.raises(PocketronError, match="damaged"):
            decode(ROOM, [flipped])


def test_each_other_fault_is_named(taught):
    newer = b"PKS\2" + bytes(8)
    wild = taught(1, 1)
    wild.weights[0, 0] = 30_000
    for image, cause in {
        b"\xff" * 64: "no saved state",
        encode(Learner(taught(1, 1).frozen())): "another model",
        newer + struct.pack("<I", zlib.crc32(newer)): "Upgrade",
        encode(wild): "no learner reaches",
    }.items():
        with pytest.raises(PocketronError, match=cause):
            decode(ROOM, [image])


def test_the_fingerprint_follows_the_program_but_not_its_trip_through_a_file(tmp_path):
    Model(ROOM).save(tmp_path / "room.json")
    assert fingerprint(load(tmp_path / "room.json").program) == fingerprint(ROOM)
    variants = [
        ROOM,
        replace(ROOM, labels=ROOM.labels[::-1]),
        replace(ROOM, inputs=ROOM.inputs[::-1]),
        replace(ROOM, stage=replace(ROOM.stage, scales=ROOM.stage.scales[::-1])),
        replace(ROOM, learning=replace(ROOM.learning, gain=3)),
    ]
    assert len(set(map(fingerprint, variants))) == len(variants)
