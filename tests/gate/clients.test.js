/** @file Real clients through the gate: Pyroscope's SDK, grpc-js, curl, h2load and captured requests. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { grpc, metadataOf, openChannel, startGrpcUpstream } from "./support/grpc.js";
import {
    assertClean,
    assertUntouched,
    atEnd,
    FORMS,
    grpcRequest,
    inflated,
    ingestPath,
    inTime,
    launch,
    messageOf,
    newAuthority,
    newFolder,
    openSocket,
    PATHS,
    partsOf,
    pprof,
    RULES,
    run,
    startGate,
    startUpstream,
    totalIn,
    totalOf,
    until,
} from "./support/index.js";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const CAPTURES = near("../../../shared/corpus/requests");
const DEMO_LOGIN = `Basic ${btoa("demo:demo")}`;

/* ---- Pyroscope's SDK ------------------------------------------------------------------------- */

const hasOldNode = Number.parseInt(process.versions.node, 10) < 20 && "the SDK needs Node.js 20";

for (const [sdk, form] of [
    ["@pyroscope/nodejs", FORMS.ingestRaw],
    ["pyroscope-nodejs-forms", FORMS.ingestForm],
]) {
    test(`${sdk} profiles a live program`, { skip: hasOldNode }, async (t) => {
        const upstream = await startUpstream(t);
        const gate = await startGate(t, upstream, ["--mode", "reject", "--target", "pyroscope"]);
        const shop = launch(process.execPath, [near("support/shop.js"), sdk, gate.url], {
            env: { DEBUG: "pyroscope" },
        });
        atEnd(t, () => shop.kill("SIGKILL"));
        let complaints = "";
        shop.stderr.on("data", (text) => {
            complaints += text;
        });

        const profiles = () => upstream.requests.map((each) => inflated(form.profilesOf(each)[0]));
        const has = (type) => profiles().some((p) => p.includes(type) && p.includes("checkOut"));
        await until(() => (has("wall") && has("inuse_space")) || shop.exitCode !== null);
        shop.stdin.end();
        assert.equal((await inTime(shop.ended, "the program to end")).code, 0, complaints);

        assert.doesNotMatch(complaints, /rejected|error/i);
        for (const { path, headers } of upstream.requests) {
            assert.match(path, /^\/ingest\?.*name=shop\.checkout/);
            assert.equal(headers["x-scope-orgid"], "team-a");
            assert.equal(headers.authorization, DEMO_LOGIN);
        }
        const healthy = { route: "ingest", outcome: "healthy" };
        assert.equal(await gate.metric("proflint_uploads_total", healthy), profiles().length);
    });
}

const lacksCaptures = !existsSync(CAPTURES) && "../shared is absent";

test("captured requests arrive as they were sent", { skip: lacksCaptures }, async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "enforce"]);
    const names = readdirSync(CAPTURES).filter((name) => name.endsWith(".http"));
    assert(names.length >= 3);
    const socket = await openSocket(t, gate);
    for (const name of names) {
        const capture = readFileSync(join(CAPTURES, name));
        socket.received = "";
        socket.write(capture);
        assert.equal((await socket.receive(/^HTTP\/1.1 (\d+).*\r\n\r\n/s))[1], "200", name);

        const end = capture.indexOf("\r\n\r\n");
        const [first, ...lines] = capture.toString("latin1", 0, end).split("\r\n");
        const fields = lines
            .map((line) => line.match(/(.*?): (.*)/))
            .map(([, field, value]) => [field.toLowerCase(), value])
            .filter(([field]) => field !== "host" && field !== "connection");
        const arrived = upstream.requests.pop();
        assertUntouched(arrived, {
            path: first.split(" ")[1],
            headers: Object.fromEntries(fields),
            body: capture.subarray(end + 4),
        });
        assert.equal(arrived.headers["x-scope-orgid"], "team-a");
        assert.equal(arrived.headers.authorization, DEMO_LOGIN);
    }
    assert.equal(upstream.accepted, 1, "the connection to the upstream is used again");
});

/* ---- grpc-js, on both sides ------------------------------------------------------------------ */

