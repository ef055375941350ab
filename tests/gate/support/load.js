/** @file A load of uniquely marked uploads, a backend that can be killed, and the audit of both. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { send } from "./client.js";
import { openChannel } from "./grpc.js";
import { atEnd, inTime, launch, newFolder, until } from "./lifetime.js";
import { barePprof } from "./profiles.js";
import { answerOf, FORMS, messageOf } from "./uploads.js";

/** backend.js, which can be killed and started again on its port. */
export async function startBackend(t, { closesEvery } = {}) {
    const ledger = join(newFolder(), "ledger");
    const script = fileURLToPath(new URL("backend.js", import.meta.url));
    let child;
    const backend = {
        port: 0,
        async start() {
            const args = [script, ledger, backend.port, closesEvery ?? Infinity];
            child = launch(process.execPath, args.map(String), { stdio: ["pipe", "pipe", 2] });
            backend.port = Number(String(await inTime(once(child.stdout, "data"), "the backend")));
            backend.url = `http://127.0.0.1:${backend.port}`;
        },
        stall: () => child.kill("SIGSTOP"),
        resume: () => child.kill("SIGCONT"),
        kill: () => child.kill("SIGKILL") && child.ended,
        /** The mark and digest of each upload that it has taken. */
        stored: () =>
            [...readFileSync(ledger, "latin1").matchAll(/(.*) (.*)\n/g)].map((m) => m.slice(1)),
    };
    atEnd(t, backend.kill);
    await backend.start();
    return backend;
}

const BLANK = "mark-00000000";
const LANES = [
    "ingestRaw",
    "pushGrpc",
    "ingestForm",
    "otlpGrpc",
    "pushProto",
    "writeRawGrpc",
    "otlpProto",
];

/** Lanes that each send one upload after another: on HTTP/1.1 with keep-alive, or by grpc-js. */
export class Load {
    /** Each that has begun: {mark, form, condition, digest}, and once it is over, `answer`. */
    uploads = [];
    #isOn = true;

    /** `size` pads each profile. Every fifth upload is mendable, and the others are healthy. */
    constructor(t, gate, { lanes = LANES.length, size = 0 } = {}) {
        this.gate = gate;
        this.agent = new http.Agent({ keepAlive: true });
        this.channel = openChannel(t, gate);
        this.lanes = Array.from({ length: lanes }, (_, i) =>
            this.#run(FORMS[LANES[i % LANES.length]], BLANK + "x".repeat(size)),
        );
        atEnd(t, () => {
            this.#isOn = false;
            this.agent.destroy();
        });
    }

    async #run(form, mark) {
        const templateOf = (condition) =>
            form.request({ condition, mark, profile: barePprof(condition, { mark }) });
        const templates = { healthy: templateOf("healthy"), mendable: templateOf("mendable") };
        while (this.#isOn) {
            const number = this.uploads.length + 1;
            const condition = number % 5 === 0 ? "mendable" : "healthy";
            const upload = { mark: `mark-${String(number).padStart(8, "0")}`, form, condition };
            this.uploads.push(upload);

            const body = Buffer.from(templates[condition].body);
            body.write(upload.mark, body.indexOf(BLANK));
            const request = { ...templates[condition], body };
            upload.digest = createHash("sha1").update(messageOf(request)).digest("hex");
            upload.answer = await this.#send(form, request);
            /* Failures come fast, and would starve the rest of the test. */
            if (!upload.answer.ok) await sleep(5);
        }
    }

    async #send(form, request) {
        if (form.protocol === "grpc") {
            const { code, details } = await this.channel.call(request.path, messageOf(request));
            return { ok: code === 0, status: 200, code, message: details };
        }
        return send(this.gate, request, { agent: this.agent })
            .then((reply) => answerOf(form, request, reply))
            .catch((error) => ({ ok: false, message: String(error) }));
    }

    get failures() {
        return this.uploads.filter(({ answer }) => answer && !answer.ok);
    }

    /** Waits until each form has had `count` such answers, to uploads that begin from now on. */
    sees(what, count = 5) {
        const from = this.uploads.length;
        const fits = ({ answer }) => answer?.ok === (what === "successes");
        return until(() => {
            const seen = this.uploads.slice(from).filter(fits);
            return LANES.every((n) => seen.filter(({ form }) => form === FORMS[n]).length >= count);
        }, what);
    }

    /** Begins no more uploads, and waits for the answers to the rest. */
    async finish() {
        this.#isOn = false;
        await Promise.all(this.lanes);
    }

    /**
     * Finishes, and asserts that each success reached the backend, that nothing reached it twice,
     * and that nothing healthy was changed. Returns the digests by mark.
     */
    async audit(backend) {
        await this.finish();
        const entries = backend.stored();
        const stored = new Map(entries);
        assert.equal(stored.size, entries.length, "an upload arrived twice");
        assert(!stored.has("null"), "an upload arrived without its mark");
        for (const { mark, condition, digest, answer } of this.uploads) {
            assert(stored.has(mark) || !answer.ok, `${mark} was answered with success, and lost`);
            if (stored.has(mark) && condition === "healthy")
                assert.equal(stored.get(mark), digest, `${mark} was changed`);
        }
        return stored;
    }
}
