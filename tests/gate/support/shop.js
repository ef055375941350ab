/**
 * @file Usage: node shop.js SDK URL
 *
 * A program that Pyroscope's SDK profiles until its standard input ends.
 */

import { createRequire } from "node:module";

const [sdk, serverAddress] = process.argv.slice(2);
const pyroscope = createRequire(import.meta.url)(sdk);

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
const orders = [];

function checkOut() {
    orders.push(Array(4000).fill(fibonacci(24)));
    orders.splice(0, orders.length - 200);
}

pyroscope.init({
    serverAddress,
    appName: "shop.checkout",
    flushIntervalMs: 300,
    tags: { env: "test" },
    tenantID: "team-a",
    basicAuthUser: "demo",
    basicAuthPassword: "demo",
    wall: { collectCpuTime: true },
    heap: { samplingIntervalBytes: 32768 },
});
pyroscope.start();
const work = setInterval(() => pyroscope.wrapWithLabels({ route: "/pay" }, checkOut), 5);

process.stdin.resume().on("end", () => {
    clearInterval(work);
    // The SDK throws if it is stopped between its timer and the immediate that this sets.
    setImmediate(() => pyroscope.stop());
});
