/**
 * @file Usage: node agent.js
 *
 * A program with one hot function under Pyroscope's SDK, which finds its server in the environment.
 * It sends heap profiles, and then one wall profile.
 */

import { setImmediate, setTimeout } from "node:timers/promises";
import pyroscope from "@pyroscope/nodejs";

function hashOrders(count) {
    const orders = [];
    for (let i = 0, hash = 0; i < count; i++) {
        hash = (Math.imul(hash, 31) + i) | 0;
        if (i % 10_000 === 0) orders.push({ hash });
    }
    return orders;
}

const flushIntervalMs = 50;
pyroscope.init({
    appName: "shop",
    flushIntervalMs,
    wall: { samplingIntervalMicros: 1000 },
    heap: { samplingIntervalBytes: 65536 },
});

// A heap profile is sent only when the SDK's timer fires, and the SDK throws if it is stopped
// between that and the immediate that it sets. So both timers are made due in one turn of the loop.
pyroscope.startHeapProfiling();
const flushed = setTimeout(flushIntervalMs);
const due = performance.now() + flushIntervalMs + 5;
while (performance.now() < due) globalThis.orders = hashOrders(100_000);
await flushed;
await setImmediate();
await pyroscope.stopHeapProfiling();

pyroscope.startWallProfiling();
globalThis.orders = hashOrders(30_000_000);
await pyroscope.stopWallProfiling();
