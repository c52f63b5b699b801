"""long_headers.py ADDRESS: makes calls with long headers beside an open stream, and prints how each ends."""
import queue
import sys

import grpc

SERVICE = "/knightly.v1.SolverService/"

with grpc.insecure_channel(sys.argv[1]) as channel:
    requests = queue.Queue()
    responses = channel.stream_stream(SERVICE + "SolveBatch")(iter(requests.get, None))
    requests.put(b"")
    next(responses)
    for size in [17_000] * 6 + [40_000, 100]:
        try:
            channel.unary_unary(SERVICE + "GetLimits")(b"", metadata=[("baggage", "x" * size)], timeout=60)
            print("OK")
        except grpc.RpcError as error:
            print(error.code().name, error.details())
    requests.put(b"")
    requests.put(None)
    print("the stream has", len(list(responses)), "more")
