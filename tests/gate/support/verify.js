/** @file What must hold of an upload that has arrived, and of the gate's own errors. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROFLINT } from "./gate.js";
import { newFolder, run } from "./lifetime.js";
import { expand, unpacked, valuesAt } from "./wire.js";

export const inflated = (bytes) => expand(bytes, bytes[0] === 0x1f ? "gzip" : undefined);

/** The sum of the CPU time in a profile of profiles.js, read without proflint's help. */
export function totalIn({ route }, profile) {
    const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
    if (route !== "otlp") return sum(valuesAt(inflated(profile), 2, 2).map((v) => unpacked(v)[1]));
    if (profile[0] !== "{".charCodeAt(0))
        return sum(valuesAt(profile, 1, 2, 2, 2, 4).flatMap(unpacked));
    return sum(
        JSON.parse(profile)
            .resourceProfiles.flatMap((resource) => resource.scopeProfiles ?? [])
            .flatMap((scope) => scope.profiles ?? [])
            .flatMap((each) => each.samples)
            .flatMap((sample) => sample.values),
    );
}

/** `proflint validate` finds neither an error nor a warning in any of these. */
export async function assertClean(profiles) {
    const folder = newFolder();
    const files = profiles.map((_, i) => join(folder, String(i)));
    for (const [i, file] of files.entries()) writeFileSync(file, profiles[i]);
    const { code, stdout, stderr } = await run(PROFLINT, [
        "validate",
        "--fail-on=warning",
        ...files,
    ]);
    assert.equal(code, 0, `${stdout}${stderr}`);
}

export function assertSameHead(arrived, sent) {
    assert.equal(arrived.path, sent.path);
    for (const [name, value] of Object.entries(sent.headers ?? {}))
        assert.equal(arrived.headers[name], value, name);
}

export function assertUntouched(arrived, sent) {
    assert(arrived, "it has not arrived");
    assertSameHead(arrived, sent);
    assert(arrived.body.equals(Buffer.from(sent.body ?? "")), "its body has changed");
}

/* By protocol, the HTTP status and the code in the reply. */
const ERRORS = {
    invalid: {
        ingest: [422, "invalid_argument"],
        connect: [400, "invalid_argument"],
        status: [400, 3],
        grpc: [200, 3],
    },
    unavailable: {
        ingest: [503, "unavailable"],
        connect: [503, "unavailable"],
        status: [503, 14],
        grpc: [200, 14],
    },
    late: {
        ingest: [504, "unavailable"],
        connect: [503, "unavailable"],
        status: [504, 14],
        grpc: [200, 14],
    },
};

/** Clients do not retry an "invalid" upload, and do retry "unavailable" and "late". */
export function assertError(form, answer, kind, naming = "proflint") {
    assert.deepEqual([answer.status, answer.code], ERRORS[kind][form.protocol], answer.message);
    assert(answer.message.includes(naming), answer.message);
}
