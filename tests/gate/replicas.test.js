/** @file Two gates behind real nginx, on the configuration that users get. */

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import test from "node:test";
import { grpc, openChannel } from "./support/grpc.js";
import {
    answerOf,
    assertClean,
    assertError,
    assertUntouched,
    barePprof,
    FORMS,
    inTime,
    messageOf,
    PATHS,
    send,
    startGate,
    startUpstream,
    success,
    totalIn,
    until,
} from "./support/index.js";
import { Load } from "./support/load.js";
import { reserveAddress, startNginx } from "./support/nginx.js";

const LANES = 14;

/** Each gate puts its number before the path, which tells the upstream who has served a request. */
async function startReplicas(t) {
    const upstream = await startUpstream(t);
    const places = [await reserveAddress(t), await reserveAddress(t)];
    const start = (i) =>
        startGate(t, `${upstream.url}/${i}`, ["--mode", "enforce", "--listen", places[i].address]);
    const gates = await Promise.all([start(0), start(1)]);
    return { upstream, gates, start, nginx: await startNginx(t, places) };
}

const gateOf = (request) => Number(request.path[1]);
const markOf = (request) =>
    String(
        messageOf(request)
            .toString("latin1")
            .match(/mark-\d{8}/),
    );
const digestOf = (request) => createHash("sha1").update(messageOf(request)).digest("hex");

/** Whether that gate has forwarded at least `count` of them in each version of HTTP. */
function hasServed(requests, number, count) {
    const own = requests.filter((request) => gateOf(request) === number);
    return [1, 2].every((v) => own.filter(({ version }) => version === v).length >= count);
}

function awaitService(upstream, numbers) {
    const from = upstream.requests.length;
    const isServing = (number) => hasServed(upstream.requests.slice(from), number, 10);
    return until(() => numbers.every(isServing), `uploads through gates ${numbers}`);
}

/** Sends SIGTERM while that gate has both HTTP and gRPC uploads in flight, and awaits its end. */
async function drain(upstream, gate, number) {
    const held = [];
    const draining = gate.logged("draining");
    upstream.reply = async (request) => {
        const isFirst = !held.some(({ version }) => version === request.version);
        if (gateOf(request) === number && isFirst) {
            held.push(request);
            if (held.length === 2) gate.signal("SIGTERM");
            await draining;
        }
        return success(request);
    };
    await draining;
    upstream.reply = success;
    await gate.ended();
}

/** On a machine that is busy enough, a gate rightly forwards an upload without its check. */
function uncheckedBy({ log }) {
    return log
        .filter(({ event, of }) => event === "unchecked" || of === "unchecked")
        .reduce((sum, { of, suppressed = 0 }) => sum + suppressed + (of ? 0 : 1), 0);
}

/** The mendable uploads have arrived mended and with all their weight, but for `unchecked`. */
async function assertMended(load, upstream, unchecked) {
    const arrivals = new Map(upstream.requests.map((request) => [markOf(request), request]));
    const mendable = load.uploads.filter(({ condition }) => condition === "mendable");
    const changed = mendable.filter(({ mark, digest }) => digestOf(arrivals.get(mark)) !== digest);
    assert(changed.length > 0 && mendable.length - changed.length <= unchecked, "not mended");

    const profiles = changed.map(({ mark, form }) => {
        const [profile] = form.profilesOf(arrivals.get(mark));
        const [original] = form.profilesOf(form.request({ condition: "mendable", mark }));
        assert.equal(totalIn(form, profile), totalIn(form, original), mark);
        return profile;
    });
    await assertClean(profiles);
}

test("each gate in turn is drained under load, and no upload is lost or repeated", async (t) => {
    const { upstream, gates, start, nginx } = await startReplicas(t);
    const load = new Load(t, { ...nginx.grpc, url: nginx.http.url }, { lanes: LANES });
    await awaitService(upstream, [0, 1]);

    await drain(upstream, gates[0], 0);
    await awaitService(upstream, [1]);
    gates.push(await start(0));
    /* At once, which fails if nginx still takes the first gate for down. */
    await drain(upstream, gates[1], 1);
    await awaitService(upstream, [0]);

    await load.finish();
    const failures = load.failures.map(({ mark, answer }) => `${mark}: ${answer.message}`);
    const troubles = nginx.log().replace(/.*Connection refused.*\n/g, "");
    assert.deepEqual(failures, [], `${failures.slice(0, 5).join("\n")}\n${troubles}`);
    await load.audit({ stored: () => upstream.requests.map((r) => [markOf(r), digestOf(r)]) });

    await gates[2].stop();
    const unchecked = gates.reduce((sum, gate) => sum + uncheckedBy(gate), 0);
    await assertMended(load, upstream, unchecked);
    t.diagnostic(`${load.uploads.length} uploads, ${unchecked} of them unchecked`);
});

