/** @file What the operator sees: the admin port and the log. */

import assert from "node:assert/strict";
import { test } from "node:test";
import {
    FORMS,
    openSession,
    RULES,
    send,
    startGate,
    startUpstream,
    until,
} from "./support/index.js";

const page = async (gate, path) => String((await send(gate.admin, { path })).body);
const ingest = (condition, service) => FORMS.ingestRaw.request({ condition, service });
const push = (condition, service) => FORMS.pushProto.request({ condition, service });

/** A request is counted once its check and its reply are both over. */
const counted = (gate, count) =>
    until(async () => (await gate.metric("proflint_requests_total")) === count);

/** The rules of the text format, as far as the gate uses it. */
function assertWellFormed(text) {
    const label = String.raw`[a-z]+="(?:[^"\\\n]|\\["\\])*"`;
    const sample = new RegExp(
        `^(proflint_[a-z_]+)(\\{${label}(?:,${label})*\\})? [\\d.e+-]+$`,
        "u",
    );
    const seen = new Set();
    let family;
    assert(text.endsWith("\n"));
    for (const line of text.slice(0, -1).split("\n")) {
        const type = line.match(/^# TYPE (\w+) (counter|gauge|histogram)$/);
        if (type) assert.equal(type[1].endsWith("_total"), type[2] === "counter", line);
        family = type?.[1] ?? family;
        if (type || line.startsWith("# HELP ")) continue;
        const [, name, labels] = line.match(sample) ?? assert.fail(line);
        assert([name, name.replace(/_(bucket|sum|count)$/, "")].includes(family), line);
        assert(!seen.has(name + labels), `twice: ${line}`);
        seen.add(name + labels);
    }
}

test("the admin port has four pages, for GET and HEAD in both versions", async (t) => {
    const gate = await startGate(t, await startUpstream(t));
    for (const version of [1, 2]) {
        const ask = (request) => send(gate.admin, request, { version });
        for (const path of ["/", "/metrics", "/healthz", "/readyz?verbose"]) {
            assert.equal((await ask({ path })).status, 200);
            const head = await ask({ method: "HEAD", path });
            assert.deepEqual([head.status, head.body.length], [200, 0]);
            assert(Number(head.headers["content-length"]) > 0);
        }
        assert.equal((await ask({ path: "/metrics/" })).status, 404);
        const posted = await ask({ path: "/metrics", body: Buffer.from("x") });
        assert.deepEqual([posted.status, posted.headers.allow], [405, "GET, HEAD"]);
    }

    const { headers, body } = await send(gate.admin, { path: "/metrics" });
    assert.match(headers["content-type"], /^text\/plain; version=0\.0\.4/);
    assertWellFormed(String(body));
    const samples = await gate.metrics();
    const uploads = samples.filter(({ name }) => name === "proflint_uploads_total");
    assert.deepEqual(
        uploads.map(({ value }) => value),
        Array(4 * 7).fill(0),
    );
    assert.equal(await gate.metric("proflint_workers"), 1);
    for (const process of ["gate", "workers"])
        assert((await gate.metric("proflint_resident_memory_bytes", { process })) > 1 << 19);
});

test("each upload is counted by what became of it", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, ["--mode", "enforce", "--max-body", "4K"]);
    const requests = [
        ingest("healthy", "fine"),
        push("warning", "dated"),
        push("mendable", "cart"),
        push("mendable", "cart"),
        ingest("hopeless", "search"),
        { ...ingest("healthy"), body: Buffer.alloc(5000) },
        { path: "/ready" },
    ];
    for (const request of requests) await send(gate, request);
    await counted(gate, requests.length);

    const pushed = Buffer.concat(requests.slice(1, 4).map(({ body }) => body)).length;
    for (const [name, labels, value] of [
        ["uploads_total", {}, 6],
        ["uploads_total", { outcome: "healthy" }, 2],
        ["uploads_total", { route: "push", outcome: "mended" }, 2],
        ["uploads_total", { route: "ingest", outcome: "refused" }, 1],
        ["uploads_total", { route: "ingest", outcome: "unchecked" }, 1],
        ["unchecked_total", { reason: "too_large" }, 1],
        ["unchecked_ratio", {}, 0.166667],
        ["requests_total", { route: "none", ending: "accepted" }, 1],
        ["requests_total", { ending: "not_forwarded" }, 1],
        ["received_bytes_total", { route: "push" }, pushed],
        ["findings_total", { rule: RULES.mendable, severity: "error" }, 2],
        ["findings_total", { rule: RULES.warning, severity: "warning" }, 1],
        ["fixes_total", {}, 2],
        ["service_findings_total", { service: "cart", rule: RULES.mendable }, 2],
        ["check_duration_seconds_bucket", { le: "+Inf" }, 5],
        ["contradictions_total", {}, 0],
        ["buffered_bytes", {}, 0],
    ])
        assert.equal(await gate.metric(`proflint_${name}`, labels), value, name);

    const rows = [...(await page(gate, "/")).matchAll(/<tr><td class=text>.*/g)];
    assert.deepEqual(
        rows.map(([row]) => row.split(/(?:<[^>]*>)+/).slice(1, 6)),
        [
            ["search", RULES.hopeless, "error", "refused", "1"],
            ["cart", RULES.mendable, "error", "mended", "2"],
            ["dated", RULES.warning, "warning", "forwarded", "1"],
        ],
    );

    await gate.stop();
    assert.deepEqual(
        gate.log
            .filter(({ event }) => event !== "limits_lowered")
            .map(({ event, service }) => service ?? event),
        ["listening", "cart", "cart", "search", "unchecked", "draining", "stopped"],
    );
    for (const { time } of gate.log) assert.equal(new Date(time).toISOString(), time);
});

