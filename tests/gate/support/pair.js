/** @file A gate in front of a stand-in, for uploads that are sent one at a time. */

import assert from "node:assert/strict";
import { send } from "./client.js";
import { startGate } from "./gate.js";
import { totalOf } from "./profiles.js";
import { answerOf } from "./uploads.js";
import { startUpstream } from "./upstream.js";
import { assertError, assertSameHead, assertUntouched, totalIn } from "./verify.js";

const CREDENTIALS = { "x-scope-orgid": "team-secret", authorization: "Bearer open-sesame" };

/** A gate, and upload(form, request), which gives the reply, its answer and what arrived. */
export async function startPair(t, flags, options) {
    const upstream = await startUpstream(t);
    const gate = await startGate(t, upstream, flags, options);
    async function upload(form, request, version = undefined) {
        Object.assign(request.headers, CREDENTIALS);
        const reply = await send(gate, request, { version });
        const arrivals = upstream.requests.splice(0);
        assert(arrivals.length <= 1, "it arrived twice");
        return { reply, answer: answerOf(form, request, reply), arrived: arrivals[0] };
    }
    return { upstream, gate, upload };
}

/** Asserts that an upload is "same", "mended" or "refused", and returns its mended profiles. */
export function assertFate(fate, form, request, { answer, arrived }, rule) {
    if (fate === "refused") {
        assertError(form, answer, "invalid", rule);
        assert.equal(arrived, undefined);
        return [];
    }
    assert(answer.ok, answer.message);
    if (fate === "same") {
        assertUntouched(arrived, request);
        return [];
    }
    assertSameHead(arrived, request);
    const profiles = form.profilesOf(arrived);
    assert.deepEqual(
        profiles.map((profile) => totalIn(form, profile)),
        [totalOf()],
    );
    return profiles;
}
