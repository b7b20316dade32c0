"""Chats and social exports, with a document a message.

`logs` reads the chats that are text. The other services write JSON: each has a module that
recognises one of its messages and turns it into a `Message`, and `messages` finds them in a file.
"""
