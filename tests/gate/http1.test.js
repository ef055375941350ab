/** @file HTTP/1.1, TLS and the listening port, towards clients and towards the upstream. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import net from "node:net";
import { describe, test } from "node:test";
import tls from "node:tls";
import {
    atEnd,
    FORMS,
    headOf,
    newAuthority,
    openSocket,
    PROFLINT,
    run,
    send,
    startGate,
    startUpstream,
    until,
} from "./support/index.js";

const GET = "GET / HTTP/1.1\r\nhost: gate\r\n\r\n";
const POST = "POST / HTTP/1.1\r\nhost: gate\r\n";
const CHUNKED = `${POST}transfer-encoding: chunked\r\n\r\n`;
const OK = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";
const LARGE = randomBytes(6 << 20);

const echo = ({ method, path, body }) => ({ body: `<${method} ${path} ${body}>` });
const statusesOf = (text) => [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map((m) => Number(m[1]));
const causeLogged = (gate, pattern) => gate.logged(({ cause }) => pattern.test(cause));
const curl = (args, input) => run("curl", ["-qsS", "--noproxy", "*", ...args], { input });

/** Sends the text, half-closes, and returns all that comes back. */
async function converse(t, gate, text) {
    const socket = await openSocket(t, gate);
    socket.end(text);
    await socket.closing();
    return socket.received;
}

