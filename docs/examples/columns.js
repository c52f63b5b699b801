// npm install @grpc/grpc-js @grpc/proto-loader
// node columns.js PROTO_DIR [ADDRESS]
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

const [protoDir, address = "127.0.0.1:50051"] = process.argv.slice(2);
// longs: String, because a JavaScript number rounds past 2^53.
const api = loader.loadSync("knightly/v1/service.proto", {
  includeDirs: [protoDir], keepCase: true, longs: String, enums: String, defaults: true,
});
const { SolverService } = grpc.loadPackageDefinition(api).knightly.v1;
const stream = new SolverService(address, grpc.credentials.createInsecure()).SolveBatch();

stream.on("data", ({ query_columns: { outcomes, moves, errors } }) => {
  outcomes.forEach((outcome, i) => console.log(outcome, moves[i]));
  errors.forEach(({ index, error }) => console.error(index, error.field, error.message));
});
stream.write({
  query_columns: {
    dictionary: [{ pieces: "N" }, { pieces: "B" }, { betza: "camel" }],
    piece_index: [0, 1, 2],
    start_row: [0, 0, 0],
    start_column: [0, 0, 0],
    target_row: [200, 1, "1000000000000000000"],
    target_column: [300, 0, 0],
  },
});
stream.end();
