/**
 * @file Under load and in trouble: each upload that is answered with success reaches the upstream
 * exactly once, each failure can be retried, and memory stays within its budget.
 */

import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import {
    assertError,
    barePprof,
    FORMS,
    headOf,
    openSession,
    openSocket,
    send,
    startGate,
    until,
} from "./support/index.js";
import { Load, startBackend } from "./support/load.js";

const ENFORCE = ["--mode", "enforce", "--workers", 2];

async function startLoaded(t, flags, options = {}) {
    const backend = await startBackend(t, options);
    const gate = await startGate(t, backend, flags);
    const load = new Load(t, gate, options);
    await load.sees("successes", options.size ? 1 : 5);
    return { backend, gate, load };
}

const reaches = (gate, name, value) =>
    until(async () => (await gate.metric(`proflint_${name}`)) === value, `${name} to be ${value}`);

async function assertAtRest(gate) {
    await reaches(gate, "requests_in_flight", 0);
    assert.equal(await gate.metric("proflint_buffered_bytes"), 0);
}

function assertNoneFailed(uploads) {
    const failures = uploads.filter(({ answer }) => !answer.ok);
    assert.deepEqual(
        failures.map(({ mark, form, answer }) => `${mark} by ${form.protocol}: ${answer.message}`),
        [],
    );
}

/** An upload that is no part of the load. */
function strayRequest(form, number) {
    const mark = `mark-9${String(number).padStart(7, "0")}`;
    return { mark, ...form.request({ profile: barePprof("healthy", { mark }) }) };
}

/* ---- The upstream ---------------------------------------------------------------------------- */

for (const mode of ["observe", "enforce"]) {
    test(`the upstream is killed and restarted, in ${mode} mode`, async (t) => {
        const { backend, gate, load } = await startLoaded(t, ["--mode", mode], { lanes: 14 });
        for (let round = 0; round < 2; round++) {
            await backend.kill();
            await load.sees("failures", 2);
            await backend.start();
            await load.sees("successes");
        }
        await load.audit(backend);
        for (const { form, answer } of load.failures) assertError(form, answer, "unavailable");
        await assertAtRest(gate);
    });
}

test("the upstream stalls, and goes on", async (t) => {
    const { backend, gate, load } = await startLoaded(t, [...ENFORCE, "--upstream-timeout", "1s"]);
    backend.stall();
    await load.sees("failures", 1);
    backend.resume();
    await load.sees("successes");
    await load.audit(backend);
    for (const { form, answer } of load.failures) assertError(form, answer, "late");
    await assertAtRest(gate);
});

test("an upstream that closes its connections with notice costs no upload", async (t) => {
    const { backend, gate, load } = await startLoaded(t, ENFORCE, { lanes: 14, closesEvery: 29 });
    await load.sees("successes", 60);
    await load.audit(backend);
    assertNoneFailed(load.uploads);
    assert((await gate.metric("proflint_upstream_connections_opened_total")) > 14);
});

/* ---- The workers ----------------------------------------------------------------------------- */

test("killed workers cost no upload", async (t) => {
    const { backend, gate, load } = await startLoaded(t, ENFORCE, { lanes: 14 });
    for (let round = 0; round < 3; round++) {
        await reaches(gate, "workers", 2);
        const victims = gate.workers();
        /* Stopped first, so that they die with checks in hand. */
        for (const pid of victims) process.kill(pid, "SIGSTOP");
        await reaches(gate, "requests_in_flight", 14);
        for (const pid of victims) process.kill(pid, "SIGKILL");
        await until(() => gate.workers().every((pid) => !victims.includes(pid)));
        await load.sees("successes", 2);
    }
    const mended = () => gate.metric("proflint_uploads_total", { outcome: "mended" });
    const before = await mended();
    await until(async () => (await mended()) > before, "checks to go on");

    await load.audit(backend);
    assertNoneFailed(load.uploads);
    assert.equal(await gate.metric("proflint_worker_restarts_total"), 6);
    assert((await gate.metric("proflint_unchecked_total")) > 0);
    await assertAtRest(gate);
});

