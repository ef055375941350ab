/** @file The measurements of bench/gate. Its arguments are the profiles to send. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as support from "../tests/gate/support/index.js";

const DURATION = Number(process.env.DURATION ?? 6);
const REQUESTS = Number(process.env.REQUESTS ?? 200_000);
const ROUNDS = 3;
const LIGHT_RATE = 100;
const MEMORY_STEPS = 10;
const MODES = ["observe", "repair"];
const VERSIONS = ["HTTP/1.1", "HTTP/2"];

const profiles = process.argv.slice(2);
const work = support.newFolder();
/* In place of a test, for the harness. */
const endings = [];
const lifetime = { after: (action) => endings.push(action) };

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const goal = (text, isMet) => (isMet ? text : `${text}: MISSED`);

function printHead(title, ...cells) {
    console.log(`\n${title}\n`);
    printRow(...cells);
    console.log(`|${"---|".repeat(cells.length)}`);
}

function allowedCores() {
    const list = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\S+)/)[1];
    return list.split(",").flatMap((range) => {
        const [first, last = first] = range.split("-").map(Number);
        return Array.from({ length: last - first + 1 }, (_, i) => first + i);
    });
}

/* A proxy has one core to itself. This process, which is the upstream, and h2load have the rest. */
const [proxyCore, ...otherCores] = allowedCores();
assert(otherCores.length > 0, "the benchmark needs two cores");
const pin = (pid, cores) => execFileSync("taskset", ["-apc", String(cores), String(pid)]);

async function startUpstream() {
    const upstream = await support.startUpstream(lifetime);
    upstream.handle = (request, response) => request.resume().on("end", () => response.end());
    return { "HTTP/1.1": upstream.url, "HTTP/2": upstream.url };
}

/** This nginx takes one version of HTTP on a port, and cannot ask the system for a port. */
async function startNginx(upstreamUrl) {
    const holders = VERSIONS.map(() => new support.Upstream());
    await Promise.all(holders.map((holder) => holder.listen()));
    for (const holder of holders) holder.close();
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const config = `
        daemon off; master_process off; pid nginx.pid; events {}
        http {
            ${paths.map((name) => `${name}_temp_path ${name};`).join(" ")}
            access_log off; client_body_buffer_size 1m; keepalive_requests 1000000;
            upstream backend {
                server ${new URL(upstreamUrl).host}; keepalive 16; keepalive_requests 1000000;
            }
            server {
                listen 127.0.0.1:${holders[0].port}; listen 127.0.0.1:${holders[1].port} http2;
                location / {
                    proxy_pass http://backend; proxy_http_version 1.1; proxy_set_header Connection "";
                }
            }
        }`;
    writeFileSync(join(work, "nginx.conf"), config);
    const nginx = support.launch("nginx", ["-p", work, "-c", "nginx.conf", "-e", "stderr"], {
        stdio: "inherit",
    });
    support.atEnd(lifetime, () => nginx.kill());
    await support.until(() => support.send(holders[0], {}).catch(() => null), "nginx");
    pin(nginx.pid, proxyCore);
    return { "HTTP/1.1": holders[0].url, "HTTP/2": holders[1].url };
}

/** With the gate's own time for a check, which the harness would lengthen. */
async function startGate(upstreamUrl, mode) {
    const flags = ["--mode", mode, "--no-config", "--workers", 1, "--check-timeout", "2s"];
    const gate = await support.startGate(lifetime, upstreamUrl, flags);
    for (const pid of [gate.process.pid, ...gate.workers()]) pin(pid, proxyCore);
    return { "HTTP/1.1": gate.url, "HTTP/2": gate.url, gate };
}

async function load(target, version, profile, flags) {
    const h2load = support.launch("h2load", [
        ...(version === "HTTP/2" ? [] : ["--h1"]),
        ...["-d", profile, "-H", "content-type: application/octet-stream", ...flags.map(String)],
        target[version] + support.ingestPath("bench", "&format=pprof"),
    ]);
    const [report] = await Promise.all([support.bytesOf(h2load.stdout), h2load.ended]);
    assert.match(String(report), / 0 failed, 0 errored, 0 timeout/);
    assert.match(String(report), /codes: [1-9]\d* 2xx, 0 3xx, 0 4xx, 0 5xx/);
}