test("an answer against the verdict is counted, either way", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream);
    const cases = [
        ["hopeless", 200],
        ["hopeless", 422],
        ["healthy", 422],
        ["healthy", 422],
        ["healthy", 429],
    ];
    for (const [condition, status] of cases) {
        upstream.reply = () => ({ status });
        await send(gate, ingest(condition));
    }
    await counted(gate, cases.length);
    assert.equal(await gate.metric("proflint_contradictions_total", { upstream: "accepted" }), 1);
    assert.equal(await gate.metric("proflint_contradictions_total", { upstream: "declined" }), 2);
    assert.equal((await gate.logged("unexpectedly_declined")).status, "422");
});

test("a gate is ready without its upstream, but not while it drains", async (t) => {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream);
    upstream.close();
    assert.equal((await send(gate, ingest("healthy"))).status, 503);
    assert((await gate.logged("no_reply")).cause);
    assert.equal(await gate.metric("proflint_upstream_reachable"), 0);
    assert.equal((await send(gate.admin, { path: "/readyz" })).status, 200);

    await upstream.listen();
    let answer;
    upstream.reply = () =>
        new Promise((resolve) => {
            answer = resolve;
        });
    const reply = send(gate, ingest("healthy"));
    await upstream.received();
    gate.signal("SIGTERM");
    await gate.logged("draining");
    assert.equal((await send(gate.admin, { path: "/readyz" })).status, 503);
    assert.equal((await send(gate.admin, { path: "/healthz" })).status, 200);
    assert.equal(await gate.metric("proflint_upstream_reachable"), 1);
    answer({});
    assert.equal((await reply).status, 200);
});

