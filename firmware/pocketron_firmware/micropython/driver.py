"""Runs a trial on an exported module: micropython driver.py MODULE REQUESTS ANSWERS.

pocketron.engines.trial describes both files. It prints the kernel that the module chose.
"""

import sys
from array import array

model = __import__(sys.argv[1])
word = array("i", [0])
x = model.new_input() if hasattr(model, "new_input") else ""


def receive_readings() -> int:
    requests.readinto(x)
    return model.predict(x)


def receive_samples() -> int:
    global x
    heading = array("i", [0, 0])
    requests.readinto(heading)
    if heading[0]:
        model.finish()
    sample, found = model.new_input(), []
    for _ in range(heading[1]):
        requests.readinto(sample)
        found.append(model.push(sample))
    k = model.finish() if found[-1] is None else found[-1]
    x = model.last_window()
    return -1 if found[:-1].count(None) < len(found) - 1 else k


def receive_text() -> int:
    global x
    words = array("i", [0])
    requests.readinto(words)
    text = bytearray(4 * words[0])
    requests.readinto(text)
    x = str(bytes(text).rstrip(b"\0"), "utf-8")
    return model.predict(x)


receive = receive_samples if hasattr(model, "push") else receive_readings if x else receive_text

with open(sys.argv[2], "rb") as requests, open(sys.argv[3], "wb") as answers:
    while requests.readinto(word):
        answer = [receive(), model.clipped()]
        answer += model.scores()
        answer += [-1 if each is None else each for each in (model.confidence(), model.answer())]
        answer.append(word[0] >= 0 and model.learn(x, word[0]))
        answers.write(array("i", answer))
    for k in range(len(model.LABELS)):
        answers.write(array("i", model.weights(k)))
    model.save(sys.argv[3])
    with open(sys.argv[3] + ".state0", "rb") as state:
        answers.write(state.read())
print(model.KERNEL)
