/**
 * @file A client and a server on @grpc/grpc-js, whose messages are raw bytes. Only it, load.js and
 * shop.js need packages from npm.
 */

import grpc from "@grpc/grpc-js";
import { atEnd, inTime, PATIENCE } from "./lifetime.js";
import { PATHS } from "./uploads.js";
import { startUpstream } from "./upstream.js";

export { grpc };

const asIs = (bytes) => bytes;
const UNLIMITED = { "grpc.max_receive_message_length": -1 };

export function metadataOf(fields) {
    const metadata = new grpc.Metadata();
    for (const [name, value] of Object.entries(fields)) metadata.set(name, value);
    return metadata;
}

/**
 * A stand-in whose HTTP/2 is served by grpc-js. `calls` has each unary call as {path, message,
 * metadata, deadline}. A test may replace `unary(call, respond)`, and `twoWay(call)` for Parca's
 * Write, which echoes.
 */
export async function startGrpcUpstream(t) {
    const server = new grpc.Server(UNLIMITED);
    const injector = server.createConnectionInjector(grpc.ServerCredentials.createInsecure());
    atEnd(t, () => server.forceShutdown());
    const upstream = await startUpstream(t, {
        takeHttp2: (socket) => injector.injectConnection(socket),
    });
    upstream.calls = [];
    upstream.unary = (_, respond) => respond(null, Buffer.alloc(0));
    upstream.twoWay = (call) => call.on("data", (m) => call.write(m)).on("end", () => call.end());

    for (const path of [PATHS.push, PATHS.export, PATHS.writeRaw, PATHS.writeArrow]) {
        const serve = (call, respond) => {
            const [metadata, deadline] = [call.metadata.getMap(), call.getDeadline()];
            upstream.calls.push({ path, message: call.request, metadata, deadline });
            upstream.unary(call, respond);
        };
        server.register(path, serve, asIs, asIs, "unary");
    }
    server.register(PATHS.write, (call) => upstream.twoWay(call), asIs, asIs, "bidi");
    return upstream;
}

/**
 * A channel to anything with a `port`. Its call(path, message, metadata) promises {code, details,
 * message, headers, trailers}, and stream(path, metadata) is a two-way call.
 */
export function openChannel(t, { host = "127.0.0.1", port }, { gzip = false, ca, identity } = {}) {
    const credentials = ca
        ? grpc.credentials.createSsl(ca, identity?.key, identity?.cert)
        : grpc.credentials.createInsecure();
    const client = new grpc.Client(`${host}:${port}`, credentials, {
        ...UNLIMITED,
        "grpc.default_compression_algorithm": gzip ? grpc.compressionAlgorithms.gzip : 0,
        "grpc.use_local_subchannel_pool": 1,
        "grpc.enable_http_proxy": 0,
        ...(ca && { "grpc.ssl_target_name_override": "localhost" }),
    });
    atEnd(t, () => client.close());
    const limit = () => ({ deadline: Date.now() + PATIENCE });

    function call(path, request, metadata = {}) {
        const answer = {};
        const keep = (_, message) => Object.assign(answer, { message });
        const made = client.makeUnaryRequest(
            path,
            asIs,
            asIs,
            request,
            metadataOf(metadata),
            limit(),
            keep,
        );
        made.on("metadata", (headers) => Object.assign(answer, { headers: headers.getMap() }));
        const status = inTime(new Promise((resolve) => made.on("status", resolve)), path);
        return status.then(({ code, details, metadata: trailers }) => {
            return { ...answer, code, details, trailers: trailers.getMap() };
        });
    }

    function stream(path, metadata = {}) {
        const made = client.makeBidiStreamRequest(path, asIs, asIs, metadataOf(metadata), limit());
        atEnd(t, () => made.cancel());
        return made.on("error", () => {});
    }
    return { call, stream };
}
