// A Knightly client for typed arrays. It needs the folder proto, and:
//
//     npm install @grpc/grpc-js @grpc/proto-loader
const { setTimeout: sleep } = require("node:timers/promises");
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

const CHUNK = 32768; // queries; it must fit the server's max_chunk_items, and at 33 bytes each its max_message_bytes
const STREAMS = 4, PATIENCE_MS = 30_000;

// Whether another try may succeed: the server has gone, frozen or is busy.
const isPassing = ({ code, metadata }) => code === grpc.status.UNAVAILABLE || code === grpc.status.DEADLINE_EXCEEDED ||
  metadata?.get("grpc-status-details-bin")[0]?.includes("SERVER_BUSY");

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

function connect(protoDir, address, credentials = grpc.credentials.createInsecure()) {
  const api = loader.loadSync("knightly/v1/bytes.proto", { includeDirs: [protoDir], keepCase: true, defaults: true });
  const { serialize } = api["knightly.v1.BytesRequest"], { deserialize } = api["knightly.v1.BytesResponse"];
  const client = new grpc.Client(address, credentials);

  // Gives { moves, errors }: a BigInt64Array with -1n for no way or an error, and a Map of the errors by index.
  // pieces is a list of up to 128, such as [{ pieces: "NK" }, { betza: "camel" }]. piece_index is a Uint8Array, and
  // the other columns are BigInt64Arrays, because a number rounds past 2^53. timeoutMs is for one chunk.
  async function solve(pieces, { piece_index, start_row, start_column, target_row, target_column }, timeoutMs = 60_000) {
    const numbers = { start_row, start_column, target_row, target_column };
    if (!Object.values(numbers).every((column) => column instanceof BigInt64Array && column.length === piece_index.length) ||
        !(piece_index instanceof Uint8Array) || pieces.length > 128) {
      throw new TypeError("the columns must be typed arrays of one length, for up to 128 pieces");
    }
    for (let i = 0; i < piece_index.length; i++) {
      if (piece_index[i] >= pieces.length) throw new RangeError(`piece_index[${i}], ${piece_index[i]}, is past the end of pieces`);
    }
    const moves = new BigInt64Array(piece_index.length), errors = new Map();

    async function send(first) {
      const query_columns = { dictionary: pieces };
      for (const [name, column] of Object.entries({ piece_index, ...numbers })) {
        query_columns[name] = bytesOf(column.subarray(first, first + CHUNK));
      }
      const call = client.makeBidiStreamRequest("/knightly.v1.SolverService/SolveBatch", serialize, deserialize, { deadline: Date.now() + timeoutMs });
      call.end({ query_columns });
      let at = 8 * first;
      for await (const { query_columns: part } of call) {
        at += part?.moves.copy(bytesOf(moves), at) ?? 0;
        part?.errors.forEach(({ index, error }) => errors.set(first + index, error));
      }
    }

    async function sendUntilAnswered(first) {
      for (let giveUp; ; await sleep(100)) {
        try {
          return await send(first);
        } catch (error) { // solving has no side effects, so it is safe to ask again
          giveUp ??= Date.now() + PATIENCE_MS;
          if (!isPassing(error) || Date.now() > giveUp) throw error;
        }
      }
    }

    let next = 0;
    await Promise.all(Array.from({ length: STREAMS }, async () => {
      while (next * CHUNK < moves.length) await sendUntilAnswered(CHUNK * next++);
    }));
    return { moves, errors };
  }
  return { solve, close: () => client.close() };
}

module.exports = { connect };

// node client.js PROTO_DIR [ADDRESS]
if (require.main === module) {
  const knightly = connect(process.argv[2], process.argv[3] ?? "127.0.0.1:50051");
  knightly.solve([{ pieces: "N" }, { betza: "camel" }, { pieces: "X" }], {
    piece_index: Uint8Array.of(0, 1, 2),
    start_row: BigInt64Array.of(0n, 0n, 0n), start_column: BigInt64Array.of(0n, 0n, 0n),
    target_row: BigInt64Array.of(200n, 10n ** 18n, 1n), target_column: BigInt64Array.of(300n, 0n, 1n),
  }).then(({ moves, errors }) => console.log(moves.join(" "), ...[...errors].map(([index, { reason }]) => `${index}:${reason}`)))
    .finally(knightly.close);
}
