/** @file The gate as it is started, configured, reloaded and stopped, and its workers. */

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import tls from "node:tls";
import {
    answerOf,
    atEnd,
    FORMS,
    launch,
    newAuthority,
    newFolder,
    openSession,
    PROFLINT,
    RULES,
    run,
    send,
    startGate,
    startUpstream,
    success,
    until,
} from "./support/index.js";

const form = FORMS.pushProto;

/** What the upstream got of one upload: "as sent", "mended", or else the status of its refusal. */
async function fateOf(gate, upstream, item, { tenant, ...options } = {}) {
    const request = form.request(item);
    if (tenant) request.headers["x-scope-orgid"] = tenant;
    const before = upstream.requests.length;
    const { ok, status } = answerOf(form, request, await send(gate, request, options));
    assert.equal(upstream.requests.length, before + ok);
    if (!ok) return status;
    return upstream.requests.at(-1).body.equals(request.body) ? "as sent" : "mended";
}

const unchecked = (gate, reason) => gate.metric("proflint_unchecked_total", { reason });
const queued = (gate, count) =>
    until(async () => (await gate.metric("proflint_queued_checks")) === count, "the line");
const stateOf = (pid) => fs.readFileSync(`/proc/${pid}/stat`, "utf8").match(/\) (\w)/)[1];

/** Stops the gate's one worker, so that it takes an upload and never answers. */
async function stall(gate) {
    const [worker] = gate.workers();
    process.kill(worker, "SIGSTOP");
    await until(() => stateOf(worker) === "T");
    return worker;
}

test("wrong usage is named, and exits 2", async (t) => {
    const { url, port } = await startUpstream(t);
    const other = await startUpstream(t);
    const secure = `https://127.0.0.1:${port}`;
    const cases = [
        ["needs --upstream", ""],
        ["takes no operand", url],
        ["--upstream is wrong", `--upstream ftp://127.0.0.1:${port}`],
        ["--listen is wrong", `--upstream ${url} --listen 127.0.0.1:99999`],
        ["did you mean enforce", `--upstream ${url} --mode enforse`],
        ["such as 250ms", `--upstream ${url} --check-timeout 2x`],
        ["more than 0", `--upstream ${url} --check-timeout 0`],
        ["--tls-key needs --tls-cert", `--upstream ${url} --tls-key key.pem`],
        ["--upstream-key needs --upstream-cert", `--upstream ${secure} --upstream-key key.pem`],
        ["needs an https:// upstream", `--upstream ${url} --upstream-insecure`],
        ["own address", `--upstream http://localhost:${port} --listen ${port}`],
        ["own address", `--upstream ${url} --admin ${port}`],
        ["in use", `--upstream ${other.url} --listen ${port} -j1`],
        ["absent.pem", `--upstream ${url} --tls-cert absent.pem`],
        ["absent.pb", `--upstream ${url} --reference absent.pb`],
        ["standard input", `--upstream ${url} --config -`],
    ];
    for (const [complaint, words] of cases) {
        const args = ["gate", "--listen", "0", ...words.split(" ").filter(Boolean)];
        const { code, stderr } = await run(PROFLINT, args);
        assert.equal(code, 2, stderr);
        assert.match(stderr, new RegExp(`^proflint: .*${complaint}.*\n$`));
    }
});

test("proflint finds the gate beside its real path or on PATH, or says that it cannot", async () => {
    const [links, copies] = [newFolder(), newFolder()];
    fs.symlinkSync(PROFLINT, join(links, "proflint"));
    fs.copyFileSync(PROFLINT, join(copies, "proflint"));
    const complaintOf = async (folder, PATH) =>
        (await run(join(folder, "proflint"), ["gate"], { env: { ...process.env, PATH } })).stderr;
    assert.match(await complaintOf(links, copies), /needs --upstream/);
    assert.match(await complaintOf(copies, join(PROFLINT, "..")), /needs --upstream/);
    assert.match(await complaintOf(copies, links), /not installed/);
    assert.doesNotMatch(fs.readFileSync(PROFLINT, "latin1"), /lib(event|nghttp2|ssl)\w*[-.]/);
});

test("overrides go by tenant and service, above the flags, and later ones win", async (t) => {
    const upstream = await startUpstream(t);
    const overrides = [
        { tenant: "team-*", mode: "enforce" },
        { service: ["shop.*", "cart"], mode: "reject" },
        { tenant: "team-b", service: "shop.old", mode: "observe" },
        { service: "shop.lax", ignore: RULES.mendable },
        { service: "tidy", mend_warnings: true },
        { service: "brave", lossy: true, max_loss: 100 },
        { tenant: "small", fail_closed: true, limits: { max_body: 100 } },
    ];
    const gate = await startGate(t, upstream, ["--mode", "repair"], { config: { overrides } });
    for (const [tenant, service, condition, fate] of [
        ["", "shop", "mendable", "mended"],
        ["", "shop", "hopeless", "as sent"],
        ["team-a", "shop", "hopeless", 400],
        ["my-team-a", "shop", "hopeless", "as sent"],
        ["team-a", "cart", "mendable", 400],
        ["team-a", "shop.old", "mendable", 400],
        ["team-b", "shop.old", "hopeless", "as sent"],
        ["", "shop.lax", "mendable", "as sent"],
        ["", "shop", "warning", "as sent"],
        ["", "tidy", "warning", "mended"],
        ["", "brave", "hopeless", "mended"],
        ["small", "shop", "healthy", 400],
    ]) {
        const found = await fateOf(gate, upstream, { condition, service }, { tenant });
        assert.equal(found, fate, `${condition} from ${tenant}/${service}`);
    }
});

