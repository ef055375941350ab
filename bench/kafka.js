/** @file The measurements of bench/kafka. Its argument is the folder of the corpus. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as support from "../tests/gate/support/index.js";
import { readiness, startCluster, startKafkaGate } from "../tests/gate/support/kafka.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const WORKERS = Number(process.env.WORKERS ?? availableParallelism());
const GOAL = 0.7;
/* The mock cluster keeps 5 MB of a partition, so a backlog takes many. */
const PARTITIONS = 64;
const PARTITION_BYTES = 4_500_000;
const OUT_PARTITIONS = 8;
const POLL_MS = 50;
const PARTS = ["main", "worker", "broker"];
const REAL = [
    "pprof/ebpf-parca-labels.pb.gz",
    "pprof/ruby-pyroscope.pb.gz",
    "otlp/async-profiler-v1.10.pb",
    "otlp/ebpf-v1.10.pb",
];
const VALIDATE = join(dirname(support.PROFLINT), "bench/proflint_bench_validate");

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
const percent = (ratio) => `${Math.round(100 * ratio)}%`;

function chooseFiles(corpus) {
    const real = REAL.map((name) => join(corpus, name));
    if (real.every(existsSync)) return real;
    const folder = support.newFolder();
    return Object.entries({
        "generated.pb.gz": support.pprof("healthy", { samples: 5000 }),
        "generated-otlp.pb": support.otlp({ condition: "healthy", samples: 5000 }),
    }).map(([name, bytes]) => {
        writeFileSync(join(folder, name), bytes);
        return join(folder, name);
    });
}

/** Of all the threads of a process. */
function cpuSeconds(pid) {
    const nanoseconds = (task) =>
        Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
    return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task) / 1e9, 0);
}

async function takeSample(gate, cluster) {
    return {
        records: await gate.metric("proflint_requests_total", { ending: "accepted" }),
        wall: performance.now() / 1000,
        main: cpuSeconds(gate.process.pid),
        worker: gate.workers().reduce((sum, pid) => sum + cpuSeconds(pid), 0),
        broker: cpuSeconds(cluster.process.pid),
    };
}

/** Seconds for a record, from when the gate has its partitions to the last acknowledgement. */
async function drainBacklog(lifetime, value) {
    const cluster = await startCluster(lifetime, { in: PARTITIONS, out: OUT_PARTITIONS });
    const records = Array(Math.floor(PARTITION_BYTES / value.length)).fill({ key: "key", value });
    for (const partition of cluster.ends.keys()) await cluster.produce(records, { partition });
    const count = PARTITIONS * records.length;

    const flags = ["--mode", "enforce", "--no-config", "--workers", WORKERS];
    const gate = await startKafkaGate(lifetime, cluster, flags);
    await gate.logged("partitions_assigned");
    const first = await takeSample(gate, cluster);
    let last = first;
    await support.until(async () => {
        await sleep(POLL_MS);
        last = await takeSample(gate, cluster);
        return last.records >= count;
    });
    assert.equal(await gate.metric("proflint_uploads_total", { outcome: "healthy" }), count);
    await readiness(gate, 200);
    const each = (key) => (last[key] - first[key]) / (last.records - first.records);
    return { count, ...Object.fromEntries(["wall", ...PARTS].map((key) => [key, each(key)])) };
}

async function measureRound(file) {
    const endings = [];
    const times = await drainBacklog({ after: (end) => endings.push(end) }, readFileSync(file));
    for (const end of endings) await end();
    const library = Number(execFileSync(VALIDATE, [file, String(times.count)])) / times.count;
    return { ...times, library };
}

async function measure(file) {
    const rounds = [];
    for (let i = 0; i < ROUNDS; i++) rounds.push(await measureRound(file));
    const middle = (of) => median(rounds.map(of));
    const ratio = middle(({ library, wall }) => library / wall);
    printRow(
        basename(file),
        Math.round(readFileSync(file).length / 1000),
        ...["library", "wall"].map((key) => Math.round(middle((round) => 1 / round[key]))),
        percent(ratio) + (ratio < GOAL ? ": MISSED" : ""),
        ...PARTS.map((key) => Math.round(middle((round) => 1e6 * round[key]))),
        percent(middle(({ library, main, worker }) => library / (main + worker))),
    );
}

console.log(`${String(execFileSync(support.PROFLINT, ["--version"])).trim()}, ${cpus()[0].model}`);
console.log(`\nMedians of ${ROUNDS} rounds, ${WORKERS} workers. The goal is ${percent(GOAL)}.\n`);
const heads = ["record", "kB", "library, a second", "gate, a second", "ratio"];
printRow(...heads, "main process, CPU µs", "workers", "broker", "ratio in CPU time");
console.log(`|${"---|".repeat(heads.length + 4)}`);
for (const file of chooseFiles(process.argv[2])) await measure(file);
