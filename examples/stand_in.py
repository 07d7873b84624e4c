"""Stands where your engine would, and shows what it is sent: --engine python:examples/stand_in.py:translate"""


def translate(sentences):
    return [f"MT of “{sentence}”" for sentence in sentences]