test("a reload changes the policy at once, and a bad one changes nothing", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, [], { config: { mode: "observe", workers: 2 } });
    const session = openSession(t, gate);
    const fate = () => fateOf(gate, upstream, "mendable", { session });
    assert.equal(await fate(), "as sent");

    const first = await gate.reload({ mode: "repair", workers: 2 });
    assert.deepEqual([first.event, first.needs_restart], ["reloaded", undefined]);
    assert.equal(await fate(), "mended");
    const second = await gate.reload({ mode: "reject", workers: 1, max_requests: 9 });
    assert.equal(second.needs_restart, "workers, max_requests");
    assert.equal(await fate(), 400);

    for (const [config, cause] of [
        ['{"mode": "observe",', /gate\.json:1:/],
        [{ overrides: [{ service: "a", mdoe: "observe" }] }, /overrides\[0\].*did you mean mode/],
        [{ overrides: [{ tenant: "a", drop_types: "cpu", keep_types: "cpu" }] }, /overrides\[0\]/],
        [{ reference: "absent.pb" }, /absent\.pb/],
    ]) {
        const entry = await gate.reload(config);
        assert.equal(entry.event, "reload_failed");
        assert.match(entry.cause, cause);
    }
    // Replacements get the policy in force, not the file's.
    for (const worker of gate.workers()) process.kill(worker, "SIGKILL");
    await until(() => gate.log.filter(({ event }) => event === "worker_started").length === 2);
    assert.equal(await fate(), 400);
    assert.equal(gate.stderr.trim().split("\n").length, gate.log.length, "a line is not JSON");
});

test("a reload takes up a renewed certificate, and keeps the old if it is bad", async (t) => {
    const authority = newAuthority();
    const [old, renewed] = [authority.issue("old"), authority.issue("renewed")];
    const upstream = await startUpstream(t);
    const flags = ["--tls-cert", old.certFile, "--tls-key", old.keyFile];
    const gate = await startGate(t, upstream, flags);
    const subject = () =>
        new Promise((resolve, reject) => {
            const socket = tls.connect(gate.port, "127.0.0.1", { ca: authority.cert }, () => {
                resolve(socket.getPeerCertificate().subject.CN);
                socket.destroy();
            });
            socket.on("error", reject);
        });
    const session = openSession(t, gate, { ca: authority.cert });
    assert.equal(await fateOf(gate, upstream, "healthy", { session }), "as sent");

    fs.copyFileSync(renewed.certFile, old.certFile);
    assert.equal((await gate.reload()).event, "reload_failed");
    assert.equal(await subject(), "old");
    fs.copyFileSync(renewed.keyFile, old.keyFile);
    assert.equal((await gate.reload()).event, "reloaded");
    assert.equal(await subject(), "renewed");
    assert.equal(await fateOf(gate, upstream, "healthy", { session }), "as sent");
});

test("a worker holds one socket, outlasts the group's signals, and dies with the gate", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "repair"]);
    const session = openSession(t, gate);
    await fateOf(gate, upstream, "healthy", { session });
    process.kill(gate.workers()[0], "SIGKILL");
    const worker = Number((await gate.logged("worker_started")).pid);
    assert.deepEqual(gate.workers(), [worker]);
    assert.deepEqual(fs.readdirSync(`/proc/${worker}/fd`), ["0", "1", "2", "3"]);

    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.kill(worker, signal);
    assert.equal(await fateOf(gate, upstream, "mendable"), "mended");
    assert.deepEqual(gate.workers(), [worker]);

    // The gate's end is seen only once the worker has let go of their standard error too.
    await stall(gate);
    gate.signal("SIGKILL");
    await gate.ended("SIGKILL");
});

