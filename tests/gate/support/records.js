/** @file Kafka records in every format and condition, and what must have become of them. */

import assert from "node:assert/strict";
import { otlp, otlpJson, pprof, RULES, totalOf } from "./profiles.js";
import { assertClean, totalIn } from "./verify.js";

export const FORMATS = {
    pprof: (condition, mark) => pprof(condition, { mark }),
    proto: (condition, mark) => otlp({ condition, mark }),
    json: (condition, mark) => otlpJson({ condition, mark }),
};

/** One record of each format and condition. Its key is "FORMAT CONDITION MARK". */
export function assortment(mark) {
    return ["healthy", "mendable", "hopeless"].flatMap((condition) =>
        Object.entries(FORMATS).map(([format, make]) => ({
            key: `${format} ${condition} ${mark}`,
            value: make(condition, mark),
        })),
    );
}

export const keysOf = (records) => records.map(({ key }) => key);
export const withKey = (records, wanted) => records.find(({ key }) => key === wanted);
const sourceOf = ({ partition, offset }) => `in/${partition}/${offset}`;

/** It has the original's key, timestamp and headers, and of the gate's headers just `added`. */
export function assertKept(arrived, sent, added = []) {
    assert(arrived, `${sent.key} has not arrived`);
    assert.deepEqual([arrived.key, arrived.timestamp], [sent.key, sent.timestamp]);
    const names = added.map((name) => `proflint-${name}`);
    const others = ({ headers }) => headers.filter(([name]) => !names.includes(name));
    assert.deepEqual(others(arrived), others(sent), sent.key);
    const own = arrived.headers.map(([name]) => name).filter((name) => names.includes(name));
    assert.deepEqual(own.sort(), names.sort(), sent.key);
}

export function assertAsSent(arrived, sent, added = []) {
    assertKept(arrived, sent, added);
    assert.deepEqual(arrived.value, sent.value, sent.key);
}

export function assertDeadLetter(arrived, sent, outcome, reason, { hasReport = true } = {}) {
    assertAsSent(arrived, sent, ["outcome", "reason", "source", ...(hasReport ? ["report"] : [])]);
    assert.equal(arrived.header("proflint-outcome"), outcome);
    assert.match(arrived.header("proflint-reason"), new RegExp(reason));
    assert.equal(arrived.header("proflint-source"), sourceOf(sent));
    if (hasReport) assert.equal(JSON.parse(arrived.header("proflint-report")).version, 1);
}

export function assertMended(arrived, sent) {
    assertKept(arrived, sent, ["mended"]);
    assert.equal(arrived.header("proflint-mended"), RULES.mendable);
    assert.equal(arrived.value[0], sent.value[0], "its format has changed");
    const route = sent.value[0] === 0x1f ? "ingest" : "otlp";
    assert.equal(totalIn({ route }, arrived.value), totalOf());
}

const conditionOf = ({ key }) => key.split(" ")[1];
const inPartition = (records, wanted) => records.filter(({ partition }) => partition === wanted);

/**
 * Each record of some assortments is in its topic as `enforce` should leave it, and nothing else is.
 * One may be repeated, but the first arrivals are in their partition and in its order.
 */
export async function assertEnforced({ sent, forwarded, dead }) {
    const isHopeless = (record) => conditionOf(record) === "hopeless";
    for (const partition of new Set([...sent, ...forwarded, ...dead].map((r) => r.partition))) {
        const firsts = (records) => [...new Set(keysOf(inPartition(records, partition)))];
        assert.deepEqual(firsts(forwarded), firsts(sent.filter((record) => !isHopeless(record))));
        assert.deepEqual(firsts(dead), firsts(sent.filter(isHopeless)));
    }
    for (const record of dead) {
        assertDeadLetter(record, withKey(sent, record.key), "refused", RULES.hopeless);
        const { outcome, items } = JSON.parse(record.header("proflint-report"));
        assert.deepEqual(
            [outcome, items[0].validation.findings[0].rule],
            ["refused", RULES.hopeless],
        );
    }
    const mended = forwarded.filter((record) => conditionOf(record) === "mendable");
    for (const record of forwarded)
        (mended.includes(record) ? assertMended : assertAsSent)(record, withKey(sent, record.key));
    await assertClean(mended.map(({ value }) => value));
}
