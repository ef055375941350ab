/** @file What the gate does not check passes as it is, and so does all that the upstream says. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import test from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
    answerOf,
    assertUntouched,
    FORMS,
    grpcFrame,
    grpcRequest,
    ingestPath,
    message,
    multipart,
    openSocket,
    PATHS,
    send,
    startGate,
    startUpstream,
    until,
} from "./support/index.js";

const typed = (type, more) => ({ "content-type": type, ...more });
const JFR = Buffer.concat([Buffer.from("FLR\0\0\x02\0\x01"), randomBytes(3000)]);
const ARROW = message({ 1: Buffer.concat([Buffer.alloc(4, 255), randomBytes(3000)]) });

/** A request that would be refused if it were read, in an encoding that the gate does not read. */
function encodedAs(form, header, encoding, encode) {
    const request = form.request("hopeless");
    return {
        ...request,
        headers: { ...request.headers, [header]: encoding },
        body: encode(request.body),
    };
}

const OTHER_REQUESTS = {
    JFR: { path: ingestPath("shop", "&format=jfr"), body: gzipSync(JFR) },
    "JFR in a form": {
        path: ingestPath("shop", "&format=jfr"),
        ...multipart([
            { name: "jfr", content: gzipSync(JFR) },
            { name: "labels", content: randomBytes(40) },
        ]),
    },
    "folded text": { path: ingestPath(), body: Buffer.from("main;serve 100\nmain;parse 20\n") },
    "folded text that says so": { path: ingestPath("shop", "&format=folded"), body: "a;b 1\n" },
    speedscope: { path: ingestPath("shop", "&format=speedscope"), body: '{"profiles":[]}' },
    "a trie": { path: ingestPath(), headers: typed("binary/octet-stream+trie"), body: JFR },
    "Arrow by gRPC": grpcRequest(PATHS.writeArrow, ARROW, "gzip"),
    "Arrow as JSON": {
        path: "/api/profiles/writearrow",
        headers: typed("application/json"),
        body: JSON.stringify({ ipcBuffer: ARROW.toString("base64") }),
    },
    "OTLP in snappy": encodedAs(FORMS.otlpProto, "content-encoding", "snappy", (body) => body),
    "gRPC in an encoding of its own": encodedAs(FORMS.otlpGrpc, "grpc-encoding", "x-own", (body) =>
        Buffer.concat([Buffer.from([1]), grpcFrame(deflateSync(body.subarray(5))).subarray(1)]),
    ),
    "gRPC-Web": {
        ...FORMS.pushGrpc.request("hopeless"),
        headers: typed("application/grpc-web+proto"),
    },
    "a query": { path: "/pyroscope/render?query=cpu%7Bapp%3D%22a%22%7D&from=now-1h" },
    "GET of an upload's path": { path: ingestPath("shop", "&format=pprof") },
    "a preflight": { method: "OPTIONS", path: PATHS.push, headers: { origin: "http://a.test" } },
    "PUT of debug information": { method: "PUT", path: "/debuginfo/a%2Fb//../c", body: JFR },
    "an empty POST": { path: "/querier.v1.QuerierService/LabelNames", body: "" },
};

const GRPC_ERROR = { "grpc-status": "8", "grpc-message": "r%C3%A4te", "retry-pushback": "5" };
const REPLIES = [
    [FORMS.ingestRaw, { status: 422, headers: typed("application/json"), body: '{"code":"x"}' }],
    [FORMS.ingestForm, { status: 401, headers: { "www-authenticate": "Basic" }, body: "who?" }],
    [FORMS.ingestRaw, { status: 307, headers: { location: "/elsewhere" } }],
    [FORMS.ingestRaw, { status: 204 }],
    [FORMS.pushProto, { status: 429, headers: { "retry-after": "7" }, body: "slow down" }],
    [
        FORMS.pushJson,
        { status: 200, headers: { "content-encoding": "gzip" }, body: gzipSync("{}") },
    ],
    [FORMS.otlpProto, { status: 200, body: message({ 1: message({ 1: 1, 2: "too old" }) }) }],
    [FORMS.otlpJson, { status: 503, headers: { "set-cookie": ["a=1", "b=2"] }, body: "later" }],
    [FORMS.writeRawJson, { status: 500, body: "broken", trailers: { "x-cause": "disk" } }],
    [FORMS.pushGrpc, { status: 200, headers: typed("application/grpc", GRPC_ERROR) }],
    [FORMS.otlpGrpc, { status: 200, headers: typed("application/grpc"), trailers: GRPC_ERROR }],
    [FORMS.writeRawGrpc, { status: 502, headers: typed("text/html"), body: "<h1>no</h1>" }],
];

const versionsFor = ({ headers }) => (headers?.te ? [2] : [1, 2]);

function assertSameReply(reply, { status = 200, headers = {}, body = "", trailers = {} }) {
    assert.equal(reply.status, status);
    assert(reply.body.equals(Buffer.from(body)), "the reply's body has changed");
    for (const name of Object.keys(headers)) assert.deepEqual(reply.headers[name], headers[name]);
    assert.deepEqual(Object.entries(reply.trailers), Object.entries(trailers));
}

