/**
 * @file A mock Kafka cluster with the gate's three topics, kcat as its client, and gates on it.
 *
 *     const cluster = await startCluster(t);
 *     await cluster.produce([{ key: "a", value: pprof("healthy") }]);
 *     await startKafkaGate(t, cluster, ["--mode", "enforce"]);
 *     const { sent, forwarded, dead } = await cluster.settled();
 */

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { send } from "./client.js";
import { launchGate, PROFLINT } from "./gate.js";
import { atEnd, inTime, launch, run, until } from "./lifetime.js";

const BROKER = join(dirname(PROFLINT), "tests/gate/mock-broker");

/** Each topic has a broker of its own, so that one can fail alone. The first has the group too. */
export const BROKER_OF = { in: 1, out: 2, dead: 3 };
export const ALL_BROKERS = -1;

/** Error codes of Kafka's protocol. */
export const CODES = {
    none: 0,
    unknownTopic: 3,
    tooLarge: 10,
    tooFewReplicas: 19,
    notAuthorized: 29,
    badTimestamp: 32,
    invalidRecord: 87,
};

const END_OF_KEY = "<end of key>";
const END_OF_RECORD = "<end of record>";

/* kcat writes each byte of a value as one character. */
function parseRecord(line) {
    const { partition, offset, ts, key, payload, headers = [] } = JSON.parse(line);
    const pairs = headers.flatMap((name, i) => (i % 2 ? [] : [[name, headers[i + 1]]]));
    const value = payload === null ? null : Buffer.from(payload, "latin1");
    const header = (wanted) => pairs.find(([name]) => name === wanted)?.[1];
    return { partition, offset, timestamp: ts, key, value, headers: pairs, header };
}

class Cluster {
    #answers;

    constructor() {
        this.process = launch(BROKER, [], { stdio: ["pipe", "pipe", "inherit"] });
        this.#answers = createInterface(this.process.stdout)[Symbol.asyncIterator]();
    }

    async nextLine() {
        const { value, done } = await inTime(this.#answers.next(), "the mock cluster");
        assert(!done, `${BROKER} has ended`);
        return value;
    }

    /** One of the commands that broker.c lists. */
    command(...words) {
        this.process.stdin.write(`${words.join(" ")}\n`);
        return this.nextLine();
    }

    /** The topic's broker still takes writes, but answers nobody until resume(). */
    stall(topic) {
        return this.command("delay", BROKER_OF[topic], 600_000);
    }

    resume(topic) {
        return this.command("delay", BROKER_OF[topic], 0);
    }

    /** The topic's next writes get these CODES. */
    async refuse(topic, ...codes) {
        for (const code of codes) await this.command("refuse", BROKER_OF[topic], code);
    }

    async #kcat(args, input) {
        const all = ["-F", "/dev/null", "-q", "-m", 30, "-b", this.address, ...args];
        const { code, stdout, stderr } = await run("kcat", all.map(String), { input });
        assert.equal(code, 0, stderr);
        return stdout;
    }

    /**
     * Writes records, each {key, value}, to a partition of "in". `headers` are for all of them,
     * each "NAME=VALUE" or a bare name. `flags` are kcat's: with -Z, what is empty is absent.
     */
    async produce(records, { partition = 0, headers = [], flags = [] } = {}) {
        const parts = records.flatMap(({ key, value }) => [key, END_OF_KEY, value, END_OF_RECORD]);
        const args = ["-P", "-t", "in", "-p", partition, "-K", END_OF_KEY, "-D", END_OF_RECORD];
        await this.#kcat(
            [...args, ...headers.flatMap((header) => ["-H", header]), ...flags],
            Buffer.concat(parts.map((part) => Buffer.from(part))),
        );
        this.ends[partition] += records.length;
    }

    /** All of a topic: {partition, offset, timestamp, key, value, headers, header(name)}. */
    async read(topic) {
        const text = await this.#kcat(["-C", "-t", topic, "-eJ", "-X", "fetch.wait.max.ms=10"]);
        const records = text.toString("latin1").split("\n").filter(Boolean).map(parseRecord);
        return records.sort((a, b) => a.partition - b.partition || a.offset - b.offset);
    }

    /** The group's offset in each partition of "in". */
    async committed() {
        return (await this.command("committed", "in", this.ends.length)).split(" ").map(Number);
    }

    allCommitted() {
        const isDone = async () => String(await this.committed()) === String(this.ends);
        return until(isDone, `the offsets ${this.ends} to be committed`);
    }

    /** Awaits the commit of all that was produced, and reads the three topics. */
    async settled() {
        await this.allCommitted();
        const topics = Object.keys(BROKER_OF).map((topic) => this.read(topic));
        const [sent, forwarded, dead] = await Promise.all(topics);
        assert.equal(
            sent.length,
            this.ends.reduce((a, b) => a + b),
        );
        return { sent, forwarded, dead };
    }
}

/** `partitions` has the number for any of "in", "out" and "dead". By default all are as "in". */
export async function startCluster(t, partitions = { in: 1 }) {
    const cluster = new Cluster();
    atEnd(t, () => cluster.process.kill());
    cluster.address = await cluster.nextLine();
    cluster.ends = Array(partitions.in).fill(0);
    for (const [topic, broker] of Object.entries(BROKER_OF))
        await cluster.command("topic", topic, partitions[topic] ?? partitions.in, broker);
    return cluster;
}

export const TOPIC_FLAGS = ["--from", "in", "--to", "out", "--dead-letter", "dead"];

/** The flags that set these properties, each "NAME=VALUE". */
export const properties = (...list) => list.flatMap((property) => ["-X", property]);

/** Shorter waits than a real cluster would want. */
export const BRISK = properties(
    "consumer.fetch.wait.max.ms=100",
    "consumer.auto.commit.interval.ms=100",
    "reconnect.backoff.max.ms=500",
);

/** With these, /readyz soon shows a write that is stalled. */
export const WATCHFUL = ["--upstream-timeout", "500ms"];

/** As startGate(), on the cluster's topics. The gate runs, but need not be ready. */
export async function startKafkaGate(t, cluster, flags = [], options = {}) {
    const own = ["--kafka", cluster.address, ...TOPIC_FLAGS];
    const gate = launchGate(t, {}, [...own, ...flags], options);
    gate.admin = `http://${(await gate.logged("started")).admin}`;
    return gate;
}

/** Awaits that status of /readyz, with a body that matches. */
export function readiness(gate, status, cause = /./) {
    return until(async () => {
        const reply = await send(gate.admin, { path: "/readyz" });
        return reply.status === status && cause.test(reply.body);
    }, `/readyz to answer ${status} with ${cause}`);
}
