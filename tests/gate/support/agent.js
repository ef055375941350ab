/**
 * @file Usage: node agent.js
 *
 * A program with one hot function under Pyroscope's SDK, which finds its server in the environment.
 * It runs until SIGTERM, and then sends what it has.
 */

import pyroscope from "@pyroscope/nodejs";

function hashOrders() {
    const orders = [];
    for (let i = 0, hash = 0; i < 20_000_000; i++) {
        hash = (Math.imul(hash, 31) + i) | 0;
        if (i % 1000 === 0) orders.push({ hash });
    }
    globalThis.lastOrders = orders;
}

pyroscope.init({ appName: "shop", flushIntervalMs: 300, heap: { samplingIntervalBytes: 32768 } });
pyroscope.start();
const work = setInterval(hashOrders, 0);

process.on("SIGTERM", () => {
    clearInterval(work);
    pyroscope.stop();
});
