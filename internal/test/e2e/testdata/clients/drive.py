"""drive.py ADDRESS ITEMS: for each line of input, has client.py solve ITEMS queries, checks them, and prints the seconds taken."""
import sys
import time

import grpc
import numpy as np

import client

items, rng = int(sys.argv[2]), np.random.default_rng(1)
pieces = [{"pieces": "".join(letter for bit, letter in enumerate("QRBNKP") if members >> bit & 1)} for members in range(1, 64)] + [{"pieces": "X"}]
index, squares = rng.integers(0, 63, items, "u1"), rng.integers(-10**8, 10**8, (4, items))
index[-2] = 63
kings = index == pieces.index({"pieces": "K"})
want = np.maximum(abs(squares[2] - squares[0]), abs(squares[3] - squares[1]))[kings]
with grpc.insecure_channel(sys.argv[1]) as channel:
    for _ in sys.stdin:
        start = time.perf_counter()
        moves, errors = client.solve(channel, pieces, index, *squares)
        seconds = time.perf_counter() - start
        assert (moves[kings] == want).all() and list(errors) == [items - 2] and moves[-2] == -1
        print(seconds, flush=True)