test("a check that hangs or crashes costs no upload, unless the gate fails closed", async (t) => {
    const upstream = await startUpstream(t);
    const config = { mode: "enforce", overrides: [{ tenant: "strict", fail_closed: true }] };
    const gate = await startGate(t, upstream, [], { config: { ...config, check_timeout: "50ms" } });
    for (const [tenant, fate] of [
        ["", "as sent"],
        ["strict", 503],
    ]) {
        const from = gate.log.length;
        await stall(gate);
        assert.equal(await fateOf(gate, upstream, "hopeless", { tenant }), fate);
        assert.match((await gate.logged("worker_lost", from)).cause, /check-timeout/);
        await gate.logged("worker_started", from);
    }
    assert.equal(await unchecked(gate, "timeout"), 1);

    await gate.reload({ ...config, check_timeout: "1m" });
    await until(async () => (await fateOf(gate, upstream, "hopeless")) === 400);
    const from = gate.log.length;
    const worker = await stall(gate);
    const fate = fateOf(gate, upstream, "hopeless");
    await until(() => gate.metric("proflint_buffered_bytes"));
    process.kill(worker, "SIGKILL");
    assert.equal(await fate, "as sent");
    assert.match((await gate.logged("worker_lost", from)).cause, /signal 9/);
    assert.equal(await unchecked(gate, "failed"), 1);
    await gate.logged("worker_started", from);
    assert.equal(await gate.metric("proflint_worker_restarts_total"), 3);
});

test("a saturated gate forwards unchecked, and observed uploads cannot fill it", async (t) => {
    const upstream = await startUpstream(t);
    const overrides = [
        { tenant: "waits", mode: "enforce" },
        { tenant: "strict", fail_closed: true },
    ];
    const gate = await startGate(t, upstream, ["--max-requests", 8], { config: { overrides } });
    const worker = await stall(gate);
    for (let i = 0; i < 12; i++) assert.equal(await fateOf(gate, upstream, "hopeless"), "as sent");
    assert((await gate.metric("proflint_queued_checks")) <= 2);
    assert.equal(await fateOf(gate, upstream, "hopeless", { tenant: "waits" }), "as sent");
    assert.equal(await fateOf(gate, upstream, "healthy", { tenant: "strict" }), 503);
    assert((await unchecked(gate, "busy")) >= 10);

    // What has gone on under one policy is not said to be refused under the next.
    await gate.reload({ mode: "reject" });
    process.kill(worker, "SIGCONT");
    await queued(gate, 0);
    await until(async () => (await gate.metric("proflint_uploads_total")) === 14);
    assert.equal(await gate.metric("proflint_uploads_total", { outcome: "refused" }), 0);
});

test("every upload of a burst is checked", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "reject"]);
    const session = openSession(t, gate);
    const request = form.request("mendable");
    const began = Date.now();
    const replies = await Promise.all(
        Array.from({ length: 100 }, () => send(gate, request, { session })),
    );
    const refused = replies.filter(({ status }) => status === 400).length;
    assert.equal(refused + (await unchecked(gate, "busy")), 100);
    // On a machine that stalls, giving up is right.
    assert(refused === 100 || Date.now() - began >= 250);
});

/** A gate with an upload in flight, which the upstream answers once it is released. */
async function drainingGate(t, flags) {
    let release;
    const released = new Promise((resolve) => {
        release = resolve;
    });
    const upstream = await startUpstream(t, { reply: (got) => released.then(() => success(got)) });
    const gate = await startGate(t, upstream, flags);
    const reply = send(gate, form.request());
    await upstream.received();
    gate.signal("SIGTERM");
    await gate.logged("draining");
    return { gate, reply, release };
}

test("a drain waits for what is in flight, until its time or a further SIGINT", async (t) => {
    const patient = await drainingGate(t, []);
    patient.gate.signal("SIGTERM");
    assert.equal((await send(patient.gate.admin, { path: "/readyz" })).status, 503);
    assert.equal((await send(patient.gate.admin, { path: "/healthz" })).status, 200);
    patient.release();
    assert.equal((await patient.reply).status, 200);
    await patient.gate.ended();
    assert.equal(patient.gate.log.at(-1).event, "stopped");

    for (const [timeout, cause] of [
        ["20ms", /drain-timeout/],
        ["1h", /SIGINT/],
    ]) {
        const { gate, reply } = await drainingGate(t, ["--drain-timeout", timeout]);
        if (timeout === "1h") gate.signal("SIGINT");
        assert.equal((await reply).status, 503);
        assert.match((await gate.logged("drain_cut_short")).cause, cause);
        await gate.ended();
    }
});

test("with few open files allowed, the limits are lowered with a warning", async (t) => {
    const { url } = await startUpstream(t);
    const script = `ulimit -n 256 && exec "$0" gate --listen 0 --upstream ${url} -j1`;
    const gate = launch("sh", ["-c", script, PROFLINT]);
    atEnd(t, () => gate.kill("SIGKILL"));
    let log = "";
    gate.stderr.on("data", (bytes) => {
        log += bytes;
    });
    await until(() => log.includes('"listening"'));
    const [, connections, requests] = log.match(/--max-connections (\d+) and --max-requests (\d+)/);
    assert(requests > 0 && Number(connections) + Number(requests) < 256);
    gate.kill("SIGTERM");
    assert.equal((await gate.ended).code, 0);
});
