"""Stand-ins for translation engines. As a program, files in the folder that it is given make it fail or stall."""

import os
import sys
import time

KNOWN = {
    "地図をください。": "A map, please.",
    "切符を買います。": "I will buy a ticket.",
    "傘があります。": "<b>Umbrellas</b> & more.",
}


def shout(texts):
    return [text.upper() for text in texts]


def main(folder):
    if os.path.exists(f"{folder}/down"):
        sys.exit("out of order")
    while os.path.exists(f"{folder}/stall"):
        open(f"{folder}/stalled", "w").close()
        time.sleep(0.02)
    for line in sys.stdin.buffer:
        text = line.decode().strip()
        reply = "" if not text or "無理" in text else KNOWN.get(text, "*unknown")
        sys.stdout.buffer.write(f"{reply}\n".encode())


if __name__ == "__main__":
    main(sys.argv[1])