for (const failsClosed of [false, true]) {
    const effect = failsClosed ? "gives retryable errors with --fail-closed" : "costs no upload";
    test(`a worker that hangs ${effect}`, async (t) => {
        const flags = ["--mode", "enforce", "--check-timeout", "1s"];
        const { backend, gate, load } = await startLoaded(
            t,
            flags.concat(failsClosed ? "--fail-closed" : []),
        );
        const victim = await until(() => gate.workers()[0]);
        process.kill(victim, "SIGSTOP");
        await until(() => !gate.workers().includes(victim), "the worker to be replaced");
        await load.sees("successes");

        const stored = await load.audit(backend);
        assert.equal(load.failures.length > 0, failsClosed);
        for (const { mark, form, answer } of load.failures) {
            assertError(form, answer, "unavailable");
            assert(!stored.has(mark));
        }
        await assertAtRest(gate);
    });
}

/* ---- The clients ----------------------------------------------------------------------------- */

test("of clients that hang up, only whole uploads arrive", async (t) => {
    const { backend, gate, load } = await startLoaded(t, ENFORCE);
    const [whole, cut] = [[], []];
    for (let i = 0; i < 24; i++) {
        const request = strayRequest(FORMS.ingestRaw, i);
        const bytes = Buffer.concat([Buffer.from(headOf(request)), request.body]);
        const size = i % 3 === 0 ? bytes.length : bytes.length - 1 - (i - 1) ** 2;
        (size === bytes.length ? whole : cut).push(request.mark);
        const socket = await openSocket(t, gate);
        const isAbrupt = i % 3 === 2;
        socket.write(bytes.subarray(0, size), () =>
            isAbrupt ? socket.resetAndDestroy() : socket.destroy(),
        );
    }
    for (let i = 24; i < 40; i++) {
        const { mark, path, headers, body } = strayRequest(FORMS.pushGrpc, i);
        cut.push(mark);
        const session = openSession(t, gate);
        const stream = session.request({ ":method": "POST", ":path": path, ...headers });
        await new Promise((resolve) =>
            stream.on("error", () => {}).write(body.subarray(0, -1), resolve),
        );
        if (i % 2) stream.destroy(new Error("reset"));
        else session.destroy();
    }
    await until(() => whole.every((mark) => new Map(backend.stored()).has(mark)), "whole uploads");

    await load.finish();
    await assertAtRest(gate);
    const stored = await load.audit(backend);
    assertNoneFailed(load.uploads);
    assert.deepEqual(
        cut.filter((mark) => stored.has(mark)),
        [],
    );
});

test("clients that trickle hold up nobody, and arrive whole", async (t) => {
    const { backend, gate, load } = await startLoaded(t, ENFORCE);
    const requests = Array.from({ length: 20 }, (_, i) => strayRequest(FORMS.ingestRaw, i));
    const sockets = await Promise.all(requests.map(() => openSocket(t, gate)));
    const texts = requests.map((each) => Buffer.concat([Buffer.from(headOf(each)), each.body]));
    for (let at = 0; at < texts[0].length; at += 53) {
        for (const [i, socket] of sockets.entries()) socket.write(texts[i].subarray(at, at + 53));
        await load.sees("successes", 1);
    }
    for (const socket of sockets) await socket.receive(/^HTTP\/1.1 200/);

    const stored = await load.audit(backend);
    assertNoneFailed(load.uploads);
    assert(requests.every(({ mark }) => stored.has(mark)));
});

test("a client that would trickle for ever is cut off", async (t) => {
    const backend = await startBackend(t);
    const gate = await startGate(t, backend, [...ENFORCE, "--client-timeout", "1s"]);
    const head = headOf({ ...strayRequest(FORMS.ingestRaw, 0), body: Buffer.alloc(1 << 20) });
    const otlp = headOf({ ...FORMS.otlpProto.request(), body: Buffer.alloc(1 << 20) });
    await Promise.all(
        [head, otlp, "POST /ingest HTTP/1.1\r\nX-Slow: "].map(async (beginning) => {
            const socket = await openSocket(t, gate);
            socket.write(beginning);
            await until(async () => {
                socket.write("x");
                await sleep(20);
                return socket.received || socket.destroyed;
            }, "the gate to lose patience");
            await socket.closing();
            if (beginning === head) assert.match(socket.received, /^HTTP\/1.1 408/);
            if (beginning === otlp) assert.match(socket.received, /^HTTP\/1.1 504/);
        }),
    );
    await assertAtRest(gate);
    assert.deepEqual(backend.stored(), []);
});

