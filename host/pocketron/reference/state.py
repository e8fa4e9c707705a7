"""A learner's saved state as bytes. docs/saved-state.md is the specification."""

import re
import struct
from collections.abc import Iterable
from dataclasses import astuple
from zlib import crc32

import numpy as np

from pocketron.reference.learner import Learner
from pocketron_codegen import state
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import Pace, Program
from pocketron_codegen.proof import EXAMPLES_MAX, ProofError, prove

SLOT_SUFFIXES = (".state0", ".state1")
"""MicroPython saves into the module's name plus each of these in turn."""

_MAGIC = b"PKS"
_VERSION = 1
_HEADER = struct.Struct("<3sBII")

# From the mildest to the gravest, which is the one to report.
_FAULTS = (
    "holds no saved state. Call save() on the device, and copy what it wrote.",
    "holds only a damaged state. Copy it from the device again, with both of its slots.",
    "was saved by another model. Give the model file that the device's code was exported from.",
    "has a newer format than this Pocketron reads. Upgrade Pocketron.",
)
_NOTHING, _DAMAGED, _OTHER_MODEL, _OTHER_FORMAT = range(len(_FAULTS))


def encode(learner: Learner, sequence: int = 1) -> bytes:
    """What a device with this learner writes to a slot."""
    program = learner.program
    header = _HEADER.pack(_MAGIC, _VERSION, state.fingerprint(program), sequence)
    words = np.array([*learner.biases, *astuple(learner.pace), learner.examples], "<i4")
    halfwords = np.append(learner.weights.T, learner.memories).astype("<i2")
    body = words.tobytes() + halfwords.tobytes() + bytes(state.padding(program))
    return header + _checksum(header) + body + _checksum(header + body)


def decode(program: Program, images: Iterable[bytes], source: str = "the device") -> Learner:
    """The learner in the newest whole state. An image is a slot, or a dump with slots anywhere."""
    size, own = state.state_bytes(program), state.fingerprint(program)
    fault, bodies = _NOTHING, {}
    for image in images:
        if image.strip(b"\0\xff"):
            fault = max(fault, _DAMAGED)
        for match in re.finditer(_MAGIC, image):
            slot = image[match.start() : match.start() + size]
            header, body = slot[: _HEADER.size], slot[state.HEADER_BYTES : -state.CHECKSUM_BYTES]
            if slot[_HEADER.size : state.HEADER_BYTES] != _checksum(header):
                continue
            _, version, fingerprint, sequence = _HEADER.unpack(header)
            if version != _VERSION:
                fault = _OTHER_FORMAT
            elif fingerprint != own:
                fault = max(fault, _OTHER_MODEL)
            elif len(slot) == size and slot.endswith(_checksum(header + body)):
                bodies[sequence] = body
    if not bodies:
        raise PocketronError(f"{source} {_FAULTS[fault]}")
    learner = _learner_of(program, bodies[max(bodies)])
    try:
        prove(learner.frozen())
    except ProofError as error:
        raise PocketronError(f"{source} holds a state that no learner reaches: {error}") from error
    return learner


def _learner_of(program: Program, body: bytes) -> Learner:
    learner, classes = Learner(program), program.head.outputs
    words = np.frombuffer(body, "<i4", len(state.first_words(program))).astype(np.int64)
    halfwords = np.frombuffer(body, "<i2", state.halfwords(program), offset=4 * len(words))
    weights, memories = np.split(halfwords.astype(np.int64), [learner.weights.size])
    learner.weights = weights.reshape(-1, classes).T
    learner.memories = memories.reshape(learner.memories.shape)
    learner.biases = words[:classes]
    learner.pace = Pace(*words[classes:-1].tolist())
    learner.examples = int(words[-1].clip(0, EXAMPLES_MAX))
    return learner


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(state.CHECKSUM_BYTES, "little")