test("grpc-js", async (t) => {
    const upstream = await startGrpcUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "enforce"]);
    const channel = openChannel(t, gate);
    const metadata = {
        "x-scope-orgid": "team-a",
        authorization: "Bearer a",
        "id-bin": randomBytes(9),
    };

    await t.test("calls the three routes, plain and in gzip", async (t) => {
        const mended = [];
        for (const { call } of [channel, openChannel(t, gate, { gzip: true })]) {
            for (const form of [FORMS.pushGrpc, FORMS.otlpGrpc, FORMS.writeRawGrpc]) {
                const { path } = form.request();
                const [healthy, mendable, hopeless] = ["healthy", "mendable", "hopeless"].map(
                    (condition) => messageOf(form.request({ condition, samples: 400 })),
                );
                assert.equal((await call(path, healthy, metadata)).code, grpc.status.OK);
                assert.equal((await call(path, mendable, metadata)).code, grpc.status.OK);
                const refusal = await call(path, hopeless, metadata);
                assert.equal(refusal.code, grpc.status.INVALID_ARGUMENT);
                assert(refusal.details.includes(RULES.hopeless), refusal.details);

                const calls = upstream.calls.splice(0);
                assert.equal(calls.length, 2);
                assert.deepEqual(calls[0].message, healthy);
                const [profile] = form.profilesOf(grpcRequest(path, calls[1].message));
                assert.equal(totalIn(form, profile), totalOf(400));
                mended.push(profile);
                for (const each of calls) {
                    assert.deepEqual({ ...each.metadata, ...metadata }, each.metadata);
                    assert(Number.isFinite(Number(each.deadline)), "the deadline is lost");
                }
            }
        }
        await assertClean(mended);
    });

    await t.test("gets the upstream's metadata, message, status and trailers", async () => {
        const request = messageOf(FORMS.otlpGrpc.request());
        const [response, details] = [randomBytes(300_000), randomBytes(30)];
        upstream.unary = (call, respond) => {
            call.sendMetadata(metadataOf({ region: "north" }));
            respond(null, response, metadataOf({ cost: "3" }));
        };
        const { code, headers, message, trailers } = await channel.call(PATHS.export, request);
        assert.deepEqual([code, headers.region, trailers.cost], [0, "north", "3"]);
        assert(message.equals(response));

        for (const status of [grpc.status.RESOURCE_EXHAUSTED, grpc.status.UNAUTHENTICATED]) {
            const more = metadataOf({ "grpc-status-details-bin": details });
            upstream.unary = (_, respond) =>
                respond({ code: status, details: "100% zu spät", metadata: more });
            const failure = await channel.call(PATHS.export, request);
            assert.deepEqual([failure.code, failure.details], [status, "100% zu spät"]);
            assert.deepEqual(failure.trailers["grpc-status-details-bin"], details);
        }
        const unknown = await channel.call("/no.Such/Method", request);
        assert.equal(unknown.code, grpc.status.UNIMPLEMENTED);
    });

    /* Neither side sends before it has heard from the other, so any buffering would stall it. */
    await t.test("converses on a two-way stream", async () => {
        upstream.twoWay = (call) => {
            call.sendMetadata(metadataOf({ tenant: call.metadata.get("x-scope-orgid")[0] }));
            call.write(Buffer.from("send stacks"));
            call.on("data", (message) => call.write(message));
            call.on("end", () => call.end(metadataOf({ stored: "all" })));
        };
        const call = channel.stream(PATHS.write, metadata);
        const next = async (event) => (await inTime(once(call, event), event))[0];
        const [head, greeting] = await Promise.all([next("metadata"), next("data")]);
        assert.deepEqual([head.get("tenant"), String(greeting)], [["team-a"], "send stacks"]);
        for (const size of [1, 0, 100, 70_000, 2_000_000, 1]) {
            const message = randomBytes(size);
            call.write(message);
            assert((await next("data")).equals(message));
        }
        call.end();
        const status = await next("status");
        assert.deepEqual([status.code, status.metadata.get("stored")], [0, ["all"]]);
    });

    await t.test("hears of an error in mid-stream, and is heard when it cancels", async () => {
        upstream.twoWay = (call) =>
            call.on("data", () => call.emit("error", { code: grpc.status.ABORTED, details: "no" }));
        const failing = channel.stream(PATHS.write).resume();
        failing.write(randomBytes(10));
        const [error] = await inTime(once(failing, "error"), "the error");
        assert.deepEqual([error.code, error.details], [grpc.status.ABORTED, "no"]);

        let served;
        upstream.twoWay = (call) => {
            served = call;
        };
        const cancelled = channel.stream(PATHS.write);
        await until(() => served);
        cancelled.cancel();
        await until(() => served.cancelled);
    });
});

/* ---- curl and h2load ------------------------------------------------------------------------- */

/** Returns the HTTP version and status, the reply, and what --verbose says. */
async function curl(url, args, input) {
    const always = ["-q", "--noproxy", "*", "--silent", "--verbose", "--globoff"];
    const last = ["--write-out", "\n%{http_version} %{http_code}", url];
    const { stdout, stderr } = await run("curl", [...always, ...args, ...last], { input });
    const [, body, outcome] = String(stdout).match(/(.*)\n(.*)/s);
    return { outcome, body, trace: stderr };
}

