/** @file The gate on Kafka loses no record, whatever happens to the gates and to the brokers. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { otlp, until } from "./support/index.js";
import {
    ALL_BROKERS,
    BRISK,
    BROKER_OF,
    CODES,
    properties,
    readiness,
    startCluster,
    startKafkaGate,
    WATCHFUL,
} from "./support/kafka.js";
import { assertEnforced, assortment, keysOf } from "./support/records.js";

const ENFORCE = ["--mode", "enforce", ...BRISK];
/* The mock cluster takes nearly a session over each rebalance. */
const SHARING = [...ENFORCE, ...properties("session.timeout.ms=4000", "heartbeat.interval.ms=300")];
/* Time for a gate to do what it must not. Too little makes a test weaker, but never fails it. */
const AMPLE_MS = 700;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** An assortment for each partition. */
function produceWave(cluster, name) {
    const produce = (partition) =>
        cluster.produce(assortment(`${name}-${partition}`), { partition });
    return Promise.all([...cluster.ends.keys()].map(produce));
}

function sharing(gates, count) {
    const counts = () => Promise.all(gates.map((gate) => gate.metric("proflint_kafka_partitions")));
    const isEven = async () => (await counts()).every((each) => each === count);
    return until(isEven, `each gate to have ${count} partitions`);
}

const holding = (gate) => until(() => gate.metric("proflint_requests_in_flight"), "a record");

