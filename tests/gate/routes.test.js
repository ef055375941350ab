/** @file What arrives and what the client is told, for every route, form, condition and mode. */

import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import {
    assertClean,
    assertFate,
    barePprof,
    FORMS,
    inflated,
    ingestPath,
    message,
    messageOf,
    multipart,
    partsOf,
    pprof,
    RULES,
    send,
    startPair,
    totalIn,
    totalOf,
    valuesAt,
} from "./support/index.js";

const FATES = {
    observe: { healthy: "same", warning: "same", mendable: "same", hopeless: "same" },
    repair: { healthy: "same", warning: "same", mendable: "mended", hopeless: "same" },
    enforce: { healthy: "same", warning: "same", mendable: "mended", hopeless: "refused" },
    reject: { healthy: "same", warning: "same", mendable: "refused", hopeless: "refused" },
};

/** Each form, plain and in each of its encodings. */
const VARIANTS = Object.entries(FORMS).flatMap(([name, form]) =>
    [undefined, ...form.encodings].map((encoding) => ({
        name: encoding ? `${name} in ${encoding}` : name,
        form,
        encoding,
    })),
);

async function runMatrix(t, flags, fates) {
    const { gate, upload } = await startPair(t, flags);
    const mended = [];
    for (const { name, form, encoding } of VARIANTS) {
        for (const [condition, fate] of Object.entries(fates)) {
            const request = form.request(condition, encoding);
            for (const version of form.protocol === "grpc" || encoding ? [undefined] : [1, 2]) {
                const result = await upload(form, request, version);
                try {
                    mended.push(...assertFate(fate, form, request, result, RULES[condition]));
                } catch (cause) {
                    throw new Error(`${condition} ${name} is not ${fate}`, { cause });
                }
            }
        }
    }
    if (mended.length > 0) await assertClean(mended);

    const pages = await Promise.all(["/", "/metrics"].map((path) => send(gate.admin, { path })));
    await gate.stop();
    assert.doesNotMatch(pages.map(({ body }) => body).join() + gate.stderr, /secret|sesame/);
}

for (const [mode, fates] of Object.entries(FATES))
    test(`every form in ${mode} mode`, (t) => runMatrix(t, ["--mode", mode], fates));

test("warnings are mended on request", (t) =>
    runMatrix(t, ["--mode", "repair", "--mend-warnings"], { healthy: "same", warning: "mended" }));

test("--lossy mends what is otherwise hopeless", async (t) => {
    const { upload } = await startPair(t, ["--mode", "enforce", "--lossy", "--max-loss", 100]);
    const { answer, arrived } = await upload(FORMS.ingestRaw, FORMS.ingestRaw.request("hopeless"));
    assert(answer.ok, answer.message);
    await assertClean([arrived.body]);
});

test("--drop-label takes a label out of a healthy upload", async (t) => {
    const { upload } = await startPair(t, ["--mode", "repair", "--drop-label", "customer"]);
    const plain = barePprof();
    const key = valuesAt(plain, 6).length;
    const labelled = message({
        2: message({ 1: 1, 2: [1, 1000], 3: message({ 1: key, 2: key + 1 }) }),
        6: ["customer", "ann@example.com"],
    });
    const body = gzipSync(Buffer.concat([plain, labelled]));
    const { answer, arrived } = await upload(FORMS.ingestRaw, {
        ...FORMS.ingestRaw.request("healthy"),
        body,
    });
    assert(answer.ok, answer.message);
    assert.doesNotMatch(inflated(arrived.body).toString("latin1"), /customer|ann@/);
    assert.equal(valuesAt(inflated(arrived.body), 2).length, valuesAt(plain, 2).length + 1);
    await assertClean([arrived.body]);
});

/* ---- Envelopes ------------------------------------------------------------------------------- */

const formWith = (...parts) => ({ path: ingestPath(), ...multipart(parts) });