test("in the strictest mode", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "reject", "--max-body", "256K"]);
    async function assertPasses(request, reply = { body: "taken" }) {
        upstream.reply = () => reply;
        for (const version of versionsFor(request)) {
            assertSameReply(await send(gate, request, { version }), reply);
            const [arrived, ...more] = upstream.requests.splice(0);
            assertUntouched(arrived, request);
            assert.equal(arrived.method, request.method ?? ("body" in request ? "POST" : "GET"));
            assert.deepEqual(
                Object.entries(arrived.trailers),
                Object.entries(request.trailers ?? {}),
            );
            assert.deepEqual(more, []);
        }
    }

    for (const [name, request] of Object.entries(OTHER_REQUESTS))
        await t.test(`${name} passes`, () => assertPasses(request));

    await t.test("trailers of a request pass", async () => {
        await assertPasses({ path: "/other", body: "text", trailers: { "x-sum": "1" } });
        await assertPasses({ ...FORMS.pushProto.request(), trailers: { "x-sum": "2" } });
    });

    await t.test("large bodies pass both ways", () =>
        assertPasses(
            { path: "/other", body: randomBytes(6 << 20) },
            { body: randomBytes(9 << 20) },
        ),
    );

    await t.test(
        "an upload over --max-body passes unchecked, with a length or without",
        async () => {
            const item = { condition: "hopeless", mark: randomBytes(400 << 10).toString("hex") };
            await assertPasses(FORMS.ingestRaw.request(item));
            await assertPasses({ ...FORMS.ingestForm.request(item), trailers: { "x-sum": "1" } });
            await assertPasses(FORMS.otlpGrpc.request(item));
        },
    );

    await t.test("the upstream's replies to uploads pass back", async () => {
        for (const [form, reply] of REPLIES) await assertPasses(form.request(), reply);
    });

    await t.test("HEAD and 304 have a length and no body", async () => {
        const headers = { "content-length": "1234" };
        await assertPasses({ method: "HEAD", path: "/" }, { headers });
        await assertPasses({ path: "/" }, { status: 304, headers });
    });

    await t.test("a reply streams, and one that breaks off does not look whole", async (t) => {
        upstream.reply = (_, response) => void response.write("first");
        const socket = await openSocket(t, gate);
        socket.write("GET /tail HTTP/1.1\r\nHost: gate\r\n\r\n");
        await socket.receive(/first/);
        upstream.dropConnections();
        await socket.closing();
        assert.match(socket.received, /transfer-encoding: chunked/i);
        assert.doesNotMatch(socket.received, /\r\n0\r\n/);
        upstream.requests.length = 0;
    });

    await t.test("no request chooses another upstream", async (t) => {
        const other = await startUpstream(t);
        const host = `127.0.0.1:${other.port}`;
        upstream.reply = () => ({ status: 307, headers: { location: other.url } });
        for (const target of ["/x", `http://${host}/x`, `//${host}/x`]) {
            const socket = await openSocket(t, gate);
            socket.write(`GET ${target} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
            await socket.receive(/^HTTP\/1.1 307/);
        }
        const hosts = upstream.requests.splice(0).map(({ headers }) => headers.host);
        assert.deepEqual(hosts, Array(3).fill(`127.0.0.1:${upstream.port}`));
        assert.equal(other.accepted, 0);
    });
});

test("success is not reported before the upstream has given it", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream);
    const { reply: accept } = upstream;
    for (const form of [FORMS.ingestRaw, FORMS.otlpGrpc]) {
        let isReleased = false;
        upstream.reply = (request) => until(() => isReleased).then(() => accept(request));
        const request = form.request();
        const answered = send(gate, request).then((reply) => ({ reply, wasReleased: isReleased }));
        await until(() => upstream.requests.pop());
        await gate.metrics();
        isReleased = true;
        const { reply, wasReleased } = await answered;
        assert(wasReleased && answerOf(form, request, reply).ok);
    }
});

test("with --fail-closed an upload over --max-body is refused for good", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--fail-closed", "--max-body", "64K"]);
    const item = { mark: randomBytes(300 << 10).toString("hex") };
    const expected = {
        ingestRaw: [413, "invalid_argument"],
        pushProto: [400, "invalid_argument"],
        pushGrpc: [200, 3],
        otlpProto: [413, 8],
        otlpGrpc: [200, 8],
    };
    for (const [name, codes] of Object.entries(expected)) {
        const request = FORMS[name].request(item);
        const answer = answerOf(FORMS[name], request, await send(gate, request));
        assert.deepEqual([answer.status, answer.code], codes, name);
        assert.match(answer.message, /input\/limit/);
    }
    assert.equal(upstream.begun, 0);
    assert.equal((await send(gate, FORMS.ingestRaw.request())).status, 200);
});