describe("delivery", { concurrency: true }, () => {
    test("two gates share four partitions, one is killed midway, and all arrives", async (t) => {
        const cluster = await startCluster(t, { in: 4 });
        const flags = [...SHARING, ...WATCHFUL];
        const gates = await Promise.all([1, 2].map(() => startKafkaGate(t, cluster, flags)));
        const [victim, survivor] = gates;
        await sharing(gates, 2);
        await produceWave(cluster, "before");
        await cluster.allCommitted();
        for (const gate of gates) assert((await gate.metric("proflint_uploads_total")) > 0);

        /* The victim dies with records that are written and not acknowledged, and others unsent. */
        const before = await cluster.committed();
        await cluster.stall("out");
        await produceWave(cluster, "during");
        await readiness(victim, 503, /write/);
        await produceWave(cluster, "behind");
        await holding(victim);
        victim.signal("SIGKILL");
        await victim.ended("SIGKILL");
        assert.deepEqual(await cluster.committed(), before);

        await cluster.resume("out");
        await produceWave(cluster, "after");
        const topics = await cluster.settled();
        await assertEnforced(topics);
        await sharing([survivor], 4);
        const keys = keysOf(topics.forwarded);
        assert(keys.length > new Set(keys).size, "the victim's last writes were not repeated");
    });

    for (const strategy of ["range", "cooperative-sticky"]) {
        test(`a gate joins and another leaves with writes on their way: ${strategy}`, async (t) => {
            const cluster = await startCluster(t, { in: 2 });
            const flags = [...SHARING, ...properties(`partition.assignment.strategy=${strategy}`)];
            const first = await startKafkaGate(t, cluster, flags);
            await cluster.stall("dead");
            await produceWave(cluster, "alone");
            await holding(first);

            const second = await startKafkaGate(t, cluster, flags);
            await sleep(AMPLE_MS);
            await cluster.resume("dead");
            await produceWave(cluster, "joining");
            await sharing([first, second], 1);
            await first.logged("partitions_revoked");

            await cluster.command("delay", BROKER_OF.out, 300);
            await produceWave(cluster, "leaving");
            await first.stop();
            await cluster.resume("out");
            await produceWave(cluster, "left");
            await assertEnforced(await cluster.settled());
            await sharing([second], 2);
        });
    }

    test("an offset is committed only once acknowledged, and SIGTERM waits for that", async (t) => {
        const cluster = await startCluster(t);
        const gate = await startKafkaGate(t, cluster, [...ENFORCE, ...WATCHFUL]);
        const record = (key, ...conditions) => ({ key, value: otlp(...conditions) });
        await cluster.produce([record("warm", "healthy", "hopeless")]);
        await cluster.allCommitted();

        /* A partial record has two writes, and either holds it up, and what comes after it. */
        for (const topic of ["out", "dead"]) {
            const before = await cluster.committed();
            await cluster.stall(topic);
            await cluster.produce([record(topic, "healthy", "hopeless"), record("", "healthy")]);
            await readiness(gate, 503, /write/);
            await sleep(AMPLE_MS);
            assert.deepEqual(await cluster.committed(), before);
            assert.equal(await gate.metric("proflint_kafka_lag_records"), 2);
            await cluster.resume(topic);
            await cluster.allCommitted();
            await readiness(gate, 200);
        }

        await cluster.stall("out");
        await cluster.produce([record("last", "healthy")]);
        await readiness(gate, 503, /write/);
        gate.signal("SIGTERM");
        await gate.logged("draining");
        await sleep(AMPLE_MS);
        assert(!gate.exit, "it has not waited");
        await cluster.resume("out");
        await gate.ended();
        assert.deepEqual(await cluster.committed(), cluster.ends);
        assert.deepEqual(keysOf(await cluster.read("out")), keysOf(await cluster.read("in")));
    });

    test("a stalled output bounds memory, and does not keep the gate from ending", async (t) => {
        const cluster = await startCluster(t, { in: 8 });
        const MIB = 1 << 20;
        const gate = await startKafkaGate(t, cluster, [
            ...["--max-buffered", "2M", "--max-body", "64K", "--drain-timeout", "1s", ...BRISK],
            ...properties("consumer.fetch.max.bytes=1000000"),
        ]);
        await readiness(gate, 200);
        const resting = gate.memory();
        await cluster.stall("out");
        const records = Array(40).fill({ key: "large", value: Buffer.alloc(100_000, "large") });
        for (const partition of cluster.ends.keys()) await cluster.produce(records, { partition });
        await until(async () => (await gate.metric("proflint_buffered_bytes")) > MIB / 2);
        await sleep(AMPLE_MS);
        assert((await gate.metric("proflint_buffered_bytes")) <= 2 * MIB);
        const growth = (gate.memory("VmHWM") - resting) / MIB;
        assert(gate.isSanitized() || growth < 12, `it grew by ${growth} MiB for 32 that wait`);

        /* It reads on once it may, beyond all that it could have held. */
        await cluster.resume("out");
        await until(async () => sum(await cluster.committed()) > 40);
        await cluster.stall("out");
        await cluster.produce(records.slice(-1));
        await holding(gate);
        await gate.stop();
        assert.notDeepEqual(await cluster.committed(), cluster.ends);
    });

    test("readiness names what is missing, and the gate goes on once it is there", async (t) => {
        const cluster = await startCluster(t);
        await produceWave(cluster, "waiting");
        await cluster.command("error", "dead", CODES.unknownTopic);
        await cluster.command("down", ALL_BROKERS);
        const gate = await startKafkaGate(t, cluster, [...ENFORCE, "--connect-timeout", "1s"]);
        await readiness(gate, 503, /broker/);
        await gate.logged(({ event, cause }) => event === "kafka_unready" && /broker/.test(cause));
        assert.equal(await gate.metric("proflint_ready"), 0);

        await cluster.command("up", ALL_BROKERS);
        await readiness(gate, 503, /topic.*dead|dead.*topic/);
        assert.equal(await gate.metric("proflint_kafka_partitions"), 0);

        await cluster.command("error", "dead", CODES.none);
        await readiness(gate, 200);
        await gate.logged("kafka_ready");
        await cluster.allCommitted();

        await cluster.command("down", ALL_BROKERS);
        await readiness(gate, 503, /broker/);
        await cluster.command("up", ALL_BROKERS);
        await produceWave(cluster, "back");
        await assertEnforced(await cluster.settled());
        await readiness(gate, 200);
    });
});