/** In microseconds, of each request. */
async function lightLoad(target, version, profile) {
    const log = join(work, "times");
    const count = Math.ceil((DURATION * LIGHT_RATE) / ROUNDS);
    rmSync(log, { force: true });
    await load(target, version, profile, ["-n", count, "--rps", LIGHT_RATE, "--log-file", log]);
    const lines = readFileSync(log, "utf8").trim().split("\n");
    return lines.map((line) => Number(line.split("\t")[2]));
}

async function measureLatency(targets) {
    const names = Object.keys(targets);
    const title = `Median ms at ${LIGHT_RATE} uploads a second on one connection`;
    printHead(title, "profile", "client", ...names, "goal");
    for (const profile of profiles) {
        for (const version of VERSIONS) {
            const times = names.map(() => []);
            for (let round = 0; round < ROUNDS; round++)
                for (const [i, name] of names.entries())
                    times[i].push(...(await lightLoad(targets[name], version, profile)));
            const medians = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1] / 1000);
            const isMet = Math.max(...medians.slice(2)) - medians[1] < 1;
            const cells = medians.map((median) => median.toFixed(2));
            printRow(basename(profile), version, ...cells, goal("under nginx + 1", isMet));
        }
    }
}

async function countUploads(gate) {
    return {
        checked: await gate.metric("proflint_check_duration_seconds_count"),
        unchecked: await gate.metric("proflint_unchecked_total"),
        seconds: performance.now() / 1000,
    };
}

const awaitIdle = (gate) =>
    support.until(async () => (await gate.metric("proflint_requests_in_flight")) === 0);

async function printThroughput(target, mode, version, profile) {
    const before = await countUploads(target.gate);
    await load(target, version, profile, ["-D", DURATION, "-c", 8]);
    await awaitIdle(target.gate);
    const after = await countUploads(target.gate);
    const rate = (key) => Math.round((after[key] - before[key]) / (after.seconds - before.seconds));
    const verdict = goal("at least 1,000", rate("checked") >= 1000);
    printRow(basename(profile), version, mode, rate("checked"), rate("unchecked"), verdict);
}

async function measureThroughput(targets) {
    const title = "Uploads a second from 8 connections, the gate and its worker on one core";
    printHead(title, "profile", "client", "mode", "checked", "passed unchecked", "goal");
    for (const profile of profiles)
        for (const version of VERSIONS)
            for (const mode of MODES) await printThroughput(targets[mode], mode, version, profile);
}

/** The first two steps, one in each version, bring every buffer into use. */
async function measureMemory(target) {
    printHead("Resident MiB of a new gate in repair mode", "requests", "gate", "worker");
    const step = Math.ceil(REQUESTS / MEMORY_STEPS);
    const totals = [];
    for (let i = 0; i <= MEMORY_STEPS; i++) {
        if (i > 0) await load(target, VERSIONS[i % 2], profiles[0], ["-n", step, "-c", 8]);
        await awaitIdle(target.gate);
        const sizes = (await target.gate.metrics())
            .filter(({ name }) => name === "proflint_resident_memory_bytes")
            .map(({ value }) => value / 2 ** 20);
        printRow(i * step, ...sizes.map((size) => size.toFixed(2)));
        totals.push(sizes[0] + sizes[1]);
    }
    const growth = totals.at(-1) - totals[2];
    const verdict = goal("no more than the allocator's 0.25 MiB of play", growth <= 0.25);
    console.log(`\nGrowth after ${2 * step} requests: ${growth.toFixed(2)} MiB. Goal: ${verdict}`);
}

pin(process.pid, otherCores);
console.log(`${String(execFileSync(support.PROFLINT, ["--version"])).trim()}, ${cpus()[0].model}`);
printHead("Each is posted as it is to /ingest", "profile", "bytes", "inflated");
for (const profile of profiles) {
    const bytes = readFileSync(profile);
    printRow(basename(profile), bytes.length, gunzipSync(bytes).length);
}

const direct = await startUpstream();
const upstreamUrl = direct["HTTP/1.1"];
const targets = { direct, nginx: await startNginx(upstreamUrl) };
for (const mode of MODES) targets[mode] = await startGate(upstreamUrl, mode);
for (const target of Object.values(targets))
    for (const version of VERSIONS) await load(target, version, profiles[0], ["-n", 500]);

await measureLatency(targets);
await measureThroughput(targets);
for (const { gate } of MODES.map((mode) => targets[mode])) {
    const healthy = await gate.metric("proflint_uploads_total", { outcome: "healthy" });
    assert.equal(healthy, (await countUploads(gate)).checked, "a profile is not healthy");
}
await measureMemory(await startGate(upstreamUrl, "repair"));
for (const end of endings) await end();