/** A healthy, a mendable and a hopeless upload, each larger than HTTP/2's first window. */
async function uploadWithCurl(gate, upstream, args, version) {
    const url = gate.url + ingestPath("shop", "&format=pprof");
    const mark = randomBytes(100_000).toString("hex");
    const post = (profile) => curl(url, [...args, "--data-binary", "@-"], profile);

    const healthy = pprof("healthy", { mark });
    const { outcome, trace } = await post(healthy);
    assert.equal(outcome, `${version} 200`, trace);
    assert(upstream.requests.pop().body.equals(healthy));

    assert.equal((await post(pprof("mendable", { mark }))).outcome, `${version} 200`);
    const mended = upstream.requests.pop().body;
    assert.equal(totalIn(FORMS.ingestRaw, mended), totalOf());

    const refusal = await post(pprof("hopeless", { mark }));
    assert.equal(refusal.outcome, `${version} 422`);
    assert(JSON.parse(refusal.body).message.includes(RULES.hopeless));
    assert.deepEqual(upstream.requests, []);
    return { mended, trace };
}

test("curl without TLS", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "enforce"]);
    const mended = [];
    for (const [name, args, version, sign] of [
        ["HTTP/1.1", ["--http1.1"], "1.1", /^> Content-Length/m],
        ["chunked", ["-H", "Transfer-Encoding: chunked"], "1.1", /^> Transfer-Encoding/m],
        [
            "Expect",
            ["-H", "Expect: 100-continue", "--expect100-timeout", "600"],
            "1.1",
            /^< HTTP\/1.1 100/m,
        ],
        ["HTTP/2", ["--http2-prior-knowledge"], "2", /^> POST .* HTTP\/2/m],
        ["an offer to upgrade", ["--http2"], "1.1", /^> Upgrade: h2c/m],
    ]) {
        await t.test(name, async () => {
            const result = await uploadWithCurl(gate, upstream, args, version);
            assert.match(result.trace, sign);
            mended.push(result.mended);
        });
    }
    await t.test("a form of its own making", async () => {
        const file = join(newFolder(), "cpu.pb.gz");
        writeFileSync(file, pprof("mendable"));
        const { outcome } = await curl(gate.url + ingestPath(), ["-F", `profile=@${file}`]);
        assert.equal(outcome, "1.1 200");
        mended.push(partsOf(upstream.requests.pop()).profile);
    });
    await assertClean(mended);
});

test("h2load, with many uploads at once on each connection", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "enforce"]);
    const { path, body } = FORMS.ingestRaw.request();
    const file = join(newFolder(), "cpu.pb.gz");
    writeFileSync(file, body);
    const { stdout } = await run("h2load", ["-n300", "-c2", "-m50", "-d", file, gate.url + path]);
    assert.match(String(stdout), /status codes: 300 2xx/);
    assert.equal(upstream.requests.length, 300);
    for (const arrived of upstream.requests) assertUntouched(arrived, { path, body });
});

test("TLS on both sides, with client certificates", async (t) => {
    const authority = newAuthority();
    const [server, client] = [authority.issue("server"), authority.issue("client")];
    const upstream = await startUpstream(t, {
        tls: { ...server, ca: authority.cert, requestCert: true },
    });
    const gate = await startGate(t, upstream, [
        ...["--mode", "enforce", "--tls-cert", server.certFile, "--tls-key", server.keyFile],
        ...["--tls-client-ca", authority.certFile, "--upstream-ca", authority.certFile],
        ...["--upstream-cert", client.certFile, "--upstream-key", client.keyFile],
    ]);
    const trust = ["--cacert", authority.certFile];
    const identity = ["--cert", client.certFile, "--key", client.keyFile];

    for (const version of ["1.1", "2"])
        await t.test(`curl in HTTP/${version}`, () =>
            uploadWithCurl(gate, upstream, [...trust, ...identity, `--http${version}`], version),
        );
    await t.test("curl without a certificate is turned away", async () => {
        assert.match((await curl(gate.url, trust)).outcome, / 000$/);
        assert.deepEqual(upstream.requests, []);
    });
    await t.test("grpc-js", async (t) => {
        const { call } = openChannel(t, gate, { ca: authority.cert, identity: client });
        const request = FORMS.writeRawGrpc.request();
        assert.equal((await call(request.path, messageOf(request))).code, grpc.status.OK);
        assert.deepEqual(upstream.requests.pop().body, request.body);
    });
});