test("a service's name stays text, and no credential is shown", async (t) => {
    const gate = await startGate(t, await startUpstream(t), ["--mode", "repair"]);
    const names = [
        '"} 1\nproflint_forged{a="',
        "<script>alert(1)</script>&amp;",
        "back\\slash\\",
        "\x1b[2J\u202e\r%s%n",
        Buffer.from([0xff, 0xc3, 0x28, 0x00, 0x41]),
        `${"é".repeat(900)}1`,
        `${"é".repeat(900)}2`,
        "(other)",
    ];
    const secrets = { "x-scope-orgid": "SECRET1", authorization: "Bearer SECRET2" };
    for (const name of names) {
        const request = push("mendable", name);
        const headers = { ...request.headers, ...secrets };
        await send(gate, { ...request, path: `${request.path}?token=SECRET3`, headers });
    }
    await counted(gate, names.length);

    const status = await send(gate.admin, { path: "/" });
    const metrics = (await send(gate.admin, { path: "/metrics" })).body;
    const labels = { rule: RULES.mendable };
    assert.equal(await gate.metric("proflint_service_findings_total", labels), names.length);
    await gate.stop();
    assertWellFormed(String(metrics));
    assert(String(metrics).includes(`service="${"é".repeat(48)}…"`));
    assert.match(status.headers["content-security-policy"], /default-src 'none'/);
    assert(String(status.body).includes("&#60;script&#62;alert(1)&#60;/script&#62;&#38;amp;"));
    assert(gate.log.some(({ service }) => service === names[1]));
    for (const shown of [status.body, metrics, Buffer.from(gate.stderr)]) {
        const text = new TextDecoder("utf-8", { fatal: true }).decode(shown);
        assert.doesNotMatch(text, /SECRET|^proflint_forged|(?!\n)\p{Cc}|\u202e/mu);
    }
});

test("a flood of names or of faults hides no other service", async (t) => {
    const gate = await startGate(t, await startUpstream(t), ["--mode", "repair"]);
    const session = openSession(t, gate);
    for (let i = 0; i < 30; i++) await send(gate, push("mendable", "noisy"), { session });
    const flood = Array.from({ length: 260 }, (_, i) => ({
        condition: "mendable",
        service: `pod-${i}`,
    }));
    for (let i = 0; i < flood.length; i += 10)
        await send(gate, FORMS.pushProto.request(flood.slice(i, i + 10)), { session });
    for (let i = 0; i < 3; i++) await send(gate, push("mendable", "late"), { session });
    await counted(gate, 30 + 26 + 3);

    const counts = Object.fromEntries(
        (await gate.metrics())
            .filter(({ name }) => name === "proflint_service_findings_total")
            .map(({ labels, value }) => [labels.service, value]),
    );
    assert.equal(Object.keys(counts).length, 200 + 1);
    assert.deepEqual([counts.noisy, counts.late, counts["(other)"]], [30, 2, 260 - 199 + 1]);
    assert.equal(await gate.metric("proflint_findings_total"), 30 + 260 + 3);

    await gate.stop();
    const linesOf = (name) => gate.log.filter(({ service }) => service === name).length;
    assert(linesOf("noisy") >= 3 && linesOf("noisy") < 10);
    assert.equal(linesOf("late"), 2);
    const told = gate.log.map(({ event, suppressed = 0 }) => (event === "finding") + suppressed);
    assert.equal(
        told.reduce((sum, count) => sum + count),
        30 + 260 + 3,
    );
});

test("uploads go on while nobody reads the log", async (t) => {
    const gate = await startGate(t, await startUpstream(t), ["--mode", "repair"]);
    const dropped = () => gate.metric("proflint_log_lines_dropped_total");
    gate.process.stderr.pause();
    try {
        let sent = 0;
        await until(async () => {
            const items = Array.from({ length: 20 }, () => ({
                condition: "mendable",
                service: `${sent++ % 200}${'"'.repeat(200)}`,
            }));
            assert.equal((await send(gate, FORMS.pushProto.request(items))).status, 200);
            return await dropped();
        });
        assert.equal((await send(gate, ingest("healthy"))).status, 200);
    } finally {
        gate.process.stderr.resume();
    }
    await until(() => {
        gate.signal("SIGHUP");
        return gate.log.some((entry) => entry.dropped > 0);
    });
});
