/** @file The connections to the upstream: their versions, their reuse, and their failures. */

import assert from "node:assert/strict";
import http2 from "node:http2";
import net from "node:net";
import { test } from "node:test";
import { FRAME, frame, headersFrame, PREFACE, readFrames, words } from "./support/frames.js";
import {
    answerOf,
    atEnd,
    bytesOf,
    FORMS,
    newAuthority,
    send,
    startGate,
    startUpstream,
    success,
    until,
} from "./support/index.js";

/** Whether an upload succeeds. `version` is the client's, and so what the pool is asked for. */
async function uploads(gate, version, form = FORMS.ingestRaw) {
    const request = form.request("healthy");
    return answerOf(form, request, await send(gate, request, { version })).ok;
}

const calls = (gate) => uploads(gate, 2, FORMS.pushGrpc);
const versionsAt = (upstream) => upstream.requests.map(({ version }) => version);
const several = (count, action) => Promise.all(Array.from({ length: count }, action));

/** The upstream answers none until it has that many requests. */
function gather(upstream, count) {
    upstream.reply = (request) => upstream.received(count).then(() => success(request));
}

/** An upstream that is only `serve(socket)`. */
async function startBare(t, serve) {
    const sockets = [];
    const server = net.createServer((socket) => {
        sockets.push(socket.on("error", () => {}));
        serve(socket, sockets.length);
    });
    atEnd(t, () => {
        server.close();
        for (const socket of sockets) socket.destroy();
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    return { url: `http://127.0.0.1:${server.address().port}`, sockets };
}

/** One that speaks HTTP/2, and gives each request's head to `answer(socket, id, number)`. */
function startScripted(t, answer) {
    return startBare(t, (socket, number) => {
        socket.write(frame(FRAME.settings));
        readFrames(socket, PREFACE.length).on("frame", ({ type, id }) => {
            if (type === FRAME.headers) answer(socket, id, number);
        });
    });
}

const accept = (socket, id) => socket.write(headersFrame(id, { ":status": "200" }));

test("connections are opened as needed, reused, and replaced at once", async (t) => {
    const upstream = await startUpstream(t, { settings: { maxConcurrentStreams: 2 } });
    const gate = await startGate(t, `http://localhost:${upstream.port}`);
    gather(upstream, 3);
    assert.deepEqual(await several(3, () => uploads(gate, 1)), [true, true, true]);
    assert.equal(upstream.accepted, 3);
    assert((await uploads(gate, 1)) && (await uploads(gate, 1)));
    assert.equal(upstream.requests[3].socket, upstream.requests[4].socket);

    gather(upstream, 10);
    assert((await several(5, () => calls(gate))).every(Boolean));
    assert.equal(upstream.accepted, 6);

    upstream.close();
    assert(!(await uploads(gate, 1)) && !(await uploads(gate, 2)) && !(await calls(gate)));
    assert.match((await gate.logged("upstream_unreachable")).cause, /refused/i);
    await upstream.listen();
    assert((await uploads(gate, 2)) && (await uploads(gate, 1)));
    assert.deepEqual(versionsAt(upstream).slice(-2), [2, 1]);
    await gate.logged("upstream_reachable");
});

const authority = newAuthority();
for (const tls of [undefined, authority.issue()]) {
    const flags = tls ? ["--upstream-ca", authority.certFile] : [];
    const way = tls ? "with TLS" : "in cleartext";

    test(`an upstream of HTTP/1.1 alone gets all but gRPC, ${way}`, async (t) => {
        const upstream = await startUpstream(t, { tls, versions: [1] });
        const gate = await startGate(t, upstream, flags);
        assert(await uploads(gate, 2));
        const accepted = upstream.accepted;
        assert(await uploads(gate, 2));
        assert.equal(upstream.accepted, accepted);
        assert(!(await calls(gate)));
        await gate.logged(({ cause }) => /does not speak HTTP\/2/.test(cause));
        assert.deepEqual(versionsAt(upstream), [1, 1]);
    });

    test(`an upstream of HTTP/2 alone gets all, ${way}`, async (t) => {
        const upstream = await startUpstream(t, { tls, versions: [2] });
        const gate = await startGate(t, upstream, flags);
        assert((await uploads(gate, 1)) && (await uploads(gate, 1)) && (await calls(gate)));
        assert.deepEqual(versionsAt(upstream), [2, 2, 2]);
    });
}

test("an upstream that hangs up on the preface is tried in HTTP/1.1", async (t) => {
    const upstream = await startBare(t, (socket) =>
        socket.on("data", (bytes) => {
            if (String(bytes).startsWith("PRI")) socket.destroy();
            else socket.write("HTTP/1.1 204 No Content\r\n\r\n");
        }),
    );
    const gate = await startGate(t, upstream);
    for (let i = 0; i < 3; i++) assert.equal((await send(gate, {}, { version: 2 })).status, 204);
    assert.equal(upstream.sockets.length, 2);
});

test("an upstream that ignores the preface is tried in HTTP/1.1", async (t) => {
    const upstream = await startBare(t, (socket) =>
        socket.on("data", (bytes) => {
            if (String(bytes).startsWith("GET")) socket.write("HTTP/1.1 204 No Content\r\n\r\n");
        }),
    );
    const gate = await startGate(t, upstream, ["--connect-timeout=600ms"]);
    await until(async () => (await send(gate, {}, { version: 2 })).status === 204);
});

test("an upload is sent again only if the upstream cannot have acted on it", async (t) => {
    const { NGHTTP2_REFUSED_STREAM, NGHTTP2_INTERNAL_ERROR } = http2.constants;
    const reset = (code) => (socket, id) => socket.write(frame(FRAME.reset, 0, id, words(code)));
    const goAway = (socket, id) =>
        socket.write(frame(FRAME.goaway, 0, 0, words(Math.max(id - 2, 0), 0)));
    const script = [];
    const upstream = await startScripted(t, (socket, id) => script.shift()(socket, id));
    const gate = await startGate(t, upstream);
    for (const [mishap, isSentAgain] of [
        [reset(NGHTTP2_REFUSED_STREAM), true],
        [goAway, true],
        [reset(NGHTTP2_INTERNAL_ERROR), false],
        [(socket) => socket.destroy(), false],
    ]) {
        script.splice(0, 2, mishap, accept);
        assert.equal(await uploads(gate, 2), isSentAgain);
        assert.equal(script.length, isSentAgain ? 0 : 1);
    }

    script.splice(0, 2, ...Array(10).fill(goAway), accept);
    assert(await uploads(gate, 2));
    script.push(...Array(3).fill(reset(NGHTTP2_REFUSED_STREAM)), accept);
    assert(!(await uploads(gate, 2)));
});

test("an upload that only passes through is sent again too, whole", async (t) => {
    const bodies = [];
    const server = http2.createServer().on("stream", async (stream) => {
        stream.on("error", () => {});
        bodies.push(await bytesOf(stream));
        if (bodies.length === 1) stream.close(http2.constants.NGHTTP2_REFUSED_STREAM);
        else stream.respond({ ":status": 200 }, { endStream: true });
    });
    atEnd(t, () => void server.close());
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const gate = await startGate(t, { url: `http://127.0.0.1:${server.address().port}` });
    const body = Buffer.alloc(300_000, "a recording");
    const reply = await send(gate, { path: "/ingest?name=a&format=jfr", body }, { version: 2 });
    assert.equal(reply.status, 200);
    assert.deepEqual(bodies, [body, body]);
});

test("a connection that has gone silent is given up", async (t) => {
    const upstream = await startScripted(t, (socket, id, number) => {
        if (number > 1) accept(socket, id);
    });
    const gate = await startGate(t, upstream, [
        "--connect-timeout=500ms",
        "--upstream-timeout=1ms",
    ]);
    const call = () => send(gate, { headers: { "content-type": "application/grpc" }, body: "" });
    assert.equal((await call()).headers["grpc-status"], "14");
    await until(async () => !(await call()).headers["grpc-status"]);
    await until(() => upstream.sockets[0].destroyed);
});
