/** @file Requests with several profiles, of which some are bad. */

import assert from "node:assert/strict";
import test from "node:test";
import {
    assertClean,
    assertError,
    assertFate,
    FORMS,
    grpcFrame,
    grpcMessage,
    message,
    messageOf,
    pprof,
    RULES,
    startPair,
    success,
    totalIn,
    totalOf,
    valuesAt,
} from "./support/index.js";

const BATCH_FORMS = Object.entries(FORMS).filter(([, form]) => form.route !== "ingest");

function batchOf(...conditions) {
    return conditions.map((condition, i) => {
        const options = { condition, service: `service-${i}`, samples: 10 + i };
        return { ...options, profile: pprof(condition, options) };
    });
}

function partialSuccessOf(form, { headers, body }) {
    if (headers["content-type"] === "application/json") {
        const { rejectedProfiles, errorMessage } = JSON.parse(body).partialSuccess;
        return { rejected: Number(rejectedProfiles), text: errorMessage };
    }
    const response = form.protocol === "grpc" ? grpcMessage(body) : body;
    return { rejected: valuesAt(response, 1, 1)[0], text: String(valuesAt(response, 1, 2)) };
}

/** Exactly these items have arrived, with their totals, and the healthy pprofs byte for byte. */
function assertKept(form, arrived, items) {
    const profiles = form.profilesOf(arrived);
    const total = (list, of) => list.reduce((sum, each) => sum + of(each), 0);
    assert.equal(
        total(profiles, (profile) => totalIn(form, profile)),
        total(items, ({ samples }) => totalOf(samples)),
    );
    /* The order of OTLP's resources means nothing. */
    const services = messageOf(arrived)
        .toString("latin1")
        .match(/service-\d/g);
    assert.deepEqual(
        form.route === "otlp" ? services.sort() : services,
        items.map(({ service }) => service),
    );
    for (const [i, { condition, profile }] of items.entries())
        if (form.route !== "otlp" && condition === "healthy")
            assert.deepEqual(profiles[i], profile);
    return profiles;
}

for (const [mode, kept] of [
    ["enforce", [0, 2, 3]],
    ["reject", [0, 3]],
]) {
    test(`in ${mode} mode a bad profile costs no good one, where a reply can say so`, async (t) => {
        const { upload } = await startPair(t, ["--mode", mode]);
        const items = batchOf("healthy", "hopeless", "mendable", "healthy");
        const passed = [];
        for (const [name, form] of BATCH_FORMS) {
            await t.test(name, async () => {
                const { reply, answer, arrived } = await upload(form, form.request(items, "gzip"));
                if (form.route === "write_raw") {
                    /* Parca takes all of a request or none, and its reply can say nothing else. */
                    assertFate("refused", form, null, { answer, arrived }, RULES.hopeless);
                    return;
                }
                if (form.route === "otlp") {
                    assert(answer.ok, answer.message);
                    const { rejected, text } = partialSuccessOf(form, reply);
                    assert.equal(rejected, items.length - kept.length);
                    assert(text.includes(RULES.hopeless), text);
                } else {
                    assertError(form, answer, "invalid", RULES.hopeless);
                }
                const expected = kept.map((i) => items[i]);
                passed.push(...assertKept(form, arrived, expected));
            });
        }
        await assertClean(passed);
    });
}

test("in repair mode a batch keeps what cannot be mended, as it was", async (t) => {
    const { upload } = await startPair(t, ["--mode", "repair"]);
    const items = batchOf("healthy", "hopeless", "mendable");
    const mended = [];
    for (const [, form] of BATCH_FORMS) {
        const { answer, arrived } = await upload(form, form.request(items));
        assert(answer.ok, answer.message);
        const profiles = assertKept(form, arrived, items);
        if (form.route === "otlp") continue;
        assert.deepEqual(profiles[1], items[1].profile);
        mended.push(profiles[2]);
    }
    await assertClean(mended);
});

test("the upstream has the last word on the rest of a batch", async (t) => {
    const { upstream, upload } = await startPair(t, ["--mode", "enforce"]);
    const items = batchOf("healthy", "hopeless", "healthy");

    const grpc = { "content-type": "application/grpc" };
    const busy = { "grpc-status": "14", "grpc-message": "busy" };
    for (const reply of [{ headers: { ...grpc, ...busy } }, { headers: grpc, trailers: busy }]) {
        upstream.reply = () => reply;
        for (const form of [FORMS.otlpGrpc, FORMS.pushGrpc]) {
            const { answer } = await upload(form, form.request(items));
            assert.deepEqual([answer.code, answer.message], [14, "busy"]);
        }
    }

    const body = '{"code":"resource_exhausted","message":"rate"}';
    upstream.reply = () => ({ status: 429, headers: { "content-type": "application/json" }, body });
    const { reply: limited } = await upload(FORMS.pushProto, FORMS.pushProto.request(items));
    assert.deepEqual([limited.status, String(limited.body)], [429, body]);

    const theirs = message({ 1: message({ 1: 1, 2: "too old" }) });
    for (const [form, bytes] of [
        [FORMS.otlpProto, theirs],
        [FORMS.otlpGrpc, grpcFrame(theirs)],
    ]) {
        upstream.reply = (request) => ({ ...success(request), body: bytes });
        const { reply } = await upload(form, form.request(items));
        const { rejected, text } = partialSuccessOf(form, reply);
        assert.equal(rejected, 2);
        assert(text.includes(RULES.hopeless) && text.includes("too old"), text);
    }
});
