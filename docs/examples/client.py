"""A Knightly client for numpy arrays. It needs grpcio, numpy, and the generated messages:

    protoc -I proto --python_out=. proto/knightly/v1/*.proto
"""
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np

from knightly.v1 import bytes_pb2

CHUNK = 32768  # queries; it must fit the server's max_chunk_items, and at 33 bytes each its max_message_bytes
STREAMS, PATIENCE = 4, 30


def is_passing(error):
    """Whether another try may succeed: the server has gone, frozen or is busy."""
    details = dict(error.trailing_metadata() or ()).get("grpc-status-details-bin", b"")
    return error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED) or b"SERVER_BUSY" in details


def integers(column):
    """A safe cast refuses floats, which may have been rounded."""
    return np.asarray(column).astype("<i8", casting="safe" if len(column) else "unsafe", copy=False)


def solve(channel, pieces, piece_index, start_row, start_column, target_row, target_column, timeout=60):
    """Returns the moves, with -1 for no way or an error, and the errors by index.

    pieces is a list of up to 128, such as [{"pieces": "NK"}, {"betza": "camel"}].
    timeout is the seconds that one chunk may take.
    """
    call = channel.stream_stream("/knightly.v1.SolverService/SolveBatch",
                                 bytes_pb2.BytesRequest.SerializeToString, bytes_pb2.BytesResponse.FromString)
    columns = dict(start_row=start_row, start_column=start_column, target_row=target_row, target_column=target_column)
    columns = {name: integers(column) for name, column in columns.items()}
    piece_index = np.asarray(piece_index)
    if len(piece_index) and not (piece_index.dtype.kind in "iu" and 0 <= piece_index.min() <= piece_index.max() < min(len(pieces), 128)):
        raise ValueError("piece_index must be whole numbers, within the first 128 pieces")
    columns["piece_index"] = piece_index.astype("u1", copy=False)
    if len({len(column) for column in columns.values()}) != 1:
        raise ValueError("the columns must have one length")
    moves, errors = np.empty(len(piece_index), "<i8"), {}

    def send(first):
        request = bytes_pb2.BytesRequest(query_columns=dict(
            dictionary=pieces, **{name: column[first:first + CHUNK].tobytes() for name, column in columns.items()}))
        at = first
        for response in call(iter([request]), timeout=timeout):
            part = np.frombuffer(response.query_columns.moves, "<i8")
            moves[at:at + len(part)] = part
            at += len(part)
            errors.update((first + failed.index, failed.error) for failed in response.query_columns.errors)

    def send_until_answered(first):
        give_up = None
        while True:
            try:
                return send(first)
            except grpc.RpcError as error:  # solving has no side effects, so it is safe to ask again
                give_up = give_up or time.monotonic() + PATIENCE
                if not is_passing(error) or time.monotonic() > give_up:
                    raise
                time.sleep(0.1)

    with ThreadPoolExecutor(STREAMS) as pool:
        list(pool.map(send_until_answered, range(0, len(moves), CHUNK)))
    return moves, errors


if __name__ == "__main__":
    import sys

    with grpc.insecure_channel(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051") as channel:
        moves, errors = solve(channel, [{"pieces": "N"}, {"betza": "camel"}, {"pieces": "X"}],
                              [0, 1, 2], [0, 0, 0], [0, 0, 0], [200, 10**18, 1], [300, 0, 1])
    print(*moves, *(f"{index}:{error.reason}" for index, error in errors.items()))
