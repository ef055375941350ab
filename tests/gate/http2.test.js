/** @file HTTP/2 on both sides of the gate. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http2 from "node:http2";
import { finished } from "node:stream/promises";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { FLAG, FRAME, frame, headersFrame, PREFACE, readFrames, words } from "./support/frames.js";
import {
    bytesOf,
    FORMS,
    inTime,
    openSession,
    openSocket,
    run,
    send,
    startGate,
    startUpstream,
    until,
} from "./support/index.js";

const { NGHTTP2_CANCEL, NGHTTP2_ENHANCE_YOUR_CALM, NGHTTP2_INTERNAL_ERROR } = http2.constants;
const GRPC = { "content-type": "application/grpc", te: "trailers" };
const GET = { ":method": "GET", ":scheme": "http", ":authority": "gate", ":path": "/" };

const event = async (emitter, name) => (await inTime(once(emitter, name), name))[0];
const closing = (stream) => until(() => stream.closed, "the stream to close");

function post(session, path, headers = GRPC) {
    return session.request({ ":method": "POST", ":path": path, ...headers }).on("error", () => {});
}

async function openRaw(t, gate, ...frames) {
    const socket = readFrames(await openSocket(t, gate));
    socket.write(Buffer.concat([Buffer.from(PREFACE), frame(FRAME.settings), ...frames]));
    return socket;
}

test("messages", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream);
    const session = openSession(t, gate);
    const call = (request) => send(gate, request, { session });
    /** Each case starts with an upstream that records, unless it gives a handler. */
    const check = (name, handle, body) =>
        t.test(name, (t) => {
            Object.assign(upstream, { handle, requests: [], reply: () => ({}) });
            return body(t);
        });

    await check("bodies of any size pass with their trailers", null, async () => {
        upstream.reply = ({ body, trailers }) => ({ body, trailers });
        for (const size of [0, 1, 16384, 16385, 65535, 256 << 10, 3 << 20]) {
            const [body, trailers] = [randomBytes(size), { size: String(size) }];
            const reply = await call({ body, trailers });
            assert(reply.body.equals(body), `${size} bytes`);
            assert.equal(reply.trailers.size, String(size));
        }
        assert.equal(upstream.accepted, 1);
    });

    await check("a reply of trailers alone stays one frame", null, async () => {
        upstream.reply = () => ({ headers: { ...GRPC, "grpc-status": "5" } });
        const stream = post(session, "/a.B/C").end();
        const [headers, flags] = await inTime(once(stream, "response"), "the reply");
        assert.equal(headers["grpc-status"], "5");
        assert(flags & FLAG.endStream);
    });

    await check("a reply to HEAD keeps its length", null, async () => {
        upstream.reply = () => ({ headers: { "content-length": "12" } });
        assert.equal((await call({ method: "HEAD" })).headers["content-length"], "12");
    });

    await check("secrets are never indexed, and cookies are joined", null, async () => {
        await call({ headers: { authorization: "x".repeat(40), cookie: ["a=1", "b=2"] } });
        const { headers } = upstream.requests[0];
        assert.equal(headers.cookie, "a=1; b=2");
        assert.deepEqual(headers[http2.sensitiveHeaders].sort(), ["authorization", "cookie"]);
    });

    await check("space around a value is no fault", null, async (t) => {
        await openRaw(t, gate, headersFrame(1, { ...GET, authorization: "Bearer x " }));
        assert.equal((await upstream.received()).headers.authorization, "Bearer x");
    });

    await check("100 Continue is given, and the upstream's 1xx skipped", null, async () => {
        upstream.reply = (_, response) => {
            response.stream.additionalHeaders({ ":status": 103, link: "</a>" });
            return { status: 201 };
        };
        const stream = post(session, "/", { expect: "100-continue" });
        await event(stream, "continue");
        const headers = await event(stream.end("body"), "response");
        assert.deepEqual([headers[":status"], headers.link], [201, undefined]);
        assert.equal(upstream.requests[0].headers.expect, undefined);
    });

    const echo = ({ stream }) => {
        stream.on("error", () => {}).respond();
        stream.pipe(stream);
    };
    await check("a two-way stream passes each message by itself", echo, async () => {
        const stream = post(session, "/a.B/C");
        await event(stream, "response");
        for (const message of ["one", "two", "three"]) {
            stream.write(message);
            assert.equal(String(await event(stream, "data")), message);
        }
        await closing(stream.end());
        assert.equal(stream.rstCode, 0);
    });

    await check("a stalled stream is held back, and stalls no other", echo, async () => {
        const body = randomBytes(8 << 20);
        const stalled = post(session, "/a.B/C").end(body);
        await until(() => stalled.readableLength > 0);
        const other = randomBytes(1 << 20);
        assert((await call({ headers: GRPC, body: other })).body.equals(other));
        assert(!stalled.writableFinished);
        assert((await inTime(bytesOf(stalled), "the echo")).equals(body));
    });

    const decline = ({ stream }) => {
        stream.respond({ ":status": 401 });
        stream.end("who?", () => stream.close());
    };
    await check("an early reply is delivered, then the request declined", decline, async (t) => {
        const head = headersFrame(1, { ...GET, ":method": "POST" }, FLAG.endHeaders);
        const socket = await openRaw(t, gate, head);
        assert.deepEqual((await socket.frame(FRAME.reset)).payload, words(0));
        const data = socket.frames.filter(({ type }) => type === FRAME.data);
        assert.equal(data.map(({ payload }) => payload).join(""), "who?");
        assert(data.at(-1).flags & FLAG.endStream);
    });

    await check("an upload that is accepted early still arrives whole", null, async () => {
        let arrival;
        upstream.handle = ({ stream }) => {
            stream.read(0);
            stream.pause().respond({}, { endStream: true });
            arrival = stream;
        };
        const request = { ...FORMS.ingestRaw.request(), body: randomBytes(1 << 20) };
        assert.equal((await call(request)).status, 200);
        const whole = bytesOf(arrival);
        arrival.resume();
        assert((await inTime(whole, "the upload")).equals(request.body));
    });

    await check("resets pass in both directions", null, async () => {
        for (const [given, passed] of [
            [NGHTTP2_ENHANCE_YOUR_CALM, NGHTTP2_ENHANCE_YOUR_CALM],
            [0, NGHTTP2_INTERNAL_ERROR],
        ]) {
            upstream.handle = ({ stream }) => stream.on("error", () => {}).close(given);
            const stream = post(session, "/a.B/C");
            await closing(stream);
            assert.equal(stream.rstCode, passed);
        }
        let served;
        upstream.handle = ({ stream }) => {
            served = stream;
        };
        const stream = post(session, "/a.B/C");
        await until(() => served);
        stream.destroy(new Error("enough"));
        await closing(served);
        assert.equal(served.rstCode, NGHTTP2_CANCEL);
    });

    await check("what is not a request for a path is refused", null, async (t) => {
        const tunnel = session.request({ ":method": "CONNECT", ":authority": "gate:1" });
        assert.equal((await event(tunnel, "response"))[":status"], 501);
        const odd = { ":scheme": "other" };
        for (const path of [`${upstream.url}/`, "a", "*"])
            assert.equal((await call({ path, headers: odd })).status, 400, path);
        for (const bad of [{ ":path": "a" }, { ":path": "/a b" }, { "content-length": "1" }]) {
            const socket = await openRaw(t, gate, headersFrame(1, { ...GET, ...bad }));
            assert.deepEqual((await socket.frame(FRAME.reset)).payload, words(1));
        }
        assert.equal((await call({ method: "OPTIONS", path: "*" })).status, 200);
        assert.deepEqual(
            upstream.requests.map(({ path }) => path),
            ["*"],
        );
    });

    await check("a head has limits", null, async (t) => {
        const roomy = openSession(t, gate, { maxSendHeaderBlockLength: 1 << 20 });
        const statusOf = async (count, size) => {
            const fields = Array.from({ length: count }, (_, i) => [`x${i}`, "a".repeat(size)]);
            const headers = Object.fromEntries(fields);
            return (await send(gate, { headers }, { session: roomy })).status;
        };
        assert.equal(await statusOf(257, 1), 431);
        assert.equal(await statusOf(9, 8000), 431);
        assert.equal(await statusOf(7, 8000), 200);
    });

    await check("pings are answered, and the limit on streams is told", null, async (t) => {
        const socket = await openRaw(t, gate, frame(FRAME.ping, 0, 0, words(1, 2)));
        assert.deepEqual((await socket.frame(FRAME.ping)).payload, words(1, 2));
        assert.equal(session.remoteSettings.maxConcurrentStreams, 128);
    });

    await check("curl is served", null, async () => {
        upstream.reply = ({ body }) => ({ body });
        const input = randomBytes(1 << 20);
        const flags = ["-sS", "--noproxy", "*", "--http2-prior-knowledge", "--data-binary", "@-"];
        const { stdout, stderr } = await run("curl", [...flags, gate.url], { input });
        assert(stdout.equals(input), stderr);
    });

    await check("h2load is served", null, async (t) => {
        const { code, stdout } = await run("h2load", ["-n300", "-c2", "-m150", gate.url]);
        if (code === "ENOENT") return t.skip("h2load is missing");
        assert.match(String(stdout), /300 2xx/);
        assert.equal(upstream.requests.length, 300);
    });
});