/* Each is the form that it is sent in, the request, and the form that it must have once mended. */
function faultyEnvelopes() {
    const content = pprof();
    const labelled = (form, labels) => [form, form.request({ labels })];
    const { ingestForm, ingestRaw, pushProto, pushGrpc, writeRawGrpc } = FORMS;
    return {
        "a part with the wrong name": [ingestForm, formWith({ name: "file", content }), ingestForm],
        "a part with no file name": [
            ingestForm,
            formWith({ name: "profile", filename: null, content }),
            ingestForm,
        ],
        "a pprof without format=pprof": [
            ingestRaw,
            { ...ingestRaw.request(), path: ingestPath() },
            ingestRaw,
        ],
        "a form with no profile": [ingestForm, formWith({ name: "profile", content: "" })],
        "an empty service_name": labelled(pushProto, { __name__: "process_cpu", service_name: "" }),
        "no __name__ for Pyroscope": labelled(pushGrpc, { service_name: "shop" }),
        "no __name__ for Parca": labelled(writeRawGrpc, { job: "shop" }),
        "too many labels": labelled(pushProto, {
            __name__: "process_cpu",
            service_name: "shop",
            ...Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`label_${i}`, "x"])),
        }),
    };
}

test("a faulty envelope is refused", async (t) => {
    const { upload } = await startPair(t, ["--mode", "reject", "--target", "pyroscope"]);
    for (const [name, [form, request]] of Object.entries(faultyEnvelopes()))
        await t.test(name, async () => {
            assertFate("refused", form, request, await upload(form, request), "upload/");
        });
});

test("a missing service_name is reported and passes, since Pyroscope stores it", async (t) => {
    const { gate, upload } = await startPair(t, ["--mode", "reject"]);
    const request = FORMS.pushProto.request({ labels: { __name__: "process_cpu" } });
    assertFate("same", FORMS.pushProto, request, await upload(FORMS.pushProto, request));
    const finding = { rule: "upload/service-name", severity: "warning" };
    assert.equal(await gate.metric("proflint_findings_total", finding), 1);
});

test("a repair leaves the envelope true", async (t) => {
    const { upload } = await startPair(t, ["--mode", "enforce"]);

    for (const [name, [form, request, mendedForm]] of Object.entries(faultyEnvelopes())) {
        if (!mendedForm) continue;
        await t.test(name, async () => {
            const { answer, arrived } = await upload(form, request);
            assert(answer.ok, answer.message);
            assert.equal(/[?&]format=pprof(&|$)/.test(arrived.path), form === FORMS.ingestRaw);
            assert.equal(totalIn(form, mendedForm.profilesOf(arrived)[0]), totalOf());
        });
    }

    await t.test("sample_type_config follows a renamed type", async () => {
        const entry = { units: "nanoseconds", "display-name": "work", sampled: true };
        const request = formWith(
            {
                name: "profile",
                content: pprof("healthy", { types: ["cpu", "count", "cpu", "nanoseconds"] }),
            },
            { name: "sample_type_config", content: JSON.stringify({ cpu: entry }) },
        );
        const parts = partsOf((await upload(FORMS.ingestForm, request)).arrived);
        const profile = inflated(parts.profile);
        const names = valuesAt(profile, 1, 1).map((index) => String(valuesAt(profile, 6)[index]));
        assert.deepEqual(names, ["cpu", "cpu_2"]);
        assert.deepEqual(JSON.parse(parts.sample_type_config), { cpu: entry, cpu_2: entry });
    });

    await t.test("executable_info follows a changed mapping table", async () => {
        /* The first mapping is there twice, and a third follows. */
        const bare = barePprof();
        const library = message({ 1: 2, 2: 0x900000, 3: 0xa00000, 5: 6 });
        const profile = gzipSync(
            Buffer.concat([bare, message({ 3: [...valuesAt(bare, 3), library] })]),
        );
        const executableInfo = [0x400000, 0x400000, 0x900000].map((start) => ({
            elfType: 3,
            loadSegment: { offset: "4096", vaddr: String(start) },
        }));
        const addressesIn = {
            writeRawGrpc: (bytes) => valuesAt(bytes, 2, 2, 2, 2, 2),
            writeRawJson: (bytes) =>
                JSON.parse(bytes).series[0].samples[0].executableInfo.map(({ loadSegment }) =>
                    Number(loadSegment.vaddr),
                ),
        };
        for (const [name, addressesOf] of Object.entries(addressesIn)) {
            const form = FORMS[name];
            const { arrived } = await upload(form, form.request({ profile, executableInfo }));
            const starts = valuesAt(inflated(form.profilesOf(arrived)[0]), 3, 2);
            assert.deepEqual(starts, [0x400000, 0x900000]);
            assert.deepEqual(addressesOf(messageOf(arrived)), starts);
        }
    });
});
