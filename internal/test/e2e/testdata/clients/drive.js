// drive.js PROTO_DIR ADDRESS ITEMS: for each line of input, has client.js solve ITEMS queries, checks them, and prints the seconds taken.
const assert = require("node:assert");
const readline = require("node:readline");
const { connect } = require("client.js");

const knightly = connect(process.argv[2], process.argv[3]), items = Number(process.argv[4]);
const pieces = Array.from({ length: 63 }, (_, i) => ({ pieces: [..."QRBNKP"].filter((_, bit) => (i + 1) >> bit & 1).join("") })).concat({ pieces: "X" });
let seed = 1;
const random = (limit) => (seed = seed * 48271 % 2147483647) % limit;
const numbers = () => new BigInt64Array(items).map(() => BigInt(random(2e8) - 1e8));
const columns = { piece_index: new Uint8Array(items).map(() => random(63)), start_row: numbers(), start_column: numbers(), target_row: numbers(), target_column: numbers() };
columns.piece_index[items - 2] = 63;

(async () => {
  for await (const _ of readline.createInterface({ input: process.stdin })) {
    const start = performance.now();
    const { moves, errors } = await knightly.solve(pieces, columns);
    const seconds = (performance.now() - start) / 1000;
    assert.deepStrictEqual([...errors.keys()], [items - 2]);
    columns.piece_index.forEach((index, i) => {
      if (pieces[index].pieces !== "K") return;
      const rows = Number(columns.target_row[i] - columns.start_row[i]), files = Number(columns.target_column[i] - columns.start_column[i]);
      assert.strictEqual(Number(moves[i]), Math.max(Math.abs(rows), Math.abs(files)));
    });
    console.log(seconds);
  }
  knightly.close();
})();