test("any run of frames from a client leaves the gate sound", async (t) => {
    const upstream = await startUpstream(t, { reply: ({ body }) => ({ body }) });
    const gate = await startGate(t, upstream);
    let seed = 7;
    const below = (limit) => {
        seed = (seed * 48271) % (2 ** 31 - 1);
        return seed % limit;
    };
    const noise = (size) => Buffer.from(Array.from({ length: size }, () => below(256)));
    const headFlags = () => FLAG.endHeaders | below(2);
    const makers = [
        (id) => headersFrame(id, { ...GET, ":method": "POST" }, headFlags()),
        (id) => headersFrame(id, { ...GET, expect: "100-continue" }, headFlags()),
        (id) => headersFrame(id, { trailer: "x" }, headFlags()),
        (id) => frame(FRAME.data, below(2), id, noise(below(40))),
        (id) => frame(FRAME.reset, 0, id, words(below(9))),
        (id) => frame(below(11), below(256), id * below(2), noise(below(12))),
    ];
    for (let round = 0; round < 60; round++) {
        const socket = await openRaw(t, gate, makers[0](1));
        for (let id = 1; id < 12; id += 2 * below(2)) {
            socket.write(makers[below(makers.length)](id));
            if (below(3) === 0) await setImmediate();
        }
        await inTime(finished(socket.end()).catch(socket.closing), "the connection to close");
    }
    assert.equal(String((await send(gate, { body: "sound" }, { version: 2 })).body), "sound");
});

