/**
 * @file All of the harness that needs no package from npm.
 *
 *     test("a healthy upload arrives as it was sent", async (t) => {
 *         const upstream = await startUpstream(t);
 *         const gate = await startGate(t, upstream, ["--mode", "enforce"]);
 *         const request = FORMS.pushGrpc.request("healthy", "gzip");
 *         assert(answerOf(FORMS.pushGrpc, request, await send(gate, request)).ok);
 *         assert.deepEqual(upstream.requests[0].body, request.body);
 *     });
 */

export * from "./certificates.js";
export * from "./client.js";
export * from "./gate.js";
export * from "./lifetime.js";
export * from "./pair.js";
export * from "./profiles.js";
export * from "./uploads.js";
export * from "./upstream.js";
export * from "./verify.js";
export * from "./wire.js";