/** An upstream that leaves each head, with its socket, to `answer`. It counts its connections. */
async function startRawUpstream(t) {
    const upstream = { sockets: [], heads: [], answer: (socket) => socket.write(OK) };
    const server = net.createServer({ noDelay: true }, (socket) => {
        upstream.sockets.push(socket.on("error", () => {}));
        socket.on("data", (bytes) => {
            const head = bytes.toString("latin1").match(/^[A-Z]+ \S+ HTTP\/1\.1\r\n.*?\r\n\r\n/s);
            if (head) upstream.answer(socket, upstream.heads.push(head[0]));
        });
    });
    atEnd(t, () => {
        server.close();
        for (const socket of upstream.sockets) socket.destroy();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return Object.assign(upstream, { url: `http://127.0.0.1:${server.address().port}` });
}

async function serving(t) {
    const upstream = await startUpstream(t, { reply: echo });
    const gate = await startGate(t, upstream);
    const last = () => upstream.requests.at(-1);
    t.beforeEach(() => Object.assign(upstream, { reply: echo, handle: null }));

    await t.test("pipelined requests are answered in order, after a half-close too", async () => {
        const reply = await converse(
            t,
            gate,
            `${POST}content-length: 1\r\n\r\na\r\n${CHUNKED}1\r\nb\r\n0\r\n\r\n${GET}`,
        );
        assert.deepEqual(reply.match(/<.*?>/g), ["<POST / a>", "<POST / b>", "<GET / >"]);
    });

    await t.test("nothing is served after a request that says close", async () => {
        const reply = await converse(t, gate, `${POST}connection: close\r\n\r\n${GET}`);
        assert.deepEqual(statusesOf(reply), [200]);
        assert.match(reply, /connection: close/);
        assert.equal(last().headers["content-length"], "0");
    });

    await t.test("HTTP/1.0 is kept alive if it asks, and never gets chunks", async () => {
        const kept = "GET / HTTP/1.0\r\nconnection: keep-alive\r\n\r\n";
        const reply = await converse(t, gate, `${kept}GET / HTTP/1.0\r\n\r\n${kept}`);
        assert.deepEqual(reply.match(/(?<=connection: )\S+/g), ["keep-alive", "close"]);
        upstream.reply = () => ({ body: "whole", trailers: { sum: "1" } });
        assert.match(await converse(t, gate, kept + kept), /connection: close\r\n\r\nwhole$/);
    });

    await t.test("chunks and trailers pass both ways at once", async () => {
        upstream.handle = (request, response) => {
            request.on("data", (bytes) => response.write(bytes));
            request.on("end", () => {
                response.addTrailers({ echoed: request.trailers.sum });
                response.end();
            });
        };
        const socket = await openSocket(t, gate);
        socket.write(`${CHUNKED}4;note="x"\r\nping\r\n`);
        await socket.receive(/\r\n4\r\nping\r\n$/);
        socket.write("0\r\nSum: 7\r\n\r\n");
        await socket.receive(/\r\n0\r\nechoed: 7\r\n\r\n$/);
    });

    await t.test("a trailer cannot pose as framing", async () => {
        await converse(t, gate, `${CHUNKED}0\r\ncontent-length: 1\r\nhost: a\r\nsum: 7\r\n\r\n`);
        assert.deepEqual(last().trailers, { sum: "7" });
    });

    await t.test("replies to HEAD, and 204 and 304, have no body", async () => {
        upstream.reply = ({ path }) => ({
            status: Number(path.slice(1)),
            headers: { "content-length": 5 },
        });
        const heads = ["HEAD /200", "GET /304", "GET /204"].map((start) =>
            GET.replace("GET /", start),
        );
        const replies = (await converse(t, gate, heads.join(""))).split("\r\n\r\n");
        assert.deepEqual(replies.flatMap(statusesOf), [200, 304, 204]);
        assert.deepEqual(
            replies.map((reply) => reply.includes("content-length: 5")),
            [true, true, false, false],
        );
    });

    await t.test("a client that awaits 100 Continue gets it", async () => {
        const socket = await openSocket(t, gate);
        socket.write(`${POST}content-length: 2\r\nExpect: 100-Continue\r\n\r\n`);
        await socket.receive(/^HTTP\/1.1 100 Continue\r\n\r\n$/);
        socket.write("hi");
        await socket.receive(/<POST \/ hi>$/);
        assert.equal(last().headers.expect, undefined);
    });

    await t.test("a target reaches the one upstream as a path", async () => {
        for (const [sent, seen] of [
            ["GET http://127.0.0.1:1/a?b", "/a?b"],
            ["GET HTTPS://127.0.0.1:1?b", "/?b"],
            ["OPTIONS *", "*"],
            ['GET /a?name=shop{city="Zürich"}', '/a?name=shop{city="Z%C3%BCrich"}'],
        ]) {
            assert.deepEqual(
                statusesOf(await converse(t, gate, GET.replace("GET /", sent))),
                [200],
            );
            assert.equal(last().path, seen);
            assert.equal(last().headers.host, `127.0.0.1:${upstream.port}`);
        }
    });

    await t.test("an upgrade is dropped, and the body still read", async () => {
        const { stdout } = await curl(["--http2", "--data-binary", "@-", gate.url], "body");
        assert.equal(String(stdout), "<POST / body>");
        const fields = "connection: upgrade, x-hop\r\nupgrade: websocket\r\nx-hop: 1\r\n\r\n";
        assert.deepEqual(statusesOf(await converse(t, gate, POST + fields + GET)), [200, 200]);
        assert.deepEqual(Object.keys(upstream.requests.at(-2).headers), ["host", "content-length"]);
    });

    await t.test("cookies that HTTP/2 has split are joined", async () => {
        const older = await startUpstream(t, { versions: [1] });
        older.handle = (request, response) => response.end(request.rawHeaders.join());
        const reply = await send(
            await startGate(t, older),
            { headers: { cookie: ["a=1", "b=2"] } },
            { version: 2 },
        );
        assert.match(String(reply.body), /,cookie,a=1; b=2/);
    });

    await t.test("large bodies pass whole", async () => {
        upstream.reply = ({ body }) => ({ body });
        assert(LARGE.equals((await send(gate, { body: LARGE })).body));
    });

    await t.test("what is ambiguous is refused, and nothing after it is read", async () => {
        const end = "\r\n\r\n0\r\n\r\n";
        const cases = [
            [400, `${POST}content-length: 5\r\ntransfer-encoding: chunked${end}`],
            [400, `${POST}transfer-encoding: chunked\r\ncontent-length: 0${end}`],
            [400, `${POST}content-length: 5\r\ncontent-length: 5${end}`],
            [400, `${POST}content-length: 5, 5${end}`],
            [400, `${POST}content-length: +5${end}`],
            [400, `${POST}content-length: 9223372036854775808${end}`],
            [400, `${POST}content-length : 5${end}`],
            [400, `${POST}transfer-encoding : chunked${end}`],
            [400, `${POST}transfer-encoding: gzip${end}`],
            [400, `${POST}transfer-encoding:${end}`],
            [400, `${POST}transfer-encoding: chunked\r\ntransfer-encoding: chunked${end}`],
            [501, `${POST}transfer-encoding: gzip, chunked${end}`],
            [400, `POST / HTTP/1.0\r\ntransfer-encoding: chunked${end}`],
            [400, "GET / HTTP/1.1\nhost: gate\n\n"],
            [400, `${POST}a: b\ncontent-length: 5${end}`],
            [400, `${POST}a: b\r\n c\r\n\r\n`],
            [400, `${POST}a: b\0c\r\n\r\n`],
            [400, `${POST}: b\r\n\r\n`],
            [400, `${POST}host: other\r\n\r\n`],
            [400, "GET / HTTP/1.1\r\n\r\n"],
            [400, GET.replace("/", "ftp://127.0.0.1:1/")],
            [400, GET.replace("/", "*")],
            [400, `${CHUNKED}1\na\r\n0\r\n\r\n`],
            [400, `${CHUNKED}1\r\nab\r\n0\r\n\r\n`],
            [400, `${CHUNKED}1\r\na\r\n0\r\na: b\r\n c\r\n\r\n`],
            [417, `${POST}expect: more\r\n\r\n`],
            [431, `${POST}a: ${"b".repeat(70_000)}\r\n\r\n`],
            [431, `${POST}${"a: b\r\n".repeat(300)}\r\n`],
            [431, `${CHUNKED}1;${"a".repeat(70_000)}\r\na\r\n0\r\n\r\n`],
            [501, GET.replace("GET /", "CONNECT 127.0.0.1:1")],
            [505, GET.replace("1.1", "2.0")],
        ];
        const before = upstream.requests.length;
        for (const [status, text] of cases)
            assert.deepEqual(
                statusesOf(await converse(t, gate, text + GET)),
                [status],
                JSON.stringify(text.slice(0, 100)),
            );
        assert.equal(upstream.requests.length, before);
        assert.equal(await gate.metric("proflint_bad_requests_total"), cases.length);
    });
}

async function calling(t) {
    const upstream = await startRawUpstream(t);
    const gate = await startGate(t, upstream);
    const answerWith = (text, how = "write") => {
        upstream.answer = (socket) => socket[how](text);
    };
    const allClosed = () => until(() => upstream.sockets.every((socket) => socket.destroyed));

    await t.test("interim replies are skipped, and the connection is kept", async () => {
        const lasting = OK.replace("\r\n", "\r\nkeep-alive: timeout=100\r\n");
        answerWith(`HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nlink: a\r\n\r\n${lasting}`);
        for (let i = 0; i < 3; i++) {
            const { status, headers, body } = await send(gate, {});
            assert.deepEqual([status, headers.link, String(body)], [200, undefined, "ok"]);
        }
        assert.equal(upstream.sockets.length, 1);
    });

    await t.test("a reply may end by closing", async () => {
        answerWith("HTTP/1.0 200 OK\r\n\r\nall of it", "end");
        assert.equal(String((await send(gate, {})).body), "all of it");
    });

    await t.test("a connection is not kept after surplus bytes, or against its word", async () => {
        for (const reply of [
            OK + OK.replace("ok", "no"),
            OK.replace("\r\n", "\r\nconnection: close\r\n"),
            OK.replace("1.1", "1.0"),
            OK.replace("\r\n", "\r\nkeep-alive: timeout=0\r\n"),
        ]) {
            answerWith(reply);
            const before = upstream.sockets.length;
            for (let i = 0; i < 2; i++) assert.equal(String((await send(gate, {})).body), "ok");
            assert.equal(upstream.sockets.length, before + 2, reply);
        }
    });

    await t.test("the gate closes an idle connection itself", async () => {
        answerWith(OK.replace("\r\n", "\r\nKeep-Alive: max=9, timeout=1\r\n"));
        await send(gate, {});
        await allClosed();
    });

    await t.test("a reply that is cut off never looks whole", async () => {
        answerWith(OK.slice(0, -1), "end");
        await assert.rejects(send(gate, {}));
        answerWith("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\n", "end");
        await assert.rejects(send(gate, {}));
        assert.equal((await curl(["--http1.0", gate.url])).code, 56);
    });

    await t.test("an upload that got no valid reply is not sent again", async () => {
        for (const reply of [
            "",
            "SSH-2.0\r\n",
            "HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n",
            OK.replace("\r\n", "\r\ntransfer-encoding: chunked\r\n"),
        ]) {
            answerWith(reply, "end");
            const before = upstream.heads.length;
            assert.equal((await send(gate, FORMS.ingestRaw.request())).status, 503);
            assert.equal(upstream.heads.length, before + 1);
        }
    });

    await t.test("an early refusal outlives the resets on both sides", async () => {
        upstream.answer = (socket) =>
            socket.write(OK.replace("200 OK", "413 Large"), () => socket.resetAndDestroy());
        for (const path of ["/", FORMS.ingestRaw.request().path]) {
            const socket = net.connect({ host: "127.0.0.1", port: gate.port, allowHalfOpen: true });
            atEnd(t, () => socket.destroy());
            socket.write(headOf({ path, body: LARGE }));
            await once(socket.end(LARGE), "finish");
            assert.match(String(await socket.toArray()), /^HTTP\/1.1 413 .*ok$/s);
        }
    });

    await t.test("a request that is cut off never looks whole", async () => {
        await allClosed();
        let received = "";
        upstream.answer = (socket) => socket.on("data", (bytes) => (received += bytes));
        const before = upstream.heads.length;
        const socket = await openSocket(t, gate);
        socket.write(CHUNKED);
        await until(() => upstream.heads.length > before);
        socket.end("2\r\nab\r\n");
        await allClosed();
        assert.equal(received, "2\r\nab\r\n");
    });
}

async function timeLimits(t) {
    const upstream = await startUpstream(t, { reply: () => ({ body: Buffer.alloc(40 << 20) }) });
    const silent = await openSocket(t, await startGate(t, upstream, ["--idle-timeout", "100ms"]));
    const gate = await startGate(t, upstream, ["--client-timeout", "300ms"]);
    const [trickling, deaf] = await Promise.all([1, 2].map(() => openSocket(t, gate)));
    deaf.pause().write(GET);
    trickling.write(`${POST}a: `);
    const trickle = setInterval(() => trickling.writable && trickling.write("b"), 20);
    atEnd(t, () => clearInterval(trickle));
    await trickling.receive(/^HTTP\/1.1 408 /);
    await silent.closing();
    assert.equal(silent.received, "");
    await until(() => upstream.accepted > 0 && upstream.sockets.size === 0);
}

async function connectionLimit(t) {
    const upstream = await startUpstream(t, { reply: echo });
    const gate = await startGate(t, upstream, ["--max-connections", "2"]);
    const ask = async (text) => {
        const socket = await openSocket(t, gate);
        socket.write(text);
        return socket;
    };
    const busy = await ask(CHUNKED);
    await until(() => upstream.begun === 1);
    const idle = await ask(GET);
    await idle.receive(/<GET/);
    const second = await ask(CHUNKED);
    await idle.closing();
    await until(() => upstream.begun === 3);

    const waiting = await ask(GET);
    assert.equal(await gate.metric("proflint_client_connections"), 2);
    gate.signal("SIGTERM");
    await waiting.receive(/connection: close.*<GET/s);
    for (const socket of [busy, second]) {
        socket.write("0\r\n\r\n");
        await socket.receive(/connection: close.*<POST/s);
    }
    await gate.ended();
}

async function outOfDescriptors(t) {
    const gate = await startGate(t, await startUpstream(t));
    const { pid } = gate.process;
    const limit = (count) => run("prlimit", [`--pid=${pid}`, `--nofile=${count}:`]);
    const open = readdirSync(`/proc/${pid}/fd`).length;
    assert.equal((await limit(3)).code, 0);
    const socket = await openSocket(t, gate);
    socket.write(GET);
    await causeLogged(gate, /too many open files/i);
    await until(() => /^State:\s+S/m.test(readFileSync(`/proc/${pid}/status`, "utf8")));
    await limit(open + 100);
    await socket.receive(/^HTTP\/1.1 200 /);
}

async function draining(t) {
    const gate = await startGate(t, await startUpstream(t, { reply: echo }));
    const [late, idle] = await Promise.all([1, 2].map(() => openSocket(t, gate)));
    for (const socket of [late, idle]) {
        socket.write(GET);
        await socket.receive(/<GET/);
    }
    const signalled = performance.now();
    gate.signal("SIGTERM");
    await gate.logged("draining");
    late.write(`${POST}\r\n`);
    if (performance.now() - signalled < 900) await late.receive(/connection: close.*<POST/s);
    else t.skip("the machine was too slow to send within the second of grace");
    await idle.closing();
    await gate.ended();
}

const [authority, stranger] = [newAuthority(), newAuthority("stranger")];
const [own, foreign] = [authority.issue(), stranger.issue()];
const misnamed = authority.issue("peer", "DNS:other.test");
const identity = (side, { certFile, keyFile }) => [
    `--${side}-cert`,
    certFile,
    `--${side}-key`,
    keyFile,
];

async function tlsOnBothSides(t) {
    const upstream = await startUpstream(t, {
        tls: { ...own, ca: authority.cert, requestCert: true },
        reply: ({ body }) => ({ body }),
    });
    const gate = await startGate(t, `https://localhost:${upstream.port}`, [
        ...[...identity("tls", own), "--tls-client-ca", authority.certFile],
        ...[...identity("upstream", own), "--upstream-ca", authority.certFile],
    ]);
    const trusting = ["--cacert", authority.certFile, gate.url];
    const showing = ({ certFile, keyFile }) => [...trusting, "--cert", certFile, "--key", keyFile];

    for (const flags of [["--http1.1"], ["--http2"], ["--no-alpn", "--tls-max", "1.2"]]) {
        const { stdout, stderr } = await curl(
            [...showing(own), ...flags, "--data-binary", "@-"],
            LARGE,
        );
        assert(LARGE.equals(stdout), `${flags}: ${stderr}`);
    }
    assert.equal(upstream.requests[0].socket.servername, "localhost");

    const raw = net.connect({ host: "127.0.0.1", port: gate.port, allowHalfOpen: true });
    const abrupt = tls.connect({ ...own, ca: authority.cert, socket: raw, host: "127.0.0.1" });
    atEnd(t, () => abrupt.destroy());
    abrupt.write(GET, () => raw.end());
    assert.match(String(await abrupt.toArray()), /^HTTP\/1.1 200 /, "an end with no close_notify");

    await converse(t, gate, "");
    assert.equal(await gate.metric("proflint_bad_requests_total"), 0, "a health check");
    for (const [args, cause] of [
        [trusting, /no certificate/],
        [showing(foreign), /certificate is refused/],
        [[gate.url.replace("https", "http")], /plain HTTP came to a port that takes TLS/],
        [
            ["--cacert", authority.certFile, gate.admin.replace("http", "https")],
            /TLS came to a port/,
        ],
    ]) {
        assert.notEqual((await curl(args)).code, 0);
        await causeLogged(gate, cause);
    }
    assert.equal(await gate.metric("proflint_bad_requests_total"), 3);
    assert.equal(upstream.requests.length, 4);
}

async function distrust(t) {
    const trusting = ["--upstream-ca", authority.certFile];
    const cases = [
        [foreign, "127.0.0.1", trusting, /certificate is refused: unable to/],
        [own, "127.0.0.1", [], /certificate is refused: unable to/],
        [misnamed, "127.0.0.1", trusting, /IP address mismatch/],
        [misnamed, "localhost", trusting, /hostname mismatch/],
        [undefined, "127.0.0.1", trusting, /does not speak TLS/],
        [foreign, "127.0.0.1", ["--upstream-insecure"], null],
    ];
    const check = async ([secure, host, flags, cause]) => {
        const upstream = await startUpstream(t, { tls: secure });
        const gate = await startGate(t, `https://${host}:${upstream.port}`, flags);
        assert.equal((await send(gate, {})).status, cause ? 503 : 200);
        assert.equal(upstream.begun, cause ? 0 : 1);
        if (cause) await causeLogged(gate, cause);
    };
    await Promise.all(cases.map(check));
}

async function badSetUp(t) {
    const [{ url }, { port }] = [await startUpstream(t), await startUpstream(t)];
    const listen = ["--listen", "127.0.0.1:0"];
    for (const [flags, complaint] of [
        [["--listen", `127.0.0.1:${port}`], /cannot listen on .*in use/],
        [[...listen, ...identity("tls", { ...own, keyFile: foreign.keyFile })], /is not that of/],
        [[...listen, ...identity("tls", { ...own, keyFile: own.certFile })], /key .* none in PEM/],
        [[...listen, ...identity("tls", { ...own, certFile: "absent" })], /absent: No such file/],
    ]) {
        const { code, stderr } = await run(PROFLINT, ["gate", "--upstream", url, ...flags]);
        assert.equal(code, 2, stderr);
        assert.match(stderr, complaint);
    }
}

describe("HTTP/1.1", { concurrency: true }, () => {
    test("as a server", { concurrency: 1 }, serving);
    test("as a client", { concurrency: 1 }, calling);
    test("silent, slow and deaf clients are let go", timeLimits);
    test("at the limit the idle give way, and those that wait are drained too", connectionLimit);
    test("a port outlasts a lack of descriptors", outOfDescriptors);
    test("while draining, an idle connection may still bring a request", draining);
    test("TLS on both sides, with client certificates", tlsOnBothSides);
    test("an upstream that is not the trusted one gets nothing", distrust);
    test("a port that cannot be set up says why", badSetUp);
});