test("a client's time is limited", { concurrency: true }, async (t) => {
    const upstream = await startUpstream(t, { reply: () => ({ body: "reply" }) });
    const gate = await startGate(t, upstream, ["--client-timeout=1s", "--idle-timeout=1s"]);
    const noWindow = frame(FRAME.settings, 0, 0, Buffer.from([0, 4, 0, 0, 0, 0]));
    await Promise.all([
        t.test("for the preface", async (t) => {
            const socket = await openSocket(t, gate);
            socket.write(PREFACE);
            await socket.closing();
        }),
        t.test("for a head", async (t) => {
            const socket = await openRaw(t, gate, headersFrame(1, GET, 0));
            const { payload } = await socket.frame(FRAME.goaway);
            assert.equal(payload.readUInt32BE(4), NGHTTP2_ENHANCE_YOUR_CALM);
            await socket.closing();
        }),
        t.test("for taking a reply", async (t) => {
            const socket = await openRaw(t, gate, noWindow, headersFrame(1, GET));
            assert.deepEqual((await socket.frame(FRAME.reset)).payload, words(NGHTTP2_CANCEL));
        }),
        t.test("for doing nothing", async (t) => {
            const session = openSession(t, gate);
            assert.equal(await event(session, "goaway"), 0);
        }),
    ]);
});

test("draining serves a request that crosses the first GOAWAY", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream);
    const socket = await openRaw(t, gate, headersFrame(1, GET));
    await socket.frame(FRAME.headers);
    socket.on("frame", ({ type, payload }) => {
        if (type !== FRAME.ping) return;
        socket.write(Buffer.concat([headersFrame(3, GET), frame(type, FLAG.ack, 0, payload)]));
    });
    gate.signal("SIGTERM");
    await socket.closing();
    const farewells = socket.frames.filter(({ type }) => type === FRAME.goaway);
    assert.deepEqual(
        farewells.map(({ payload }) => payload),
        [words(2 ** 31 - 1, 0), words(3, 0)],
    );
    assert(socket.frames.some(({ type, id }) => type === FRAME.headers && id === 3));
    await gate.ended();
});

test("a reply that is not taken counts as in flight, until the client's time is up", async (t) => {
    const body = Buffer.alloc(100_000);
    const upstream = await startUpstream(t, { reply: () => ({ body }) });
    const gate = await startGate(t, upstream);
    const session = openSession(t, gate, { settings: { initialWindowSize: 0 } });
    const stream = session.request(GET).on("error", () => {});
    await until(async () => (await gate.metric("proflint_buffered_bytes")) >= body.length);
    assert.deepEqual((await send(gate, {}, { version: 2 })).body, body);
    assert.equal(await gate.metric("proflint_requests_in_flight"), 1);
    session.settings({ initialWindowSize: 1000 });
    assert.deepEqual(await bytesOf(stream), body);

    const hasty = await startGate(t, upstream, ["--client-timeout", "500ms"]);
    const stuck = openSession(t, hasty, { settings: { initialWindowSize: 0 } }).request(GET);
    await closing(stuck.on("error", () => {}));
    assert.equal(stuck.rstCode, NGHTTP2_CANCEL);
    assert.equal(await hasty.metric("proflint_buffered_bytes"), 0);
});