test("nginx changes nothing between a client and a gate", async (t) => {
    const { upstream, gates, nginx } = await startReplicas(t);
    const portFor = (form) => (form.protocol === "grpc" ? nginx.grpc : nginx.http);
    const ask = async (form, request) =>
        answerOf(form, request, await send(portFor(form), request));
    const assertArrived = (request) => {
        const arrived = upstream.requests.at(-1);
        assertUntouched({ ...arrived, path: arrived.path.slice("/0".length) }, request);
    };

    await t.test("every form arrives as it was sent, with odd and long headers", async () => {
        const odd = { x_team: "a", "x.team": "b", authorization: `Bearer ${"c".repeat(12_000)}` };
        for (const form of Object.values(FORMS)) {
            const request = form.request("healthy", form.encodings[0]);
            Object.assign(request.headers, odd);
            assert((await ask(form, request)).ok);
            assertArrived(request);
        }
    });

    await t.test("so does an upload beyond nginx's default limit and its buffers", async () => {
        const profile = barePprof("healthy", { mark: randomBytes(1 << 20).toString("hex") });
        for (const form of [FORMS.ingestRaw, FORMS.pushGrpc]) {
            const request = form.request({ profile });
            assert((await ask(form, request)).ok);
            assertArrived(request);
        }
    });

    await t.test("the port for gRPC takes other uploads in HTTP/2", async () => {
        const request = FORMS.pushProto.request();
        assert.equal((await send(nginx.grpc, request, { version: 2 })).status, 200);
        assertArrived(request);
    });

    await t.test("a refusal comes back in the client's protocol", async () => {
        for (const form of Object.values(FORMS))
            assertError(form, await ask(form, form.request("hopeless")), "invalid");
    });

    await t.test("a two-way call streams", async (t) => {
        upstream.handle = (request, response) => {
            response.writeHead(200, { "content-type": "application/grpc" });
            response.addTrailers({ "grpc-status": "0" });
            request.pipe(response);
        };
        const call = openChannel(t, nginx.grpc).stream(PATHS.write);
        for (const text of ["samples", "stacks"]) {
            call.write(Buffer.from(text));
            assert.equal(String(await inTime(once(call, "data"), "the echo")), text);
        }
        const [status] = await inTime(once(call.end(), "status"), "the end of the call");
        assert.equal(status.code, 0);
        upstream.handle = null;
    });

    await t.test("a backend that is down takes no gate out of service", async () => {
        const forms = Object.values(FORMS);
        upstream.close();
        for (const form of forms) assertError(form, await ask(form, form.request()), "unavailable");
        await upstream.listen();
        const from = upstream.requests.length;
        for (const form of forms) assert((await ask(form, form.request())).ok);
        for (const number of [0, 1]) assert(hasServed(upstream.requests.slice(from), number, 1));
    });

    await t.test("an upload that a gate had when it was killed is not sent again", async () => {
        const from = upstream.requests.length;
        upstream.reply = (request) => {
            upstream.reply = success;
            gates[gateOf(request)].signal("SIGKILL");
        };
        assert.equal((await send(nginx.http, FORMS.ingestRaw.request())).status, 502);
        assert.equal(upstream.requests.length, from + 1);
        await gates[gateOf(upstream.requests[from])].ended("SIGKILL");
        for (const form of Object.values(FORMS)) assert((await ask(form, form.request())).ok);
    });

    await t.test("with no gate left, clients are told to try again", async (t) => {
        await Promise.all(gates.map((gate) => gate.stop()));
        assert.equal((await send(nginx.http, FORMS.ingestRaw.request())).status, 502);
        const { code } = await openChannel(t, nginx.grpc).call(PATHS.push, Buffer.alloc(0));
        assert.equal(code, grpc.status.UNAVAILABLE);
    });
});