/* ---- Signals --------------------------------------------------------------------------------- */

test("SIGTERM waits for the upstream's answers", async (t) => {
    const { backend, gate, load } = await startLoaded(t, ENFORCE, { lanes: 14 });
    const late = strayRequest(FORMS.ingestRaw, 0);
    const socket = await openSocket(t, gate);
    socket.write(headOf(late));
    backend.stall();
    await reaches(gate, "requests_in_flight", 15);
    const finished = load.finish();

    gate.signal("SIGTERM");
    await gate.logged("draining");
    assert.equal((await send(gate.admin, { path: "/readyz" })).status, 503);
    socket.write(late.body);
    backend.resume();
    await Promise.all([finished, socket.receive(/^HTTP\/1.1 200/), gate.ended()]);

    assert((await load.audit(backend)).has(late.mark));
    assertNoneFailed(load.uploads);
    await gate.logged("stopped");
});

for (const mode of ["observe", "enforce"]) {
    test(`SIGTERM at full speed costs no upload that was sent, in ${mode} mode`, async (t) => {
        const { backend, gate, load } = await startLoaded(t, ["--mode", mode], { lanes: 21 });
        /* Node writes an upload within a few turns of its loop. */
        const sent = [...load.uploads];
        for (let turn = 0; turn < 3; turn++) await nextTurn();
        gate.signal("SIGTERM");
        await gate.logged("draining");
        await load.sees("failures", 1);
        await load.finish();
        await gate.ended();

        const stored = await load.audit(backend);
        assertNoneFailed(sent);
        for (const { mark, form, answer } of load.failures) {
            assert(!stored.has(mark), `${mark} was stored, and its client not told`);
            if (form.protocol === "grpc") assert.equal(answer.code, 14, answer.message);
            else assert.match(answer.message, /ECONNREFUSED|ECONNRESET|EPIPE|hang up/);
        }
    });
}

test("SIGHUP costs no upload", async (t) => {
    const backend = await startBackend(t);
    const gate = await startGate(t, backend, [], { config: { mode: "observe" } });
    const load = new Load(t, gate);
    for (const mode of ["enforce", "observe", "repair"]) {
        await load.sees("successes");
        assert.equal((await gate.reload({ mode })).event, "reloaded");
    }
    await load.sees("successes");
    await load.audit(backend);
    assertNoneFailed(load.uploads);
});

/* ---- Memory ---------------------------------------------------------------------------------- */

test("memory stays within its budget while uploads pile up", async (t) => {
    const [budget, size, lanes] = [16 << 20, 3 << 20, 28];
    const backend = await startBackend(t);
    const gate = await startGate(t, backend, [
        ...ENFORCE,
        "--max-buffered",
        budget,
        "--max-body",
        "4M",
    ]);
    const atFirst = gate.memory();

    backend.stall();
    const load = new Load(t, gate, { lanes, size });
    const finished = load.finish();
    let most = 0;
    const measure = async () => {
        most = Math.max(most, await gate.metric("proflint_buffered_bytes"));
    };
    /* Until all have begun and the gate takes in no more. */
    await reaches(gate, "requests_in_flight", lanes);
    for (let before = -1; most !== before || most < budget / 2; await sleep(100)) {
        before = most;
        await measure();
    }
    backend.resume();
    await until(() => measure().then(() => load.uploads.every(({ answer }) => answer)));
    await finished;

    await load.audit(backend);
    assertNoneFailed(load.uploads);
    /* Beside the budget, each request may have a window of bytes that were already on their way. */
    const bound = budget + lanes * (256 << 10);
    assert(most <= bound, `${most} bytes were buffered`);
    assert((await gate.metric("proflint_unchecked_total", { reason: "no_room" })) > 0);
    const growth = gate.memory("VmHWM") - atFirst;
    assert(gate.isSanitized() || growth < 1.5 * bound, `it grew by ${growth} bytes`);
    await assertAtRest(gate);
});
